from p2p.bots import LEVELS as NAMES
from p2p.bots.strategy import Strategy
from p2p.games.interface import GameBots
from tests.tiny.definition import Take


class Nibbler(Strategy):
    def answer(self, prompt):
        return Take(1)


LEVELS = GameBots(dict.fromkeys(NAMES, Nibbler))
