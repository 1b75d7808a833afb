"""The three names of a past game: its table's id, its fingerprint and the table's code."""

import io
import re
from collections.abc import Iterable
from contextlib import suppress

from p2p.spoken import code_and_address, parts_of
from protocol.errors import Malformed
from protocol.words import WORDS

_PARTS = 4  # of a fingerprint, and of a code


def name_parts(name: str) -> list[str]:
    return [part.lstrip("0") for part in parts_of(code_and_address(name)[0])]


def is_id(name: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]+", name.strip().lower()))


def is_spoken_name(name: str) -> bool:
    """Whether it looks like a fingerprint or a code, even with a word misspelt or left out."""
    parts = name_parts(name)
    return len(parts) <= _PARTS and sum(part in WORDS for part in parts) >= 2


def names_a_table(name: str) -> bool:
    return is_id(name) or is_spoken_name(name)


def fingerprint_in(record: Iterable[bytes]) -> str:
    """Plays a record only as far as the seating. Empty if it never got there."""
    from protocol.audit.merge import Copy
    from protocol.record import Reader

    with suppress(Malformed):
        copy = Copy(Reader(io.BytesIO(b"".join(record))))
        for _ in copy.blocks():
            if copy.game.seating:
                return copy.game.seating.fingerprint
    return ""
