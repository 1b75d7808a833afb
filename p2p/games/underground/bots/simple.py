"""What every collector of Underground Movement does, and the two that never cheat."""

from abc import abstractmethod

from p2p.kit.strategy import Strategy
from protocol.dice import Dice
from protocol.engine.referee import Move
from protocol.events import Event, NewDeal, Prompt
from protocol.games.underground.events import PassPrompt, RerollPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.options import UndergroundRules


class Collector(Strategy):
    """Collects its commonest face, re-rolls the rest, and sheds its surplus when that wins."""

    rules: UndergroundRules
    first_round = 1  # of the latest deal

    def see(self, event: Event) -> None:
        super().see(event)
        if isinstance(event, NewDeal):
            self.first_round = event.round
            self.forget_the_dice()

    def forget_the_dice(self) -> None:
        """At a new deal. What it has learned of the other players still holds."""

    def answer(self, prompt: Prompt) -> Move:
        if isinstance(prompt, PassPrompt):
            return Pass(tuple(sorted(self.cup(prompt))))
        assert isinstance(prompt, RerollPrompt)
        return self.reroll(prompt)

    def cup(self, prompt: PassPrompt) -> Dice:
        alike, odd = self.split(prompt.dice)
        surplus = len(prompt.dice) - self.rules.dice
        can_win = len(alike) >= self.rules.dice
        amount = surplus if can_win else self.amount_to_pass(prompt, len(odd))
        return (odd + alike)[: min(amount, prompt.limit)]

    def reroll(self, prompt: RerollPrompt) -> Reroll:
        _, odd = self.split(prompt.dice)
        calls = prompt.empty_cup and self.calls_empty_cup(prompt)
        return Reroll(tuple(sorted(odd)), "empty-cup" if calls else None)

    def split(self, hand: Dice) -> tuple[Dice, Dice]:
        """The dice of the face being collected, and the others, the most readily passed first."""
        dice = self.random.sample(hand, len(hand))
        face = max(dice, key=hand.count, default=None)
        return tuple(d for d in dice if d == face), tuple(d for d in dice if d != face)

    @abstractmethod
    def amount_to_pass(self, prompt: PassPrompt, odd: int) -> int:
        """How many dice go into the cup, when no pass wins and `odd` dice do not match."""

    def calls_empty_cup(self, prompt: RerollPrompt) -> bool:
        return True


class EasyCollector(Collector):
    """Gives away every die that does not match, and overlooks half of the empty cups."""

    def amount_to_pass(self, prompt: PassPrompt, odd: int) -> int:
        return max(1, odd)

    def calls_empty_cup(self, prompt: RerollPrompt) -> bool:
        return self.random.random() < 0.5


class HonestCollector(Collector):
    """Passes one or two odd dice, and calls every empty cup."""

    def amount_to_pass(self, prompt: PassPrompt, odd: int) -> int:
        return self.random.randint(1, 2) if odd > 1 else 1
