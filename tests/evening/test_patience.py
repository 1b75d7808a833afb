"""Friends wait for friends."""

from math import inf

import pytest

from protocol import events
from protocol.evening import patience
from protocol.evening.commands import GiveUp, PlayOn
from protocol.evening.events import Missed
from tests.harness.party import Party


def with_a_friend_gone(seats=3, attended=None, **rules):
    """The last seat dies at the first prompt."""
    party = Party("liars-dice", seats, **{"dice": 2, "grace": 3, "turn": 0} | rules)
    for name, laptop in party.laptops.items():
        laptop.is_attended = not laptop.identity.run_by and (attended is None or name in attended)
    party.plays = False
    party.run(1)
    party.kill(party[seats - 1])
    party.play()
    party.run(15)
    return party


def absent(laptop):
    seats = laptop.seen(events.Start)[0].seats
    return [seats[out.seat] for out in laptop.seen(events.Out) if out.reason == "absent"]


@pytest.mark.parametrize("answer", [PlayOn(), GiveUp()])
def test_the_table_asks_and_plays_on_once_most_of_the_people_say_so(answer):
    party = with_a_friend_gone(4)
    assert [each.seen(Missed)[-1].names for each in party.alive] == [("p3",)] * 3
    assert not any("keeps their place" in note for note in party[0].notes)
    party.do(party[0], answer)
    party.run(5)
    assert party[1].seen(Missed)[-1].agreed == ("p0",) and not absent(party[0])
    party.do(party[1], answer)
    party.run(3)
    assert absent(party[2]) == ["p3"] and party[2].seen(Missed)[-1].names == ()


def test_a_friend_who_comes_back_plays_on_with_the_same_dice():
    party = with_a_friend_gone(turn=5)
    dice = party[2].seen(events.Round)[0].dice
    party.start(party[2])
    party.run_to_between(1)
    assert party[2].seen(events.Round)[1].dice == dice and not absent(party[0])
    assert party[0].seen(Missed)[-1].names == ()


def test_the_table_plays_on_by_itself_after_the_limit(monkeypatch):
    monkeypatch.setattr(patience, "WAIT_SECONDS", 30)
    party = with_a_friend_gone()
    party.run(15)
    assert not absent(party[0])
    party.run_until(lambda: absent(party[0]) == ["p2"], within=12)


def test_a_players_bots_wait_with_them_though_they_are_a_quorum():
    party = with_a_friend_gone(5, bots=("p1", "p2", "p3"))
    assert not absent(party[0])
    party.do(party[0], PlayOn())
    party.run(3)
    assert absent(party[0]) == ["p4"]


@pytest.mark.parametrize("attended", [(), ("p0",)])
def test_programs_go_by_the_clock_and_one_person_among_them_cannot_hold_them(attended):
    party = with_a_friend_gone(4, attended)
    assert absent(party[1]) == ["p3"] and not party[1].seen(Missed)


def test_nobody_can_answer_before_the_table_has_asked():
    party = with_a_friend_gone(attended=())
    party.do(party[0], PlayOn())
    assert "has not asked" in party[0].errors[-1]


def test_one_who_comes_back_only_to_go_again_cannot_stall_the_game_for_ever(monkeypatch):
    monkeypatch.setattr(patience, "WAIT_SECONDS", 20)
    party = Party("liars-dice", 3, dice=2, grace=3, turn=3)
    for laptop in party.laptops.values():
        laptop.is_attended = True
    party.plays = False
    party.run(1)
    cheat = next(each for each in party.alive if each.prompt)
    honest, greet = next(each for each in party.alive if each is not cheat), cheat.seat._greet
    cheat.seat.node._make_safe_move, cheat.seat.node._pending.deadline = lambda: None, inf
    cheat.seat._greet = lambda *of: greet(*of) if honest.seat.node.overdue else None
    position = honest.seat.node.game.position
    party.run(15)
    assert honest.seat.node.game.position == position
    party.run_until(lambda: honest.seat.node.game.position != position, within=25)


@pytest.mark.parametrize("seed", range(3))
def test_bots_wait_for_a_suspended_owner_though_each_says_that_it_heard_them(seed):
    party = Party("liars-dice", 3, bots=("p1", "p2"), dice=2, grace=1, turn=0, seed=seed)
    party.plays = False
    party.run(1 + seed * 0.13)
    party.sleep(party[0], 10)
    party.play()
    party.run(9)
    assert not absent(party[1])


def test_one_who_claims_to_hear_a_silent_friend_cannot_have_them_voted_out_unasked():
    party = Party("liars-dice", 5, dice=3, grace=3, turn=0)
    for laptop in party.laptops.values():
        laptop.is_attended = True
    party.plays = False
    party.run(1)
    everyone = [each.identity.key for each in party.alive[1:]]
    party[0].seat.who.neighbours = lambda now, within=None: everyone
    party.kill(party[3])
    party.run(4)
    party.play()
    party.run(15)
    assert 3 in party[1].seat.node.game.position.members.players
    assert party[1].seen(Missed)[-1].names == ("p3",)
