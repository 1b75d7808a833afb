"""What a seat is told. Each event is one line of `--ui json`, under these names.

A `seat` is a number in play order. Dice are sorted.
"""

from typing import Literal, TypeAlias

import msgspec

from protocol.rules.moves import Dice

OutReason: TypeAlias = Literal["no-dice-left", "lost-call", "resigned", "absent", "fault"]
EndReason: TypeAlias = Literal[
    "last-seat", "passed", "received", "rolled", "round-limit", "abandoned"
]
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


class Round(Event, frozen=True, omit_defaults=True, tag="round"):
    round: int
    dice: Dice
    counts: tuple[int, ...] | None = None  # Liar's Dice only
    opener: int | None = None  # Liar's Dice only


class Prompt(Event, frozen=True, tag="prompt"):
    """Open until a `Closed` event names its id. With `turn` false it need not be answered."""

    id: int
    round: int
    turn: bool
    moves: tuple[str, ...]
    dice: Dice


class BidPrompt(Prompt, frozen=True, tag="prompt"):
    bid: tuple[int, int] | None
    total: int


class PassPrompt(Prompt, frozen=True, tag="prompt"):
    limit: int
    to: int


class RerollPrompt(Prompt, frozen=True, tag="prompt"):
    empty_cup: bool
    accusable: tuple[int, ...]


class Closed(Event, frozen=True, tag="closed"):
    """A prompt takes no more answers. `timed-out` means that a safe move was made."""

    id: int
    why: Literal["answered", "timed-out", "overtaken"]


class Turn(Event, frozen=True, tag="turn"):
    """The seats that have yet to choose, and the seconds left on their countdown, if any."""

    seats: tuple[int, ...]
    seconds: float | None


class BidMade(Event, frozen=True, tag="bid"):
    round: int
    seat: int
    amount: int
    face: int


class Showdown(Event, frozen=True, tag="showdown"):
    round: int
    call: Literal["bluff", "spot-on"]
    caller: int
    bidder: int
    amount: int
    face: int
    dice: tuple[Dice, ...]  # empty for a seat that is out, or left without opening
    loser: int
    count: int  # opened dice that count as the face


class Passed(Event, frozen=True, tag="passed"):
    """Your own pass is final."""

    round: int
    to: int
    dice: Dice  # what went into the cup
    kept: Dice


class Cup(Event, frozen=True, tag="cup"):
    round: int
    sender: int = msgspec.field(name="from")
    dice: Dice
    void: bool = False  # no usable cup came, which is not an empty cup and cannot be called


class Rolled(Event, frozen=True, tag="rolled"):
    round: int
    dice: Dice


class CallSettled(Event, frozen=True, tag="call"):
    round: int
    call: Literal["empty-cup", "no-dice"]
    caller: int
    accused: int
    loser: int


class Lapsed(Event, frozen=True, tag="lapsed"):
    """A call that costs nobody, because a seat left before it could be settled."""

    round: int
    call: Literal["bluff", "spot-on", "empty-cup", "no-dice"]
    caller: int
    accused: int


class Waiting(Event, frozen=True, tag="waiting"):
    """Seats that are unreachable or overdue; none when the wait is over.

    Before `Start` there is no seating, so `seats` is empty and only `names` says who.
    """

    seats: tuple[int, ...]
    names: tuple[str, ...]
    paused: bool  # too few can be reached to vote anyone out, so the wait has no limit
    waited: float  # seconds so far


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
    unverified: tuple[int, ...] = ()  # seats whose secret is missing
    hands: tuple[Dice, ...] = ()  # Underground Movement: each seat's last dice, where known


class Recap(Event, frozen=True, tag="recap"):
    """After a resume, following `Round`: every `Out` so far, and this round's other events."""

    events: tuple[Event, ...]


class Step(Event, frozen=True, tag="step"):
    """For narration only: a block became final. It comes before the events that it causes.

    `phase` is `seating-seal`, `seating-open`, `roll-seal` or `roll-open`; in Liar's Dice `turn`,
    `move-open` or `showdown`; in Underground Movement `pass`, `cup`, `claim`, `reroll`,
    `reroll-open`, `show-cup`, `answer`, `verdict` or `claim-rolled`.
    """

    step: int
    phase: str
    head: str
    # Name, and the first commitment, key or ciphertext in that seat's Entry, as hex.
    shown: tuple[tuple[str, str], ...]
