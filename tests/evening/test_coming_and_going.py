"""Who is at the table, and what is played next."""

import pytest

from protocol import events
from protocol.evening.commands import (
    BeReady,
    GiveUp,
    Proposal,
    Resign,
    Say,
    SitOneOut,
    TurnAway,
)
from protocol.evening.events import Between, Queued
from protocol.games.liars_dice.events import BidMade
from tests.harness.party import Party


def between(seats=3, **rules):
    party = Party("liars-dice", seats, **{"dice": 1, "grace": 3, "turn": 0} | rules)
    party.run(0)
    party.run_to_between(1)
    return party


def leave(party, laptop, for_good=False):
    party.leave(laptop, for_good)
    party.run_until(lambda: laptop.seat is None)


def test_a_late_guest_is_announced_shown_the_game_and_dealt_in_without_the_founder():
    party = Party("liars-dice", 3, dice=1, turn=0)
    party.plays = False
    party.run(1)
    party.do(party[0], Resign())
    party.run_until(lambda: party[0].seat.has_left)
    party.kill(party[0])
    guest = party.arrive(party[2])
    party.run(2)
    assert [type(event) for event in guest.events[:2]] == [Queued, events.Start]
    assert guest.seen(events.Start)[0].seat is None
    assert all("p3 has joined, and is in the next game." in party[n].notes for n in (1, 2))
    party.play()
    party.run_to_between(1)
    assert guest.seen(events.End) == party[1].seen(events.End)
    assert guest.states == dict.fromkeys(("p1", "p2", "p3"), "choosing")
    assert party.deal() == ["p1", "p2", "p3"]
    party.run_to_between(2)
    assert guest.scores == party[1].scores == party.audit(guest).scores


def test_a_guest_who_comes_after_several_games_checks_them_all_and_is_shown_none():
    party = between(stake=5)
    for games in (2, 3):
        party.deal()
        party.run_to_between(games)
    guest = party.arrive(party[1])
    party.run_until(lambda: guest.seen(Between))
    assert guest.scores == party[0].scores and not guest.seen(events.Start)
    assert not party[0].seen(events.Waiting)
    assert party.audit(guest).verdict == "clean" and len(party.audit(guest).games) == 3


def test_a_taken_name_changes_nothing():
    party = between()
    guest = party.arrive(party[0], "P1")
    party.run(2)
    assert guest.refusal == "name-taken" and len(party[0].states) == 3


def test_a_full_table_refuses_a_guest_until_a_place_is_free_and_takes_back_one_who_left():
    party = Party("underground", 16, rounds=1, turn=0)
    party.run(0)
    party.run_to_between(1)
    assert party.arrive(party[3]).refusal == "full"
    leave(party, party[5])
    guest = party.arrive(party[3], "Di")
    party.run_until(lambda: guest.seen(Between))
    party.start(party[5])
    party.run(1)
    assert party[5].states == party[0].states and len(party[0].states) == 17
    assert not party[5].seen(events.Waiting)
    party.plays = False
    party.do(guest, BeReady())
    assert "Di" not in party.deal(*(party[number] for number in range(16)))
    assert "The table is full, so you watch this game." in guest.notes


def test_a_proposal_readies_its_maker_and_asks_everyone_else_again():
    party = between()
    party.do(party[1], BeReady())
    party.run(0.1)
    party.do(party[0], Proposal("Underground", {"stake": "24", "rounds": 1}))
    party.run(0.1)
    offer = party[2].seen(Between)[-1]
    assert (offer.game, offer.rules["stake"], offer.proposer) == ("underground", "24", "p0")
    assert party[2].states == {"p0": "ready", "p1": "choosing", "p2": "choosing"}
    party.do(party[1], BeReady(offer.offer - 1))
    assert "has just changed" in party[1].errors[-1]
    party.do(party[2], Proposal(rules={"dice": "6"}))
    party.run(0.1)
    party.deal()
    assert party[0].seat.current.last.table.settings == (
        ("dice", "6"),
        ("rounds", "1"),
        ("stake", "24"),
    )


