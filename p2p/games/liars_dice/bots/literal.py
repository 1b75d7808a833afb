"""How to beat a literal rival: one whose every raise is the likeliest by their own dice.

Such bids rule out most of the hands that the rival might hold.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import exp, factorial, prod

from protocol.dice import FACES, Dice
from protocol.engine.referee import Move
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.odds import at_least, face_chance
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.liars_dice.rules import count_face, lowest_raises

DOUBT = 0.35  # they call a bid whose chance, by their own dice, is below this
DECISIVENESS = 12.0  # how sharply they turn from raising to calling
PLAYING_ON = 0.75  # our chance of winning a round in which our bid is not called
JUMP = 2  # amounts above the lowest that are weighed

Counts = tuple[int, ...]  # of a hand: by face from 0, the dice that count as it


def _counts(rules: LiarsDiceRules, hand: Dice) -> Counts:
    return (0, *(count_face(rules, [hand], face) for face in FACES))


@lru_cache(maxsize=32)
def _hands(rules: LiarsDiceRules, dice: int) -> list[tuple[Counts, float]]:
    return [
        (_counts(rules, hand), 1 / prod(map(factorial, Counter(hand).values())))
        for hand in combinations_with_replacement(FACES, dice)
    ]


class LiteralRival:
    def __init__(self, rules: LiarsDiceRules, dice: int, total: int) -> None:
        self._rules, self._dice, self._total = rules, dice, total
        self._belief = cache(self._chance_as_they_see_it)

    def _chance_as_they_see_it(self, bid: Bid, held: int) -> float:
        unseen = self._total - self._dice
        return at_least(bid.amount - held, unseen, face_chance(self._rules, bid.face))

    def _calls(self, bid: Bid, held: int) -> float:
        return 1 / (1 + exp(DECISIVENESS * (self._belief(bid, held) - DOUBT)))

    def _names(self, counts: Counts, raises: Sequence[Bid], bid: Bid) -> float:
        """The chance that it picks `bid`, which it does at random among the likeliest."""
        chances = [self._belief(each, counts[each.face]) for each in raises]
        if self._belief(bid, counts[bid.face]) < max(chances):
            return 0.0
        return 1 / chances.count(max(chances))

    def would_bid(self, hand: Dice, standing: Bid | None, bid: Bid) -> bool:
        raises = lowest_raises(self._rules, standing, self._total)
        return self._names(_counts(self._rules, hand), raises, bid) > 0

    def _likely_hands(self, bids: Sequence[Bid]) -> list[tuple[Counts, float]]:
        hands = _hands(self._rules, self._dice)
        for made in range(len(bids) - 1, -1, -2):  # theirs was the last
            standing = bids[made - 1] if made else None
            raises = lowest_raises(self._rules, standing, self._total)
            hands = [
                (counts, weight * names * (1 - calls))
                for counts, weight in hands
                if (names := self._names(counts, raises, bids[made]))
                for calls in [self._calls(standing, counts[standing.face]) if standing else 0.0]
            ]
        return hands

    def winning_chances(self, own: Dice, bids: Sequence[Bid]) -> dict[Move, float]:
        """Of each of our moves. Empty if no hand explains their bids."""
        rules, ours, standing = self._rules, _counts(self._rules, own), bids[-1] if bids else None
        hands = self._likely_hands(bids)
        whole = sum(weight for _, weight in hands)
        spreads: dict[int, dict[int, float]] = {face: {} for face in FACES}
        for counts, weight in hands:
            for face, spread in spreads.items():
                spread[counts[face]] = spread.get(counts[face], 0.0) + weight / whole

        def outcomes(bid: Bid) -> Iterator[tuple[int, int, float]]:
            """What they hold of its face, the dice by which it is true, and the chance of that."""
            for held, chance in spreads[bid.face].items():
                yield held, ours[bid.face] + held - bid.amount, chance

        chances: dict[Move, float] = {}
        for lowest in lowest_raises(rules, standing, self._total):
            for amount in range(lowest.amount, min(lowest.amount + JUMP, self._total) + 1):
                bid = Bid(amount, lowest.face)
                chances[bid] = sum(
                    chance * (PLAYING_ON + self._calls(bid, held) * ((spare >= 0) - PLAYING_ON))
                    for held, spare, chance in outcomes(bid)
                )
        if standing:
            chances[Bluff()] = sum(chance for _, spare, chance in outcomes(standing) if spare < 0)
            if rules.spot_on and not rules.calza:
                chances[SpotOn()] = sum(
                    chance for _, spare, chance in outcomes(standing) if not spare
                )
        return chances if hands else {}
