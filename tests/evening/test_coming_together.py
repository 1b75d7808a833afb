"""Honest people and bad luck: however an evening comes apart, it comes back together."""

import pytest

from protocol import events
from protocol.encoding import encode
from protocol.evening.commands import BeReady, GiveUp, Proposal, Say, SitOneOut, TakeBreak, TurnAway
from protocol.evening.events import Between, Break, Scores, TableTalk
from protocol.evening.seat import State
from protocol.log.messages import Packet
from tests.evening.test_coming_and_going import between, leave
from tests.evening.test_scores import by_name
from tests.harness.party import Party


def until_one_table(party, within=10):
    def is_one():
        people = [each for each in party.alive if each.identity]
        shown = [each.seen(Between)[-1:] for each in people]
        if not all(shown) or any(each.seat.current.is_on for each in people):
            return False
        here = [{p.name for p in offer.players if p.state != "away"} for (offer,) in shown]
        names = {offer.you for (offer,) in shown}
        return all(each == names for each in here) and len({p.scores for p in people}) == 1

    party.run(0.5)
    party.run_until(is_one, within)


@pytest.mark.parametrize("gives_up_too", [False, True])
def test_two_of_three_die_and_come_back_one_by_one_after_the_third_gave_up(gives_up_too):
    party = between(grace=30)
    party.kill(party[1])
    party.kill(party[2])
    party.run(5)
    assert party[0].seen(events.Waiting)[-1].paused
    party.do(party[0], GiveUp())
    party.run(1)
    assert party[0].states == {"p0": "choosing", "p1": "away", "p2": "away"}
    for number in (1, 2):
        party.start(party[number])
        party.run(1)
        if gives_up_too:
            party.do(party[number], GiveUp())
        until_one_table(party)
    assert party.deal() == ["p0", "p1", "p2"]


def test_a_founder_and_its_bots_come_back_to_the_guests_who_played_on():
    party = between(5, bots=("p3", "p4"), stake=5)
    for number in (0, 3, 4):
        party.kill(party[number])
    assert party.deal() == ["p1", "p2"]
    party.run_to_between(2)
    for number in (0, 3, 4):
        party.start(party[number])
    until_one_table(party)
    assert sum(party[0].scores.evening) == 2 and len(party.deal()) == 5


def test_both_sides_of_a_split_finish_a_game_and_each_counts_once_for_everyone():
    party = between(4, stake=5)
    party.cuts.append({"p0", "p1"})
    party.run(4)
    for laptop in party.alive:
        party.do(laptop, GiveUp())
    party.run(0.5)
    assert party.deal(party[0], party[1]) == ["p0", "p1"]
    assert party.deal(party[2], party[3]) == ["p2", "p3"]
    party.run_to_between(2)
    party.cuts.clear()
    until_one_table(party)
    assert sum(party[0].scores.evening) == 3
    assert party.audit(party[0]).to_json()["chips"] == party.audit(party[3]).to_json()["chips"]
    assert len(party.deal()) == 4


def test_a_minority_that_goes_on_starts_a_match_of_its_own_and_only_the_majority_has_a_champion():
    party = Party("liars-dice", 5, dice=1, grace=3, turn=0, wins=2)
    party.run(0)
    while not all(laptop.seen(events.End) for laptop in party.alive):
        party.step()
    party.cuts.append({"p3", "p4"})
    party.run(5)
    for number in (3, 4):
        party.do(party[number], GiveUp())
    party.run(3)
    party.deal(party[3], party[4])
    party.run_until(lambda: party[0].scores.champions and party[3].scores.champions)
    party.cuts.clear()
    until_one_table(party)
    first = party[0].games[0]
    ends = [game for game in party[0].games if game.champions]
    assert [first in game.back_through_the_match() for game in ends].count(True) == 1


