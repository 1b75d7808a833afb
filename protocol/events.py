"""What a seat is told. Each event is one line of `--ui json`, under these names.

A `seat` is a number in play order. Dice are sorted.
"""

from typing import Literal, TypeAlias

import msgspec

from protocol.dice import Dice

OutReason: TypeAlias = str  # `resigned`, `absent`, `fault`, or how one loses in this game
EndReason: TypeAlias = str  # `last-seat`, `abandoned`, or how this game is won or drawn
Result: TypeAlias = Literal["verified", "unverified", "tainted"]


class Event(msgspec.Struct, frozen=True, tag_field="event"):
    pass


class Start(Event, frozen=True, tag="start"):
    table: str
    game: str
    seat: int | None  # None for a spectator
    seats: tuple[str, ...]
    fingerprint: str
    rules: dict[str, str]  # `house_rules(game, rules)` reads them
    run_by: tuple[str, ...]  # by seat: whose machine runs this bot, or empty


class Round(Event, frozen=True, tag="round"):
    round: int
    dice: Dice


class Prompt(Event, frozen=True, tag="prompt"):
    """Open until a `Closed` event names its id. With `turn` false it need not be answered."""

    id: int
    round: int
    turn: bool
    moves: tuple[str, ...]
    dice: Dice


class Closed(Event, frozen=True, tag="closed"):
    """A prompt takes no more answers. `timed-out` means that a safe move was made."""

    id: int
    why: Literal["answered", "timed-out", "overtaken"]


class Turn(Event, frozen=True, tag="turn"):
    """The seats that have yet to choose, and the seconds left on their countdown, if any."""

    seats: tuple[int, ...]
    seconds: float | None


class RoundEvent(Event, frozen=True):
    """Part of a round's story, which a player who comes back is told again."""

    round: int


class Settled(RoundEvent, frozen=True):
    """A call and what came of it. The audit numbers and explains these."""

    call: str
    caller: int


class Lapsed(RoundEvent, frozen=True, tag="lapsed"):
    """A call that costs nobody, because a seat was out before it could be settled."""

    call: str
    caller: int
    accused: int
    reason: Literal["left", "lost-call"] = "left"  # the latter: an earlier call of this round
    seat: int | None = None  # the caller or the accused, if it lapsed because that one was out


class NewDeal(Event, frozen=True, tag="new-deal"):
    """Everyone still in gets new dice, because those of `seats` could never be checked."""

    round: int  # the first to be played with them
    seats: tuple[int, ...]  # they are out, and left no will
    reasons: tuple[OutReason, ...]  # why each of them is out


class Waiting(Event, frozen=True, tag="waiting"):
    """Seats that are unreachable or overdue; none when the wait is over.

    Before `Start` there is no seating, so `seats` is empty and only `names` says who.
    """

    seats: tuple[int, ...]
    names: tuple[str, ...]
    paused: bool  # too few can be reached to vote anyone out, so the wait has no limit
    waited: float  # seconds so far
    seconds: float | None = None  # until one of them can be voted out, if that clock is running


class Out(Event, frozen=True, tag="out"):
    seat: int
    reason: OutReason


class Fault(Event, frozen=True, tag="fault"):
    """Signed evidence that a seat broke the protocol. `detail` reads on from its name."""

    seat: int
    kind: str
    step: int
    detail: str


class Chat(Event, frozen=True, tag="chat"):
    seat: int
    text: str


class Error(Event, frozen=True, tag="error"):
    id: int | None
    message: str


class End(Event, frozen=True, tag="end"):
    winners: tuple[int, ...]
    reason: EndReason
    result: Result
    head: str
    unverified: tuple[int, ...] = ()  # seats whose secret the result needs, and lacks
    hands: tuple[Dice, ...] = ()  # in a game with secrets: each seat's last dice, where known
    owing: tuple[int, ...] = ()  # of `unverified`, those who left no will to answer for them


class Recap(Event, frozen=True, tag="recap"):
    """After a resume, following `Round`: every `Out` so far, and this round's other events."""

    events: tuple[Event, ...]
    earlier: tuple[Event, ...] = ()  # the rounds before this one, each from its `Round`


class Step(Event, frozen=True, tag="step"):
    """For narration only: a block became final. It comes before the events that it causes."""

    step: int
    phase: str
    head: str
    # Name, and the first commitment, key or ciphertext in that seat's Entry, as hex.
    shown: tuple[tuple[str, str], ...]
