"""One seat's dice, followed from its game secret: by that seat live, and by anyone afterwards."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from protocol.crypto import private, rolls
from protocol.crypto.hashes import Binding, bound_key
from protocol.crypto.sealing import unseal
from protocol.dice import Dice
from protocol.engine.rolling import Roll
from protocol.events import Event, Fault
from protocol.games.underground import rules as underground
from protocol.games.underground.events import Cup, Passed, Rolled
from protocol.games.underground.history import (
    Claims,
    CupsSent,
    Dealt,
    Denied,
    Happening,
    OpenCup,
    Passes,
    Rerolled,
)
from protocol.games.underground.options import UndergroundRules
from protocol.games.underground.steps import unpack_dice

WinReason = Literal["passed", "received", "rolled"]
FALSE_DENIAL = "denied having kept no dice, and could not prove it"


@dataclass
class HandRound:
    """What one seat really did in one round. Later fields stay unset if it never got that far."""

    round: int
    held: Dice
    to: int
    passed: Dice
    kept: Dice
    cup: OpenCup | None = None  # also None for a public nothing or a malformed cup
    rerolled: Dice | None = None
    after_roll: Dice | None = None


class Hand:
    def __init__(
        self, rules: UndergroundRules, history: Sequence[Happening], seat: int, secret: bytes
    ) -> None:
        self.seat = seat
        self.dice: Dice = ()
        self.rounds: list[HandRound] = []  # a new deal can leave a gap in their numbers
        self.dealt: dict[int, Dice] = {}  # each fresh hand, by the step that sealed its roll
        self.win: WinReason | None = None
        self.has_malformed_cup = False
        self.faults: list[Fault] = []
        self.forged = False  # it played dice that it did not hold, so the rest is unknown
        self._rules = rules
        self._history = history
        self._followed = 0
        self._secret = secret

    def follow(self) -> list[Event]:
        """Catches up with the history. Returns what the seat learns on the way."""
        events = []
        while self._followed < len(self._history) and not self.forged:
            event = self._follow(self._history[self._followed])
            self._followed += 1
            if event:
                events.append(event)
        return events

    def played(self, round_number: int) -> HandRound | None:
        """None if it made no pass in that round, or had forged dice by then."""
        at = bisect_left(self.rounds, round_number, key=lambda played: played.round)
        is_there = at < len(self.rounds) and self.rounds[at].round == round_number
        return self.rounds[at] if is_there else None

    def _follow(self, happening: Happening) -> Event | None:
        seat = self.seat
        match happening:
            case Dealt(roll) if seat in roll.shares:
                self.win, self.has_malformed_cup = None, False
                self._deal(roll)
            case Passes() if seat in happening.sealed:
                return self._pass(happening)
            case CupsSent(passes, receivers) if seat in receivers:
                return self._receive(passes)
            case Claims(step, silent) if seat in silent:
                self._stay_silent(step)
            case Denied(step, denier) if denier == seat and not self.rounds[-1].kept:
                self.faults.append(Fault(seat, "deny-guilt", step, FALSE_DENIAL))
            case Rerolled(roll, seats) if seat in seats:
                return self._reroll(roll)
        return None

    def _forgery(self, kind: str, step: int, detail: str) -> None:
        self.faults.append(Fault(self.seat, kind, step, detail))
        self.forged = True

    def _open_roll(self, roll: Roll) -> tuple[bytes | None, bytes, Binding]:
        binding = Binding(roll.table, "roll", self.seat, roll.step)
        key = bound_key(self._secret, binding)
        return unseal(roll.seals[self.seat].roll, key, binding), key, binding

    def _deal(self, roll: Roll) -> None:
        opened, key, binding = self._open_roll(roll)
        if opened is None:
            self._forgery("false-dice", roll.step, "sealed a roll that its secret does not give")
        else:
            self.dice = self.dealt[roll.step] = underground.opening_hand(
                self._rules, rolls.faces(key, roll.beacon, binding)
            )

    def _key(self, passes: Passes, purpose: str) -> bytes:
        return bound_key(self._secret, passes.binding(purpose, self.seat))

    def _own_pass(self, passes: Passes) -> Dice | None:
        cup = passes.open_pass(self.seat, self._key(passes, "count"), self._key(passes, "faces"))
        cup_key = private.public_key(self._key(passes, "cup-key"))
        if cup is None or cup_key != passes.sealed[self.seat].cup_key:
            self._forgery("forge-cup", passes.step, "sealed a pass that its secret does not give")
            return None
        if not underground.holds(self.dice, cup.dice):
            passed, held = (" ".join(map(str, dice)) or "no dice" for dice in (cup.dice, self.dice))
            detail = f"passed {passed} in round {passes.round}, while holding {held}"
            self._forgery("forge-cup", passes.step, detail)
            return None
        return cup.dice

    def _pass(self, passes: Passes) -> Event | None:
        passed = self._own_pass(passes)
        if passed is None:
            return None
        kept, receiver = underground.without(self.dice, passed), passes.receiver(self.seat)
        self.rounds.append(HandRound(passes.round, self.dice, receiver, passed, kept))
        self._hold(kept, "passed")
        return Passed(passes.round, receiver, passed, kept)

    def _receive(self, passes: Passes) -> Event | None:
        if self.win:
            return None
        cup = None
        if self.seat in passes.cups:
            cup = passes.open_cup(self.seat, self._key(passes, "cup-key"))
        self.has_malformed_cup = self.seat in passes.cups and cup is None
        self.rounds[-1].cup = cup
        dice = cup.dice if cup else ()
        self._hold(underground.together(self.dice, dice), "received")
        return Cup(passes.round, passes.passer(self.seat), dice, void=cup is None)

    def _stay_silent(self, step: int) -> None:
        if self.has_malformed_cup:
            self._forgery("forge-cup", step, "accepted a cup that holds no readable dice")
        elif self.win:
            self.faults.append(Fault(self.seat, "hidden-win", step, "won, and did not say so"))
            self.win = None

    def chosen_in(self, roll: Roll) -> Dice | None:
        """The dice that it sealed for a re-roll, even one that it did not stay in to see."""
        opened = self._open_roll(roll)[0] if self.seat in roll.seals else None
        return None if opened is None else unpack_dice(opened)

    def _reroll(self, roll: Roll) -> Event | None:
        opened, key, binding = self._open_roll(roll)
        if opened is None or not underground.holds(self.dice, unpack_dice(opened)):
            self._forgery("false-dice", roll.step, "rolled dice that it did not hold")
            return None
        which = unpack_dice(opened)
        fresh = rolls.take(rolls.faces(key, roll.beacon, binding), len(which))
        self._hold(underground.together(underground.without(self.dice, which), fresh), "rolled")
        self.has_malformed_cup = False
        self.rounds[-1].rerolled, self.rounds[-1].after_roll = which, self.dice
        return Rolled(self.rounds[-1].round, self.dice)

    def _hold(self, dice: Dice, how: WinReason) -> None:
        self.dice = dice
        self.win = how if underground.is_win(self._rules, dice) else None
