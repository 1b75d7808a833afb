"""A game of Liar's Dice or Dudo for the replay, with the dice that its showdowns opened."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from p2p.games.liars_dice.plain import odds_words
from p2p.games.liars_dice.view import BiddingView, bid_words
from p2p.kit.moments import Moment, Replaying
from p2p.kit.report.facts import working_of
from p2p.phrases import dice_words
from protocol.audit import Audit
from protocol.crypto import rolls
from protocol.dice import Dice
from protocol.games.liars_dice.deal import Deal
from protocol.games.liars_dice.events import BiddingRound, BidMade, Showdown
from protocol.games.liars_dice.referee import LiarsDiceReferee
from protocol.games.liars_dice.rules import counts_for


def opened_dice(referee: LiarsDiceReferee, deal: Deal) -> dict[int, Dice]:
    """Also the cups that were lifted for a call that then lapsed."""
    return {
        seat: rolls.take(deal.roll.faces(referee, seat, secret), deal.counts[seat])
        for seat, secret in sorted(deal.roll_secrets.items())
    }


def _dealt(audit: Audit, event: BiddingRound, hands: dict[int, Dice]) -> Moment:
    held = "; ".join(f"{audit.seats[seat]} {dice_words(dice)}" for seat, dice in hands.items())
    unlifted = "No cup was lifted in this round, so the record does not show its dice."
    return Moment(
        (event,),
        as_seen={seat: (replace(event, dice=dice),) for seat, dice in hands.items()},
        hands=hands,
        name="deal",
        summary="" if hands else unlifted,
        lines=(f"Under the cups: {held}.",) * bool(hands),
    )


def _truth(bid: BidMade, deal: Deal, hands: dict[int, Dice], found: int) -> str:
    unseen = sum(deal.counts) - sum(map(len, hands.values()))
    there = f"{'at least ' * bool(unseen)}{bid_words(found, bid.face)}"
    if found >= bid.amount:
        return f"That is true: the cups hold {there}."
    if not unseen:
        return f"That is false: the cups hold {there}."
    return f"The cups that were lifted hold {bid_words(found, bid.face)}." * bool(hands)


def _moments(audit: Audit) -> Iterator[Moment]:
    working = working_of(audit)
    referee = working.game.referee
    assert isinstance(referee, LiarsDiceReferee)
    hands: dict[int, Dice] = {}
    notes: dict[int, str] = {}
    moves = Counter[int]()
    for _, event in working.story:
        match event:
            case BiddingRound():
                hands, notes, moves = (
                    opened_dice(referee, referee.deals[event.round - 1]),
                    {},
                    Counter(),
                )
                yield _dealt(audit, event, hands)
            case BidMade(number, seat, amount, face):
                deal, notes = referee.deals[number - 1], notes | {seat: f"{amount}×{face}"}
                marked = {
                    holder: tuple(die for die in dice if counts_for(deal.rules, die, face))
                    for holder, dice in hands.items()
                }
                truth = _truth(event, deal, hands, sum(map(len, marked.values())))
                yield Moment(
                    (event,),
                    hands=hands,
                    moves={seat: moves[seat]},
                    summary=truth,
                    notes=notes,
                    marked=marked,
                )
                moves[seat] += 1
            case Showdown(caller=caller):
                yield Moment((event,), hands=hands, moves={caller: moves[caller]})
            case _:
                yield Moment((event,), hands=hands, notes=notes)


def _odds(view: BiddingView) -> str:
    return odds_words(view, None) if view.bids and view.dice else ""


REPLAYING = Replaying(_moments, _odds)
