"""Breaks, stand-ins, and seats that sleep."""

from protocol import events
from protocol.evening.commands import Back, BeReady, HandOver, Proposal, SitOneOut, TakeBreak
from protocol.evening.events import Between, Break, Queued, Scores, StoodIn
from protocol.evening.notes import Rests
from protocol.evening.seat import State
from protocol.games.underground.events import Rolled
from tests.harness.party import Party


def at_first_prompt(seats=3, **rules):
    party = Party("liars-dice", seats, **{"dice": 1, "grace": 6, "turn": 20} | rules)
    party.plays = False
    party.run(1)
    return party


def after_a_match():
    party = at_first_prompt()
    party.play()
    party.run_to_between(1)
    return party


def left(laptop):
    return laptop.seen(Break)[-1].seconds


def test_a_break_stops_every_clock_and_its_asker_may_quit_and_come_back():
    party = at_first_prompt()
    party.do(party[0], TakeBreak())
    party.run(0.1)
    seat = party[0].seen(events.Start)[0].seat
    assert all(each.seen(Break) == [Break(seat, 600, "p0")] for each in party.alive)
    party.kill(party[0])
    party.run(100)
    party.start(party[0])
    party.run(2)
    assert 495 < left(party[0]) < 500
    assert not any(each.seen(events.Out | events.Closed) for each in party.alive)
    party.do(party[0], Back())
    party.run(0.1)
    assert [left(each) for each in party.alive] == [0, 0, 0]
    party.run(20)
    assert any(
        closed.why == "timed-out" for each in party.alive for closed in each.seen(events.Closed)
    )


def test_a_spectator_who_comes_during_a_break_is_told_how_much_of_it_is_left():
    party = at_first_prompt()
    party.do(party[0], TakeBreak())
    party.run(100)
    spectator = party.arrive(party[1], watches=True)
    party.run(3)
    assert 495 < left(spectator) < 500


def test_a_break_ends_by_itself_after_ten_minutes():
    party = at_first_prompt(2)
    party.do(party[0], TakeBreak())
    party.run(599)
    assert left(party[1]) == 600
    party.run(2)
    assert left(party[0]) == left(party[1]) == 0


def test_a_majority_ends_a_break_and_fewer_do_not():
    party = at_first_prompt(4)
    party.do(party[0], TakeBreak())
    party.run(0.1)
    for number in (1, 2, 3):
        assert left(party[0])
        party.do(party[number], Back())
        party.run(0.1)
    assert left(party[0]) == 0


def test_one_player_cannot_stall_the_table_with_breaks_even_with_a_modified_program():
    party = at_first_prompt()
    for _ in range(4):
        party.do(party[0], TakeBreak())
        party.run(0.1)
        party.do(party[0], Back())
    assert "you have had your 3 breaks" in party[0].errors[0]
    for count in (4, 1):
        party[0].seat.notes.change(rests=Rests(party.outset.signed.table.id, count))
        party.run(1)
        assert party[1].seat.notes.of(party[0].identity.key).rests.asked == count
    assert [each.seconds for each in party[1].seen(Break)] == [600, 0] * 3


def test_the_wait_for_a_missing_seat_can_be_turned_into_a_break():
    party = at_first_prompt(turn=0)
    party.kill(party[2])
    party.play()
    party.run(4)
    assert 0 < party[0].seen(events.Waiting)[-1].seconds < 6
    party.do(party[0], TakeBreak())
    party.run(60)
    party.start(party[2])
    party.run(1)
    party.do(party[0], Back())
    party.run_to_between(1)
    assert "absent" not in [out.reason for out in party[0].seen(events.Out)]


def test_between_games_a_break_holds_the_countdown_and_the_deal():
    party = after_a_match()
    party.do(party[0], TakeBreak())
    party.run(60)
    assert set(party[1].states.values()) == {"choosing"}
    for laptop in party.alive:
        party.do(laptop, BeReady())
    party.run(5)
    assert len(party[1].seat.pool.games) == 1
    party.do(party[0], Back())
    party.run_to_between(2)


def all_ready_in_a_break():
    party = after_a_match()
    party.do(party[0], TakeBreak())
    party.run(0.1)
    for laptop in party.alive:
        party.do(laptop, BeReady())
    party.run(1)
    assert all(set(laptop.states.values()) == {"ready"} for laptop in party.alive)
    return party


