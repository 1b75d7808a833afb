"""What a store holds beside the journals.

Later releases must read these as they are saved today, so a new field needs a default.
"""

import secrets
import time
from typing import Self

import msgspec

from protocol.events import End, EndReason, Result, Start
from protocol.table import Keys, SignedTable


def new_secret() -> bytes:
    return secrets.token_bytes(32)


class OwnBots(msgspec.Struct, frozen=True):
    """The bots that this seat's machine runs. Each keeps its secrets in a store of its own."""

    names: tuple[str, ...] = ()
    level: str = "normal"
    pace: float = 0.0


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
    next_secret: bytes | None = None  # for a table that we may have signed, and have not started
    agreement: bytes | None = None  # on that table, as `Rematch` saves it
    closed: bool = False  # the evening is over for this seat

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

    @classmethod
    def of(cls, start: Start | None, end: End) -> "Outcome":
        names = start.seats if start else ()  # a table can be given up before it is seated
        return cls(tuple(names[seat] for seat in end.winners), end.reason, end.result)

    @property
    def counts(self) -> bool:
        return self.reason != "abandoned" and self.result != "tainted"


class SavedGame(msgspec.Struct, frozen=True):
    signed: SignedTable
    secret: bytes | None  # None for a spectator
    started: float
    outcome: Outcome | None = None
    resigned: bool = False

    def __repr__(self) -> str:
        return f"SavedGame({self.signed.table.id.hex()})"
