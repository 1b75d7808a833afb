"""When a seat of Underground Movement goes, its will keeps the dice in play or all get new ones."""

import pytest

from protocol import events
from protocol.games.underground.events import CallSettled, Rolled
from protocol.games.underground.moves import Pass, Reroll
from protocol.log.messages import Body, Posted, Will, read_body
from protocol.seat.cheats import CHEATS
from tests.harness.room import Room, make_keys
from tests.protocol.scripts import (
    FOUR_TWOS,
    MIXED,
    at_first_prompt,
    cut,
    cuttable_disk,
    everyone,
    faults,
    hand,
    in_round_two,
    outs,
    start,
)
from tests.sim.leavers import FalseKeys
from tests.sim.stakes import chips_of

HANDS = (MIXED, FOUR_TWOS, MIXED, MIXED)
SEAT_1_WINS = {0: Pass((2,)), 1: Pass((5,))}


def silent_in(peer, phase):
    peer.node.script = lambda node, body: None if node.game.referee.phase == phase else body


def go_home(room, peer):
    room.command(peer, "resign")
    room.run_until(lambda: peer.node.done)
    room.kill(peer)


def new_deals(room):
    return room.seat(1).seen(events.NewDeal)


def ending(room):
    end = room.seat(1).end
    return end.winners, end.result, end.unverified, end.owing


@pytest.mark.parametrize("phase", ["pass", "cup", "claim", "reroll", "reroll-open", "claim-rolled"])
def test_whenever_a_seat_vanishes_the_next_win_is_verified_at_once(dealt, phase):
    room = dealt(*HANDS, grace=2)
    silent_in(room.seat(3), phase)
    for _ in range(2):  # the pass and the re-roll, as far as the round gets
        everyone(room)
    room.kill(room.seat(3))
    room.run_until(lambda: new_deals(room))
    room.run(0.1)
    assert new_deals(room) == [events.NewDeal(2, (3,), ("absent",))]
    assert len(room.seat(1).seen(Rolled)) == (phase == "claim-rolled")
    everyone(room, SEAT_1_WINS)
    assert ending(room) == ((1,), "verified", (), ())
    found = room.audit(room.seat(1))
    assert (found.verdict, found.absent, found.unverified) == ("clean", (3,), ())


def test_a_new_deal_has_new_dice_and_the_rules_of_round_one_and_all_its_rounds():
    room = in_round_two(4, grace=2, rounds=2)
    everyone(room, {0: Pass(hand(room, 0))})
    room.kill(room.seat(3))
    everyone(room)
    room.run(8)
    player = room.seat(0)
    assert [len(hand(room, seat)) for seat in range(3)] == [5, 5, 5]
    assert player.seen(events.Round)[-1] == events.Round(3, hand(room, 0))
    assert player.prompt.limit == 3
    everyone(room)
    assert player.prompt.accusable == ()
    everyone(room)
    everyone(room)
    # Seat 0 once passed all its dice, which a tally from the first deal would hold against it.
    everyone(room, {1: Reroll((), "no-dice", 0)})
    assert player.seen(CallSettled) == [CallSettled(4, "no-dice", 1, 0, 1)]
    assert (player.end.reason, room.audit(player).verdict) == ("round-limit", "clean")


def test_calls_that_were_opened_are_settled_before_the_new_deal():
    room = start(5, grace=2)
    everyone(room)
    silent_in(room.seat(4), "reroll-open")
    everyone(room, {1: Reroll((), "empty-cup")})
    room.run(8)
    told = room.seat(1).seen(CallSettled | Rolled | events.NewDeal)
    assert told == [CallSettled(1, "empty-cup", 1, 0, 0), events.NewDeal(2, (4,), ("absent",))]


def test_a_seat_that_walks_out_on_a_true_claim_owes_until_its_secret_comes(dealt):
    room = dealt(*HANDS, grace=2)
    walker = room.seat(3)
    silent_in(walker, "claim")
    everyone(room, SEAT_1_WINS)
    room.kill(walker)
    room.run(8)
    assert ending(room) == ((1,), "unverified", (3,), (3,))
    room.start(walker)
    room.run(1)
    assert room.audit(room.seat(1)).verdict == "clean"


def lose_a_call(room):
    """Seat 3 does, and every hand stays as it was."""
    everyone(room)
    everyone(room, {0: Reroll((), "empty-cup")})


@pytest.mark.parametrize("how", ["lost-call", "resigned"])
def test_leaving_with_a_will_costs_nobody_their_hand(dealt, how):
    room = dealt(*HANDS)
    leaver = room.seat(3)
    if how == "lost-call":
        lose_a_call(room)
    else:
        room.play(leaver, Pass(()))  # so its own Entry cannot carry the will
    go_home(room, leaver)
    assert outs(room.seat(1)) == {3: how} and not new_deals(room)
    everyone(room, SEAT_1_WINS)
    assert ending(room) == ((1,), "verified", (), ())
    assert room.seat(1).end.hands[3] == MIXED


