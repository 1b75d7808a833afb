from p2p.bots import LEVELS as NAMES
from p2p.kit.interface import GameBots
from p2p.kit.strategy import Strategy
from tests.tiny.definition import Take


class Nibbler(Strategy):
    def answer(self, prompt):
        return Take(1)


LEVELS = GameBots(dict.fromkeys(NAMES, Nibbler))
