"""An evening's own record, in the frames of a game's: its outset, its facts, and a signed list of
the games that go with it."""

from collections.abc import Iterable, Iterator
from typing import Annotated, BinaryIO

from msgspec import Meta

from protocol.crypto.hashes import digest
from protocol.crypto.signatures import SigningKey
from protocol.encoding import Bytes32, Decoder, StepNumber, encode
from protocol.errors import Malformed
from protocol.evening import limits
from protocol.evening.facts import Fact, Outset, Said, check_outset, is_authentic, signed
from protocol.journal import read_row
from protocol.log.messages import Block
from protocol.record import Close, Reader, frames

EVENING_VERSION = 2
EVENING_MAGIC = b"undercup evening"


class Contents(Said, frozen=True, tag=77):
    """Nobody can know that a set is whole, so whoever exports one says what was in theirs."""

    facts: Bytes32  # the hash of the frames before this one
    games: Annotated[tuple[tuple[Bytes32, StepNumber], ...], Meta(max_length=limits.MAX_FACTS)]
    playing: Bytes32 | None  # a game that the signer had entered, and had not seen out


_read_outset: Decoder[Outset] = Decoder(Outset)
_read_fact: Decoder[Fact | Contents] = Decoder(Fact | Contents)


def export_evening(
    outset: Outset,
    facts: list[bytes],
    games: Iterable[tuple[bytes, int]],
    playing: bytes | None,
    pen: SigningKey,
) -> Iterator[bytes]:
    """`games` are the tables whose records go with it, and how many blocks each has."""
    listed = Contents(pen.public, b"", digest("contents", facts), tuple(games), playing)
    payloads = (encode(outset), *facts, encode(signed(outset.id, listed, pen)), encode(Close()))
    return frames((encode(EVENING_VERSION), *payloads), EVENING_MAGIC)


def export_old_evening(outset: Outset, log: Iterable[bytes]) -> Iterator[bytes]:
    """Of a seat that release 0.2.0 saved, and that has not been resumed since."""
    blocks = (data for data in log if isinstance(read_row(data), Block))
    return frames((encode(1), encode(outset), *blocks, encode(Close())), EVENING_MAGIC)


class EveningReader(Reader):
    """Call `outset`, and then by its `version` either `blocks`, or `facts`."""

    version: int
    listed: Contents  # once `facts` has run out

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream, EVENING_MAGIC)

    def outset(self) -> Outset:
        self.version = self._begin(EVENING_VERSION)
        outset = _read_outset(self._frame())
        check_outset(outset)
        return outset

    def facts(self, evening: bytes) -> Iterator[Fact]:
        """Unchecked."""
        held = []
        while not isinstance(fact := _read_fact(data := self._frame()), Contents):
            held.append(data)
            yield fact
        if fact.facts != digest("contents", held) or not is_authentic(evening, fact):
            raise Malformed("it is not what its maker signed")
        self.listed = fact
        if next(self.contents(), None):
            raise Malformed("there is more after its list of games")

    def blocks(self) -> Iterator[Block]:
        for content in self.contents():
            if not isinstance(content, Block):
                raise Malformed("it holds something that is no block")
            yield content
