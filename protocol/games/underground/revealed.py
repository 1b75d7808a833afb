"""What really happened under the cups of Underground Movement, as far as the secrets tell."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from protocol.dice import Dice
from protocol.engine.replay import PermittedCheat
from protocol.engine.rolling import Roll
from protocol.games.underground.hand import Hand, HandRound
from protocol.games.underground.history import OpenCup, Passes, Settlement
from protocol.games.underground.moves import Reroll
from protocol.games.underground.rules import Call, holds, together


class PublicPlay(Protocol):
    """The referee's record of it."""

    rounds: list[Passes]
    settlements: list[Settlement]
    reroll_of: dict[int, Roll]


@dataclass(frozen=True)
class RevealedHands:
    referee: PublicPlay
    hands: Mapping[int, Hand]  # by seat, for those whose secret is known

    def passes_in(self, round_number: int) -> Passes | None:
        """None if the game ended, or was dealt again, before that round's passes were sealed."""
        return self._passes.get(round_number)

    @cached_property
    def _passes(self) -> dict[int, Passes]:
        return {passes.round: passes for passes in self.referee.rounds}

    def played(self, passes: Passes, seat: int) -> HandRound | None:
        """None if the seat's secret is missing, or it had forged dice by then."""
        return self.hands[seat].played(passes.round) if seat in self.hands else None

    def cup(self, passes: Passes, passer: int) -> OpenCup | None:
        """The cup as its receiver opened it, afterwards or to prove it empty."""
        receiver = passes.receiver(passer)
        if (played := self.played(passes, receiver)) and played.cup:
            return played.cup
        for each in self._calls(passes):
            if each.call == Call("empty-cup", receiver, passer) and each.shown_key:
                return passes.open_cup(receiver, each.shown_key)
        return None

    def passed(self, passes: Passes, passer: int) -> Dice | None:
        if played := self.played(passes, passer):
            return played.passed
        cup = self.cup(passes, passer)
        return cup.dice if cup else None

    def reroll(self, passes: Passes, seat: int) -> tuple[Roll, Reroll] | None:
        """What a seat chose after the cups, if it opened that choice and held those dice."""
        played, roll = self.played(passes, seat), self.referee.reroll_of.get(passes.round)
        if not (played and roll and seat in roll.shares):
            return None
        dice = self.hands[seat].chosen_in(roll)
        if dice is None or not holds(
            together(played.kept, played.cup.dice if played.cup else ()), dice
        ):
            return None
        for kind, caller, accused in (each.call for each in self._calls(passes)):
            if caller == seat:
                return roll, Reroll(dice, kind, accused if kind == "no-dice" else None)
        return roll, Reroll(dice)

    def cheats(self) -> Iterator[PermittedCheat]:
        for passes in self.referee.rounds:
            calls = self._calls(passes)
            made = {each.call for each in calls}
            won = {
                (each.call.kind, each.call.accused): each.call.caller
                for each in calls
                if each.settled and each.settled.loser == each.call.accused
            }
            roll = self.referee.reroll_of.get(passes.round)
            for seat in sorted(passes.sealed):
                left, number = passes.receiver(seat), passes.round
                is_empty = self.passed(passes, seat) == ()
                if is_empty:
                    caller = won.get(("empty-cup", seat))
                    yield PermittedCheat(number, seat, "empty-cup", left, caller)
                if (played := self.played(passes, seat)) and not played.kept:
                    caller = won.get(("no-dice", seat))
                    yield PermittedCheat(number, seat, "empty-hand", left, caller)
                # To keep quiet one must have had the call, and have been heard not making it.
                could_call = roll and left in passes.cups and seat in roll.seals
                was_heard = roll and left in roll.shares
                is_quiet = Call("empty-cup", left, seat) not in made
                if is_empty and could_call and was_heard and is_quiet:
                    yield PermittedCheat(number, left, "accomplice", seat)

    def _calls(self, passes: Passes) -> list[Settlement]:
        return [each for each in self.referee.settlements if each.passes is passes]
