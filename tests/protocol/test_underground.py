"""Underground Movement as it is played over the log."""

from collections import Counter
from unittest.mock import patch

import pytest

from protocol import events
from protocol.encoding import encode
from protocol.games.underground import steps
from protocol.games.underground.events import CallSettled, Cup, Rolled
from protocol.games.underground.moves import Pass, Reroll
from protocol.journal import Saved, read_row
from protocol.log.messages import Piece, Secret, Will
from protocol.seat.cheats import CHEATS
from tests.harness.room import Room
from tests.protocol.scripts import (
    FOUR_SIXES,
    FOUR_TWOS,
    MIXED,
    act,
    at_first_prompt,
    cut,
    everyone,
    faults,
    hand,
    in_round_two,
    outs,
    referee,
    rewrite,
    start,
)


def test_passed_dice_keep_their_faces_and_go_left():
    room = start()
    before = [hand(room, seat) for seat in range(3)]
    everyone(room, {seat: Pass(before[seat][: seat + 1]) for seat in range(3)})
    for seat in range(3):
        passer = (seat - 1) % 3
        cup = before[passer][: passer + 1]
        assert room.seat(seat).seen(Cup) == [Cup(1, passer, cup)]
        assert room.seat(seat).prompt.dice == tuple(sorted(before[seat][seat + 1 :] + cup))


@pytest.mark.parametrize(("rule", "later"), [("first-round", 5), ("every-round", 3)])
def test_the_pass_limit_is_three_in_round_one(rule, later):
    room = start(pass_limit=rule)
    peer = room.seat(0)
    act(room, peer, Pass(peer.prompt.dice[:4]))
    assert "at most 3" in peer.seen(events.Error)[0].message
    everyone(room)
    everyone(room)
    assert peer.prompt.limit == later


def test_five_alike_after_receiving_wins(dealt):
    room = dealt(MIXED, FOUR_TWOS, MIXED)
    everyone(room, {0: Pass((2,)), 1: Pass((5,))})
    end = room.seat(2).end
    assert (end.winners, end.reason, end.result) == ((1,), "received", "verified")
    assert end.hands[1] == (2,) * 5


def test_five_alike_with_another_die_does_not_win(dealt):
    room = dealt(MIXED, FOUR_TWOS, MIXED)
    everyone(room, {0: Pass((2,))})
    assert room.seat(1).prompt.dice == (2, 2, 2, 2, 2, 5)


def test_a_win_by_passing_beats_a_win_by_receiving(dealt):
    room = dealt(MIXED, FOUR_TWOS, MIXED, FOUR_SIXES)
    everyone(room, {0: Pass((2,))})
    everyone(room)
    everyone(room, {1: Pass((5,)), 2: Pass((6,)), 3: Pass((1,))})
    assert room.seat(0).end.hands[3] == (6,) * 5
    assert (room.seat(0).end.winners, room.seat(0).end.reason) == ((1,), "passed")


def test_simultaneous_wins_are_shared(dealt):
    room = dealt(MIXED, FOUR_TWOS, MIXED, FOUR_SIXES)
    everyone(room, {0: Pass((2,)), 1: Pass((5,)), 2: Pass((6,)), 3: Pass((1,))})
    assert room.seat(0).end.winners == (1, 3)


def always(face):
    return patch("protocol.games.underground.hand.rolls.take", lambda _, count: (face,) * count)


def test_five_alike_by_rolling_wins(dealt):
    room = dealt(MIXED, FOUR_TWOS, MIXED)
    everyone(room)
    with always(2):
        everyone(room, {1: Reroll((5,))})
    assert (room.seat(0).end.winners, room.seat(0).end.reason) == ((1,), "rolled")


def test_losing_a_call_comes_before_a_winning_roll(dealt):
    room = dealt(MIXED, FOUR_TWOS, MIXED)
    everyone(room)
    with always(2):
        everyone(room, {1: Reroll((5,)), 2: Reroll((), "empty-cup")})
    assert outs(room.seat(0)) == {1: "lost-call"}
    assert not room.seat(1).seen(Rolled)
    assert room.seat(0).prompt.round == 2


