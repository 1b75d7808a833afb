"""`audit --html`: gathers what goes into a page, and writes it where nothing is lost by that."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from p2p.cli.status import complain
from p2p.store import pages
from p2p.store.database import StoreError
from p2p.store.files import write_whole
from p2p.store.home import Home
from p2p.store.sent import Sent
from p2p.ui.report.page import Contents, copies_named, render, render_evening
from protocol.audit import Audit, audit
from protocol.audit.evening_verdict import EveningAudit
from protocol.errors import BadSetting

_OURS = b"undercup "  # opens the record of a game, and of an evening
_SAVED_GAME = b"SQLite format 3\0"


def _enclosable(streams: Iterable[tuple[str, BinaryIO]]) -> Mapping[str, bytes]:
    """A file that is no record could be anything of its owner's, so only its name goes in."""
    files, room = {}, pages.MAX_ENCLOSED_BYTES
    for name, stream in streams:
        stream.seek(0)
        is_ours = stream.read(len(_OURS)) == _OURS
        if is_ours and (room := room - stream.seek(0, io.SEEK_END)) < 0:
            limit = pages.MAX_ENCLOSED_BYTES // 1024**2
            complain(f"The record is over {limit} MiB, so it is not inside the page. Send both.")
            return {}
        stream.seek(0)
        files[name] = stream.read() if is_ours else b""
    return files if any(files.values()) else {}


@dataclass(frozen=True)
class PageOrder:
    path: Path
    home: Path | None
    with_chat: bool
    with_coach: bool
    force: bool

    def check(self, inputs: Sequence[os.stat_result]) -> None:
        """An input is kept under any name, since a damaged one may not look like a record."""
        if not self.path.is_file():
            return
        with self.path.open("rb") as file:
            opening = file.read(pages.OPENING_BYTES)
        is_input = any(os.path.samestat(self.path.stat(), each) for each in inputs)
        if is_input or opening.startswith((_OURS + b"record\n", _OURS + b"evening", _SAVED_GAME)):
            raise BadSetting(f"--html would overwrite the record {str(self.path)!r}")
        if opening and not (pages.is_page(opening) or self.force):
            raise BadSetting(
                f"--html would overwrite {str(self.path)!r}, which is no web page; "
                "choose another name, or add --force"
            )

    def write_game(self, found: Audit, streams: Sequence[BinaryIO]) -> None:
        self._write(render(found, self._contents(_enclosable(copies_named(streams).items()))))

    def write_evening(self, found: EveningAudit, sent: Sent) -> None:
        def opened() -> Iterator[tuple[str, BinaryIO]]:
            for name, opener in sent.files():
                with opener() as stream:
                    yield name, stream

        def games() -> Iterator[tuple[int, Audit]]:
            for number, game in enumerate(found.games, 1):
                if game.verdict != "damaged":
                    with ExitStack() as files:
                        yield (
                            number,
                            audit(*(files.enter_context(sent.games[n]()) for n in game.files)),
                        )

        self._write(render_evening(found, games(), self._contents(_enclosable(opened()))))

    def _contents(self, files: Mapping[str, bytes]) -> Contents:
        started = {}
        with suppress(StoreError):  # a page can do without its date
            started = {past.table: past.game.started for past in Home(self.home).games()}
        return Contents(files, started, self.with_chat, self.with_coach)

    def _write(self, parts: Iterator[str]) -> None:
        try:
            write_whole(self.path, (part.encode(errors="replace") for part in parts))
        except OSError as error:
            raise BadSetting(f"cannot write {str(self.path)!r}: {error.strerror}") from None
        complain(f"Wrote {self.path}")
