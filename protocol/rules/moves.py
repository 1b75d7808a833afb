"""The moves of both games. A move's tag is its name in a prompt's `moves`."""

from typing import Literal, TypeAlias

import msgspec

Dice: TypeAlias = tuple[int, ...]
FACES = range(1, 7)


class _Move(msgspec.Struct, frozen=True, tag_field="move"):
    pass


class Bid(_Move, frozen=True, order=True, tag="bid"):
    amount: int
    face: int

    def __str__(self) -> str:
        return f"{self.amount}×{self.face}"


class Bluff(_Move, frozen=True, tag="bluff"):
    pass


class SpotOn(_Move, frozen=True, tag="spot-on"):
    pass


class Pass(_Move, frozen=True, tag="pass"):
    dice: Dice


class Reroll(_Move, frozen=True, tag="reroll"):
    dice: Dice
    call: Literal["empty-cup", "no-dice"] | None = None
    accused: int | None = None  # only with `no-dice`


Move: TypeAlias = Bid | Bluff | SpotOn | Pass | Reroll
