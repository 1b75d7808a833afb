"""The pass or the re-roll that a player is putting together."""

from typing import Literal

from p2p.kit.screen.draft import FACE_KEYS, SIDEWAYS, Draft
from p2p.phrases import dice_count, face_words
from protocol.dice import Dice
from protocol.games.underground.events import PassPrompt, RerollPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.rules import without


class DiceDraft(Draft):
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

    @property
    def over_limit(self) -> str:
        return f"At most {dice_count(self.limit)} may be passed in this round."

    def edit(self, action: str) -> str:
        allowed = True
        match action.split():
            case [key] if key in FACE_KEYS and FACE_KEYS[key] not in self.hand:
                return f"You hold no {face_words(FACE_KEYS[key])}."
            case [key] if key in FACE_KEYS:
                allowed = self.pick_face(FACE_KEYS[key])
            case ["die", place]:
                allowed = self.toggle(int(place))
            case ["backspace" | "escape"]:
                self.places.clear()
        return "" if allowed else self.over_limit


class PassDraft(DiceDraft):
    picks_for = "cup"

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

    @property
    def lacks(self) -> str:
        return "" if self.ready else "First pick a die for the cup: press its number, or click it."

    def edit(self, action: str) -> str:
        self.means_empty = not self.hand or (action == "e" and not self.means_empty)
        if action == "e":
            self.places.clear()
        elif action == "a" and not self.may_pass_all:
            return self.over_limit
        elif action == "a":
            self.places = set(range(len(self.hand))) if self.kept else set()
        return super().edit(action)


class RerollDraft(DiceDraft):
    picks_for = "roll"

    def __init__(self, prompt: RerollPrompt, passer: int | None) -> None:
        super().__init__(prompt.dice, len(prompt.dice))
        self.empty_cup = prompt.empty_cup
        # First the neighbour whose cups you have counted.
        self.suspects = sorted(prompt.accusable, key=lambda seat: seat != passer)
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

    def edit(self, action: str) -> str:
        match action.split():
            case ["e"]:
                self.toggle_empty_cup_call()
            case ["a" | "left" | "right"]:
                self.step_suspect(SIDEWAYS.get(action, 1))
            case ["seat", seat]:
                self.accuse(None if self.accused == int(seat) else int(seat))
        return super().edit(action)
