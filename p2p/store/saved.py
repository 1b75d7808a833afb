"""What a store holds beside the journals.

Later releases must read these as they are saved today, so a new field needs a default.
"""

import secrets
import time
from typing import Self

import msgspec

from protocol.evening.facts import Outset
from protocol.evening.results import Played
from protocol.events import EndReason, Result
from protocol.provenance import Card
from protocol.table import Keys, SignedTable


def new_secret() -> bytes:
    return secrets.token_bytes(32)


class OwnBots(msgspec.Struct, frozen=True):
    """The bots that this seat's machine runs. Each keeps its secrets in a store of its own."""

    names: tuple[str, ...] = ()
    level: str = "normal"
    pace: float = 0.0
    levels: dict[str, str] = {}  # of those that were added at another level


class SavedSeat(msgspec.Struct, frozen=True):
    name: str
    signing_seed: bytes
    link_secret: bytes
    created: float
    code: str = ""
    at: str = ""  # where the table was dialled, if it was
    address_book: bytes = b""
    local: bool = False  # never leaves loopback
    hidden: bool = False  # never advertised
    bots: OwnBots = OwnBots()
    next_secret: bytes | None = None  # for a first table that we may have signed
    closed: bool = False  # the seat has left the table
    stepped_away: bool = False  # but only between matches, and may be back that evening
    run_by: str = ""
    outset: Outset | None = None  # None before the first table, and in format 1
    first_game: int = 0  # the index of that table, which follows any games of format 1
    seed: bytes = b""  # of the game secrets after the first
    card: Card | None = None  # ties this seat to its player's lasting key

    def __repr__(self) -> str:
        return f"SavedSeat({self.name!r})"

    @classmethod
    def new(cls, name: str) -> Self:
        return cls(name, new_secret(), new_secret(), time.time(), next_secret=new_secret())

    def keys(self, game_secret: bytes) -> Keys:
        return Keys(self.signing_seed, self.link_secret, game_secret)


class Outcome(msgspec.Struct, frozen=True):
    winners: tuple[str, ...]
    reason: EndReason
    result: Result
    excused: bool = False  # in release 0.2.0, the players agreed to count it though unverified
    forfeits: tuple[str, ...] = ()  # who were missing when most of the table gave it up

    @property
    def has_ended(self) -> bool:
        return self.reason not in ("abandoned", "forked")

    @property
    def is_pending(self) -> bool:
        return self.has_ended and self.result == "unverified" and not self.excused

    @property
    def counts(self) -> bool:
        return self.has_ended and self.result != "tainted" and not self.is_pending


class SavedGame(msgspec.Struct, frozen=True):
    signed: SignedTable
    secret: bytes | None  # None if we only watched
    started: float
    outcome: Outcome | None = None
    resigned: bool = False
    played: Played | None = None  # what its journal comes to, so that a resume need not replay it
    is_left: bool = False  # we gave it up
    taken_up: float = 0.0  # when we last sat down to it, which a resume makes later than `started`

    def __repr__(self) -> str:
        return f"SavedGame({self.signed.table.id.hex()})"
