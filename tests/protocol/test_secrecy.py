"""What a seat cannot see, steer or slip past the others."""

import random
from collections import Counter
from itertools import islice, permutations

import pytest
from msgspec.structs import replace

from protocol import events
from protocol.crypto import private, rolls
from protocol.crypto.hashes import Binding, bound_key
from protocol.crypto.sealing import seal, unseal
from protocol.encoding import encode
from protocol.engine.seating import draw_seating
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.steps import read_dealing
from protocol.games.underground.events import Cup
from protocol.games.underground.moves import Pass
from protocol.log.messages import ChatLine, Packet, Posted, Pulse, Status, read_body
from tests.harness.room import Room, items_in, make_keys
from tests.protocol.scripts import (
    act,
    after,
    at_first_prompt,
    entry,
    everyone,
    faults,
    heads,
    on_turn,
    puppets,
    referee,
    rewrite,
    tell,
)

BINDING = Binding(b"t" * 32, "roll", 0, 2)
# The 99.9th percentile of chi-squared, by degrees of freedom.
CRITICAL = {3: 16.27, 5: 20.52, 23: 49.73, 35: 66.62}


def is_uniform(draws, values):
    seen = Counter(draws)
    expected = seen.total() / len(values)
    chi_squared = sum((seen[value] - expected) ** 2 / expected for value in values)
    return seen.keys() <= set(values) and chi_squared < CRITICAL[len(values) - 1]


def test_the_measure_notices_a_small_bias():
    rng = random.Random(0)
    assert not is_uniform((rng.randrange(256) % 6 for _ in range(600_000)), range(6))


