"""Exact chances, as far as one player can know them."""

from functools import lru_cache
from math import comb
from typing import NamedTuple

from protocol.rules.house import HouseRules
from protocol.rules.liars_dice import count_face, counts_for
from protocol.rules.moves import FACES, Bid, Dice
from protocol.rules.underground import without


class BidOdds(NamedTuple):
    at_least: float  # the bid is true, so a bluff call loses
    exactly: float  # a spot on call wins


def exactly(amount: int, unseen: int, chance: float = 1 / 6) -> float:
    """The chance that `amount` of `unseen` dice count, when each does with `chance`."""
    if not 0 <= amount <= unseen:
        return 0.0
    return comb(unseen, amount) * chance**amount * (1 - chance) ** (unseen - amount)


@lru_cache(maxsize=4096)
def at_least(amount: int, unseen: int, chance: float = 1 / 6) -> float:
    if amount <= 0:
        return 1.0
    return min(1.0, sum((exactly(n, unseen, chance) for n in range(amount, unseen + 1)), 0.0))


def face_chance(rules: HouseRules, face: int) -> float:
    """The chance that one unseen die counts as `face`."""
    return sum(counts_for(rules, die, face) for die in FACES) / len(FACES)


def bid_odds(rules: HouseRules, own_dice: Dice, total: int, bid: Bid) -> BidOdds:
    """`total` is every die on the table, `own_dice` among them."""
    needed = bid.amount - count_face(rules, [own_dice], bid.face)
    unseen, chance = total - len(own_dice), face_chance(rules, bid.face)
    return BidOdds(at_least(needed, unseen, chance), exactly(needed, unseen, chance))


def reroll_odds(rules: HouseRules, hand: Dice, rerolled: Dice) -> float:
    """The chance that re-rolling `rerolled` out of `hand` wins Underground Movement at once."""
    kept_faces = set(without(hand, rerolled))
    if len(hand) != rules.dice or len(kept_faces) > 1:
        return 0.0
    # With nothing kept, the first die may show any face.
    must_match = len(rerolled) if kept_faces else len(rerolled) - 1
    return (1 / len(FACES)) ** must_match
