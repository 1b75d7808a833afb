"""Which strategy plays each game at each level."""

from random import Random

from p2p.bots.strategy import Strategy
from p2p.games.liars_dice.bots.simple import EasyBidder, NormalBidder
from p2p.games.liars_dice.bots.strong import StrongBidder
from p2p.games.underground.bots.simple import EasyCollector, NormalCollector
from p2p.games.underground.bots.strong import StrongCollector
from protocol.events import Start
from protocol.games.liars_dice.options import DUDO, LIARS_DICE
from protocol.games.underground.options import UNDERGROUND

STRATEGIES: dict[str, dict[str, type[Strategy]]] = {
    LIARS_DICE: {"easy": EasyBidder, "normal": NormalBidder, "strong": StrongBidder},
    DUDO: {"easy": EasyBidder, "normal": NormalBidder, "strong": StrongBidder},
    UNDERGROUND: {"easy": EasyCollector, "normal": NormalCollector, "strong": StrongCollector},
}


def strategy_for(level: str, start: Start, random: Random) -> Strategy:
    return STRATEGIES[start.game][level](start, random)
