"""Chips, pending wins, and the evening's audit."""

import io
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import events
from protocol.audit import audit
from protocol.evening.commands import BeReady, CountWin, Resign
from protocol.evening.events import Note, Scores
from protocol.evening.ledger import GameResult, payments
from protocol.games.underground.events import Cup, PassPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.seat.cheats import CHEATS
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
    paid = list(payments(chips))
    for payment in paid:
        chips.update({payment.payer: payment.chips, payment.to: -payment.chips})
    assert len(paid) < 7 and not any(chips.values())


def by_name(scores, field):
    return dict(zip(scores.names, getattr(scores, field), strict=True))


def outlasted(seats=4, forger=False):
    """p0 vanishes once its first cup is passed, and all but p1 then resign."""
    party = Party("underground", seats, stake=24, grace=3, turn=0, seed=2, version=2)
    if forger:
        party[0].node_type = CHEATS["forge-cup"].node
    party.choose = lambda _, prompt: (
        Pass(prompt.dice[:1]) if isinstance(prompt, PassPrompt) else None
    )
    party.run(0)
    party.run_until(lambda: party[1].seen(Cup) and party[1].prompt)
    party.kill(party[0])
    party.choose = lambda _, prompt: None if isinstance(prompt, PassPrompt) else Reroll(())
    party.play()
    party.run_until(lambda: party[1].prompt and party[1].prompt.round == 2)
    for number in range(2, seats):
        party[number].seat.node.resign(party.now)
    party.run_to_between(1)
    del party.choose
    return party


def test_an_unverified_win_is_pending_and_the_seat_that_owes_pays_and_is_named():
    party = outlasted()
    scores, end = party[1].scores, party[1].seen(events.End)[0]
    assert (sum(scores.evening), scores.champions, scores.owing) == (0, (), ("p0",))
    assert by_name(scores, "unverified") == {"p0": 0, "p1": 1, "p2": 0, "p3": 0}
    assert by_name(scores, "chips") == {"p0": -96, "p1": 32, "p2": 32, "p3": 32}
    assert end.owing == (party[0].seen(events.Start)[0].seat,)
    assert (party.audit(party[2]).verdict, party.audit(party[2]).scores) == ("unverified", scores)


def test_an_honest_seat_that_returns_games_later_corrects_everyone_by_itself():
    party = outlasted()
    assert party.deal() == ["p1", "p2", "p3"]
    party.run_to_between(2)
    chips = Counter(by_name(party[1].scores, "chips"))
    party.kill(party[3])
    party.start(party[3])
    party.start(party[0])
    party.run_until(
        lambda: all(each.seen(Scores) and not each.scores.owing for each in party.alive)
    )
    party.run(1)
    assert len({laptop.scores for laptop in party.alive}) == 1
    chips.update({"p0": 96 - 24, "p1": 72 - 32, "p2": -24 - 32, "p3": -24 - 32})
    assert by_name(party[2].scores, "chips") == chips
    for laptop in party.alive:
        assert laptop.disk.results[0].result == "verified"
        assert audit(io.BytesIO(party.files(laptop)[1]["1.rec"])).verdict == "clean"
    assert any("Game 1 is verified" in note.message for note in party[2].seen(Note))
    assert len(party.deal()) == 4


def test_a_forger_that_returns_its_secret_taints_the_game_and_plays_no_more():
    party = outlasted(forger=True)
    party.start(party[0])
    party.run_until(lambda: party[1].disk.results[0].result == "tainted")
    party.run(1)
    assert sum(party[1].scores.evening) == 0 and by_name(party[1].scores, "chips")["p0"] == -96
    assert "p0" not in party[1].states and party.audit(party[1]).at_fault == ("p0",)


def test_a_forger_that_returns_without_its_secret_is_not_dealt_in(monkeypatch):
    party = outlasted(forger=True)
    monkeypatch.setattr(party[0].node_type, "publish_secret", lambda _: None)
    party.start(party[0])
    party.run(3)
    ready = party[0].seat.wishes._ready(party[0].evening.on_offer)
    party[0].seat.wishes.ask_once(ready)
    party.do(party[0], BeReady())
    party.run(1)
    assert "not dealt in" in party[0].errors[-1] and party[1].states["p0"] == "sitting-out"
    assert party.deal(party[1], party[2], party[3]) == ["p1", "p2", "p3"]


def test_a_pending_win_counts_only_if_every_other_player_agrees():
    party = outlasted()
    for number in (1, 2, 3):
        assert sum(party[1].scores.evening) == 0
        party.do(party[number], CountWin())
        party.run(1)
    assert by_name(party[3].scores, "chips") == {"p0": -24, "p1": 72, "p2": -24, "p3": -24}
    assert party[3].scores.champions == ("p1",) and party.audit(party[3]).scores == party[3].scores


def test_a_waiver_lapses_when_a_player_who_was_not_asked_comes_back():
    party = Party("underground", 5, stake=24, grace=3, turn=0, rounds=1, seed=2, version=2)
    party.plays = False
    party.run(1)
    party.kill(party[0])
    party.kill(party[1])
    party.play()
    party.run_to_between(1)
    for laptop in party.alive:
        party.do(laptop, CountWin())
    party.run(1)
    assert party[2].disk.results[0].counts
    party.start(party[1])
    party.run_until(lambda: party[2].disk.results[0].owing == ("p0",))
    party.run(1)
    assert party[2].disk.results[0].is_pending and party[2].scores.owing == ("p0",)
    assert "Game 1 is pending again: not every player has agreed to count it." in [
        note.message for note in party[2].seen(Note)
    ]
    party.do(party[1], CountWin())
    party.run(1)
    assert party[2].disk.results[0].counts and party.audit(party[1]).scores == party[2].scores


def test_a_player_who_has_gone_home_has_not_agreed():
    party = outlasted(3)
    party.do(party[2], Resign())
    party.run_until(lambda: party[2].seat.has_left)
    party.do(party[1], CountWin())
    party.run(5)
    assert sum(party[1].scores.evening) == 0


def test_a_seat_whose_will_waits_on_the_missing_secret_owes_nothing():
    party = Party("underground", 4, stake=24, grace=3, turn=0, rounds=1, seed=2, version=2)
    party.plays = False
    party.run(1)
    party.do(party[3], Resign())
    party.run_until(lambda: party[3].seat.has_left and not party[3].seat.is_needed_in_game)
    party.kill(party[3])
    party.kill(party[0])
    party.play()
    party.run_to_between(1)
    assert len(party[1].seen(events.End)[0].unverified) == 2 and party[1].scores.owing == ("p0",)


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
    for at in range(0, len(log), 397):
        changed = log[:at] + bytes([log[at] ^ 1]) + log[at + 1 :]
        assert audited(changed, games).verdict == "damaged"
    assert audited(log[:-13], games).verdict == "damaged"
