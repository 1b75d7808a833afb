"""Crashes, walkouts, resignations and slow players."""

import pytest

from protocol import events
from protocol.errors import Malformed
from protocol.games.liars_dice.events import BidMade
from protocol.games.liars_dice.moves import Bid
from protocol.games.underground.events import Cup, Passed, PassPrompt, Rolled
from protocol.games.underground.moves import Pass, Reroll
from protocol.journal import Saved
from protocol.seat.node import Node
from tests.harness.room import Room
from tests.protocol.scripts import (
    act,
    after,
    at_first_prompt,
    cut,
    everyone,
    heads,
    heal,
    on_turn,
    outs,
    with_a_bid,
)

SHORT = {"liars-dice": {"dice": 1}, "underground": {"rounds": 2}}
PHASES = {
    "liars-dice": ["turn", "move-open", "showdown"],
    "underground": [
        *("pass", "cup", "claim", "reroll", "reroll-open"),
        *("show-cup", "answer", "verdict", "claim-rolled"),
    ],
}
EVERY_STEP = [
    (game, phase)
    for game in PHASES
    for phase in ("seating-seal", "seating-open", "roll-seal", "roll-open", *PHASES[game])
]


def every_kind_of_call(peer, prompt):
    """Seat 0 passes an empty cup in round one and is called; in round two 1 accuses 2."""
    if isinstance(prompt, PassPrompt):
        return Pass(() if peer.seat == 0 else prompt.dice[:1])
    if prompt.empty_cup:
        return Reroll((), "empty-cup")
    return Reroll((), "no-dice", 2) if peer.seat == 1 and 2 in prompt.accusable else Reroll(())


def on_reaching(game, phase, seats, signer):
    """A table at the instant when one peer has signed its Entry for the step before, or none."""
    room = Room(game, seats, seed=3, grace=2, **SHORT[game])
    room.autoplay(every_kind_of_call if game == "underground" else None)
    peer = room.peers[signer]
    room.run_until(lambda: peer.node and peer.node.game.referee.phase == phase)
    return room, peer


@pytest.mark.parametrize(("game", "phase"), EVERY_STEP)
@pytest.mark.parametrize("signer", range(4))
def test_the_rest_finish_whoever_dies_at_whichever_step(game, phase, signer):
    room = Room(game, 4, seed=3, grace=2, **SHORT[game])
    room.autoplay(every_kind_of_call if game == "underground" else None)
    victim = room.peers[signer]
    # It dies as it reaches the step, so nothing that it signs for that step gets out.
    reached = lambda: victim.node and victim.node.game.referee.phase == phase  # noqa: E731
    cut(room, lambda sender, *_: sender == signer and reached())
    room.run_until(reached)
    room.kill(victim)
    room.finish()
    verdict = room.audit()
    assert len(heads(room)) == 1
    assert verdict.faults == ()
    assert verdict.verdict == "clean"


@pytest.mark.parametrize(("game", "phase"), EVERY_STEP)
def test_a_seat_may_resign_at_any_step_and_its_will_verifies_the_game(game, phase):
    room, leaver = on_reaching(game, phase, 4, 1)
    room.command(leaver, "resign")
    room.run_until(lambda: leaver.node.done)
    room.kill(leaver)
    assert room.finish().result == "verified"
    assert room.audit().verdict == "clean"
    assert room.now < 2  # nobody waited for it


@pytest.mark.parametrize(("game", "phase"), EVERY_STEP)
def test_a_restart_of_every_seat_at_any_step_changes_nothing(game, phase):
    room, _ = on_reaching(game, phase, 4, 0)
    dealt = {peer: peer.seen(events.Round)[-1:] for peer in room.alive}
    for peer in room.alive:
        room.start(peer)
    room.finish()
    assert (room.audit().verdict, room.audit().absent) == ("clean", ())
    for peer, rounds in dealt.items():
        for before in rounds:
            assert {e for e in peer.seen(events.Round) if e.round == before.round} == {before}