@pytest.mark.parametrize(
    ("proposal", "words"),
    [
        (Proposal(), "a proposal needs"),
        (Proposal("poker"), "the game may be"),
        (Proposal("dudo", {"rounds": "3"}), "no house rule"),
        (Proposal(rules={"stake": "-1"}), "stake may be 0 to"),
    ],
)
def test_a_bad_proposal_is_refused_and_changes_nothing(proposal, words):
    party = between()
    before = party[1].seen(Between)
    party.do(party[0], proposal)
    party.run(1)
    assert words in party[0].errors[-1] and party[1].seen(Between) == before


def test_of_two_proposals_at_once_one_stands_and_the_other_is_told():
    party = between()
    party.do(party[0], Proposal("dudo"))
    party.do(party[1], Proposal("underground"))
    party.run(1)
    assert len({laptop.seat.question.rules for laptop in party.alive}) == 1
    assert sorted(party[2].states.values()) == ["choosing", "choosing", "ready"]
    assert sum("too late" in error for n in (0, 1) for error in party[n].errors[-1:]) == 1


def test_one_who_sits_out_watches_and_keeps_their_place():
    party = between()
    party.do(party[2], SitOneOut())
    assert party.deal(party[0], party[1]) == ["p0", "p1"]
    party.run_to_between(2)
    assert party[2].seen(events.Start)[-1].seat is None
    assert party[2].scores == party[0].scores and party[0].states["p2"] == "choosing"


def test_whoever_has_not_answered_after_turn_sits_out():
    party = between(turn=10)
    asked = party.now
    assert party.deal(party[0], party[1]) == ["p0", "p1"]
    assert 9 < party.now - asked < 11


def test_a_program_that_never_answers_is_sat_out_by_the_others(monkeypatch):
    party = between(turn=10)
    monkeypatch.setattr(party[2].seat.chooser, "consider", lambda *_: None)
    assert party.deal(party[0], party[1]) == ["p0", "p1"]


def test_a_match_goes_on_unasked_and_takes_in_a_seat_that_was_voted_out_and_is_back():
    party = Party("liars-dice", 3, dice=1, wins=2, grace=3, turn=0)
    party.plays = False
    party.run(1)
    party.kill(party[2])
    party.run_until(lambda: party[0].seat.who.where[party[2].identity.key] == "away")
    party.do(party[0], Say("where is p2?"))
    party.play()
    party.run_until(lambda: party[0].seen(events.Out))
    party.plays = False
    party.start(party[2])
    party.run(3)
    party.play()
    party.run_until(lambda: party[2].seen(Between))
    assert "p2" in party[2].seen(events.Start)[-1].seats
    assert party[2].scores == party[0].scores and party[0].scores.champions


def test_a_minority_that_is_cut_off_waits_says_why_and_rejoins_the_one_table():
    party = between(5)
    party.cuts.append({"p3", "p4"})
    for laptop in party.alive:
        party.do(laptop, BeReady())
    party.run_to_between(2, among=[party[n] for n in range(3)])
    party.run(20)
    waiting = party[3].seen(events.Waiting)[-1]
    assert (waiting.names, waiting.paused) == (("p0", "p1", "p2"), True)
    assert len(party[3].seat.pool.games) == 1
    party.cuts.clear()
    party.run_to_between(2)
    party.run(2)
    assert len({laptop.scores for laptop in party.alive}) == 1
    assert len(party.deal()) == 5


def test_players_who_leave_properly_shrink_the_quorum_even_all_at_once():
    party = between(5)
    for number in (0, 1, 2):
        party.leave(party[number], for_good=number > 0)
    party.run_until(lambda: len(party.alive) == 2, within=1)
    assert party[3].states == {"p0": "away", "p3": "choosing", "p4": "choosing"}
    began = party.now
    assert party.deal() == ["p3", "p4"] and party.now - began < 1


