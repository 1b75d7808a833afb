"""An evening's own record: its outset and its blocks, in the frames of a game's record."""

from collections.abc import Iterator
from typing import BinaryIO

from protocol.encoding import Decoder, encode
from protocol.errors import Malformed
from protocol.evening.messages import Outset
from protocol.journal import Saved, read_row
from protocol.log.messages import Block
from protocol.record import Close, Reader, frames
from protocol.text import check_name
from protocol.validity import check_signed_table

EVENING_VERSION = 1
EVENING_MAGIC = b"undercup evening"

_read_outset: Decoder[Outset] = Decoder(Outset)


def export_evening(outset: Outset, saved: Saved) -> Iterator[bytes]:
    blocks = (data for data in saved.keep if isinstance(read_row(data), Block))
    return frames(
        (encode(EVENING_VERSION), encode(outset), *blocks, encode(Close())), EVENING_MAGIC
    )


def check_outset(outset: Outset) -> None:
    """Raises `Malformed` or `BadText`."""
    check_signed_table(outset.signed)
    if outset.carried and outset.signed.table.version > 1:
        raise Malformed("the evening starts with wins from nowhere")
    for carried in outset.carried:
        check_name(carried.name)


class EveningReader(Reader):
    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream, EVENING_MAGIC)

    def outset(self) -> Outset:
        """Call it once, before `blocks`."""
        self._begin(EVENING_VERSION)
        outset = _read_outset(self._frame())
        check_outset(outset)
        return outset

    def blocks(self) -> Iterator[Block]:
        for content in self.contents():
            if not isinstance(content, Block):
                raise Malformed("it holds something that is no block")
            yield content
