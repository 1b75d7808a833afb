"""Dice, as every game holds them."""

from typing import TypeAlias

Dice: TypeAlias = tuple[int, ...]  # faces, sorted
FACES = range(1, 7)
