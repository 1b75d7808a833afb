"""`python -m tests.training` makes the strong bidder's two files again."""

import argparse
import os
import zlib
from collections import defaultdict
from itertools import product

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are too small to share out

import click
import msgpack

from p2p.games.liars_dice.bots.network import WEIGHTS
from p2p.games.liars_dice.bots.solutions import SOLUTIONS
from protocol.games import house_rules
from tests.training.regrets import solve
from tests.training.self_play import BATCHES, as_lists, train

MOST_DICE = {"liars-dice": 10, "dudo": 7}  # on the table; more would not fit in two megabytes


def solutions():
    sides, games = defaultdict(dict), []
    for game, most in MOST_DICE.items():
        rules = house_rules(game)
        deals = product(range(1, rules.dice + 1), repeat=2)
        games += [(rules, deal) for deal in deals if sum(deal) <= most]
    with click.progressbar(games, label="Solving rounds between two players") as progress:
        for game in progress:
            for key, solution in solve(*game).items():
                sides[key] |= solution
    packed = {key: zlib.compress(msgpack.packb(side), 9) for key, side in sides.items()}
    SOLUTIONS.write_bytes(msgpack.packb(packed))


def network():
    with click.progressbar(train(), BATCHES, label="Training the network") as progress:
        *_, weights = progress
    WEIGHTS.write_bytes(msgpack.packb(as_lists(weights), use_single_float=True))


if __name__ == "__main__":
    jobs = {"solutions": solutions, "network": network}
    parser = argparse.ArgumentParser(description="Makes the strong bidder's files again.")
    parser.add_argument("--only", choices=jobs)
    only = parser.parse_args().only
    for name in [only] if only else jobs:
        jobs[name]()
