"""How strong the bots are. Seeded, so every run gives the same figures on any machine."""

from math import sqrt
from random import Random
from statistics import fmean, stdev

from p2p.games import levels_of
from protocol.games import house_rules
from protocol.games.liars_dice.options import LIARS_DICE
from protocol.games.underground.options import UNDERGROUND
from tests.bots import reference_players as reference
from tests.bots.fast_table import play

GAMES = {LIARS_DICE: 2_000, UNDERGROUND: 10_000}
Z_95 = 1.96


def games(game, entrants):
    """The same seeds serve every line-up, which narrows the error of a difference."""
    rules = house_rules(game)
    return (play(rules, entrants, Random(f"benchmark {n}")) for n in range(GAMES[game]))


def shares(game, player, rival, seats):
    return [table.share(0) for table in games(game, [player] + [rival] * (seats - 1))]


def percent(samples, sign=""):
    mean, size = fmean(samples), len(samples)
    # With no spread at all, the rule of three bounds what the sample may have missed.
    error = Z_95 * stdev(samples) / sqrt(size) or 3 / size
    places = 2 if mean > 0.99 else 1
    return f"{100 * mean:{sign}.{places}f}% ± {100 * error:.{places}f}"


def median(samples):
    ordered, middle = sorted(samples), len(samples) // 2
    reach = round(Z_95 * sqrt(len(samples)) / 2)
    return f"{ordered[middle]} ({ordered[middle - reach]} to {ordered[middle + reach]})"


def row(label, figure, yardstick):
    return f"  {label:<54}{figure:<19}{yardstick}"


def liars_dice():
    bots, odds = levels_of(LIARS_DICE).strategies, reference.OddsPlayer
    yield f"Liar's Dice, {GAMES[LIARS_DICE]:,} games a figure, with 95% intervals"
    for label, player, rival, yardstick in [
        ("strong v odds player", bots["strong"], odds, "85%"),
        ("strong v likeliest-move player", bots["strong"], reference.LikeliestMovePlayer, "85%"),
        ("strong v bluffing odds player", bots["strong"], reference.BluffingPlayer, "over 50%"),
        (
            "strong v bluffing likeliest-move player",
            bots["strong"],
            reference.BluffingLikeliestMovePlayer,
            "over 50%",
        ),
        ("strong v normal", bots["strong"], bots["normal"], "over 50%"),
        ("normal v easy", bots["normal"], bots["easy"], "over 50%"),
    ]:
        figure = percent(shares(LIARS_DICE, player, rival, 2))
        yield row(label, figure, f"target {yardstick}")
    figure = percent(shares(LIARS_DICE, odds, reference.RandomPlayer, 2))
    yield row("odds player v random player", figure, "expected over 99.9%")
    for seats, expected in [(2, 24), (4, 90), (8, 328)]:
        figure = median([len(table.moves) for table in games(LIARS_DICE, [odds] * seats)])
        yield row(f"median moves among {seats} odds players", figure, f"expected {expected}")


def underground():
    bots = levels_of(UNDERGROUND).strategies
    simple, generous = reference.SimplePolicy, reference.PassesEveryOddDie
    yield (
        f"Underground Movement, {GAMES[UNDERGROUND]:,} games a figure, with 95% intervals;"
        " one player against three, so 25% is even"
    )
    for label, player, rival, yardstick in [
        ("strong v simple policy", bots["strong"], simple, "target 25%"),
        ("strong v normal", bots["strong"], bots["normal"], "target over 25%"),
        ("normal v easy", bots["normal"], bots["easy"], "target over 25%"),
    ]:
        yield row(label, percent(shares(UNDERGROUND, player, rival, 4)), yardstick)
    by_simple = shares(UNDERGROUND, simple, generous, 4)
    by_strong = shares(UNDERGROUND, bots["strong"], generous, 4)
    yield row("simple policy v players who pass every odd die", percent(by_simple), "expected 63%")
    gains = [strong - plain for strong, plain in zip(by_strong, by_simple, strict=True)]
    yield row("strong in its place, the difference", percent(gains, "+"), "target 0 or more")

    ends = [(table.reason, table.round) for table in games(UNDERGROUND, [generous] * 4)]
    for reason, expected in [("passed", 67), ("received", 15), ("rolled", 18)]:
        figure = percent([float(ended == reason) for ended, _ in ends])
        yield row(f"four who pass every odd die: wins {reason}", figure, f"expected {expected}%")
    rounds = [table.round for table in games(UNDERGROUND, [generous] * 3)]
    yield row("three of them: median rounds", median(rounds), "expected 3")
    figure = percent([float(played <= 11) for played in rounds])
    yield row("three of them: games over within 11 rounds", figure, "expected 99.9%")


def measure() -> list[str]:
    return [*liars_dice(), *underground()]


if __name__ == "__main__":
    print("\n".join(measure()))
