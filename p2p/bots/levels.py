"""Which strategy plays each game at each level."""

from random import Random

from p2p.games import levels_of
from p2p.kit.strategy import Strategy
from protocol.events import Start


def strategy_for(level: str, start: Start, random: Random) -> Strategy:
    return levels_of(start.game).strategies[level](start, random)
