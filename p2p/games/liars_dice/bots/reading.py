"""How far a rival is trusted to be a plain player: one who goes by the odds of their own dice.

Showdowns are the evidence. Trust is capped, and one tricky move undoes three plain bids, so a
rival has to give away more to earn it than they can win by betraying it.
"""

from p2p.games.liars_dice.bots.outlook import first_amount
from protocol.dice import Dice
from protocol.engine.referee import Move
from protocol.games.liars_dice.moves import Bid, Bluff
from protocol.games.liars_dice.odds import bid_odds, face_chance
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.liars_dice.rules import lowest_raises

FIRST_TRUST = 0.3
MOST_TRUST = 0.8
PLAIN_BID, TRICKY_MOVE = 1.9, 0.15  # what each multiplies the odds by; anybody makes plain calls
LEEWAY = 0.05  # how much less likely than the likeliest a plain move may be


def is_plain(
    rules: LiarsDiceRules, hand: Dice, total: int, standing: Bid | None, move: Move
) -> bool:
    def chance(bid: Bid) -> float:
        return bid_odds(rules, hand, total, bid).at_least

    modest = {
        bid.face: int(first_amount(bid.amount, total, face_chance(rules, bid.face)))
        for bid in lowest_raises(rules, standing, total)
    }
    best_raise = max((chance(Bid(amount, face)) for face, amount in modest.items()), default=0.0)
    false = 1 - chance(standing) if standing else 0.0
    if isinstance(move, Bid):
        to_beat = max(best_raise, false if false > 0.5 else 0.0)
        return move.amount <= modest[move.face] and chance(move) >= to_beat - LEEWAY
    assert standing is not None
    if move == Bluff():
        return false >= min(0.5, best_raise) - LEEWAY
    return bid_odds(rules, hand, total, standing).exactly >= max(best_raise, false) - LEEWAY


def revised(trust: float, move: Move, was_plain: bool) -> float:
    evidence = (PLAIN_BID if isinstance(move, Bid) else 1.0) if was_plain else TRICKY_MOVE
    return min(MOST_TRUST, trust * evidence / (trust * evidence + 1 - trust))