def test_a_resume_tells_the_start_the_round_the_bids_and_the_same_prompt():
    room, _, player = with_a_bid(3)
    kinds = (events.Start, events.Round, BidMade)
    start, dealt, bid = (player.seen(kind)[-1] for kind in kinds)
    prompt, player.events = player.prompt, []
    room.start(player)
    assert player.events[:4] == [start, dealt, events.Recap((bid,)), prompt]


def test_an_answer_that_was_saved_is_not_asked_for_again():
    room = at_first_prompt("underground", 3)
    peer = room.peers[0]
    dice = peer.prompt.dice[:2]
    room.play(peer, Pass(dice))
    room.start(peer)
    assert peer.prompt is None
    everyone(room)
    assert peer.seen(Passed)[0].dice == dice


def test_a_bid_made_while_a_peer_restarts_applies_exactly_once():
    room, bidder, player = with_a_bid(3)
    room.kill(bidder)
    act(room, player, Bid(2, 2))
    room.run(3)
    room.start(bidder)
    room.run(10)
    for peer in room.alive:
        assert [bid.amount for bid in peer.seen(BidMade)] == [1, 2]


@pytest.mark.parametrize("damage", ["missing block", "junk row", "stale scratch"])
def test_a_damaged_journal_is_refused(damage):
    room = at_first_prompt("liars-dice", 3)
    peer = on_turn(room)
    room.play(peer, Bid(1, 1))
    stale = list(peer.saved.scratch)
    room.run(0.1)
    keep = peer.saved.keep
    saved = {
        "missing block": Saved(keep[:2] + keep[3:]),
        "junk row": Saved([*keep, b"\x91\x63"]),
        "stale scratch": Saved(keep, stale),
    }[damage]
    with pytest.raises(Malformed):
        Node(room.signed.table, peer.keys, 0, saved)


def test_a_seat_that_returns_after_its_removal_learns_of_it_and_looks_on():
    room = at_first_prompt("underground", 4, grace=2)
    away = room.peers[0]
    room.kill(away)
    everyone(room)
    room.run(10)
    room.start(away)
    room.run(1)
    assert outs(away) == {away.seat: "absent"}
    assert away.prompt is None
    room.finish()
    assert len({peer.end.head for peer in room.alive}) == 1


def test_a_long_think_is_not_a_lost_connection():
    room = at_first_prompt("liars-dice", 3, turn=0, grace=2)
    room.run(120)
    assert on_turn(room).prompt
    assert not any(peer.seen(events.Waiting | events.Out) for peer in room.alive)


def test_when_the_countdown_ends_the_program_makes_the_safe_move():
    room, _, player = with_a_bid(3, turn=10)
    assert player.seen(events.Turn)[-1] == events.Turn((player.seat,), 10)
    room.run(9.5)
    assert player.prompt
    room.run(1)
    assert player.seen(events.Closed)[-1].why == "timed-out"
    assert player.seen(BidMade)[-1] == BidMade(1, player.seat, 1, 3)


def test_the_safe_moves_of_underground_pass_one_die_and_roll_nothing():
    room = at_first_prompt("underground", 3, turn=5)
    room.run(10.5)
    for peer in room.alive:
        passed, cup = peer.seen(Passed)[0], peer.seen(Cup)[0]
        assert len(passed.dice) == 1
        assert peer.seen(Rolled)[0].dice == tuple(sorted(passed.kept + cup.dice))


def test_a_connected_seat_that_never_moves_is_voted_out_after_turn_and_grace():
    class Mute(Node):
        def post(self, body, now):
            return self.game.referee.phase != "pass" and super().post(body, now)

    room = at_first_prompt("underground", 3, nodes={2: Mute}, turn=10, grace=6)
    everyone(room)
    room.run(15.5)
    assert outs(room.peers[0]) == {}
    room.run(10)
    assert outs(room.peers[0]) == {room.peers[2].seat: "absent"}


def test_a_paused_table_says_whom_it_waits_for_and_resumes_by_itself():
    room, bidder, player = with_a_bid(2, grace=2)
    room.kill(bidder)
    act(room, player, Bid(2, 2))
    room.run(100)
    waiting = player.seen(events.Waiting)[-1]
    assert (waiting.seats, waiting.paused) == ((bidder.seat,), True)
    room.start(bidder)
    room.run(1)
    assert player.seen(events.Waiting)[-1].seats == ()
    assert bidder.prompt.bid == (2, 2)