def test_everyone_leaves_at_once_and_comes_back_one_by_one():
    party = between()
    for laptop in party.alive:
        party.leave(laptop)
    party.run_until(lambda: not party.alive, within=1)
    party.start(party[1])
    party.run(1)
    assert party[1].states == {"p0": "away", "p1": "choosing", "p2": "away"}
    party.do(party[1], BeReady())
    party.run(0.1)
    assert "waits for p0 and p2. You can add a bot" in party[1].notes[-1]
    party.start(party[0])
    party.start(party[2])
    until_one_table(party)
    assert len(party.deal()) == 3


def test_proposing_from_the_end_of_a_game_on_does_not_end_its_match():
    party = Party("liars-dice", 3, dice=1, wins=4)
    party.run(0)
    while not (party[0].seen(events.End) and party[0].scores.champions):
        party.step()
        if party[1].seen(events.End) and party[1].seat.question.match:
            party.do(party[1], Proposal("dudo"))
    assert max(party[0].scores.wins) == 4 and party[0].scores.wins == party[0].scores.evening
    assert any("a match is on" in error for error in party[1].errors)


@pytest.mark.parametrize(("name", "is_bot"), [("Pip", True), ("Ann", False)])
def test_two_of_one_name_who_come_in_at_once_are_told_apart(name, is_bot):
    party = between()
    for host in party.alive[:2]:
        party.arrive(host, name, host.name * is_bot)
    until_one_table(party)
    assert party.deal() == [name, f"{name} 2", "p0", "p1", "p2"]


def test_a_guest_whose_host_has_died_comes_in_though_the_other_side_has_its_name():
    party = between()
    party.cuts = [{"p0", "Ann"}]
    first, _ = (party.arrive(party[number], "Ann") for number in (0, 1))
    party.run(1)
    party.kill(party[0])
    party.cuts = []
    assert party.arrive(party[1], "ann").refusal == "name-taken"
    party.knock(first, party[1], is_back=True)
    party.run(6)
    assert party.deal() == ["Ann", "Ann 2", "p1", "p2"]


def in_a_staked_match():
    party = Party("liars-dice", 3, dice=1, grace=3, turn=0, wins=3, stake=10)
    party.plays = False
    party.run(1)
    guest = party.arrive(party[1])
    party.run(1)
    party.play()
    party.run_until(lambda: guest.seen(Between))
    return party, guest


def test_a_guest_in_a_staked_match_is_asked_and_is_not_staked_by_silence():
    party, guest = in_a_staked_match()
    assert guest.states["p3"] == party[0].states["p3"] == "choosing"
    party.run_until(lambda: party[0].scores.champions)
    assert "p3" not in party[0].scores.names


def test_a_guest_who_says_yes_to_a_staked_match_is_dealt_into_it():
    party, guest = in_a_staked_match()
    assert party.deal(guest) == ["p0", "p1", "p2", "p3"]
    party.run_until(lambda: party[0].scores.champions)
    assert party[0].scores.wins == party[0].scores.evening


def test_one_who_declined_a_match_is_not_dealt_into_it_after_a_lost_connection():
    party = between()
    party.do(party[0], Proposal(rules={"stake": 999, "wins": 3}))
    party.run(0.1)
    party.do(party[2], SitOneOut())
    party.plays = False
    party.deal(party[1])
    party.sleep(party[2], 8)
    party.run(12)
    party.play()
    party.run_until(lambda: party[2].scores.needed == 3 and party[2].scores.champions)
    assert by_name(party[2].scores, "chips")["p2"] == 0


def test_a_second_yes_to_one_offer_is_no_yes_to_the_next():
    party = between(stake=5)
    offer, party.plays = party[0].seen(Between)[-1].offer, False
    party.deal()
    party.do(party[0], BeReady(offer))
    party.play()
    party.run_to_between(2)
    assert party[1].states["p0"] == "choosing" and "has just changed" in party[0].errors[-1]


def test_a_bot_is_not_staked_while_its_owner_sits_out():
    party = between(4, bots=("p3",), stake=5)
    party.do(party[0], SitOneOut())
    assert party.deal(party[1], party[2]) == ["p1", "p2"]


