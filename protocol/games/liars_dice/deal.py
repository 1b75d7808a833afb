"""One round of Liar's Dice: what was said and shown, and how its call comes out."""

from dataclasses import dataclass, field
from typing import Literal

from protocol.dice import Dice
from protocol.engine.rolling import Roll
from protocol.events import Lapsed
from protocol.games.liars_dice.events import BidMade, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.liars_dice.rules import call_is_right, count_face


@dataclass(frozen=True)
class Called:
    step: int
    caller: int
    call: Bluff | SpotOn
    bidder: int
    bid: Bid
    on_turn: int
    key: bytes | None  # which opened it, if it was sealed
    rivals: tuple[int, ...]  # others who called bluff in the same block
    beat_a_move: bool  # which the seat on turn had sealed in the same block


@dataclass
class Deal:
    """One round, with the evidence that the audit explains it by."""

    round: int
    counts: tuple[int, ...]
    roll: Roll
    dealt_at: int
    rules: LiarsDiceRules  # as they hold in this round
    bids: list[tuple[int, BidMade]] = field(default_factory=list)  # each with the step that made it
    called: Called | None = None
    roll_secrets: dict[int, bytes] = field(default_factory=dict)
    settled_at: int | None = None
    showdown: Showdown | None = None

    def ruling(self, hands: tuple[Dice, ...]) -> Showdown | Lapsed:
        """`hands` are by seat, and empty where they were not opened."""
        called = self.called
        assert called, "a showdown follows a call"
        amount, face = called.bid.amount, called.bid.face
        seen = count_face(self.rules, hands, face)
        unseen = sum(self.counts) - sum(map(len, hands))
        is_right = call_is_right(called.call, amount, seen, unseen)
        name: Literal["bluff", "spot-on"] = "bluff" if isinstance(called.call, Bluff) else "spot-on"
        if is_right is None:
            return Lapsed(self.round, name, called.caller, called.bidder)
        shown = (self.round, name, called.caller, called.bidder, amount, face, hands)
        if is_right and name == "spot-on" and self.rules.calza:
            return Showdown(*shown, None, seen, gainer=called.caller)
        return Showdown(*shown, called.bidder if is_right else called.caller, seen)