def test_in_a_break_one_who_was_ready_can_still_sit_out_and_a_guest_is_let_in():
    party = all_ready_in_a_break()
    party.do(party[2], SitOneOut())
    guest = party.arrive(party[1])
    party.run_until(lambda: guest.seen(Queued), within=5)
    party.do(guest, BeReady())
    party.run(1)
    assert party[0].states == {"p0": "ready", "p1": "ready", "p2": "sitting-out", "p3": "ready"}
    told = len(party[1].seen(Between))
    party.do(party[0], Back())
    party.run_until(lambda: len(party[1].seat.pool.games) == 2, within=2)
    assert sorted(party[1].seat.current.last.keys) == ["p0", "p1", "p3"]
    assert len(party[1].seen(Between)) == told


def test_in_a_break_a_proposal_is_heard_at_once_though_all_were_ready():
    party = all_ready_in_a_break()
    party.do(party[2], Proposal("dudo"))
    party.run(1)
    assert party[0].seen(Between)[-1].game == "dudo" and party[0].states["p0"] == "choosing"


def test_a_break_for_a_friend_whose_answer_was_the_last_leaves_the_table_open():
    party = after_a_match()
    party.do(party[2], BeReady())
    party.run(0.1)
    party.kill(party[2])
    party.do(party[0], BeReady())
    party.do(party[1], BeReady())
    party.run(4)
    party.do(party[0], TakeBreak())
    party.run(10)
    party.start(party[2])
    party.run(2)
    party.do(party[1], SitOneOut())
    party.run(1)
    assert party[0].states == {"p0": "ready", "p1": "sitting-out", "p2": "ready"}
    party.do(party[0], Back())
    party.run_until(lambda: len(party[1].seat.pool.games) == 2, within=2)
    assert sorted(party[1].seat.current.last.keys) == ["p0", "p2"]


def test_a_break_within_a_match_holds_the_deal_and_lets_nobody_propose_the_match_away():
    party = at_first_prompt(wins=3)
    party.do(party[0], TakeBreak())
    party.play()
    party.run_until(lambda: party[0].seen(events.End))
    party.run(2)
    party.do(party[1], Proposal(rules={"dice": "2"}))
    party.run(2)
    assert len(party[0].seat.pool.games) == 1
    party.do(party[0], Back())
    party.run_until(lambda: len(party[0].seen(events.End)) == 2)
    assert sum(party[0].seen(Scores)[-1].wins) == 2


def test_the_table_is_told_of_a_stand_in_and_that_a_restart_has_ended_it():
    party = at_first_prompt()
    party.do(party[0], HandOver())
    party.run(0.1)
    party.kill(party[0])
    party.start(party[0])
    party.run(1)
    assert [(e.name, e.playing, e.you) for e in party[1].seen(StoodIn)] == [
        ("p0", True, False),
        ("p0", False, False),
    ]


def test_bots_wait_for_an_owner_who_is_stopped():
    party = at_first_prompt(bots=("p1", "p2"), grace=3)
    party.sleep(party[0], 9)
    party.play()
    party.run(10)
    party.play()
    party.run_to_between(1)
    assert "absent" not in [out.reason for out in party[0].seen(events.Out)]


def test_seats_that_all_sleep_between_games_go_on_together():
    party = Party("liars-dice", 3, dice=1, grace=3, wins=2)
    party.run(0)
    while not all(laptop.seen(events.End) for laptop in party.alive):
        party.step()
    for number, laptop in enumerate(party.alive):
        party.sleep(laptop, 5 + number / 2)
    party.run_until(lambda: len(party[0].seat.pool.games) > 1)
    assert len(party[0].seat.current.last.keys) == 3


def test_a_seat_that_sleeps_after_its_last_roll_names_nobody_on_waking():
    party = Party("underground", 3, rounds=1, grace=3, seed=1)
    party.run(0)
    while not (party[0].seen(Rolled) and party[0].seat.node.game.is_over):
        party.step()
    party.sleep(party[0], 5)
    party.run_until(lambda: party[0].seat.state is State.CHOOSING and party[0].seen(events.End))
    assert party[0].seen(events.End)[0].unverified == ()