def test_a_will_whose_holder_vanishes_costs_its_maker_one_stake_and_the_winner_nothing(dealt):
    room = dealt(*HANDS, MIXED, grace=2, stake=10)
    go_home(room, room.seat(3))
    room.kill(room.seat(4))
    everyone(room)
    room.run(8)
    everyone(room, SEAT_1_WINS)
    chips = chips_of(room.audit(room.seat(1)))
    assert [chips[room.seat(seat).signer] for seat in range(5)] == [-10, 40, -10, -10, -10]


def test_a_loser_that_gives_no_will_has_a_players_grace_and_then_all_are_dealt_again():
    room = start(4, grace=12)
    silent_in(room.seat(3), "claim-rolled")
    lose_a_call(room)
    room.run(11)
    assert not new_deals(room)
    room.run(8)
    assert new_deals(room) == [events.NewDeal(2, (3,), ("lost-call",))]
    assert room.audit(room.seat(1)).faults == ()


def test_a_power_cut_does_not_change_the_entry_that_holds_a_will():
    room = start(4)
    loser, sent = room.seat(3), set()
    synced = cuttable_disk(loser)

    def overhear(sender, _, items):
        entries = (each.entry for each in items if isinstance(each, Posted))
        sent.update(e for e in entries if Will in map(type, read_body(e.body).notices))
        return sender == loser.signer and bool(sent)

    cut(room, overhear)
    lose_a_call(room)
    loser.saved = synced
    room.start(loser)
    room.run(1)
    assert len(sent) == 1


def test_two_who_resign_together_hold_each_others_wills_so_all_are_dealt_again():
    room = start(5)
    for seat in (3, 4):
        room.command(room.seat(seat), "resign")
    room.run(0.1)
    assert new_deals(room) == [events.NewDeal(2, (3, 4), ("resigned", "resigned"))]


def test_a_will_does_not_excuse_a_missing_move():
    room = start(4)
    cheat = room.seat(3)

    def only_a_will(node, body):
        node._write_will()
        return Body(None, tuple(node._secrets.wills[node.signer]))

    cheat.node.script = only_a_will
    everyone(room)
    assert faults(room.audit(room.seat(1))) == {(3, "invalid-entry")}


def test_a_false_will_in_the_log_is_a_fault_and_excuses_nobody(dealt):
    room = dealt(*HANDS)
    cheat = room.seat(3)
    cheat.node._keys = make_keys(room.rng)  # from which it writes its will
    go_home(room, cheat)
    everyone(room, SEAT_1_WINS)
    assert ending(room) == ((1,), "unverified", (3,), (3,))
    assert faults(room.audit(room.seat(1))) == {(3, "false-will")}


def test_a_will_beside_the_log_changes_nothing():
    room = start(rounds=1)
    cheat = room.seat(0)
    cheat.node.replica.offer(cheat.node.replica.pen.sign(Will(cheat.signer, 0, (), b"")))
    room.finish()
    assert room.audit(room.seat(1)).verdict == "clean"


def test_a_sound_will_owes_nothing_though_a_holder_has_a_false_key(dealt):
    rng = Room("underground", 4).rng
    keys = [FalseKeys(**vars(make_keys(rng))), *(make_keys(rng) for _ in range(3))]
    room = dealt(*HANDS, keys=keys)
    holder = room.peers[0].seat
    leaver = 2 if holder == 3 else 3
    go_home(room, room.seat(leaver))
    everyone(room, SEAT_1_WINS)
    assert ending(room) == ((1,), "unverified", (leaver,), ())
    assert faults(room.audit(room.seat(1))) == {(holder, "false-key")}


def test_a_forger_who_was_gone_before_the_last_deal_is_named_and_taints_nothing():
    room = at_first_prompt("underground", 4, nodes={0: CHEATS["forge-cup"].node}, rounds=1, grace=2)
    cheat = room.peers[0]
    everyone(room)
    room.kill(cheat)
    everyone(room)
    room.run(8)
    room.start(cheat)
    room.finish()
    room.run(1)
    found = room.audit(room.peers[1])
    assert (found.result, faults(found)) == ("verified", {(cheat.seat, "forge-cup")})


def test_the_last_player_left_needs_no_secret_but_its_own():
    room = start(3, grace=2)
    room.kill(room.seat(0))
    everyone(room)
    room.run(8)
    room.seat(2).node.publish_secret = lambda: None
    room.command(room.seat(2), "resign")
    room.run(8)
    assert ending(room) == ((1,), "verified", (), ())


def test_a_resume_tells_of_the_latest_deal_before_its_round():
    room = start(4, grace=2)
    room.kill(room.seat(3))
    everyone(room)
    room.run(8)
    everyone(room)
    everyone(room)
    player = room.seat(1)
    deal, current = player.seen(events.NewDeal | events.Round)[1::2]
    player.events = []
    room.start(player)
    assert player.events[1:3] == [deal, current] and (deal.round, current.round) == (2, 3)


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_version_plays_on_and_needs_every_secret(version):
    room = start(4, grace=2, rounds=1, version=version)
    room.kill(room.seat(3))
    end = room.finish()
    assert (end.result, end.owing, new_deals(room)) == ("unverified", (3,), [])
