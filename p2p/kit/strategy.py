"""What every bot is: events in, moves out, for one seat of one game."""

from abc import ABC, abstractmethod
from random import Random
from typing import NamedTuple

from protocol.engine.referee import Move
from protocol.events import Event, Out, Prompt, Recap, Start
from protocol.games import house_rules


class Advice(NamedTuple):
    move: Move | None  # None to let a prompt out of turn go by
    cost: float  # of the move that was asked about: 0 to 1, in the game's `COST_UNIT`


class Strategy(ABC):
    def __init__(self, start: Start, random: Random) -> None:
        if start.seat is None:
            raise ValueError("a bot needs a seat")
        self.seat = start.seat
        self.rules = house_rules(start.game, start.rules)
        self.players = set(range(len(start.seats)))
        self.random = random
        self.remark = ""  # what it says in the chat as it makes its latest answer

    def see(self, event: Event) -> None:
        """Takes each event after `Start`."""
        if isinstance(event, Recap):
            for earlier in event.events:
                self.see(earlier)
        elif isinstance(event, Out):
            self.players.discard(event.seat)

    @abstractmethod
    def answer(self, prompt: Prompt) -> Move | None:
        """A legal move; or None, but only if the table is not waiting for this seat."""


class Adviser(Strategy):
    """A strategy that can judge moves. It knows only what it was shown, so it can follow a game
    in which somebody else chose the seat's moves."""

    COST_UNIT: str  # reads on from "the chance of"

    @abstractmethod
    def advise(self, prompt: Prompt, move: Move | None = None) -> Advice:
        """Its own choice, and an estimate of how much worse the legal `move` is.

        With no `move`, the cost is that of letting a prompt out of turn go by, and else 0.
        """
