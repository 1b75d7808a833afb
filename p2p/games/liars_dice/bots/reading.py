"""How far a rival is trusted to be a plain player: one whose bids follow their own dice.

Showdowns are the evidence. Trust is capped, and one trick undoes three plain bids.
"""

from collections.abc import Sequence

from p2p.games.liars_dice.bots.outlook import first_amount
from protocol.dice import Dice
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.odds import bid_odds, face_chance
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.liars_dice.rules import lowest_raises

FIRST_TRUST = 0.3
TRUSTED = 0.6  # from here up, a last rival is played against as a plain one, not by the solution
MOST_TRUST = 0.8
PLAIN_BID, TRICK = 1.9, 0.15  # what each multiplies the odds by
LEEWAY = 0.05  # how much less likely than the likeliest a plain bid may be


def evidence(
    rules: LiarsDiceRules, hand: Dice, total: int, earlier: Sequence[Bid], bid: Bid
) -> float:
    """A plain bid names a face that is as safe as any other at that amount."""

    def chance(amount: int, face: int) -> float:
        return bid_odds(rules, hand, total, Bid(amount, face)).at_least

    modest = {
        each.face: int(first_amount(each.amount, total, face_chance(rules, each.face)))
        for each in lowest_raises(rules, earlier[-1] if earlier else None, total)
    }
    if len(modest) == 1:
        return 1.0
    safest = max(chance(max(amount, bid.amount), face) for face, amount in modest.items())
    if chance(bid.amount, bid.face) >= safest * (1 - LEEWAY):
        return PLAIN_BID
    # Going along with a face that somebody has named may be mere belief.
    return 1.0 if any(each.face == bid.face for each in earlier) else TRICK


def revised(trust: float, odds: float) -> float:
    return min(MOST_TRUST, trust * odds / (trust * odds + 1 - trust))
