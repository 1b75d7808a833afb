"""Exact chances, as far as one player can know them."""

from functools import lru_cache
from math import comb
from typing import NamedTuple

from protocol.dice import FACES, Dice
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.liars_dice.rules import count_face, counts_for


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


def face_chance(rules: LiarsDiceRules, face: int) -> float:
    """The chance that one unseen die counts as `face`."""
    return sum(counts_for(rules, die, face) for die in FACES) / len(FACES)


def bid_odds(rules: LiarsDiceRules, own_dice: Dice, total: int, bid: Bid) -> BidOdds:
    """`total` is every die on the table, `own_dice` among them."""
    needed = bid.amount - count_face(rules, [own_dice], bid.face)
    unseen, chance = total - len(own_dice), face_chance(rules, bid.face)
    return BidOdds(at_least(needed, unseen, chance), exactly(needed, unseen, chance))
