"""The seam between a running seat and whoever plays it: a terminal, a program or a bot."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

import msgspec

from protocol.evening.commands import Back as Back
from protocol.evening.commands import BeReady as BeReady
from protocol.evening.commands import GiveUp as GiveUp
from protocol.evening.commands import HandOver as HandOver
from protocol.evening.commands import Play as Play
from protocol.evening.commands import PlayOn as PlayOn
from protocol.evening.commands import Proposal as Proposal
from protocol.evening.commands import Resign as Resign
from protocol.evening.commands import Say as Say
from protocol.evening.commands import SeatCommand
from protocol.evening.commands import SitOneOut as SitOneOut
from protocol.evening.commands import TakeBreak as TakeBreak
from protocol.evening.commands import TurnAway as TurnAway
from protocol.evening.commands import VouchFor as VouchFor
from protocol.evening.events import Between as Between
from protocol.evening.events import Break as Break
from protocol.evening.events import Missed as Missed
from protocol.evening.events import Note as Note
from protocol.evening.events import Payment
from protocol.evening.events import Queued as Queued
from protocol.evening.events import Scores as Scores
from protocol.evening.events import StoodIn as StoodIn
from protocol.evening.events import Strangers as Strangers
from protocol.evening.events import TableTalk as TableTalk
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


class Seated(Event, frozen=True, tag="seated"):
    """To a seat that stays: it has a place, even if it only watches the game that is on."""

    name: str
    code: str = ""  # this and the next let a late friend in by this seat's door
    address: str = ""  # empty at a table for a player and their bots alone


class Cheat(Event, frozen=True, tag="cheat"):
    """In a demo: which bot will cheat."""

    seat: int
    kind: str


class WentHome(Event, frozen=True, tag="receipt"):
    """The last event of a seat that stays, when it resigns with no game of its own in play."""

    date: str  # of the evening, as 2026-12-22
    games: int
    wins: int
    chips: int  # your bots' included
    payments: tuple[Payment, ...]  # yours, of this evening, which later games do not change
    due: tuple[Payment, ...] | None = None  # yours, of every evening, after receipts


@dataclass(frozen=True)
class Paid:
    """Signs a receipt: that person has paid us."""

    name: str
    chips: int


@dataclass(frozen=True)
class Leave:
    """End the program. An unfinished game can be resumed."""


@dataclass(frozen=True)
class StartNow:
    """The founder starts with those who have joined."""


@dataclass(frozen=True)
class AddBot:
    """Starts one more bot on this machine, for the next game."""

    level: Literal["", "easy", "normal", "strong"] = ""  # by default, that of the others


@dataclass(frozen=True)
class DropBot:
    name: str = ""  # by default, the last one


@dataclass(frozen=True)
class Hold:
    """In a game against our own bots alone: stops them and every clock, with no break spent."""

    is_held: bool


@dataclass(frozen=True)
class Hurry:
    """Our own bots play the rest of this game without their pauses."""


BotsCommand: TypeAlias = AddBot | DropBot | Hold | Hurry
Command: TypeAlias = SeatCommand | Leave | StartNow | BotsCommand | Paid
Submit: TypeAlias = Callable[[Command], None]


class FrontEnd(Protocol):
    """Runs on the seat's event loop, and must never block it.

    A refused command comes back as an `Error` event. Every game of an evening opens with a new
    `Start`, in which the seating is new.
    """

    # Whether it stays for the evening. If not, the program ends with the match.
    stays: bool

    def show(self, event: Event) -> None:
        """Takes the next event. It may be called before `run` has started."""

    async def run(self, submit: Submit) -> None:
        """Submits the player's commands, and returns after `close`."""

    def close(self) -> None:
        """No more events will come. The caller prints any error once `run` has returned."""
