"""Copies of one game's record: one without its chat, and whether one may replace another."""

import io
from collections.abc import Hashable
from typing import BinaryIO

from protocol.encoding import encode
from protocol.log.chain import block_hash
from protocol.log.messages import Block, ChatLine
from protocol.record import Reader, Unfinished, frames


class _KeepingReader(Reader):
    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream)
        self.payloads: list[bytes] = []

    def _frame(self) -> bytes:
        self.payloads.append(super()._frame())
        return self.payloads[-1]


def without_chat(record: bytes) -> bytes:
    """No verdict rests on chat. Raises `Malformed` if the record cannot be read."""
    reader = _KeepingReader(io.BytesIO(record))
    reader.table()
    for content in reader.contents():
        if isinstance(content, ChatLine):
            reader.payloads.pop()
    return b"".join(frames(reader.payloads))


class Holdings:
    """What a record holds, in a form that is the same in every player's copy."""

    def __init__(self, stream: BinaryIO) -> None:
        """Raises `Malformed` if the record cannot be read."""
        reader = Reader(stream)
        self.table = reader.table().table.id
        self._steps = 0
        self._kept: set[Hashable] = set(filter(None, (*reader.origin.cards, reader.origin.deal)))
        self._in_last_step: set[bytes] = set()
        for content in reader.contents():
            if isinstance(content, Block):  # whose Commits may differ from copy to copy
                self._steps += 1
                self._kept.add(block_hash(self.table, content))
            elif isinstance(content, Unfinished):
                self._in_last_step = set(map(encode, (*content.entries, *content.commits)))
            else:
                self._kept.add(encode(content))

    def covers(self, other: "Holdings") -> bool:
        """Whether nothing is lost if this copy of a game takes the place of `other`."""
        has_last_step = self._steps > other._steps or other._in_last_step <= self._in_last_step
        return other._kept <= self._kept and has_last_step
