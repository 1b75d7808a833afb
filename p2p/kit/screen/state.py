"""As much of the full-screen table's state as a game may read."""

from typing import Protocol

from p2p.kit.screen.draft import Draft
from protocol.events import Prompt


class ScreenState(Protocol):
    @property
    def dice_hidden(self) -> bool: ...

    @property
    def prompt(self) -> Prompt | None:
        """The prompt that the player can still answer."""

    @property
    def open_draft(self) -> Draft | None: ...

    def was_steady(self, at: float) -> bool:
        """Whether the player had had time to see the table as it is, by that moment."""
