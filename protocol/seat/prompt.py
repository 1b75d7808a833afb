"""The question before our own player: its prompt, its countdown and the answer so far."""

from collections.abc import Hashable
from math import inf
from typing import Any

from msgspec.structs import replace

from protocol.engine.referee import Move, Player
from protocol.errors import IllegalMove
from protocol.events import Closed, Error, Event, Prompt


class PendingPrompt:
    """A question outlives its step when the step is asked again, and so does its answer."""

    def __init__(self, turn: float) -> None:
        self.choice: Move | None = None
        self.is_signed = False  # whether this step's Entry holds the choice
        self.deadline = inf  # by the table's clock
        self._turn = turn or inf
        self._topic: Hashable = None
        self._prompt: Prompt | None = None

    @property
    def open_prompt(self) -> Prompt | None:
        return None if self.choice else self._prompt

    def clear(self) -> list[Event]:
        """Ends the question."""
        prompt, choice = self._prompt, self.choice
        self._topic, self._prompt, self.choice, self.deadline = None, None, None, inf
        if prompt is None or (choice and self.is_signed):
            return []
        if choice:
            return [Error(prompt.id, "too late: the table had already moved on")]
        return [Closed(prompt.id, "overtaken")]

    def ask(
        self, player: Player[Any], prompt_id: int, now: float
    ) -> tuple[list[Event], list[Event]]:
        """Starts a step. Returns the events that close the old question, and those of the new."""
        topic, prompt = player.question(prompt_id) or (None, None)
        if prompt and self._prompt and topic == self._topic and self._still_stands(player, prompt):
            self.is_signed = False
            return [], []
        closing = self.clear()
        self._topic, self._prompt, self.is_signed = topic, prompt, False
        if prompt and prompt.turn:
            self.deadline = now + self._turn
        return closing, [prompt] if prompt else []

    def _still_stands(self, player: Player[Any], prompt: Prompt) -> bool:
        assert self._prompt
        if self.choice is None:
            return replace(prompt, id=self._prompt.id) == self._prompt
        try:
            player.check(self.choice)
        except IllegalMove:
            self.is_signed = True  # it was not late, so it earns a new prompt and no error
            return False
        return True

    def check(self, player: Player[Any] | None, prompt_id: int, move: Move) -> None:
        prompt = self.open_prompt
        if prompt is None or player is None:
            raise IllegalMove("too late: no prompt is open, so there is nothing to choose now")
        if prompt_id != prompt.id:
            raise IllegalMove("too late: that prompt has been replaced by a newer one")
        player.check(move)

    def shift(self, seconds: float) -> None:
        self.deadline += seconds

    def answer(self, move: Move) -> None:
        self.choice, self.deadline = move, inf
