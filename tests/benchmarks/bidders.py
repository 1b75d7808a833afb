"""How well the bots play Liar's Dice and Dudo, and how long the strong one thinks."""

import time
from functools import cache
from random import Random
from statistics import median

from p2p.games.liars_dice.bots import network, solutions
from p2p.games.liars_dice.bots.simple import EasyBidder, NormalBidder
from p2p.games.liars_dice.bots.strong import StrongBidder
from protocol.games import house_rules
from tests.benchmarks.bot_games import row, wins
from tests.benchmarks.released_bot import ReleasedBidder
from tests.bots import reference_players as reference
from tests.bots.fast_table import play
from tests.rules.random_rules import random_rules
from tests.training.self_play import QuickNetwork

GAMES = {2: 1_000, 4: 400}  # by seats
LINE_UPS = [
    ("liars-dice", "strong", "0.1.0's strong", 2, "target 65%"),
    ("liars-dice", "strong", "0.1.0's strong", 4, "target over 25%"),
    ("liars-dice", "strong", "odds player", 2, "target 85%"),
    ("liars-dice", "strong", "likeliest-move player", 2, "target 85%"),
    ("liars-dice", "strong", "normal", 2, ""),
    ("liars-dice", "normal", "easy", 2, ""),
    ("dudo", "strong", "normal", 2, ""),
    ("dudo", "strong", "normal", 4, ""),
    ("dudo", "normal", "easy", 2, ""),
]


@cache
def _quick_network():
    return QuickNetwork(network.shipped_network())


class QuickBidder(StrongBidder):
    def __init__(self, start, random):
        super().__init__(start, random)
        self.network = _quick_network()


PLAYERS = {
    "strong": QuickBidder,
    "normal": NormalBidder,
    "easy": EasyBidder,
    "0.1.0's strong": ReleasedBidder,
    "odds player": reference.OddsPlayer,
    "likeliest-move player": reference.LikeliestMovePlayer,
}


def thinking():
    """The shipped bot's own moves, with the reading of its files, under random house rules."""
    seconds = []

    class Timed(StrongBidder):
        def on_turn(self, prompt):
            began = time.process_time()
            self.network = network.shipped_network()
            move = super().on_turn(prompt)
            seconds.append(time.process_time() - began)
            return move

    network.shipped_network.cache_clear()
    solutions.shipped_solution.cache_clear()
    random = Random(0)
    tables = [(house_rules("dudo", {"dice": "10"}), 16), (house_rules("dudo", {"dice": "1"}), 2)]
    tables += [(random_rules("dudo", random), random.randint(2, 6)) for _ in range(20)]
    for rules, seats in tables:
        play(rules, [Timed] * 2 + [NormalBidder] * (seats - 2), random)
    return f"{1000 * median(seconds):.1f} ms, {1000 * max(seconds):.0f} ms"


def measure():
    yield row("a strong move: median, worst", thinking(), "target 200 ms")
    size = sum(len(file.read_bytes()) for file in (network.WEIGHTS, solutions.SOLUTIONS))
    yield row("its files", f"{size / 1000:.0f} kB", "target 2 MB")
    for game, player, rival, seats, target in LINE_UPS:
        figure = wins(house_rules(game), PLAYERS[player], PLAYERS[rival], seats, GAMES[seats])
        yield row(f"{game}: {player} v {seats - 1} × {rival}", figure, target)
