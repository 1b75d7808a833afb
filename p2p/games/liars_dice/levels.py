"""The bots of Liar's Dice and Dudo."""

from p2p.games.liars_dice.bots.simple import EasyBidder, NormalBidder
from p2p.games.liars_dice.bots.strong import StrongBidder
from p2p.kit.interface import GameBots
from protocol.games.liars_dice.events import BidMade

LEVELS = GameBots(
    {"easy": EasyBidder, "normal": NormalBidder, "strong": StrongBidder}, moves_on=(BidMade,)
)
