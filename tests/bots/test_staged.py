from functools import partial
from random import Random

import pytest

from p2p.games import levels_of
from p2p.games.underground.bots.demo_scripts import CaughtInTheAct, rounds_needed, scripted_strategy
from p2p.games.underground.bots.simple import HonestCollector
from protocol.games import house_rules
from protocol.games.underground.events import CallSettled
from protocol.games.underground.moves import Pass, Reroll
from tests.bots.fast_table import play, start_event


def staged_games(kind, rules):
    for seed, seats in enumerate([2, 3, 3, 4, 7, 16]):
        yield play(rules, [partial(scripted_strategy, kind, "entrant 0")] * seats, Random(seed))


@pytest.mark.parametrize("dice", range(5, 11))
@pytest.mark.parametrize("limit", ["first-round", "every-round"])
def test_the_one_who_will_deny_guilt_is_rightly_accused_before_anything_else(limit, dice):
    rules = house_rules("underground", {"dice": str(dice), "pass-limit": limit})
    for table in staged_games("deny-guilt", rules):
        cheater, seats = table.entrant_at.index(0), len(table.bots)
        due = rounds_needed("deny-guilt", rules)
        assert due >= 2
        assert table.public[0] == CallSettled(
            due, "no-dice", (cheater + 1) % seats, cheater, cheater
        )
        assert [event for event in table.public[2:] if getattr(event, "round", 0) == due] == []


def test_nobody_can_win_in_the_round_of_a_false_claim_and_then_play_is_normal():
    for table in staged_games("false-win", house_rules("underground")):
        first = {move for _, prompt, move in table.moves if prompt.round == 1}
        assert first == {Pass(()), Reroll(())}
        assert table.round > 1 and table.winners


@pytest.mark.parametrize(
    ("game", "kind", "cheater", "expected"),
    [
        ("underground", "withhold", "b", HonestCollector),
        ("underground", "double-sign", "a", HonestCollector),
        ("underground", "forge-cup", "a", HonestCollector),
        ("underground", "deny-guilt", "someone sent away", HonestCollector),
    ],
)
def test_where_no_scene_is_needed_the_bots_play_honestly(game, kind, cheater, expected):
    start = start_event(house_rules(game), 0, "abc")
    assert type(scripted_strategy(kind, cheater, start, Random(0))) is expected


@pytest.mark.parametrize("level", levels_of("underground").strategies.values())
def test_a_plain_demo_always_shows_an_empty_cup_being_called(level):
    def actor(start, random):
        return CaughtInTheAct(start, level(start, random))

    for seed in range(150):
        table = play(house_rules("underground"), [actor] * 3, Random(seed))
        assert table.public[0] == CallSettled(1, "empty-cup", 1, 0, 0)
