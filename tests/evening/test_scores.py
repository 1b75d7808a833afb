"""Chips, pending wins, and the evening's audit."""

import io
from collections import Counter
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import events
from protocol.audit import audit
from protocol.evening.commands import BeReady, Proposal, Resign
from protocol.evening.copies import GameCopy
from protocol.evening.payments import settle
from protocol.evening.results import GameResult
from protocol.games import game_at
from protocol.games.underground.events import PassPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.log.messages import FaultProof, Kind
from protocol.log.signing import Pen
from protocol.seat.node import Node
from tests.harness.party import Party, audited

ABC = ("a", "b", "c")


@pytest.mark.parametrize(
    ("result", "chips"),
    [
        ({"winners": ("a",)}, (48, -24, -24)),
        ({"winners": ("a", "c")}, (12, -24, 12)),
        ({}, (0, 0, 0)),
        ({"winners": ("a",), "at_fault": ("c",)}, (84, 12, -96)),
        ({"winners": ("a",), "at_fault": ("c",), "result": "tainted"}, (36, 36, -72)),
        ({"winners": ("a",), "owing": ("c",), "result": "unverified"}, (36, 36, -72)),
        (
            {"winners": ("a",), "owing": ("c",), "result": "unverified", "is_excused": True},
            (48, -24, -24),
        ),
        ({"at_fault": ABC}, (0, 0, 0)),
        ({"reason": "abandoned"}, (0, 0, 0)),
        ({"reason": "abandoned", "forfeits": ("c",)}, (12, 12, -24)),
        ({"reason": "abandoned", "at_fault": ("c",)}, (36, 36, -72)),
    ],
)
def test_who_pays_what(result, chips):
    paid = GameResult(
        ABC, **{"reason": "rolled", "result": "verified", "stake": 24} | result
    ).chips()
    assert tuple(paid[name] for name in ABC) == chips


names = st.lists(st.sampled_from("abcdefg"), unique=True).map(tuple)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(names, names, st.integers(0, 1000))
def test_chips_sum_to_zero_and_the_payments_settle_them(winners, at_fault, stake):
    chips = GameResult(tuple("abcdefg"), winners, "rolled", "verified", (), at_fault, stake).chips()
    assert sum(chips.values()) == 0
    paid = settle({frozenset(chips): chips})
    for (payer, payee), amount in paid.items():
        chips.update({payer: amount, payee: -amount})
    assert len(paid) < 7 and not any(chips.values())


def test_people_whose_chips_cancel_out_settle_among_themselves():
    chips = {"a": 30, "b": 40, "c": -30, "d": -20, "e": -20}
    assert settle({frozenset(chips): chips}) == {("c", "a"): 30, ("d", "b"): 20, ("e", "b"): 20}


def test_games_of_a_smaller_company_are_netted_with_those_that_all_of_it_was_in():
    games = {frozenset("abc"): {"a": 20, "b": -10, "c": -10}, frozenset("ab"): {"a": -10, "b": 10}}
    assert settle(games) == {("c", "a"): 10}


companies = st.frozensets(st.sampled_from("abcde"), min_size=2)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.dictionaries(companies, st.lists(st.integers(-30, 30), min_size=4, max_size=4)))
def test_what_anyone_pays_or_is_paid_follows_from_their_own_games_alone(amounts):
    games = {}
    for company, some in amounts.items():
        first, *rest = sorted(company)
        games[company] = dict(zip(rest, some, strict=False)) | {first: -sum(some[: len(rest)])}
    own = {company: chips for company, chips in games.items() if "a" in company}
    paid, left = settle(games), Counter()
    assert {p: n for p, n in paid.items() if "a" in p} == {
        p: n for p, n in settle(own).items() if "a" in p
    }
    for chips in games.values():
        left.update(chips)
    for (payer, payee), amount in paid.items():
        left.update({payer: amount, payee: -amount})
    assert not any(left.values())


def by_name(scores, field):
    return dict(zip(scores.names, getattr(scores, field), strict=True))


class Withholding(Node):
    """Plays to the end, and shows no secret while it `withholds`."""

    withholds = True

    def publish_secret(self):
        if not self.withholds:
            super().publish_secret()


