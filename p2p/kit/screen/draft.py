"""The move that a player is putting together. A draft can only ever hold a legal move."""

from abc import ABC, abstractmethod
from collections.abc import Set

from protocol.dice import FACES
from protocol.engine.referee import Move

FACE_KEYS = {str(face): face for face in FACES}
SIDEWAYS = {"left": -1, "right": 1}


class Draft(ABC):
    # A draft that picks dice out of the hand says what for. It waits while the hand is hidden.
    picks_for = ""
    places: Set[int] = frozenset()

    @property
    @abstractmethod
    def move(self) -> Move: ...

    @property
    def lacks(self) -> str:
        """Why it cannot be sent yet."""
        return ""

    @abstractmethod
    def edit(self, action: str) -> str:
        """Takes a key or a click, and gives the reason if that is refused."""
