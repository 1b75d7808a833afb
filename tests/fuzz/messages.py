"""The message decoder, and all that lies behind it. Nothing crashes, and no honest seat is blamed.

An input is three bytes (what to do, in which scene, as which seat) and then what is fuzzed:

- `PACKET`, `ITEMS`: it reaches a real node in mid-game, whole or as the items of a sound packet.
- `BODY`, `MOVE`: a seat signs it as its Entry, the block becomes final, and the game goes on.
- `AUDITED`: as `MOVE`, and then the game is finished, audited and reported.
"""

from functools import cache

from p2p.ui.report.calls import call_text
from p2p.ui.report.text import summary
from protocol.crypto import private
from protocol.encoding import encode
from protocol.engine.secrets import SecretRecovery
from protocol.errors import Deviation, Malformed
from protocol.events import Fault
from protocol.games.liars_dice.moves import Bluff
from protocol.games.liars_dice.steps import Quote
from protocol.games.underground.steps import OpenedReroll, Show, WinClaim
from protocol.journal import Saved
from protocol.limits import MAX_SEATS
from protocol.log.messages import (
    MAX_PACKET_ITEMS,
    Body,
    Packet,
    Secret,
    read_item,
    read_packet,
)
from protocol.seat.node import Node
from tests.audit import samples
from tests.audit.script import ABSENT, Script
from tests.fuzz.records import JOINT
from tests.harness.room import Room

PACKET, ITEMS, BODY, MOVE, AUDITED = MODES = range(5)
SEATS = 3
STEPS_AFTERWARDS = 4


@cache
def live_scenes():
    """For each: the room, signer 0's journal, and the packets that it was sent from then on.

    In some a seat dies, so that those packets hold Pulses, Timeouts, Votes and certificates.
    """
    return [
        _live_scene(game, phase, dies, seed)
        for seed, (game, phase, dies) in enumerate(
            (
                ("liars-dice", "turn", False),
                ("liars-dice", "roll-open", True),
                ("underground", "pass", False),
                ("underground", "cup", True),
            )
        )
    ]


def _live_scene(game, phase, dies, seed):
    room = Room(game, SEATS, seed=seed, grace=1)
    room.run_to(phase)
    me, sent = room.peers[0], []
    saved = Saved(list(me.saved.keep), list(me.saved.scratch))

    def link(_sender, receiver, packet):
        if receiver == 0:
            sent.append(packet)
        return [room.LATENCY]

    room.link = link
    room.command(room.peers[1], "say", "hello")
    if dies:
        room.kill(room.peers[2])
    room.autoplay()
    goal = me.node.game.position.step + 3
    room.run_until(lambda: me.node.game.position.step >= goal)
    room.command(room.peers[1], "resign")
    room.run(0.01)
    return room, saved, list(dict.fromkeys(sent))


@cache
def signed_scenes():
    """A game at the start of every kind of step."""
    scenes = []

    def visit(script, *phases):
        scenes.extend(samples.twin_of(script.run_to(phase)) for phase in phases)

    opening = ("seating-seal", "seating-open", "roll-seal", "roll-open")
    visit(Script("liars-dice", SEATS, dice=1), *opening, "turn")
    for version in (1, 2):
        visit(samples.bidding(dice=1, version=version), "turn", "move-open")
        visit(samples.called(samples.bidding(dice=1, version=version)), "showdown")
    calling = samples.bidding(dice=1)
    visit(calling.step({calling.referee.bidding.turn: Bluff()}), "move-open")
    phases = ("pass", "cup", "claim", "reroll", "reroll-open", "claim-rolled")
    visit(Script("underground", SEATS, rounds=2), *opening[2:], *phases)
    visit(Script("underground", SEATS, seed=1, rounds=2).at("pass").at("pass"), "reroll")
    visit(samples.empty_cup_called(rounds=1), "show-cup")
    visit(samples.accusing(rounds=2), "answer")
    visit(samples.accusing(rounds=2, guilty=False), "answer", "verdict")
    assert not any(scene.game.is_over for scene in scenes), "a seed deals an early win"
    return scenes


