"""The move that a player is putting together. A draft can only ever hold a legal move."""

from typing import Literal

from protocol.dice import Dice
from protocol.games.liars_dice.events import BidPrompt
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.rules import legal_bids
from protocol.games.underground.events import PassPrompt, RerollPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.rules import without
from protocol.options import HouseRules


class BidDraft:
    def __init__(self, prompt: BidPrompt, rules: HouseRules) -> None:
        standing = Bid(*prompt.bid) if prompt.bid else None
        self.legal = list(legal_bids(rules, standing, prompt.total))
        self.bid = self.legal[0]

    def step(self, steps: int) -> None:
        """Moves along the legal bids, and stops at either end."""
        index = self.legal.index(self.bid) + steps
        self.bid = self.legal[min(max(index, 0), len(self.legal) - 1)]

    def change_amount(self, change: int) -> None:
        self.choose(Bid(self.bid.amount + change, self.bid.face))

    def choose_face(self, face: int) -> None:
        """The lowest legal bid on `face`."""
        self.bid = next((bid for bid in self.legal if bid.face == face), self.bid)

    def choose(self, bid: Bid) -> None:
        if bid in self.legal:
            self.bid = bid


class DiceDraft:
    """Some dice out of a hand."""

    def __init__(self, hand: Dice, limit: int) -> None:
        self.hand = hand
        self.limit = limit
        self.places: set[int] = set()

    @property
    def picked(self) -> Dice:
        return tuple(self.hand[place] for place in sorted(self.places))

    @property
    def kept(self) -> Dice:
        return without(self.hand, self.picked)

    def toggle(self, place: int) -> bool:
        """False if the limit is in the way."""
        if place in self.places:
            self.places.remove(place)
        elif len(self.places) >= self.limit:
            return False
        elif place < len(self.hand):
            self.places.add(place)
        return True

    def pick_face(self, face: int) -> bool:
        """Picks one more of `face`, or puts them all back if no more can be picked."""
        places = {place for place, die in enumerate(self.hand) if die == face}
        if places - self.places and self.toggle(min(places - self.places)):
            return True
        had_some = bool(places & self.places)
        self.places -= places
        return had_some


class PassDraft(DiceDraft):
    def __init__(self, prompt: PassPrompt) -> None:
        super().__init__(prompt.dice, prompt.limit)
        self.to = prompt.to
        # A cheat is chosen, never slipped into: Enter alone does not send an empty cup.
        self.means_empty = not prompt.dice

    @property
    def ready(self) -> bool:
        return bool(self.places) or self.means_empty

    @property
    def may_pass_all(self) -> bool:
        return self.limit >= len(self.hand)

    @property
    def move(self) -> Pass:
        return Pass(self.picked)


class RerollDraft(DiceDraft):
    def __init__(self, prompt: RerollPrompt) -> None:
        super().__init__(prompt.dice, len(prompt.dice))
        self.empty_cup = prompt.empty_cup
        self.suspects = prompt.accusable
        self.call: Literal["empty-cup", "no-dice"] | None = None
        self.accused: int | None = None

    def toggle_empty_cup_call(self) -> None:
        if self.empty_cup:
            self.call, self.accused = None if self.call == "empty-cup" else "empty-cup", None

    def accuse(self, seat: int | None) -> None:
        if seat in self.suspects:
            self.call, self.accused = "no-dice", seat
        elif self.call == "no-dice":
            self.call, self.accused = None, None

    def step_suspect(self, step: int) -> None:
        choices = (None, *self.suspects)
        self.accuse(choices[(choices.index(self.accused) + step) % len(choices)])

    @property
    def move(self) -> Reroll:
        return Reroll(self.picked, self.call, self.accused)


Draft = BidDraft | PassDraft | RerollDraft
