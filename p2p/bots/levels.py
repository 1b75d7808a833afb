"""Which strategy plays each game at each level."""

from random import Random

from p2p.bots.liars_dice import EasyBidder, NormalBidder
from p2p.bots.strategy import Strategy
from p2p.bots.strong_bidder import StrongBidder
from p2p.bots.strong_collector import StrongCollector
from p2p.bots.underground import EasyCollector, NormalCollector
from protocol.events import Start
from protocol.rules.house import LIARS_DICE, UNDERGROUND

STRATEGIES: dict[str, dict[str, type[Strategy]]] = {
    LIARS_DICE: {"easy": EasyBidder, "normal": NormalBidder, "strong": StrongBidder},
    UNDERGROUND: {"easy": EasyCollector, "normal": NormalCollector, "strong": StrongCollector},
}


def strategy_for(level: str, start: Start, random: Random) -> Strategy:
    return STRATEGIES[start.game][level](start, random)