def first_won(make):
    """The first seed at which p1 alone wins by a claim."""
    for seed in count():
        party = make(seed)
        party.choose = lambda laptop, prompt: collecting(prompt, laptop.name == "p1")
        party.run(0)
        game = party[1].seat.node.game
        party.run_until(lambda game=game: game.is_over)
        if [game.names[seat] for seat in game.referee.outcome.winners] == ["p1"]:
            return party


def collecting(prompt, to_win):
    keep = max(prompt.dice, key=prompt.dice.count, default=0)
    others = tuple(face for face in prompt.dice if face != keep)
    if isinstance(prompt, PassPrompt):
        return Pass(others[:1] or prompt.dice[:1])
    return Reroll(others if to_win else ())


def held_up(node_type=Withholding):
    """p0 is there at the winning claim, and is gone before it has shown its secret."""

    def make(seed):
        party = Party("underground", 4, stake=24, grace=3, turn=0, seed=seed)
        party[0].node_type = node_type
        return party

    party = first_won(make)
    party.kill(party[0])
    party.run_to_between(1)
    del party.choose
    return party


def test_an_unverified_win_is_pending_and_the_seat_that_owes_pays_and_is_named():
    party = held_up()
    scores, end = party[1].scores, party[1].seen(events.End)[0]
    assert (sum(scores.evening), scores.champions, scores.owing) == (0, (), ("p0",))
    assert by_name(scores, "unverified") == {"p0": 0, "p1": 1, "p2": 0, "p3": 0}
    assert by_name(scores, "chips") == {"p0": -96, "p1": 32, "p2": 32, "p3": 32}
    assert end.owing == (party[0].seen(events.Start)[0].seat,)
    assert (party.audit(party[2]).verdict, party.audit(party[2]).scores) == ("unverified", scores)


def test_an_honest_seat_that_returns_games_later_corrects_everyone_by_itself():
    party = held_up()
    party.do(party[1], Proposal("liars-dice", {"dice": 1, "stake": 5, "grace": 3}))
    party.run(0.1)
    assert party.deal() == ["p1", "p2", "p3"]
    party.run_to_between(2)
    chips = Counter(by_name(party[1].scores, "chips"))
    party.kill(party[3])
    party.start(party[3])
    party[0].node_type = Node
    party.start(party[0])
    party.run(3)
    assert len({laptop.scores for laptop in party.alive}) == 1
    chips.update({"p0": 96 - 24, "p1": 72 - 32, "p2": -24 - 32, "p3": -24 - 32})
    assert by_name(party[2].scores, "chips") == chips
    for laptop in party.alive:
        assert laptop.disk.results[party.outset.signed.table.id].result == "verified"
        assert audit(io.BytesIO(party.files(laptop)[1]["1.rec"])).verdict == "clean"
    assert any("Game 1 is verified" in note for note in party[2].notes)
    assert len(party.deal()) == 4


def test_a_seat_that_returns_without_its_secret_is_not_dealt_in(monkeypatch):
    party = held_up()
    monkeypatch.setattr(GameCopy, "take_evidence", lambda *_: None)
    party.start(party[0])
    party.run(3)
    party.do(party[0], BeReady())
    party[0].seat.chooser.answer(party[0].seat.question, "ready")
    party.run(1)
    assert "not dealt in" in party[0].errors[-1] and party[1].states["p0"] == "sitting-out"
    party.plays = False
    assert party.deal(party[1], party[2], party[3]) == ["p1", "p2", "p3"]


def test_a_seat_that_dies_in_round_one_loses_its_stake_and_the_winner_is_paid_at_once():
    def make(seed):
        party = Party("underground", 4, stake=10, grace=3, turn=0, seed=seed)
        party.plays = False
        party.run(1)
        party.kill(party[0])
        party.play()
        return party

    party = first_won(make)
    party.run_to_between(1)
    assert by_name(party[2].scores, "chips") == {"p0": -10, "p1": 30, "p2": -10, "p3": -10}
    assert (party[2].scores.champions, party.audit(party[2]).verdict) == (("p1",), "clean")