def test_when_most_have_vanished_the_rest_may_choose_to_go_on_and_the_others_join_them():
    party = Party("liars-dice", 5, dice=1, grace=3, turn=0)
    party.plays = False
    party.run(1)
    party.do(party[0], GiveUp())
    assert "not paused" in party[0].errors[-1]
    for number in (2, 3, 4):
        party.kill(party[number])
    party.run(10)
    party.do(party[0], GiveUp())
    party.run(10)
    assert party[0].seat.is_in_a_game, "it takes all of the rest"
    assert "p0 would give this game up." in party[1].notes
    party.do(party[1], GiveUp())
    party.run_to_between(1)
    assert party[1].seen(events.End)[-1].reason == "abandoned"
    party.play()
    assert party.deal() == ["p0", "p1"]
    party.run_to_between(2)
    party.start(party[2])
    party.run(3)
    party.do(party[2], GiveUp())
    party.run_to_between(2)
    assert party.deal() == ["p0", "p1", "p2"]


def test_a_game_that_cannot_finish_is_given_up_and_the_evening_goes_on():
    party = between(4)
    party.plays = False
    for number in (2, 3):
        party.do(party[number], SitOneOut())
    party.deal(party[0], party[1])
    party.run(1)
    party.kill(party[1])
    party.run(20)
    assert party[2].seat.current.is_on
    party.do(party[0], GiveUp())
    party.run_to_between(2)
    assert sum(party[2].scores.evening) == 1


def test_it_takes_most_of_the_table_to_turn_someone_away():
    party = between(4)
    for number in (0, 1):
        party.do(party[number], TurnAway(" P3"))
    party.run(1)
    assert "p3" in party[0].states and "p1 would turn p3 away." in party[2].notes
    party.do(party[2], TurnAway("p3"))
    party.run(2)
    assert "p3" not in party[0].states and party[3].seat.is_barred
    assert party.deal(party[0], party[1], party[2]) == ["p0", "p1", "p2"]


def test_bots_are_always_ready_never_play_alone_and_go_with_their_owner():
    party = between(4, bots=("p1", "p2"))
    assert party[0].states == {"p0": "choosing", "p1": "ready", "p2": "ready", "p3": "choosing"}
    for number in (0, 3):
        party.do(party[number], SitOneOut())
    party.run(2)
    assert len(party[0].seat.pool.games) == 1
    leave(party, party[0])
    party.run(2)
    assert set(party[3].states.values()) == {"away", "sitting-out"}
    party.start(party[0])
    party.run_until(lambda: "away" not in party[3].states.values())


def test_a_restart_of_everyone_between_games_changes_nothing():
    party = between(stake=3)
    party.do(party[0], Proposal("dudo", {"dice": 1}))
    party.run(0.1)
    scores, states = party[1].scores, party[1].states
    for laptop in party.alive:
        party.kill(laptop)
        laptop.events.clear()
        party.start(laptop)
    party.run(1)
    assert (party[1].scores, party[1].states) == (scores, states)
    party.deal()
    party.run_to_between(2)
    assert party.audit(party[1]).verdict == "clean"


def test_a_move_goes_past_the_evening_but_a_command_and_the_end_of_a_game_do_not():
    party = Party("liars-dice", 3, dice=1, turn=0)
    party.plays = False
    party.run(1)
    outputs, deliver = [], party.deliver
    party.deliver = lambda laptop, output: (outputs.append(output), deliver(laptop, output))

    def shown_mid_game(kind):
        return {o.is_mid_game for o in outputs if any(isinstance(e, kind) for e in o.events)}

    party.do(party[0], Say("good luck"))
    assert not outputs[0].is_mid_game
    party.run(0.1)
    party.play()
    party.run_to_between(1)
    assert shown_mid_game(BidMade) == {True}
    assert shown_mid_game(events.End) == {False}
    assert not any(output.is_mid_game for output in outputs[-3:])
