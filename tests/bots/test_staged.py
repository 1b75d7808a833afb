from functools import partial
from random import Random

import pytest

from p2p.games.liars_dice.bots.simple import NormalBidder
from p2p.games.underground.bots.demo_scripts import rounds_needed, scripted_strategy
from p2p.games.underground.bots.simple import NormalCollector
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
        ("liars-dice", "false-dice", "a", NormalBidder),
        ("liars-dice", "withhold", "b", NormalBidder),
        ("underground", "double-sign", "a", NormalCollector),
        ("underground", "forge-cup", "a", NormalCollector),
        ("underground", "deny-guilt", "someone sent away", NormalCollector),
    ],
)
def test_where_no_scene_is_needed_the_bots_are_normal(game, kind, cheater, expected):
    start = start_event(house_rules(game), 0, "abc")
    assert type(scripted_strategy(kind, cheater, start, Random(0))) is expected
