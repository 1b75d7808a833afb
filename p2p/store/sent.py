"""What people send each other: a record, an evening's folder, or the page of either."""

import io
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from p2p.store import pages
from protocol.audit.evening_verdict import Opener
from protocol.errors import BadSetting, Malformed

EVENING_FILE = "evening.log"


@dataclass(frozen=True)
class Sent:
    """Nothing in it has been judged yet."""

    games: Mapping[str, Opener]  # by file name: an evening's games, or copies of one game
    evening: Opener | None = None
    is_page: bool = False

    def files(self) -> Iterator[tuple[str, Opener]]:
        if self.evening:
            yield EVENING_FILE, self.evening
        yield from self.games.items()


def _open(path: Path) -> BinaryIO:
    return path.open("rb")


def from_page(stream: BinaryIO) -> Sent:
    """Raises `Malformed` if it holds no record that can be taken out."""
    too_large = Malformed(f"it is larger than the limit of {pages.MAX_PAGE_BYTES} bytes")
    if os.fstat(stream.fileno()).st_size > pages.MAX_PAGE_BYTES:
        raise too_large
    page = bytearray()
    while chunk := stream.read(1024**2):  # a pipe has no size to ask for
        page += chunk
        if len(page) > pages.MAX_PAGE_BYTES:
            raise too_large
    files: dict[str, Opener] = {
        name: partial(io.BytesIO, data) for name, data in pages.records_in(bytes(page)).items()
    }
    evening = files.pop(EVENING_FILE, None)
    return Sent(files, evening, is_page=True)


def from_folder(folder: Path) -> Sent:
    if not (folder / EVENING_FILE).is_file():
        raise BadSetting(
            f"{folder} is no folder with an {EVENING_FILE}; "
            "`undercup export TABLE DIR --evening` writes one"
        )
    games = {
        path.name: partial(_open, path)
        for path in sorted(folder.iterdir())
        # A Mac leaves a hidden companion beside each file on a memory stick.
        if path.suffix.lower() == ".rec" and path.is_file() and not path.name.startswith("._")
    }
    return Sent(games, partial(_open, folder / EVENING_FILE))


def read_sent(path: Path) -> Sent:
    """Raises `OSError`, `BadSetting` for a folder that is no evening, or as `from_page` does."""
    if path.is_dir():
        return from_folder(path)
    with path.open("rb") as file:
        if pages.is_page(file.peek(pages.OPENING_BYTES)):
            return from_page(file)
    if path.name == EVENING_FILE:
        return from_folder(path.parent)
    return Sent({path.name: partial(_open, path)})
