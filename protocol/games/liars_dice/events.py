"""What a seat of Liar's Dice is told, beyond the events of every game."""

from typing import Literal

from protocol.dice import Dice
from protocol.events import Prompt, Round, RoundEvent, Settled


class BiddingRound(Round, frozen=True, tag="round"):
    counts: tuple[int, ...]
    opener: int
    palifico: bool = False


class BidPrompt(Prompt, frozen=True, tag="prompt"):
    bid: tuple[int, int] | None
    total: int
    raises: tuple[tuple[int, int], ...] = ()  # the lowest legal bid on each face that has one


class BidMade(RoundEvent, frozen=True, tag="bid"):
    seat: int
    amount: int
    face: int


class Showdown(Settled, frozen=True, omit_defaults=True, tag="showdown"):
    call: Literal["bluff", "spot-on"]
    bidder: int
    amount: int
    face: int
    dice: tuple[Dice, ...]  # empty for a seat that is out, or left without opening
    loser: int | None  # None after a right calza
    count: int  # opened dice that count as the face
    gainer: int | None = None  # the caller of a right calza, even if it lacked no die