def test_an_empty_cup_that_is_called_puts_its_passer_out_and_the_ring_closes():
    room = start(4)
    everyone(room, {seat: Pass(hand(room, seat)[:1]) for seat in (0, 2, 3)})
    assert [room.seat(seat).prompt.empty_cup for seat in range(4)] == [False, False, True, False]
    act(room, room.seat(0), Reroll((), "empty-cup"))
    assert "no empty cup" in room.seat(0).seen(events.Error)[0].message
    everyone(room, {2: Reroll((), "empty-cup")})
    assert room.seat(3).seen(CallSettled) == [CallSettled(1, "empty-cup", 2, 1, 1)]
    assert room.seat(0).prompt.to == 2
    assert room.seat(1).seen(events.Round)[-1].dice == ()


def test_both_cheats_with_a_quiet_accomplice_are_no_fault():
    room = in_round_two(rounds=2)
    everyone(room, {0: Pass(hand(room, 0))})
    assert room.seat(0).prompt.dice == ()  # it is still asked
    everyone(room)
    assert (room.seat(0).end.winners, room.seat(0).end.reason) == ((), "round-limit")
    assert (room.audit().verdict, outs(room.seat(0))) == ("clean", {})


def test_no_dice_is_not_offered_in_round_one():
    room = start()
    everyone(room)
    assert room.seat(0).prompt.accusable == ()
    act(room, room.seat(0), Reroll((), "no-dice", 1))
    assert "round one" in room.seat(0).seen(events.Error)[0].message


@pytest.mark.parametrize(("kept", "loser"), [(0, 1), (1, 2)])
def test_no_dice_is_judged_on_what_was_kept_before_receiving(kept, loser):
    room = in_round_two()
    everyone(room, {0: Pass(hand(room, 0)[:2]), 1: Pass(hand(room, 1)[kept:])})
    assert len(hand(room, 1)) == kept + 2
    everyone(room, {2: Reroll((), "no-dice", 1)})
    assert room.seat(0).seen(CallSettled) == [CallSettled(2, "no-dice", 2, 1, loser)]
    assert room.finish().result == "verified"
    assert room.audit().verdict == "clean"


def test_empty_cups_are_settled_first_then_in_seat_order_and_a_call_can_lapse():
    room = in_round_two(6)
    everyone(room)
    accuse = lambda seat: Reroll((), "no-dice", seat)  # noqa: E731
    everyone(room, {0: accuse(4), 1: accuse(2), 3: accuse(1), 5: Reroll((), "empty-cup")})
    assert room.seat(2).seen(CallSettled | events.Lapsed) == [
        CallSettled(2, "empty-cup", 5, 4, 4),
        events.Lapsed(2, "no-dice", 0, 4, "lost-call", 4),
        CallSettled(2, "no-dice", 1, 2, 1),
        events.Lapsed(2, "no-dice", 3, 1, "lost-call", 1),
    ]


def test_the_game_goes_on_with_two_and_the_last_one_seated_wins():
    room = start()
    everyone(room)
    everyone(room, {1: Reroll((), "empty-cup")})
    everyone(room)
    everyone(room, {1: Reroll((), "empty-cup"), 2: Reroll((), "empty-cup")})
    assert (room.seat(0).end.winners, room.seat(0).end.reason) == ((1,), "last-seat")


@pytest.mark.parametrize(("phase", "walker"), [("answer", 1), ("verdict", 0)])
def test_a_party_that_leaves_without_its_answer_loses(phase, walker):
    room = in_round_two(4, grace=2)
    everyone(room)
    room.seat(walker).node.script = lambda n, body: None if n.game.referee.phase == phase else body
    everyone(room, {0: Reroll((), "no-dice", 1)})
    room.run(8)
    assert room.seat(3).seen(CallSettled)[0].loser == walker
    assert outs(room.seat(3)) == {walker: "absent"}


