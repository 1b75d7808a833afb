from random import Random

import pytest

from p2p.bots import LEVELS
from p2p.games import levels_of
from protocol.games import GAMES, house_rules
from tests.bots.fast_table import play
from tests.bots.reference_players import (
    LikeliestMovePlayer,
    OddsPlayer,
    RandomPlayer,
    SimplePolicy,
)
from tests.rules.random_rules import random_rules


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("game", "games"), [("liars-dice", 12), ("dudo", 6), ("underground", 200)])
def test_every_move_is_legal_under_random_house_rules(game, games, level):
    """The table raises at an illegal move. Random rivals lead to the odd corners."""
    for seed in range(games):
        random = Random(seed)
        rules = random_rules(game, random)
        pool = [RandomPlayer, *levels_of(game).strategies.values()]
        rivals = random.choices(pool, k=random.randint(rules.fewest_seats, 4) - 1)
        assert play(rules, [levels_of(game).strategies[level], *rivals], random).reason, seed


@pytest.mark.parametrize("game", GAMES)
def test_every_level_copes_with_sixteen_seats_of_ten_dice(game):
    rules = house_rules(game, {"dice": "10"})
    table = play(rules, [*levels_of(game).strategies.values()] + [RandomPlayer] * 13, Random(1))
    assert {table.entrant_at[seat] for seat, _, _ in table.moves} >= {0, 1, 2}


@pytest.mark.parametrize("game", GAMES)
def test_a_seed_fixes_the_game(game):
    def moves(seed):
        return play(
            house_rules(game), list(levels_of(game).strategies.values()), Random(seed)
        ).moves

    assert moves(1) == moves(1) != moves(2)


def share(game, player, rival, seats, games):
    rules, random = house_rules(game), Random(0)
    entrants = [player] + [rival] * (seats - 1)
    return sum(play(rules, entrants, random).share(0) for _ in range(games)) / games


@pytest.mark.parametrize(("upper", "lower"), [("strong", "normal"), ("normal", "easy")])
@pytest.mark.parametrize(
    ("game", "seats", "games", "least"),
    [("liars-dice", 2, 150, 0.7), ("underground", 4, 400, 0.33)],
)
def test_each_level_beats_the_one_below(game, seats, games, least, upper, lower):
    assert (
        share(
            game, levels_of(game).strategies[upper], levels_of(game).strategies[lower], seats, games
        )
        > least
    )


@pytest.mark.parametrize("rival", [OddsPlayer, LikeliestMovePlayer])
def test_the_strong_bidder_beats_players_who_know_only_the_odds(rival):
    assert share("liars-dice", levels_of("liars-dice").strategies["strong"], rival, 2, 100) >= 0.85


def test_the_strong_collector_holds_its_own_against_the_simple_policy():
    # An even share is 0.25, and 0.22 is three standard errors below it.
    assert (
        share("underground", levels_of("underground").strategies["strong"], SimplePolicy, 4, 2000)
        > 0.22
    )