def test_giving_up_needs_a_pause_and_leaves_a_record_of_who_owed_what():
    room, bidder, player = with_a_bid(2, grace=2)
    room.command(player, "give_up")
    assert "not paused" in player.seen(events.Error)[-1].message
    room.kill(bidder)
    act(room, player, Bid(2, 2))
    room.run(5)
    room.command(player, "give_up")
    assert (player.end.reason, player.node.done) == ("abandoned", True)
    verdict = room.audit(player)
    assert (verdict.verdict, verdict.owed.seats) == ("unfinished", (bidder.seat,))


def test_a_last_block_that_arrives_after_giving_up_does_not_damage_the_record():
    room, quitter, _ = with_a_bid(3, dice=1, grace=2)
    cut(room, lambda sender, receiver, _: quitter.signer in (sender, receiver))
    room.autoplay()
    room.run(20)
    room.command(quitter, "give_up")
    heal(room)
    room.run(2)
    assert room.audit(quitter).verdict == "unfinished"
    assert room.audit(*room.alive).verdict == "clean"


def test_a_choice_is_repeated_when_its_step_is_asked_again():
    room = at_first_prompt("underground", 4)
    decided, undecided, _, leaver = room.peers.values()
    dice = decided.prompt.dice[:2]
    room.play(decided, Pass(dice))
    room.command(leaver, "resign")
    room.run(0.1)
    assert decided.prompt is None and undecided.prompt
    everyone(room)
    assert decided.seen(Passed)[0].dice == dice


def test_a_choice_that_is_no_longer_legal_is_asked_for_again():
    room = at_first_prompt("underground", 4)
    for _ in range(3):
        everyone(room)
    accuser, leaver = room.seat(0), room.seat(1)
    room.play(accuser, Reroll((), "no-dice", 1))
    room.command(leaver, "resign")
    room.run(0.1)
    assert accuser.prompt.accusable == (2, 3)
    assert not accuser.seen(events.Error)


def test_when_everyone_resigns_at_once_it_is_a_draw():
    room = at_first_prompt("underground", 3)
    for peer in room.alive:
        room.command(peer, "resign")
    assert room.finish().winners == ()


def test_the_last_to_hear_of_the_end_is_waited_for():
    room, bidder, player = with_a_bid(3, dice=1)
    slow = after(room, player)
    room.command(slow, "resign")
    room.run(0.1)
    cut(room, lambda _, receiver, __: receiver == slow.signer)
    room.autoplay()
    room.run_until(lambda: player.end and bidder.end)
    room.run(2)
    assert not player.node.done and not slow.end
    heal(room)
    room.run(1)
    assert slow.end == player.end and player.node.done


def test_a_resigner_who_has_gone_home_is_not_waited_for_long():
    room, bidder, player = with_a_bid(3, dice=1, grace=2)
    leaver = after(room, player)
    room.command(leaver, "resign")
    room.run_until(lambda: leaver.node.done)
    room.kill(leaver)
    room.finish()
    room.run(1)
    assert bidder.node.done and player.node.done


def test_a_spectator_is_told_of_the_seat_that_is_unreachable_and_of_no_other():
    room = at_first_prompt("underground", 3, grace=6)
    watcher, lost = room.add_spectator(), room.peers[0]
    room.kill(lost)
    everyone(room)
    room.run(20)
    assert [each.seats for each in watcher.seen(events.Waiting)] == [(lost.seat,), ()]


def test_a_spectator_sees_public_events_only_and_is_never_waited_for():
    room = Room("underground", 3)
    watcher, quitter = room.add_spectator(), room.add_spectator()
    room.run(0.1)
    room.kill(quitter)
    room.finish()
    assert room.now < 1
    assert watcher.end == room.peers[0].end
    assert not watcher.seen(events.Prompt | Cup | Passed | Rolled)
    assert {event.dice for event in watcher.seen(events.Round)} == {()}