def seeds():
    found = []
    for at, (_, _, packets) in enumerate(live_scenes()):
        items = list(dict.fromkeys(item for each in packets for item in read_packet(each).items))
        kinds = {type(read_item(item)): item for item in reversed(items)}
        found += [bytes((PACKET, at, 1)) + packets[0], bytes((ITEMS, at, 1)) + JOINT.join(items)]
        found += [bytes((ITEMS, at, 1)) + item for item in kinds.values()]
    for at, script in enumerate(signed_scenes()):
        for seat in range(SEATS):
            found += [bytes((MOVE, at, seat)) + move for move in _plausible_moves(script, seat)]
        found.append(bytes((AUDITED, at, 1)) + script.honest_move(1))
        found.append(bytes((BODY, at, 1)) + encode(script.resigning(1)))
    return found


def _plausible_moves(script, seat):
    """With the keys that no fuzzer could guess."""
    yield script.honest_move(seat)
    phase, player = script.referee.phase, script.players[seat]
    if phase == "turn" and script.referee.bystanders:
        yield encode(Quote(script.post(script.referee.bystanders[0], Bluff()).entry))
    if phase == "move-open" and script.referee.overlaps:
        yield samples.twin_of(script).preview().honest_move(seat, Bluff())
    if phase.startswith("claim"):
        yield encode(WinClaim(script.secret(seat)))
        yield encode(Show(player.key("cup-key", script.referee.rounds[-1].step)))
    if phase == "verdict":
        yield encode(Show(player.key("answer-key", script.referee.roll.step)))
    if phase == "answer" and seat == script.referee.settling.call.accused:
        yield player.deny()


def check(data):
    mode, scene, seat = data[:3].ljust(3, b"\0")
    mode %= len(MODES)
    if mode in (PACKET, ITEMS):
        _receive(mode, scene, seat, data[3:])
    else:
        _sign(mode, scene, seat % SEATS, data[3:])


def _receive(mode, scene, sender, data):
    room, saved, _ = live_scenes()[scene % len(live_scenes())]
    node = Node(room.signed.table, room.peers[0].keys, 0.0, saved)
    sender = (0, 1, 2, MAX_SEATS)[sender % 4]
    items = data.split(JOINT)[:MAX_PACKET_ITEMS]
    packets = [data] if mode == PACKET else [encode(Packet(node.table_id, (i,))) for i in items]
    for at, packet in enumerate(packets):
        node.receive(sender, packet, at / 10)
        node.tick(at / 10)
    assert not any(isinstance(event, Fault) for event in node.take().events)
    for item in items:
        try:
            assert encode(read_item(item)) == item
        except Malformed as refusal:
            assert str(refusal).isprintable()


def _playing_on(script, cheat):
    """The honest player was not made to follow what a cheat has sealed."""
    if script.rules.game == "underground" and cheat in script.referee.players:
        player, step = script.players[cheat], script.referee.roll.step
        if script.referee.phase == "reroll-open":
            answer_key = private.public_key(player.key("answer-key", step))
            keys = (player.key("share", step), player.key("call", step))
            try:
                return script.honest_move(cheat)
            except Deviation:
                return encode(OpenedReroll(*keys, answer_key))
        if player.hand.forged:
            return ABSENT
    return None


def _sign(mode, scene, seat, data):
    script = samples.twin_of(signed_scenes()[scene % len(signed_scenes())])
    pen = script.pen(seat)
    body = data if mode == BODY else encode(Body(data, ()))
    calls = dict.fromkeys(script.referee.bystanders, Bluff())  # which the seeds quote
    script.step(calls, entries={seat: script.game.position.post(pen, body).entry})
    last = script.game.position.step + STEPS_AFTERWARDS
    while not script.game.is_over and (mode == AUDITED or script.game.position.step < last):
        cheat = script.game.seat_of[pen.signer]
        script.step({cheat: _playing_on(script, cheat)})
    secrets = SecretRecovery(script.game)
    for signer, keys in enumerate(script.keys):
        secrets.add(Secret(signer, keys.game_secret))
    faults = {*script.referee.faults, *secrets.conclude().faults}
    assert {fault.seat for fault in faults} <= {script.game.seat_of[pen.signer]}
    if mode == AUDITED:
        found = script.audit()
        assert set(found.faults) == faults
        assert all(found.working.exhibits[fault] for fault in faults)
        assert found.winners == script.referee.outcome.winners
        summary(found)
        for number in range(len(found.calls)):
            call_text(found, number + 1)
