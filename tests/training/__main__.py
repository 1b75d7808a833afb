"""`python -m tests.training` makes the strong bidder's two files again."""

import argparse
import gzip
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are too small to share out

import click
import msgpack

from p2p.games.liars_dice.bots.endgames import DEALS, SOLUTIONS, game_key
from p2p.games.liars_dice.bots.network import WEIGHTS
from protocol.games import house_rules
from tests.training.regrets import solve
from tests.training.self_play import BATCHES, as_lists, train

SOLVED_GAMES = ("liars-dice", "dudo")


def endgames():
    games = [(house_rules(game), deal) for game in SOLVED_GAMES for deal in DEALS]
    with click.progressbar(games, label="Solving the endgames") as progress:
        solutions = {game_key(*game): solve(*game) for game in progress}
    SOLUTIONS.write_bytes(gzip.compress(msgpack.packb(solutions), mtime=0))


def network():
    with click.progressbar(train(BATCHES), BATCHES, label="Training the network") as progress:
        *_, weights = progress
    WEIGHTS.write_bytes(msgpack.packb(as_lists(weights), use_single_float=True))


if __name__ == "__main__":
    jobs = {"endgames": endgames, "network": network}
    parser = argparse.ArgumentParser(description="Makes the strong bidder's files again.")
    parser.add_argument("--only", choices=jobs)
    only = parser.parse_args().only
    for name in [only] if only else jobs:
        jobs[name]()
