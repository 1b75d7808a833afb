"""Under which house rules cheats and calls decide most games of Underground Movement."""

from itertools import product
from statistics import median

from p2p.games.underground.bots.temperaments import NormalCollector
from protocol.games import house_rules
from tests.benchmarks.bot_games import games, percent, row
from tests.bots.drama import is_decided_by_foul_play

SETTINGS = list(product((3, 4, 6, 8), range(5, 11), ("first-round", "every-round")))
SEARCH_GAMES = 150
FINALISTS, FINAL_GAMES = 5, 1_000


def outcomes(setting, count, seed):
    seats, dice, limit = setting
    rules = house_rules("underground", {"dice": str(dice), "pass-limit": limit})
    tables = games(rules, [NormalCollector] * seats, count, seed)
    played = [(is_decided_by_foul_play(table), table.round, not table.winners) for table in tables]
    return list(zip(*played, strict=True))


def measure():
    ranked = sorted(SETTINGS, key=lambda each: -sum(outcomes(each, SEARCH_GAMES, "search")[0]))
    yield f"The best {FINALISTS} of {len(SETTINGS)} settings and the defaults, played afresh"
    for setting in [*ranked[:FINALISTS], SETTINGS[0]]:
        decided, rounds, draws = outcomes(setting, FINAL_GAMES, "final")
        label = "{} seats, dice={}, pass-limit={}".format(*setting)
        yield row(
            label, percent(decided), f"median {median(rounds):.0f} rounds, {sum(draws)} draws"
        )
