"""How many dice the right-hand neighbour may hold, judged by their cups."""

from collections import defaultdict

from protocol.dice import Dice

# Guesses at other players' habits.
CUP_SIZES = {0: 0.02, 1: 0.58, 2: 0.22, 3: 0.12, 4: 0.03, 5: 0.015, 6: 0.01, 7: 0.005}
EMPTIES_HAND = 0.1  # how much rarer a pass is when it leaves no dice, and another would not
HARMLESS = 0.2  # the greatest chance of holding enough dice to win that is no threat


class Feeder:
    """The neighbour whose cups come to us, and how many dice they may hold."""

    def __init__(self, seat: int, holdings: dict[int, float]) -> None:
        self.seat = seat
        self.holdings = holdings  # the chance of each number of dice
        self.kept = holdings  # the same, between their last pass and the cup that they received
        self.cups: list[Dice] = []

    @property
    def usual_cup(self) -> float:
        sizes = [len(cup) for cup in self.cups if cup] or [1]
        return sum(sizes) / len(sizes)

    def is_threat(self, winning: int) -> bool:
        return sum(chance for held, chance in self.holdings.items() if held >= winning) > HARMLESS

    def passed(self, cup: Dice, received: dict[int, float], most_kept: int) -> None:
        size = len(cup)
        weights = {
            held - size: chance * self._likelihood(held, size)
            for held, chance in self.holdings.items()
            if 0 <= held - size <= most_kept and chance > 1e-9
        } or {1: 1.0}  # we had guessed too low, so nothing is known against them
        scale = sum(weights.values())
        self.kept = {kept: weight / scale for kept, weight in weights.items()}
        self.holdings = defaultdict(float)
        for kept, chance in self.kept.items():
            for amount, amount_chance in received.items():
                self.holdings[kept + amount] += chance * amount_chance
        self.cups.append(cup)

    @staticmethod
    def _likelihood(held: int, size: int) -> float:
        if held <= 1:  # no honest pass was open to them, so neither cheat is a surprise
            return CUP_SIZES[1]
        return CUP_SIZES[min(size, max(CUP_SIZES))] * (EMPTIES_HAND if size == held else 1)
