"""The clocks of one game: a break stops them, and a seat that returns learns the time left."""

from protocol import events
from tests.protocol.scripts import at_first_prompt, on_turn, outs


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


def test_the_countdown_stands_still_while_the_table_is_paused():
    room = at_first_prompt("liars-dice", 2, turn=40)
    mover = on_turn(room)
    room.run(10)
    room.kill(mover)
    room.run(500)
    room.start(mover)
    room.run(1)
    assert 24 < countdown(mover) < 30
