"""What speaks for a move, in a line, from what the player can see."""

from functools import partial

from p2p.games.liars_dice.view import BiddingView
from p2p.phrases import percent
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.odds import bid_odds
from protocol.games.liars_dice.rules import count_face, legal_bids


def reason_for(view: BiddingView, move: Bid | Bluff | SpotOn | None) -> str:
    odds, standing = partial(bid_odds, view.round_rules, view.dice, view.total), view.standing
    if isinstance(move, Bid):
        held, chance = count_face(view.round_rules, [view.dice], move.face), odds(move).at_least
        bluff = ", so it is a bluff" * (chance < 0.5)
        true = f"it is true {percent(chance)} of the time"
        return f"You hold {held or 'none'} for it, and {true}{bluff}."
    assert standing
    if isinstance(move, SpotOn):
        return f"By your dice, that bid is exact {percent(odds(standing).exactly)} of the time."
    true = f"By your dice, that bid is true {percent(odds(standing).at_least)} of the time"
    raises = legal_bids(view.round_rules, standing, view.total) if move else []
    best = max((odds(bid).at_least for bid in raises), default=None)
    return f"{true}." if best is None else f"{true}, and your safest raise {percent(best)}."
