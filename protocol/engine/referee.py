"""What every game gives the log: a referee for the public state, and a player for one seat."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from protocol.crypto.hashes import Binding, bound_key
from protocol.crypto.sealing import Sealed, seal, unseal
from protocol.encoding import Decoder
from protocol.errors import Deviation, IllegalMove, Malformed
from protocol.events import EndReason, Event, Fault, Out, OutReason, Prompt
from protocol.log.messages import Entry, Will
from protocol.options import HouseRules

T = TypeVar("T")
Rules = TypeVar("Rules", bound=HouseRules)

NOTHING = b""  # the move of a seat with nothing to say: a witness, a yield, or no claim


class Move(msgspec.Struct, frozen=True, tag_field="move"):
    """A player's choice. Its tag is its name in a prompt's `moves`."""


@dataclass(frozen=True)
class Setting(Generic[Rules]):
    """What a game starts from, once the seating is drawn."""

    table: bytes
    version: int  # of the protocol
    rules: Rules
    seats: int
    step: int
    opener: int
    is_secret_of: Callable[[int, bytes], bool]  # whether this is that seat's game secret


class Outcome(NamedTuple):
    winners: tuple[int, ...]
    reason: EndReason


class Departure(NamedTuple):
    step: int
    reason: OutReason


@dataclass(frozen=True)
class Played:
    """A final block, as a game sees it."""

    moves: Mapping[int, Any]  # by seat, what `read` made of each valid move
    bodies: Mapping[int, bytes]  # by seat, every Entry's body
    regrouped: bool  # whether it removes any member, witnesses included
    wills: Mapping[int, Will]  # by seat, those of its wills that stand


# Gives the seat and the move of an Entry signed for this step, or raises `Deviation`.
OpenEntry = Callable[[Entry], tuple[int, bytes | None]]


def decode_move(decoder: Decoder[T], move: bytes) -> T:
    try:
        return decoder(move)
    except Malformed:
        raise Deviation("invalid-entry", "signed a move that does not fit its step") from None


def expect_nothing(move: bytes) -> None:
    if move != NOTHING:
        raise Deviation("invalid-entry", "signed a move where it had none to make")


def expect_width(sealed: Sealed, width: int) -> None:
    if len(sealed.masked) != width:
        raise Deviation("invalid-entry", "sealed a value of the wrong size")


class Referee(ABC):
    """A game's public state. It sees final blocks only, live and in the audit alike."""

    def __init__(self, table: bytes, seats: int, step: int, phase: str) -> None:
        self.table = table
        self.seats = seats
        self.step = step  # the one being played
        self.phase = phase
        self.players = list(range(seats))
        self.gone: dict[int, Departure] = {}
        self.faults: list[Fault] = []
        self.outcome: Outcome | None = None
        self.events: list[Event] = []  # for the caller to take

    @property
    @abstractmethod
    def sealing(self) -> bool:
        """Whether this step can be asked again, because it opens nothing."""

    @property
    def choosers(self) -> list[int]:
        """The seats whose players the table waits on to choose."""
        return []

    @property
    def leaders(self) -> list[int]:
        """The seats that the bystanders wait for, in the order in which those act."""
        return self.choosers

    @property
    def bystanders(self) -> list[int]:
        """The seats that, unless they choose to act, sign only once another has."""
        return []

    def preview(self, seat: int, move: bytes) -> list[Event] | None:
        """If this move opens what final blocks have fixed, goes on from there ahead of its block.

        Returns what can be told at once, or None if nothing has changed.
        """
        return None

    def preview_key(self, key: bytes) -> list[Event] | None:
        """Like `preview`, for the bare key to the move that the last block sealed."""
        return None

    def quiet_move(self, seat: int) -> bytes:
        """The move of a seat that does not choose, and does not interrupt the one who does."""
        return NOTHING

    def forget_preview(self) -> None:
        """Goes back to what the final blocks say. A block is judged by those alone."""
        return None

    def phase_played(self, moves: Mapping[int, Any]) -> str:
        """For a demo to show: what this step has turned out to be."""
        return self.phase

    def hurries(self, seat: int, move: bytes | None) -> bool:
        """Whether this Entry gives everyone else cause to sign theirs at once."""
        return False

    @abstractmethod
    def read(self, seat: int, move: bytes, open_entry: OpenEntry) -> Any:
        """Judges one player's move by earlier blocks alone. Raises `Deviation` if it is invalid."""

    def published(self, read: Any) -> bytes | None:
        """For a demo to show: the commitment, key or ciphertext in a move, as `read` gave it."""
        return read if isinstance(read, bytes) else getattr(read, "published", None)

    @abstractmethod
    def play(self, played: Played) -> None:
        """Moves on by one block. Those whom it removes are already out."""

    def advance(self, played: Played) -> None:
        self.play(played)
        self.end_if_deserted()
        self.step += 1

    def end_if_deserted(self) -> None:
        if self.outcome is None and len(self.players) <= 1:
            self.outcome = Outcome(tuple(self.players), "last-seat")

    def put_out(self, seat: int, reason: OutReason) -> None:
        if seat in self.players:
            self.players.remove(seat)
            self.gone[seat] = Departure(self.step, reason)
            self.events.append(Out(seat, reason))

    def blame(self, seat: int, deviation: Deviation, step: int | None = None) -> None:
        fault = Fault(seat, deviation.kind, self.step if step is None else step, str(deviation))
        self.faults.append(fault)
        self.events.append(fault)
        self.put_out(seat, "fault")

    def binding(self, purpose: str, seat: int, step: int) -> Binding:
        return Binding(self.table, purpose, seat, step)

    def opened(self, sealed: Sealed, key: bytes, purpose: str, seat: int, step: int) -> bytes:
        """The choice behind a seal. Raises `Deviation` if `key` is not the one committed to."""
        choice = unseal(sealed, key, self.binding(purpose, seat, step))
        if choice is None:
            raise Deviation("false-opening", f"opened another {purpose} than it had sealed")
        return choice


R = TypeVar("R", bound=Referee)


class Player(ABC, Generic[R]):
    """One seat's secrets. Everything here follows from the game secret and the referee."""

    def __init__(self, referee: R, seat: int, secret: bytes) -> None:
        self.referee = referee
        self.seat = seat
        self.secret = secret

    def observe(self, events: list[Event]) -> list[Event]:
        """A block's public events, with what this seat alone learns from it."""
        return events

    def question(self, prompt_id: int) -> tuple[Hashable, Prompt] | None:
        """A topic, which is equal when a step is asked again, and what the player may choose."""
        return None

    def check(self, move: Move) -> None:
        raise IllegalMove("there is nothing to choose now")

    def safe_move(self) -> Move | None:
        return None

    @property
    def is_forced(self) -> bool:
        """Whether `move` gives the same bytes in this step, whatever is chosen or seen in it."""
        return False

    def key_to_split(self) -> bytes | None:
        """The key to this step's move, if a block of quiet moves beside it calls for that key."""
        return None

    @abstractmethod
    def move(self, choice: Move | None, urging: Entry | None) -> bytes | None:
        """This step's move, or None if it needs a choice that has not been made.

        `urging` is an Entry that the referee says hurries this seat.
        """

    def key(self, purpose: str, step: int) -> bytes:
        return bound_key(self.secret, self.referee.binding(purpose, self.seat, step))

    def seal(self, purpose: str, choice: bytes = b"") -> Sealed:
        step = self.referee.step
        return seal(self.key(purpose, step), self.referee.binding(purpose, self.seat, step), choice)
