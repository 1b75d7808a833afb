"""The seam between a running seat and whoever plays it: a terminal, a program or a bot."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import msgspec

from protocol.engine.referee import Move
from protocol.events import Event


class Lobby(Event, frozen=True, tag="lobby"):
    """The table is open. Only its founder is told."""

    code: str
    address: str  # for `--at`
    addresses: tuple[str, ...]  # every address that it listens on, likeliest first


class Guest(msgspec.Struct, frozen=True):
    name: str
    run_by: str  # for a bot, whose machine runs it; otherwise empty


class Roster(Event, frozen=True, tag="roster"):
    """Who is in the lobby, the founder first. Sent at every change."""

    game: str
    rules: dict[str, str]
    size: int
    players: tuple[Guest, ...]
    you: str
    founder: bool  # whether you may `StartNow` and `TurnAway`


class Note(Event, frozen=True, tag="note"):
    """A sentence about the connection or the evening, such as a wrong guess at the code."""

    message: str


class Scores(Event, frozen=True, tag="scores"):
    """Follows every `End` but an abandoned one."""

    names: tuple[str, ...]
    wins: tuple[int, ...]  # in this match
    evening: tuple[int, ...]  # over every game on these links
    unverified: tuple[int, ...]  # how many of `evening` are marked as unverified
    needed: int
    champions: tuple[str, ...]
    match_over: bool  # if so, `Rematch` or `Leave`; if not, the next game starts by itself


class Cheat(Event, frozen=True, tag="cheat"):
    """In a demo: which bot will cheat."""

    seat: int
    kind: str


@dataclass(frozen=True)
class Play:
    prompt_id: int
    move: Move


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Resign:
    """Leave the game and the match for good. The program then ends."""


@dataclass(frozen=True)
class GiveUp:
    """Stop waiting for a paused table."""


@dataclass(frozen=True)
class Leave:
    """End the program. An unfinished game can be resumed."""


@dataclass(frozen=True)
class Rematch:
    """Play another match with whoever else wants one."""


@dataclass(frozen=True)
class StartNow:
    """The founder starts with those who have joined."""


@dataclass(frozen=True)
class TurnAway:
    name: str


Command: TypeAlias = Play | Say | Resign | GiveUp | Leave | Rematch | StartNow | TurnAway
Submit: TypeAlias = Callable[[Command], None]


class FrontEnd(Protocol):
    """Runs on the seat's event loop, and must never block it.

    A refused command comes back as an `Error` event. Every game of an evening opens with a new
    `Start`, in which the seating is new.
    """

    # If false, the program ends after the match without waiting for `Rematch` or `Leave`.
    offers_rematch: bool

    def show(self, event: Event) -> None:
        """Takes the next event. It may be called before `run` has started."""

    async def run(self, submit: Submit) -> None:
        """Submits the player's commands, and returns after `close`."""

    def close(self) -> None:
        """No more events will come. The caller prints any error once `run` has returned."""