def test_one_who_has_gone_home_and_one_who_dies_each_lose_a_stake_and_no_more():
    def make(seed):
        party = Party("underground", 5, stake=10, grace=3, turn=0, seed=seed)
        party.plays = False
        party.run(1)
        party.do(party[4], Resign())
        party.run_until(lambda: party[4].seat.has_left)
        party.kill(party[4])
        party.kill(party[0])
        party.play()
        return party

    party = first_won(make)
    party.run_to_between(1)
    assert by_name(party[2].scores, "chips") == {"p1": 40} | {f"p{n}": -10 for n in (0, 2, 3, 4)}


def test_whoever_runs_a_bot_answers_for_it_and_nobody_is_told_to_pay_a_bot():
    def make(seed):
        party = Party("underground", 5, bots=("p4",), stake=10, grace=3, turn=0, seed=seed)
        party.plays = False
        party.run(1)
        party.kill(party[0])
        party.kill(party[4])
        party.play()
        return party

    party = first_won(make)
    party.run_to_between(1)
    scores = party[2].scores
    assert by_name(scores, "chips") == {"p1": 40} | {f"p{n}": -10 for n in (0, 2, 3, 4)}
    assert {(each.payer, each.to): each.chips for each in scores.payments} == {
        ("p0", "p1"): 20,
        ("p2", "p1"): 10,
        ("p3", "p1"): 10,
    }


def test_a_fault_proof_that_comes_games_later_costs_the_pot():
    party = Party("liars-dice", 3, dice=1, stake=10)
    party.run(0)
    party.run_to_between(1)
    party.deal()
    party.run_to_between(2)
    before, first = Counter(by_name(party[1].scores, "chips")), party.outset.signed.table
    position, pen = game_at(first).position, Pen(first.id, 0, party[0].identity.pen)
    twins = (position.statement(pen, Kind.COMMIT, 0, bytes([n]) * 32) for n in (1, 2))
    copy = party[2].seat.archive.copy_of(first.id)
    copy.take_evidence(FaultProof(*twins))
    party[2].seat.archive.judge(first.id, copy)
    party.run(2)
    before.update({"p0": -30, "p1": 15, "p2": 15})
    assert by_name(party[1].scores, "chips") == before
    assert "p0" not in party[1].states and party.audit(party[1]).at_fault == ("p0",)


@pytest.fixture(scope="module")
def files():
    party = Party("liars-dice", 3, dice=1, stake=5)
    party.run(0)
    for games in (1, 2):
        party.run_to_between(games)
        party.deal()
    party.run_to_between(3)
    return party.files(party[0])


def test_the_audit_lists_the_games_in_order_whatever_their_files_are_called(files):
    log, games = files
    found = audited(log, {"z": games["1.rec"], "a": games["3.rec"], "m": games["2.rec"]}).to_json()
    assert found["games"] == [audit(io.BytesIO(games[f"{n}.rec"])).table for n in (1, 2, 3)]
    assert (found["verdict"], sum(found["wins"].values())) == ("clean", 3)
    assert found["chips"] == {name: 15 * won - 15 for name, won in found["wins"].items()}


@pytest.mark.parametrize("lost", ["1.rec", "2.rec", "3.rec"])
def test_a_missing_game_is_named(files, lost):
    log, games = files
    found = audited(log, {name: data for name, data in games.items() if name != lost}).to_json()
    assert found["verdict"] == "damaged" and f"game {lost[0]} " in found["message"]
    assert found["missing"] == [audit(io.BytesIO(games[lost])).table]
    assert (len(found["games"]), found["foreign"]) == (3, ())


def test_a_foreign_or_damaged_game_is_named(files):
    log, games = files
    other = Party("liars-dice", 2, dice=1, seed=9)
    other.run(0)
    other.run_to_between(1)
    found = audited(log, games | {"stray.rec": other.files(other[0])[1]["1.rec"]})
    assert (found.verdict, found.foreign) == ("damaged", ("stray.rec",))
    found = audited(log, games | {"2.rec": games["2.rec"][:-200]})
    assert found.verdict == "damaged" and "2.rec" in found.problems[0]


def test_any_change_to_the_evenings_record_is_damage(files):
    log, games = files
    for at in range(0, len(log), 97):
        changed = log[:at] + bytes([log[at] ^ 1]) + log[at + 1 :]
        assert audited(changed, games).verdict == "damaged"
    assert audited(log[:-13], games).verdict == "damaged"
