"""The moves of Underground Movement."""

from typing import Literal

from protocol.dice import Dice
from protocol.engine.referee import Move


class Pass(Move, frozen=True, tag="pass"):
    dice: Dice


class Reroll(Move, frozen=True, tag="reroll"):
    dice: Dice
    call: Literal["empty-cup", "no-dice"] | None = None
    accused: int | None = None  # only with `no-dice`
