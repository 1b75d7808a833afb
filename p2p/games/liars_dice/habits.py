"""How each seat bid and called, for the books."""

from collections.abc import Iterator

from p2p.games.liars_dice.moments import opened_dice
from p2p.kit.habits import Habit
from p2p.kit.report.facts import working_of
from protocol.audit import Audit
from protocol.games.liars_dice.events import BidMade, Showdown
from protocol.games.liars_dice.referee import LiarsDiceReferee
from protocol.games.liars_dice.rules import count_face


def habits(audit: Audit) -> Iterator[Habit]:
    """A bid that the lifted cups leave open is not counted."""
    working = working_of(audit)
    referee = working.game.referee
    assert isinstance(referee, LiarsDiceReferee)
    opened = [list(opened_dice(referee, deal).values()) for deal in referee.deals]
    for _, event in working.story:
        if isinstance(event, BidMade):
            deal, hands = referee.deals[event.round - 1], opened[event.round - 1]
            unseen = sum(deal.counts) - sum(map(len, hands))
            found = count_face(deal.rules, hands, event.face)
            if not found < event.amount <= found + unseen:
                yield Habit(event.seat, "bids were false", found < event.amount)
        elif isinstance(event, Showdown):
            yield Habit(event.caller, "calls won", event.loser != event.caller)
