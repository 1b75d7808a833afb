"""The strong player of Underground Movement."""

from collections import Counter, defaultdict
from random import Random

from p2p.games.underground.bots.simple import Collector
from protocol.dice import Dice
from protocol.events import Event, Start
from protocol.games.underground.events import CallSettled, Cup, Passed, PassPrompt, RerollPrompt
from protocol.games.underground.moves import Reroll
from protocol.games.underground.rules import PASS_LIMIT, reroll_odds

# Guesses at other players' habits.
CUP_SIZES = {0: 0.02, 1: 0.58, 2: 0.22, 3: 0.12, 4: 0.03, 5: 0.015, 6: 0.01, 7: 0.005}
EMPTIES_HAND = 0.1  # how much rarer a pass is when it leaves no dice, and another would not

# A rival with no dice is little threat, so a right accusation gains little, and a wrong one loses
# all. Only against the last rival does it win the game outright.
CERTAINTY = 0.98
CERTAINTY_WHEN_BEHIND = 0.5
HARMLESS = 0.2  # the greatest chance of holding a full hand that is no threat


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


class StrongCollector(Collector):
    """Parts with as few dice as it can, and counts those that its right-hand neighbour passes."""

    def __init__(self, start: Start, random: Random) -> None:
        super().__init__(start, random)
        self.feeder: Feeder | None = None
        self._dice_in_play = len(self.players) * self.rules.dice  # at most
        self._sent: Passed | None = None
        self._sent_empty_to: set[int] = set()

    def see(self, event: Event) -> None:
        super().see(event)
        if isinstance(event, Passed):
            self._sent = event
            if not event.dice:
                self._sent_empty_to.add(event.to)
        elif isinstance(event, Cup) and not event.void:
            self._count(event)
        elif isinstance(event, CallSettled) and self._sent and self._sent.to == event.loser:
            self._dice_in_play -= len(self._sent.dice)  # they leave with at least our last cup

    def _count(self, cup: Cup) -> None:
        if self.feeder is None or self.feeder.seat != cup.sender:
            dice = self.rules.dice
            sizes = [dice] if cup.round == 1 else range(2, 3 * dice)
            self.feeder = Feeder(cup.sender, dict.fromkeys(sizes, 1 / len(sizes)))
        received, most_kept = CUP_SIZES, self._dice_in_play - len(cup.dice)
        if self._sent and self._sent.round == cup.round:
            most_kept -= len(self._sent.dice) + len(self._sent.kept)
            if self._sent.to == cup.sender:
                received = {len(self._sent.dice): 1.0}
        self.feeder.passed(cup.dice, received, most_kept)

    def split(self, hand: Dice) -> tuple[Dice, Dice]:
        """Among equals, collects a face that the feeder gives away. Pairs are passed last."""
        given = (
            Counter(die for cup in self.feeder.cups for die in cup) if self.feeder else Counter()
        )
        dice = self.random.sample(hand, len(hand))
        dice.sort(key=lambda die: (hand.count(die), given[die]))
        face = dice[-1] if dice else None
        return tuple(d for d in dice if d == face), tuple(d for d in dice if d != face)

    def amount_to_pass(self, prompt: PassPrompt, odd: int) -> int:
        held, incoming = len(prompt.dice), round(self.feeder.usual_cup) if self.feeder else 1
        if self.rules.limit_every_round:
            # A surplus that is too large for one cup can never be shed for the win.
            too_many = held + incoming - self.rules.dice - PASS_LIMIT
            if too_many > 0:
                return max(1, min(too_many, odd))
        return 0 if self.dares_empty_cup(prompt, odd, incoming) else 1

    def dares_empty_cup(self, prompt: PassPrompt, odd: int, incoming: int) -> bool:
        # We are still in, so a neighbour who has had an empty cup from us kept quiet about it.
        if prompt.to in self._sent_empty_to and len(self.players) > 2:
            return len(prompt.dice) <= self.rules.dice
        # An honest pass would leave us short for good, and a win by receiving beats any call.
        only_chance = len(prompt.dice) + incoming == self.rules.dice
        return only_chance and (odd == 0 or prompt.round == self.rules.rounds)

    def calls_empty_cup(self, prompt: RerollPrompt) -> bool:
        """Covers only for a generous neighbour who has run dry. Sparing any other loses games."""
        feeder = self.feeder
        if feeder is None or len(self.players) == 2:
            return True
        threat = sum(chance for held, chance in feeder.holdings.items() if held >= self.rules.dice)
        return feeder.usual_cup < 2 or threat > HARMLESS

    def reroll(self, prompt: RerollPrompt) -> Reroll:
        move, feeder = super().reroll(prompt), self.feeder
        if prompt.empty_cup or feeder is None or feeder.seat not in prompt.accusable:
            return move
        if feeder.kept.get(0, 0.0) > self._certainty_needed(prompt, move):
            return Reroll(move.dice, "no-dice", feeder.seat)
        return move

    def _certainty_needed(self, prompt: RerollPrompt, move: Reroll) -> float:
        """The chance of being right above which an accusation pays."""
        if len(self.players) == 2 and prompt.round == self.rules.rounds:
            return reroll_odds(self.rules, prompt.dice, move.dice)
        if len(self.players) == 2 and len(prompt.dice) < self.rules.dice:
            return CERTAINTY_WHEN_BEHIND
        return CERTAINTY
