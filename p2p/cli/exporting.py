"""Writes a saved game's record, and never over something that would be lost."""

import io
from dataclasses import dataclass
from pathlib import Path

from p2p.store.database import StoredSeat
from p2p.store.files import write_whole
from p2p.store.home import SHORT_ID, record_of
from protocol.audit.copies import Holdings, without_chat
from protocol.errors import BadSetting, Malformed


def _what_would_be_lost(file: Path, record: bytes) -> str:
    if not (file.is_file() and file.stat().st_size):
        return ""
    try:
        with file.open("rb") as stream:
            old = Holdings(stream)
    except Malformed:
        return "something that is no record of this game"
    new = Holdings(io.BytesIO(record))
    if old.table != new.table:
        return f"the record of another game (table {old.table.hex()[:SHORT_ID]})"
    return "" if new.covers(old) else "a copy of this game with something that this one lacks"


@dataclass(frozen=True)
class RecordWriter:
    with_secret: bool = False
    no_chat: bool = False
    force: bool = False

    def write(self, file: Path, stored: StoredSeat, index: int) -> None:
        """Raises `OSError` or `StoreError`."""
        record = b"".join(record_of(stored, index, self.with_secret))
        if self.no_chat:
            record = without_chat(record)
        if not self.force and (lost := _what_would_be_lost(file, record)):
            raise BadSetting(
                f"{file} already holds {lost}; choose another name, or add --force to replace it"
            )
        write_whole(file, [record], 0o600 if self.with_secret else 0o666)