def test_every_byte_value_is_used_evenly_or_rejected():
    for bound in range(1, 17):
        stream = iter([*range(255, -1, -1)])
        drawn = Counter(rolls.draw_below(bound, stream) for _ in range(256 - 256 % bound))
        assert drawn == dict.fromkeys(range(bound), 256 // bound)


def test_faces_are_uniform_and_independent():
    faces = list(islice(rolls.faces(b"s" * 32, b"b" * 32, BINDING), 600_000))
    assert is_uniform(faces, range(1, 7))
    pairs = [(a, b) for a in range(1, 7) for b in range(1, 7)]
    assert is_uniform(zip(faces[::2], faces[1::2], strict=True), pairs)


def test_seating_and_the_first_opener_are_uniform():
    rng = random.Random(1)
    drawn = [draw_seating(rng.randbytes(32), 4) for _ in range(24_000)]
    assert is_uniform((each.signers for each in drawn), list(permutations(range(4))))
    assert is_uniform((each.opener for each in drawn), range(4))
    assert is_uniform((each.signers[each.opener] for each in drawn), range(4))


def test_a_seat_that_chooses_its_secrets_and_speaks_last_gets_uniform_dice():
    """The cheat tries many secrets after seeing the honest commitment, and keeps the luckiest."""
    rng, rolled = random.Random(2), []

    def first_die(secret, shares):
        return next(rolls.faces(secret, rolls.beacon(BINDING.table, 2, shares), BINDING))

    for _ in range(1800):
        honest_share = rng.randbytes(32)
        seen = seal(honest_share, BINDING._replace(purpose="share", seat=1)).commitment
        tried = [rng.randbytes(32) for _ in range(12)]
        best = max(tried, key=lambda secret: first_die(secret, {0: secret, 1: seen}))
        rolled.append(first_die(best, {0: best, 1: honest_share}))
    assert is_uniform(rolled, range(1, 7))


def test_one_honest_secret_changes_the_dice_of_a_seat_that_keeps_its_own():
    rng = random.Random(3)
    cheat = make_keys(rng)
    dice = []
    for _ in range(40):
        room = at_first_prompt("liars-dice", 2, keys=[cheat, make_keys(rng)], dice=10)
        dice += room.peers[0].seen(events.Round)[0].dice
    assert is_uniform(dice, range(1, 7))


def test_the_last_to_open_cannot_swap_its_share():
    room = Room("liars-dice", 3, nodes=puppets(3))
    room.run(0)
    luckier = b"luckier".ljust(32)
    rewrite(
        room.peers[2],
        "roll-open",
        lambda _, move: encode(replace(read_dealing(move), share=luckier)),
    )
    room.run(0.1)
    assert faults(room.audit()) == {(room.peers[2].seat, "false-opening")}


@pytest.mark.parametrize("field", Binding._fields)
def test_a_seal_or_a_private_message_cannot_be_copied_to_another_place(field):
    elsewhere = BINDING._replace(**{field: {"table": b"u" * 32, "purpose": "share"}.get(field, 1)})
    key = b"k" * 32
    sealed, message = (
        seal(key, BINDING, b"abc"),
        private.encrypt(b"abc", private.public_key(key), BINDING),
    )
    assert unseal(sealed, key, BINDING) == private.decrypt(message, key, BINDING) == b"abc"
    assert unseal(sealed, key, elsewhere) is private.decrypt(message, key, elsewhere) is None
    assert bound_key(key, BINDING) != bound_key(key, elsewhere)


def overheard(room, listener):
    """Collects, from now on, the kind and size of everything that reaches `listener`."""
    heard = []

    def link(sender, receiver, packet):
        if receiver == listener.signer:
            heard.append((sender, len(packet), [type(item) for item in items_in(packet)]))
        return [room.LATENCY]

    room.link = link
    return heard


def test_a_third_seat_cannot_tell_an_empty_cup_a_full_cup_and_a_diceless_hand_apart():
    views = []
    for passed in (0, 2, 5):
        room = at_first_prompt("underground", 3)
        everyone(room)
        everyone(room)
        passer = room.seat(0)
        heard = overheard(room, room.seat(2))
        everyone(room, {0: Pass(passer.prompt.dice[:passed])})
        assert len(passer.prompt.dice) == 5 - passed
        for _ in range(3):
            everyone(room)
        views.append((heard, room.seat(2).events))
    assert len(views[0][0]) > 40
    assert views[0] == views[1] == views[2]


def test_no_seat_can_read_its_incoming_cup_before_sealing_its_own():
    room = at_first_prompt("underground", 3, turn=0)
    passer, slow = room.seat(0), room.seat(1)
    step, packets = referee(room).step, []
    room.link = lambda sender, receiver, packet: [packets.append(packet) or room.LATENCY]
    room.play(passer, Pass(passer.prompt.dice[:2]))
    room.play(room.seat(2), Pass(()))
    room.run(60)
    said = {
        item for packet in packets for item in items_in(packet) if type(item) not in (Status, Pulse)
    }
    # All that has been sent is the two seals, and the keys to them are still with their owners.
    assert [(type(item), item.step) for item in said] == [(Posted, step)] * 2
    for purpose in ("count", "faces"):
        assert not any(passer.node._player.key(purpose, step) in packet for packet in packets)
    assert not slow.seen(Cup)
    act(room, slow, Pass(()))
    assert len(slow.seen(Cup)[0].dice) == 2


def test_no_journal_holds_a_key_to_another_seats_dice_during_play():
    room = at_first_prompt("underground", 4)
    everyone(room, {seat: Pass(room.seat(seat).prompt.dice[:1]) for seat in range(4)})
    everyone(room)
    for peer in room.alive:
        player = peer.node._player
        purposes = ("roll", "count", "faces", "cup-key")
        hidden = [player.key(purpose, step) for purpose in purposes for step in range(12)]
        for other in room.alive:
            saved = b"".join(other.saved.keep + other.saved.scratch)
            assert not any(secret in saved for secret in [*hidden, player.secret])
            assert player.key("share", 2) in saved  # what is opened can be found this way


def test_a_sealed_move_of_liars_dice_has_one_size():
    sizes = set()
    for bid in (Bid(1, 1), Bid(160, 6)):
        room = at_first_prompt("liars-dice", 2, dice=10)
        player = on_turn(room).node._player
        sizes.add(len(player.move(bid, None)))
    assert len(sizes) == 1


def test_malformed_forged_replayed_and_foreign_messages_are_dropped_without_harm():
    room, elsewhere = at_first_prompt("liars-dice", 3), at_first_prompt("liars-dice", 3, seed=9)
    packets = []
    room.link = lambda sender, receiver, packet: [packets.append(packet) or room.LATENCY]
    act(room, on_turn(room), Bid(1, 1))
    player = on_turn(room)
    victim, cheat = after(room, player), after(room, player, 2)
    forged = entry(cheat.node, b"")
    before = (list(victim.saved.keep), list(victim.saved.scratch), list(victim.events))
    tell(room, cheat, [victim], replace(forged, entry=replace(forged.entry, signer=player.signer)))
    tell(room, cheat, [victim], replace(forged, entry=replace(forged.entry, signer=15)))
    tell(room, cheat, [victim], entry(elsewhere.peers[player.signer].node, b""))
    tell(room, cheat, [victim], ChatLine(player.signer, 0, 0, "I resign", bytes(64)))
    junk = [b"", b"\xc1", b"\x91" * 100_000, encode(Packet(bytes(32), ())), packets[0][:-1]]
    for packet in [*junk, *packets]:
        room.at(room.now, room._arrive, cheat.signer, victim, packet)
    room.run(0.1)
    assert (victim.saved.keep, victim.saved.scratch, victim.events) == before
    room.finish()
    assert len(heads(room)) == 1
    assert room.audit().verdict == "clean"


def test_a_spectator_cannot_put_anything_into_the_log():
    room = at_first_prompt("underground", 3)
    watcher, victim = room.add_spectator(), room.peers[0]
    tell(room, watcher, [victim], entry(room.peers[1].node, b""))
    room.run(0.1)
    assert victim.node.replica.agreement.entries == {}


def test_chat_is_signed_in_order_and_reaches_a_seat_that_was_away():
    room = at_first_prompt("liars-dice", 3)
    speaker, away, _ = room.peers.values()
    room.kill(away)
    for text in ("one", "two", "\x1b[2J", "x" * 281):
        room.command(speaker, "say", text)
    room.start(away)
    room.run(1)
    assert away.seen(events.Chat) == [events.Chat(speaker.seat, text) for text in ("one", "two")]
    assert len(speaker.seen(events.Error)) == 2
    hostile = speaker.node.replica.pen.sign(ChatLine(speaker.signer, 2, 0, "\x1b[2J", b""))
    tell(room, speaker, [away], hostile)
    room.run(1)
    assert len(away.seen(events.Chat)) == 2


def test_an_entry_that_is_not_even_a_body_is_its_signers_fault():
    room = at_first_prompt("underground", 3)
    cheat = room.peers[0]
    junk = cheat.node.game.position.post(cheat.node.replica.pen, b"\xc1")
    with pytest.raises(Exception, match="cannot be read"):
        read_body(junk.entry.body)
    cheat.node.replica.publish(junk, room.now)
    everyone(room)
    assert faults(room.audit()) == {(cheat.seat, "invalid-entry")}