def one_of_two_players_dies(**rules):
    party = between(stake=10, **rules)
    before = by_name(party[0].scores, "chips")
    party.plays = False
    party.do(party[2], SitOneOut())
    party.deal(party[0], party[1])
    party.run(1)
    party.kill(party[1])
    party.run(2)
    return party, before


@pytest.mark.parametrize("sitter_says_so", [True, False])
def test_a_player_who_walks_out_forfeits_to_the_one_who_stayed(sitter_says_so):
    party, before = one_of_two_players_dies()
    party.do(party[0], GiveUp())
    if sitter_says_so:
        party.do(party[2], GiveUp())
    party.run_to_between(2)
    party.start(party[1])
    until_one_table(party)
    now = by_name(party[1].scores, "chips")
    assert [now[name] - before[name] for name in ("p0", "p1", "p2")] == [10, -10, 0]
    assert party.audit(party[1]).scores.chips == party[1].scores.chips


def test_at_a_table_of_two_nobody_can_say_who_left_and_the_other_is_not_left_waiting():
    party = Party("liars-dice", 2, dice=1, grace=3, turn=0, stake=10)
    party.plays = False
    party.run(1)
    party.kill(party[1])
    party.run(5)
    party.do(party[0], GiveUp())
    party.start(party[1])
    party.run_to_between(1)
    assert not any(party[1].seat.standings.chips.values()) and len(party.deal()) == 2


def test_when_the_network_dies_for_everyone_the_one_who_waits_pays_nothing():
    party = Party("liars-dice", 3, dice=2, grace=5, stake=10)
    party.plays = False
    party.run(1)
    party.cuts = [{"p0"}, {"p1"}]
    party.run(10)
    for number in (0, 1):
        party.do(party[number], GiveUp())
    party.cuts.clear()
    party.run_to_between(1)
    assert not any(chips for each in party.alive for chips in each.seat.standings.chips.values())


def test_most_of_the_people_outrank_one_who_played_on_with_bots():
    party = Party("liars-dice", 5, bots=("p3", "p4"), dice=1, grace=3, turn=0, stake=10)
    party.plays = False
    party.run(1)
    party.cuts.append({"p1", "p2"})
    party.play()
    party.run_until(lambda: party[0].seen(events.End))
    assert by_name(party[0].scores, "chips")["p1"] == -10
    for number in (1, 2):
        party.do(party[number], GiveUp())
    party.run(1)
    party.cuts.clear()
    until_one_table(party)
    chips = by_name(party[0].scores, "chips")
    assert [chips[f"p{number}"] for number in range(5)] == [-10, 15, 15, -10, -10]


def test_five_thousand_lines_of_chat_are_refused_past_the_rate_and_cost_no_break_or_vote():
    party = between()
    rows = len(party[1].disk.journals[party.outset.id].keep)
    for line in range(5000):
        party.do(party[0], Say(f"line {line}"))
    party.run(1)
    assert len(party[1].seen(TableTalk)) == 60 and "5 lines a second" in party[0].errors[-1]
    assert len(party[1].disk.journals[party.outset.id].keep) == rows
    party.do(party[0], TakeBreak())
    party.run(0.1)
    assert party[1].seen(Break)


def test_one_vote_does_not_turn_a_friend_away_while_the_others_step_out():
    party = between()
    party.do(party[2], TurnAway("p1"))
    for number in (1, 0):
        leave(party, party[number])
        party.run(4)
    party.start(party[0])
    party.start(party[1])
    until_one_table(party)
    assert len(party.deal()) == 3


def test_nobody_is_said_to_be_waited_for_when_a_guest_or_a_bot_comes_in():
    party = between()
    party.run(10)
    party.arrive(party[0])
    party.arrive(party[1], run_by="p1")
    party.run(5)
    assert len(party[2].states) == 5
    assert not any(laptop.seen(events.Waiting) for laptop in party.alive)


