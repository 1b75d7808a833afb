"""What a seat of Underground Movement is told, beyond the events of every game."""

from typing import Literal

import msgspec

from protocol.dice import Dice
from protocol.events import Prompt, RoundEvent, Settled


class PassPrompt(Prompt, frozen=True, tag="prompt"):
    limit: int
    to: int


class RerollPrompt(Prompt, frozen=True, tag="prompt"):
    empty_cup: bool
    accusable: tuple[int, ...]


class Passed(RoundEvent, frozen=True, tag="passed"):
    """Your own pass is final."""

    to: int
    dice: Dice  # what went into the cup
    kept: Dice


class Cup(RoundEvent, frozen=True, tag="cup"):
    sender: int = msgspec.field(name="from")
    dice: Dice
    void: bool = False  # no usable cup came, which is not an empty cup and cannot be called


class Rolled(RoundEvent, frozen=True, tag="rolled"):
    dice: Dice


class CallSettled(Settled, frozen=True, tag="call"):
    call: Literal["empty-cup", "no-dice"]
    accused: int
    loser: int
