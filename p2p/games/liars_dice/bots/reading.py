"""What a rival's bids say about the dice under their cup.

A rival is taken to go on raising while the standing bid looks likely from their own dice, and to
name the face that is safest for them, except when they bluff. Bayes' rule then weighs every hand
that they might hold. Showdowns teach how often they bluff and how readily they call.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from math import exp, factorial, prod
from random import Random
from typing import NamedTuple, TypeAlias

from p2p.games.liars_dice.bots.simple import cheapest_raises
from protocol.dice import FACES, Dice
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.odds import at_least, face_chance
from protocol.options import HouseRules

Spread: TypeAlias = Sequence[float]  # the chance of each count, from none upwards

MOST_DICE_LISTED = 5  # which make 252 hands; larger hands are sampled, to keep a move quick
SAMPLED_HANDS = 300
CHOOSINESS = 20.0  # how sharply a rival prefers the safer of two raises
DECISIVENESS = 12.0  # how sharply a rival turns from raising to calling
LEARNING_RATE = 0.1
WHIM = 0.02  # the chance of a call, or a raise, against all the odds


class Hands(NamedTuple):
    chances: list[float]
    counts: dict[int, list[int]]  # by face, then by hand: the dice that count as that face


class Turn(NamedTuple):
    """What a rival had before them when they bid."""

    standing: Bid | None
    bid: Bid
    total: int


def _counts(hands: Sequence[Dice], wild: int | None) -> dict[int, list[int]]:
    return {face: [sum(die in (face, wild) for die in hand) for hand in hands] for face in FACES}


@lru_cache(maxsize=32)
def _possible_hands(dice: int, wild: int | None) -> Hands:
    if dice > MOST_DICE_LISTED:
        sampler = Random(dice)
        hands = [tuple(sampler.choices(FACES, k=dice)) for _ in range(SAMPLED_HANDS)]
        return Hands([1.0] * len(hands), _counts(hands, wild))
    hands = list(combinations_with_replacement(FACES, dice))
    chances = [1 / prod(map(factorial, Counter(hand).values())) for hand in hands]
    return Hands(chances, _counts(hands, wild))


def combined(first: Spread, second: Spread) -> list[float]:
    """The spread of the sum of two counts."""
    both = [0.0] * (len(first) + len(second) - 1)
    for count, chance in enumerate(first):
        if chance > 1e-7:
            for total, other in enumerate(second, count):
                both[total] += chance * other
    return both


class Rival:
    def __init__(self, rules: HouseRules) -> None:
        self.rules = rules
        # A prior, worth a few bids, so that one showdown does not settle it.
        self._bluffs, self._bids_seen = 0.6, 4.0
        self.doubt = 0.45  # they call a bid whose chance, by their own dice, is below this
        self.deal(0)

    @property
    def bluff_rate(self) -> float:
        return self._bluffs / self._bids_seen

    def deal(self, dice: int) -> None:
        self.dice = dice
        self._hands = _possible_hands(dice, self.rules.wild)
        self._weights = self._hands.chances
        self._turns: list[Turn] = []
        self._spreads: dict[int, Spread] = {}

    def hear(self, turn: Turn) -> None:
        counts, rate = self._hands.counts, self.bluff_rate
        likelihoods = [(1 - rate) * h + rate / len(FACES) for h in self._honesty(turn, counts)]
        if turn.standing:
            calls = self.call_chances(turn.standing, turn.total)
            held = counts[turn.standing.face]
            likelihoods = [p * (1 - calls[n]) for p, n in zip(likelihoods, held, strict=True)]
        weights = [w * p for w, p in zip(self._weights, likelihoods, strict=True)]
        scale = sum(weights)
        self._weights = [weight / scale for weight in weights]
        self._turns.append(turn)
        self._spreads.clear()

    def reveal(self, hand: Dice, called: Bid | None, total: int) -> None:
        """Judges this round's moves by the hand behind them. `called` is a bid that they called."""
        counts = _counts([hand], self.rules.wild)
        raised = [turn.standing for turn in self._turns if turn.standing]
        for bid in [*raised, called] if called else raised:
            foreseen = self.call_chances(bid, total)[counts[bid.face][0]]
            self.doubt += LEARNING_RATE * ((bid == called) - foreseen)
        self.doubt = min(max(self.doubt, 0.05), 0.7)
        for turn in self._turns:
            bluff = self.bluff_rate / len(FACES)
            honest = (1 - self.bluff_rate) * self._honesty(turn, counts)[0]
            self._bluffs += bluff / (bluff + honest)
            self._bids_seen += 1

    def spread(self, face: int) -> Spread:
        """How many of this rival's dice count as `face`."""
        if face not in self._spreads:
            weights = [0.0] * (self.dice + 1)
            for weight, count in zip(self._weights, self._hands.counts[face], strict=True):
                weights[count] += weight
            scale = sum(weights)
            self._spreads[face] = [weight / scale for weight in weights]
        return self._spreads[face]

    def call_chances(self, bid: Bid, total: int) -> list[float]:
        """The chance that this rival calls `bid`, by how many of its face they hold."""
        return [
            WHIM + (1 - 2 * WHIM) / (1 + exp(DECISIVENESS * (chance - self.doubt)))
            for chance in self._own_view(bid, total)
        ]

    def _own_view(self, bid: Bid, total: int) -> list[float]:
        unseen, chance = total - self.dice, face_chance(self.rules, bid.face)
        return [at_least(bid.amount - held, unseen, chance) for held in range(self.dice + 1)]

    def _honesty(self, turn: Turn, counts: dict[int, list[int]]) -> list[float]:
        """For each hand, the chance that a rival who is not bluffing names the face of this bid."""
        # One who skipped some amounts is taken to have weighed the other faces as high up.
        floor = turn.bid.amount - 1 if turn.standing else turn.bid.amount
        options = {
            bid.face: Bid(max(bid.amount, floor), bid.face)
            for bid in cheapest_raises(self.rules, turn.standing, turn.total)
        }
        options[turn.bid.face] = turn.bid
        appeal = {}
        for face, bid in options.items():
            by_count = [exp(CHOOSINESS * chance) for chance in self._own_view(bid, turn.total)]
            appeal[face] = [by_count[held] for held in counts[face]]
        totals = map(sum, zip(*appeal.values(), strict=True))
        return [own / total for own, total in zip(appeal[turn.bid.face], totals, strict=True)]
