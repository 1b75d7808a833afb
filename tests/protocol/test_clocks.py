"""The clocks of one game: a break stops them, and a seat that returns learns the time left."""

import pytest

from protocol import events
from protocol.games.liars_dice.moves import Bid
from protocol.log.messages import Elapsed
from tests.protocol.scripts import (
    act,
    after,
    at_first_prompt,
    cut,
    cuttable_disk,
    on_turn,
    outs,
    tell,
    with_a_bid,
)


def countdown(peer):
    return peer.seen(events.Turn)[-1].seconds


def stop_clocks(room, stopped):
    for peer in room.alive:
        room.command(peer, "stop_clocks", stopped)


def test_stopped_clocks_time_nobody_out_and_then_go_on_from_where_they_were():
    room = at_first_prompt("liars-dice", 3, turn=40, grace=3)
    mover = on_turn(room)
    room.run(10)
    stop_clocks(room, True)
    room.kill(next(peer for peer in room.alive if peer is not mover))
    room.run(300)
    assert mover.prompt and not outs(mover)
    stop_clocks(room, False)
    assert 29 < countdown(mover) < 31
    room.run(28)
    assert mover.prompt
    room.run_until(lambda: outs(mover), within=20)
    assert list(outs(mover).values()) == ["absent"]


def test_the_wait_for_a_missing_seat_has_a_countdown():
    room = at_first_prompt("liars-dice", 3, turn=0, grace=30)
    room.kill(on_turn(room))
    room.run(5)
    waiting = room.alive[0].seen(events.Waiting)[-1]
    assert abs(waiting.waited + waiting.seconds - 30) < 0.5


@pytest.mark.parametrize("places", [1, 3])  # one that may call, and the bidder, who has signed
def test_a_seat_that_goes_missing_in_a_slow_turn_is_not_out_before_its_countdown_ends(places):
    room, _, mover = with_a_bid(4, turn=0, grace=10)
    room.run(30)
    room.kill(after(room, mover, places))
    room.run(5)
    waiting = mover.seen(events.Waiting)[-1]
    assert abs(waiting.waited + waiting.seconds - 10) < 0.5
    room.run(20)
    room.play(mover, Bid(2, 2))
    room.autoplay(lambda _, prompt: Bid(*prompt.raises[0]) if prompt.turn else None)
    told_at, told = room.now, waiting
    while not outs(mover) and room.now < 100:
        room.run(0.1)
        if (latest := mover.seen(events.Waiting)[-1]) is not told and latest.seats:
            told_at, told = room.now, latest
    assert 0 <= room.now - (told_at + told.seconds * (told is not waiting)) < 5


def test_a_seat_that_resumes_is_told_the_true_time_left():
    room = at_first_prompt("liars-dice", 3, turn=40)
    mover = on_turn(room)
    room.run(22)
    room.kill(mover)
    room.run(3)
    room.start(mover)
    room.run(1)
    assert 13.5 < countdown(mover) < 15
    room.run(15)
    assert mover.seen(events.Closed)[-1].why == "timed-out" and not outs(mover)


def test_a_spectator_who_comes_in_the_middle_of_a_turn_is_told_the_true_time_left():
    room = at_first_prompt("liars-dice", 3, turn=40)
    room.run(25)
    spectator = room.add_spectator()
    room.run(1.5)
    assert 13 < countdown(spectator) < 15


def test_a_spectators_countdown_stands_still_while_it_hears_nobody():
    room = at_first_prompt("liars-dice", 3, turn=40)
    spectator = room.add_spectator()
    room.run(5)
    cut(room, lambda *_: True)
    room.run(5)
    told = len(spectator.seen(events.Turn))
    room.run(20)
    assert spectator.node.is_paused and len(spectator.seen(events.Turn)) == told


def test_the_countdown_stands_still_while_the_table_is_paused():
    room = at_first_prompt("liars-dice", 2, turn=40)
    mover = on_turn(room)
    room.run(10)
    room.kill(mover)
    room.run(500)
    room.start(mover)
    room.run(1)
    assert 24 < countdown(mover) < 30


def lie(room, liar, victim, tenths, seconds):
    """For so long, all that the victim hears of the time comes from the liar."""
    cut(room, lambda _, receiver, items: receiver == victim.signer and Elapsed in map(type, items))
    for _ in range(4 * seconds):
        step = victim.node.game.position.step
        victim.node.replica.presence.hear(liar.signer, room.now, directly=True)
        tell(room, liar, [victim], Elapsed(step, tenths))
        room.run(0.25)


def test_a_rival_cannot_hold_back_a_resumed_seats_countdown():
    room = at_first_prompt("liars-dice", 3, turn=10, grace=6)
    mover = on_turn(room)
    room.start(mover)
    lie(room, after(room, mover), mover, 0, seconds=11)
    assert [closed.why for closed in mover.seen(events.Closed)] == ["timed-out"]


def test_a_rival_cannot_take_the_last_seconds_of_a_question_that_was_asked_again():
    room, bidder, mover = with_a_bid(3, turn=40)
    room.run(20)
    mover.node._deadlines.start_step(room.now)  # as when a witness leaves
    mover.node.note_sleep()
    lie(room, bidder, mover, 10_000, seconds=4)
    assert mover.prompt
    room.run(2)
    assert not mover.prompt


def test_a_seat_is_told_the_true_time_left_after_a_power_cut_that_lost_the_last_block():
    room = at_first_prompt("liars-dice", 3, turn=40, grace=10)
    mover = after(room, on_turn(room))
    synced = cuttable_disk(mover)
    act(room, on_turn(room), Bid(1, 2))
    room.run(25)
    assert len(synced.keep) < len(mover.saved.keep)
    mover.saved = synced
    room.start(mover)
    room.run(1.5)
    assert 12.5 < countdown(mover) < 15
    room.run(30)
    assert mover.seen(events.Closed)[0].why == "timed-out" and not outs(mover)


def test_a_rival_cannot_cut_a_turn_that_began_after_the_seat_was_back():
    room = at_first_prompt("liars-dice", 2, turn=40)
    rival = on_turn(room)
    victim = after(room, rival)
    room.start(victim)
    room.run(1)
    act(room, rival, Bid(1, 2))
    lie(room, rival, victim, 10_000, seconds=10)
    assert victim.prompt
