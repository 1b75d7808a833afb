"""What the coach needs of Liar's Dice and Dudo."""

from collections.abc import Iterator

from msgspec.structs import replace

from p2p.games.liars_dice.plain import odds_words
from p2p.games.liars_dice.rules_text import call_name
from p2p.games.liars_dice.view import BiddingView, bid_words
from p2p.kit.interface import Chosen, Coaching
from p2p.kit.report.facts import working_of
from protocol.audit import Audit
from protocol.dice import Dice
from protocol.events import Event
from protocol.games.liars_dice.events import BiddingRound, BidMade, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.player import bid_prompt
from protocol.games.liars_dice.referee import LiarsDiceReferee
from protocol.games.liars_dice.rules import Bidding


def _retell(audit: Audit, seat: int) -> Iterator[Event | Chosen]:
    """A round with no showdown keeps its dice hidden, so its moves cannot be judged."""
    working = working_of(audit)
    referee = working.game.referee
    if not isinstance(referee, LiarsDiceReferee):
        return
    bidding, dice = referee.bidding, Dice()
    for _, event in working.story:
        if isinstance(event, BiddingRound):
            deal = referee.deals[event.round - 1]
            dice = deal.showdown.dice[seat] if deal.showdown else ()
            bidding = Bidding(deal.rules, event.counts, event.opener, event.opener)
            event = replace(event, dice=dice)
        elif isinstance(event, BidMade):
            bid = Bid(event.amount, event.face)
            if dice and event.seat == seat:
                yield Chosen(bid_prompt(0, event.round, bidding, seat, dice), bid)
            bidding = bidding.after_bid(bid)
        elif isinstance(event, Showdown) and dice and event.caller == seat:
            call = Bluff() if event.call == "bluff" else SpotOn()
            yield Chosen(bid_prompt(0, event.round, bidding, seat, dice), call)
        yield event


def _words(view: BiddingView, move: Bid | Bluff | SpotOn) -> str:
    if isinstance(move, Bid):
        return f"bid {bid_words(move.amount, move.face)}"
    call = call_name(view.rules.game, "bluff" if isinstance(move, Bluff) else "spot-on")
    standing = view.bids[-1]
    return f"call {call} against {bid_words(standing.amount, standing.face)}"


def _odds(view: BiddingView, move: Bid | Bluff | SpotOn) -> str:
    return odds_words(view, move if isinstance(move, Bid) else None)


COACHING = Coaching(_retell, _words, _odds)
