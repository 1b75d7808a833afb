"""What the bots' benchmarks share. All are seeded, and play by the rules alone."""

from math import sqrt
from random import Random
from statistics import fmean, stdev

from tests.bots.fast_table import play

Z_95 = 1.96


def games(rules, entrants, count, seed="benchmark"):
    """The same seeds serve every line-up, which narrows the error of a difference."""
    return (play(rules, entrants, Random(f"{seed} {n}")) for n in range(count))


def wins(rules, player, rival, seats, count):
    line_up = [player] + [rival] * (seats - 1)
    return percent([table.share(0) for table in games(rules, line_up, count)])


def percent(samples):
    mean, size = fmean(samples), len(samples)
    # With no spread at all, the rule of three bounds what the sample may have missed.
    error = Z_95 * stdev(samples) / sqrt(size) or 3 / size
    return f"{100 * mean:.1f}% ± {100 * error:.1f}"


def row(label, figure, yardstick=""):
    return f"  {label:<62}{figure:<19}{yardstick}".rstrip()
