"""What a seat is told about the evening. Each event is one line of `--ui json`."""

from typing import Literal, TypeAlias

import msgspec

from protocol.events import Event

PlayerState: TypeAlias = Literal["choosing", "ready", "sitting-out", "away"]


class Note(Event, frozen=True, tag="note"):
    """A sentence about the connection or the evening, such as who has arrived."""

    message: str


class Queued(Event, frozen=True, tag="queued"):
    """To a late guest, once admitted."""


class Standing(msgspec.Struct, frozen=True):
    name: str
    state: PlayerState
    run_by: str = ""


class Between(Event, frozen=True, tag="between"):
    """What is on offer, and who is ready. Sent after a match, and at each change."""

    game: str
    rules: dict[str, str]
    players: tuple[Standing, ...]
    you: str = ""  # empty for a spectator
    offer: int = 0  # rises with each new question
    proposer: str = ""
    seconds: float | None = None  # until you sit out, if you are choosing and there is a limit


class Break(Event, frozen=True, tag="break"):
    """Every clock stands for `seconds`. With 0, the break is over."""

    seat: int | None  # the asker's, in the latest game
    seconds: float
    name: str


class Missed(Event, frozen=True, tag="missed"):
    """`grace` has run out for friends in this game, and the table asks whether to play on without
    them. With no `names`, the question is over."""

    names: tuple[str, ...]
    agreed: tuple[str, ...] = ()  # who would play on
    seconds: float | None = None  # until the table plays on anyway


class Strangers(Event, frozen=True, tag="strangers"):
    """Who have a known name and another key, and could have your vouch. Sent at each change."""

    names: tuple[str, ...]


class TableTalk(Event, frozen=True, tag="chat"):
    """Chat outside a game, or from someone who only watches it."""

    seat: int | None  # in the latest game
    text: str
    name: str


class StoodIn(Event, frozen=True, tag="stand-in"):
    seat: int | None
    name: str
    playing: bool  # whether a bot now plays the seat
    you: bool = False


class Payment(msgspec.Struct, frozen=True):
    payer: str = msgspec.field(name="from")
    to: str
    chips: int


class Scores(Event, frozen=True, tag="scores"):
    """Follows every `End` but an abandoned one, and any later correction."""

    names: tuple[str, ...]
    wins: tuple[int, ...]  # in this match
    evening: tuple[int, ...]
    unverified: tuple[int, ...]  # pending wins, which are in neither count
    needed: int
    champions: tuple[str, ...]
    match_over: bool  # if not, the next game starts by itself
    chips: tuple[int, ...] = ()
    payments: tuple[Payment, ...] = ()  # a short way to settle the chips
    owing: tuple[str, ...] = ()  # whose secrets the pending games wait for
