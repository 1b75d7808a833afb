"""Everything that seats send each other during a game."""

from enum import IntEnum
from typing import Annotated, TypeAlias

import msgspec
from msgspec import Meta

from protocol.encoding import PER_SEAT, Bytes32, Decoder, Index, Signature, StepNumber, Wire
from protocol.limits import (
    MAX_BALLOTS,
    MAX_CHAT_LENGTH,
    MAX_CHAT_LINES,
    MAX_ENTRY_BYTES,
    MAX_SEATS,
)

MAX_PACKET_ITEMS = 256
NO_BALLOT = -1
NO_SUBJECT = bytes(32)

Ballot = Annotated[int, Meta(ge=0, le=MAX_BALLOTS)]
Cited = Annotated[int, Meta(ge=NO_BALLOT, le=MAX_BALLOTS)]
Counter = Annotated[int, Meta(ge=0, lt=2**32)]


class Kind(IntEnum):
    ENTRY = 0
    COMMIT = 1
    VOTE = 2
    TIMEOUT = 3
    RESIGNATION = 4


class Statement(Wire, frozen=True, tag=1):
    """One signed sentence of the log. An Entry is signed as one, over its body's hash."""

    kind: Kind
    step: StepNumber
    parent: Bytes32
    signer: Index
    ballot: Ballot
    subject: Bytes32  # the hash of an Entry's body, or of the block that is voted or committed
    cites: Cited  # for a Vote, the ballot of the certificate that it follows
    signature: Signature


class FaultProof(Wire, frozen=True, tag=2):
    """Two statements that no honest seat signs both of."""

    first: Statement
    second: Statement

    @property
    def signer(self) -> int:
        return self.first.signer


class Piece(Wire, frozen=True):
    holder: Index
    message: Annotated[bytes, Meta(min_length=80, max_length=80)]


class Will(Wire, frozen=True, tag=8):
    """A game secret, split among the players who were still in when its owner went out."""

    signer: Index
    step: StepNumber
    pieces: Annotated[tuple[Piece, ...], PER_SEAT]
    signature: Signature


Notice: TypeAlias = Statement | FaultProof  # a resignation, or proof against a member


class Body(Wire, frozen=True):
    """What an Entry says. The move is the game's business."""

    move: bytes | None
    notices: Annotated[tuple[Notice | Will, ...], PER_SEAT]


class Entry(Wire, frozen=True):
    signer: Index
    body: Annotated[bytes, Meta(max_length=MAX_ENTRY_BYTES)]
    signature: Signature


class Posted(Wire, frozen=True, tag=3):
    """An Entry on its way to a block."""

    step: StepNumber
    parent: Bytes32
    entry: Entry


class Signed(Wire, frozen=True):
    signer: Index
    signature: Signature


class Certificate(Wire, frozen=True):
    """Equal Votes from a quorum, in a ballot after the first."""

    ballot: Ballot
    cites: Cited
    votes: Annotated[tuple[Signed, ...], PER_SEAT]


class Block(Wire, frozen=True, tag=4):
    """One step's Entries. It is final once it carries Commits."""

    step: StepNumber
    parent: Bytes32
    entries: Annotated[tuple[Entry, ...], PER_SEAT]
    # The latest first, each followed by the one that it cites. Ballot 0's is `entries` itself.
    certificates: Annotated[tuple[Certificate, ...], Meta(max_length=MAX_BALLOTS)]
    commits: Annotated[tuple[Signed, ...], PER_SEAT]

    @property
    def ballot(self) -> int:
        return self.certificates[0].ballot if self.certificates else 0


class Proposal(Wire, frozen=True, tag=5):
    """A leader's Vote, with the block that it names and the certificates that it cites."""

    vote: Statement
    block: Block


class Certified(Wire, frozen=True, tag=6):
    block: Block


class ChatLine(Wire, frozen=True, tag=7):
    signer: Index
    number: Annotated[int, Meta(ge=0, lt=MAX_CHAT_LINES)]
    step: StepNumber
    text: Annotated[str, Meta(max_length=MAX_CHAT_LENGTH)]
    signature: Signature


class Secret(Wire, frozen=True, tag=9):
    """A published game secret. The table holds its hash, so it needs no signature."""

    signer: Index
    secret: Bytes32


class Pulse(Wire, frozen=True, tag=10):
    """A sign of life that a third seat can pass on, but cannot make up."""

    signer: Index
    life: Counter  # rises with each restart
    beat: Counter
    signature: Signature


class Status(Wire, frozen=True, tag=11):
    """How far the sender is. It is unsigned: the link says who sent it, and nobody relays it."""

    step: StepNumber
    parent: Bytes32
    held: bytes  # the ids of the messages that it holds for this step, run together
    certified: Cited  # its highest certificate's ballot
    board: Annotated[tuple[Counter, ...], Meta(max_length=5 * MAX_SEATS)]
    hears: Annotated[tuple[Index, ...], PER_SEAT]  # who reaches it directly
    ended: bool


class Elapsed(Wire, frozen=True, tag=12):
    """How much of this step's `turn` has gone by the sender's clock. Unsigned, like `Status`."""

    step: StepNumber
    tenths: Counter  # of a second


class KeyPiece(Wire, frozen=True, tag=14):
    """Of the key to a move that is sealed in this step. Unsigned, and never relayed."""

    step: StepNumber
    holder: Index
    piece: Bytes32


class WholeKey(Wire, frozen=True, tag=15):
    """To the move that this step opens. The seal vouches for it, so it needs no signature."""

    step: StepNumber
    key: Bytes32


class Packet(Wire, frozen=True):
    table: Bytes32
    items: Annotated[tuple[bytes, ...], Meta(max_length=MAX_PACKET_ITEMS)]


StepItem: TypeAlias = Posted | Statement | Proposal | Certified
BoardItem: TypeAlias = Statement | FaultProof | Will | Secret | ChatLine
Item: TypeAlias = StepItem | BoardItem | Block | Pulse | Status | Elapsed | KeyPiece | WholeKey

read_packet: Decoder[Packet] = Decoder(Packet)
read_item: Decoder[Item] = Decoder(Item)
read_block: Decoder[Block] = Decoder(Block)
read_body: Decoder[Body] = Decoder(Body)


class _Addressed(msgspec.Struct, array_like=True):
    table: Bytes32


_read_address = msgspec.msgpack.Decoder(_Addressed).decode


def packet_table(packet: bytes) -> bytes | None:
    """The id of the table that a packet is for. Its items are skipped, and not checked."""
    try:
        return _read_address(packet).table
    except (msgspec.DecodeError, RecursionError):
        return None
