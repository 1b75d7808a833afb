"""What a seat saves, so that after a crash it is the same seat and never contradicts itself."""

from dataclasses import dataclass, field
from typing import TypeAlias

from protocol.encoding import Bytes32, Decoder, Wire
from protocol.events import Event
from protocol.log.messages import Block, BoardItem, Entry, StepItem
from protocol.log.replica import Rows


class Chose(Wire, frozen=True, tag=20):
    """Our player's answer to the open prompt, kept in case the step is asked again."""

    move: bytes


class Born(Wire, frozen=True, tag=21):
    """A process took this seat."""


class Over(Wire, frozen=True, tag=22):
    """The block before was the last, so secrets may now be exported."""


class Saw(Wire, frozen=True, tag=23):
    """The Entry that raised a prompt ahead of its block. The answer to that prompt comes next."""

    entry: Entry


class Joined(Wire, frozen=True, tag=24):
    """The key that showed the last block's move before any Entry had."""

    key: Bytes32


OwnRow: TypeAlias = Chose | Born | Over | Saw | Joined  # no part of the game's record
Row: TypeAlias = Block | BoardItem | OwnRow

read_row: Decoder[Row] = Decoder(Row)
read_scratch: Decoder[StepItem] = Decoder(StepItem)


@dataclass
class Batch(Rows):
    """What a node asks of the world, in this order: save, then send, then show.

    With `must_sync`, its rows and all before them reach the disk before anything is sent.
    Without, a power cut may lose them, since they can be had again or signed again alike.
    """

    send: list[tuple[int, bytes]] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    must_sync: bool = True


@dataclass
class Saved:
    """A journal: rows that last, and the messages of the step that is not final yet."""

    keep: list[bytes] = field(default_factory=list)
    scratch: list[bytes] = field(default_factory=list)

    def add(self, batch: Batch) -> None:
        self.keep += batch.keep
        self.scratch = ([] if batch.clear_scratch else self.scratch) + batch.scratch