@pytest.mark.parametrize("version", [2, 3])
def test_a_seat_removed_before_sending_its_cup_leaves_a_nothing_that_cannot_be_called(version):
    room = start(4, grace=2, version=version)
    room.seat(1).node.script = lambda n, body: None if n.game.referee.phase == "cup" else body
    for seat in range(4):
        room.play(room.seat(seat), Pass(hand(room, seat)[:1]))
    if version == 3:  # where only a will keeps the dice in play
        room.command(room.seat(1), "resign")
    room.run(8)
    assert room.seat(2).seen(Cup) == [Cup(1, 1, (), void=True)]
    assert not room.seat(2).prompt.empty_cup
    assert len(room.seat(0).prompt.dice) == 5  # its die left with seat 1


@pytest.mark.parametrize(
    ("phase", "move"),
    [
        ("cup", lambda node, _: encode(steps.CupMessage(b"x" * steps.CUP_BYTES))),
        ("pass", lambda node, _: node._player.seal_pass(node._player.hand.dice[:4])),
    ],
)
def test_a_malformed_cup_is_shown_and_its_sender_is_at_fault(phase, move):
    room = start(4)
    rewrite(room.seat(0), phase, move)
    everyone(room)
    assert faults(room.audit()) == {(0, "malformed-cup")}
    assert room.seat(1).seen(Cup)[0].void and room.seat(1).seen(events.NewDeal)[0].seats == (0,)


def test_showing_a_sound_cup_is_the_receivers_fault():
    room = start()
    rewrite(room.seat(1), "claim", lambda node, _: node._player._show_cup())
    everyone(room)
    assert faults(room.audit()) == {(1, "false-complaint")}


def test_calling_a_full_cup_empty_is_the_callers_fault():
    room = start()
    everyone(room, {0: Pass(hand(room, 0)[:1])})
    rewrite(room.seat(1), "reroll", lambda n, _: n._player._seal_reroll(Reroll((), "empty-cup")))
    everyone(room)
    assert faults(room.audit()) == {(1, "false-complaint")}
    assert outs(room.seat(0)) == {1: "fault"}


def test_an_accuser_who_rejects_a_true_proof_is_at_fault():
    room = in_round_two()
    everyone(room)
    sealed_at = referee(room).step
    show = lambda node, _: encode(steps.Show(node._player.key("answer-key", sealed_at)))  # noqa: E731
    rewrite(room.seat(0), "verdict", show)
    everyone(room, {0: Reroll((), "no-dice", 1)})
    assert faults(room.audit()) == {(0, "false-complaint")}


@pytest.mark.parametrize("accuser_colludes", [False, True])
def test_a_false_denial_is_caught_at_once_or_in_the_replay(accuser_colludes):
    room = in_round_two(4, rounds=2)
    rewrite(room.seat(1), "answer", lambda node, _: node._player.deny())
    if accuser_colludes:
        rewrite(room.seat(0), "verdict", lambda *_: b"")
    everyone(room, {1: Pass(hand(room, 1))})
    everyone(room, {0: Reroll((), "no-dice", 1)})
    assert room.seat(2).seen(CallSettled)[0].loser == (0 if accuser_colludes else 1)
    assert [(fault.seat, fault.kind) for fault in room.audit().faults] == [(1, "deny-guilt")]


def test_a_false_win_is_a_fault_and_play_goes_on():
    room = at_first_prompt("underground", 3, nodes={0: CHEATS["false-win"].node})
    everyone(room)
    assert faults(room.audit()) == {(room.peers[0].seat, "false-win")}
    assert (room.peers[1].prompt.moves, room.peers[1].prompt.round) == (("pass",), 2)


def test_a_win_that_is_kept_quiet_shows_in_the_replay(dealt):
    room = dealt(MIXED, FOUR_TWOS, MIXED, rounds=1)
    rewrite(room.seat(1), "claim", lambda *_: b"")
    everyone(room, {0: Pass((2,)), 1: Pass((5,))})
    everyone(room)
    assert faults(room.audit()) == {(1, "hidden-win")}