def test_a_late_guest_is_asked_before_it_has_checked_the_past_and_sees_no_scores_until_it_has():
    party = between(2)
    for games in range(2, 6):
        party.deal()
        party.run_to_between(games)
    guest = party.arrive(party[0])
    while not guest.seen(Between):
        party.step()
    assert len(guest.games) < 5 and not guest.seen(Scores)
    party.run(1)
    assert guest.seen(Scores) == [party[0].scores]


def an_owner_and_its_bots_play_on_alone(*sides):
    party = Party("liars-dice", 5, bots=("p3", "p4"), dice=1, grace=2, stake=10)
    party.plays = False
    party.run(0)
    party.run_until(lambda: all(laptop.seen(events.Round) for laptop in party.alive))
    party.cuts += sides
    party.play()
    party.run_until(lambda: party[0].seen(events.End))
    return party


def chips_once_healed(party):
    party.run(1)
    party.cuts.clear()
    until_one_table(party)
    assert party.audit(party[1]).scores == party[1].scores
    return dict(zip(party[1].scores.names, party[1].scores.chips, strict=True))


def test_when_the_network_dies_for_all_an_owner_and_its_bots_do_not_win_everyones_stake():
    party = an_owner_and_its_bots_play_on_alone({"p1"}, {"p2"})
    for number in (1, 2):
        party.do(party[number], GiveUp())
    assert chips_once_healed(party) == dict.fromkeys(party.laptops, 0)
    assert len(party.deal()) == 5


def test_a_friend_who_gave_up_first_is_not_named_as_missing():
    party = an_owner_and_its_bots_play_on_alone({"p1", "p2"})
    party.kill(party[1])
    party.run(4)
    party.do(party[2], GiveUp())
    party.run(1)
    party.start(party[1])
    party.run(4)
    party.do(party[1], GiveUp())
    mine = party[1].seat.pool.give_ups[party.outset.signed.table.id][-1]
    assert {party[1].seat.pool.names[key] for key in mine.missing} == {"p0", "p3", "p4"}
    chips = chips_once_healed(party)
    assert min(chips["p1"], chips["p2"]) >= 0


def test_a_game_that_went_further_without_us_is_exported_whole():
    party = Party("liars-dice", 3, dice=3, grace=2, turn=0)
    party.run(0)
    party.run_until(lambda: all(laptop.seen(events.Round) for laptop in party.alive))
    party.plays = False
    party.run(1)
    party.cuts.append({"p0"})
    party.play()
    party.run_until(lambda: party[1].seat.node.game.referee.gone)
    party.plays = False
    party.run(1)
    party.kill(party[2])
    party.run(4)
    for laptop in party.alive:
        party.do(laptop, GiveUp())
    party.run(1)
    party.cuts.clear()
    party.run(3)
    assert party[0].seat.archive.holdings() == party[1].seat.archive.holdings()
    assert party.audit(party[0]).verdict != "damaged"


def test_a_proposal_that_crosses_the_last_signature_keeps_nobody_from_answering():
    party = between(stake=10)
    for laptop in party.alive:
        party.do(laptop, BeReady())
    while not any(each.seat.is_in_a_game for each in party.alive):
        party.step()
    (alone,) = [each for each in party.alive if each.seat.is_in_a_game]
    proposer, other = (each for each in party.alive if each is not alone)
    party.do(proposer, Proposal(rules={"stake": 20}))
    party._arrive(proposer, other, _latest_note(party, proposer))
    party.run(1)
    assert other.seat.state is State.WATCHING and other.seen(Between)[-1].rules["stake"] == "20"
    party.do(other, BeReady(other.seen(Between)[-1].offer))
    party.run_until(lambda: not alone.seat.is_in_a_game)
    party.run(0.5)
    assert not other.errors and alone.states[other.name] == "ready"


def _latest_note(party, laptop):
    return encode(Packet(party.outset.id, (encode(laptop.seat.notes.own),)))