def test_forged_dice_taint_the_game_and_never_blame_those_who_pass_them_on():
    room = at_first_prompt("underground", 3, nodes={0: CHEATS["forge-cup"].node}, rounds=2)
    cheat = room.peers[0]
    everyone(room)
    everyone(room)
    receiver = (cheat.seat + 1) % 3
    everyone(room, {receiver: Pass(hand(room, receiver))})
    everyone(room)
    assert {peer.end.result for peer in room.alive} == {"tainted"}
    assert faults(room.audit()) == {(cheat.seat, "forge-cup")}


def test_a_missing_secret_is_waited_for_no_longer_than_grace(dealt):
    room = dealt(MIXED, FOUR_TWOS, MIXED, grace=6)
    hider, other = room.seat(0), room.seat(1)
    hider.node.publish_secret = lambda: None
    everyone(room, {0: Pass((2,)), 1: Pass((5,))})
    room.run(5)
    assert other.end is None
    room.run(2)
    assert (other.end.result, other.end.unverified, other.end.owing) == ("unverified", (0,), (0,))


def test_wills_open_in_turn_when_the_game_ends_and_no_earlier():
    room = start(4, rounds=3)
    stayer, gone = room.seat(3), [room.seat(0), room.seat(1)]
    for leaver in gone:
        everyone(room)
        everyone(room, {leaver.seat + 1: Reroll((), "empty-cup")})
        room.command(leaver, "resign")
        room.run_until(lambda leaver=leaver: leaver.node.done)
        room.kill(leaver)
    secrets = stayer.node._secrets
    secrets.add(Secret(stayer.signer, stayer.keys.game_secret))
    assert secrets.conclude().hands.keys() == {3}  # one player's secret opens neither will
    secrets.secrets.clear()
    record = room.record(stayer)
    assert not any(peer.keys.game_secret in record for peer in room.peers.values())
    assert room.finish().result == "verified"
    assert len(room.audit().working.conclusion.hands) == 4


@pytest.mark.parametrize("version", [1, 2])
def test_a_second_will_in_another_copy_cannot_hide_a_forgery(version):
    nodes = {0: CHEATS["forge-cup"].node}
    room = at_first_prompt("underground", 3, nodes=nodes, rounds=1, version=version)
    cheat, honest, _ = room.peers.values()
    everyone(room)
    room.command(cheat, "resign")
    room.run_until(lambda: cheat.node.done)
    pen, hidden = cheat.node.replica.pen, Piece(cheat.signer, bytes(80))
    room.kill(cheat)
    room.finish()
    never_opens = encode(pen.sign(Will(cheat.signer, 0, (hidden,), b"")))
    rows = honest.saved.keep
    cheat.saved = Saved([never_opens if type(read_row(row)) is Will else row for row in rows])
    assert faults(room.audit(cheat)) == (set() if version == 1 else {(cheat.seat, "false-will")})
    for copies in ((honest, cheat), (cheat, honest)):
        found = faults(room.audit(*copies))
        assert found == {(cheat.seat, "forge-cup"), (cheat.seat, "false-will")}


def test_a_garbage_will_is_its_authors_fault_in_version_2():
    room = start(rounds=1, version=2)
    cheat = room.seat(0)
    cut(room, lambda sender, _, items: sender == cheat.signer and Secret in map(type, items))
    cheat.node.replica.offer(cheat.node.replica.pen.sign(Will(cheat.signer, 0, (), b"")))
    room.command(cheat, "resign")
    room.finish()
    assert faults(room.audit(room.seat(1))) == {(0, "false-will")}


@pytest.mark.parametrize("seed", range(8))
def test_dice_are_conserved_by_every_pass_and_roll(seed):
    room = Room("underground", 3 + seed % 3, seed=seed, rounds=5)
    room.finish()
    hands = room.audit().working.conclusion.hands
    for hand_ in hands.values():
        for played in hand_.rounds:
            assert Counter(played.held) == Counter(played.kept + played.passed)
            theirs = hands[played.to].played(played.round)
            assert theirs.cup is None or theirs.cup.dice == played.passed
            if played.after_roll is not None:
                assert len(played.after_roll) == len(played.kept + played.cup.dice)
