"""Finds the records that a command line names, in files or past games, and judges them."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from protocol.errors import BadSetting

if TYPE_CHECKING:
    from p2p.store.home import PastGame
    from protocol.audit import Audit

_QUIET_SECONDS = 0.5  # before the first word of progress, and between the later ones
_BAR_WIDTH = 30


@dataclass
class Sources:
    streams: list[BinaryIO] = field(default_factory=list)
    own: list["PastGame"] = field(default_factory=list)  # those that came from this home

    def add_own(self, copies: Sequence["PastGame"]) -> None:
        self.own += copies
        self.streams += [io.BytesIO(b"".join(past.record())) for past in copies]


def _add(sources: Sources, name: str, home: Path | None, opened: ExitStack) -> None:
    if os.path.isdir(name):
        raise BadSetting(f"{name!r} is a directory, not a record; for an evening, add --evening")
    try:
        sources.streams.append(opened.enter_context(open(name, "rb")))  # noqa: SIM115
    except FileNotFoundError:
        _add_past_game(sources, name, home)
    except OSError as error:
        raise BadSetting(f"cannot read {name!r}: {error.strerror}") from None


def _add_past_game(sources: Sources, name: str, home: Path | None) -> None:
    from p2p.store.database import StoreError
    from p2p.store.home import Home
    from p2p.store.naming import names_a_table

    if not names_a_table(name):
        raise BadSetting(f"there is no such file as {name!r}")
    try:
        sources.add_own(Home(home).find(name))
    except (BadSetting, StoreError) as error:
        raise BadSetting(f"there is no file {name!r}, and {error}") from None


def _joined(names: Sequence[str]) -> Sequence[str]:
    """A code or a fingerprint that was typed without quotes is one name."""
    if len(names) < 2 or any(map(os.path.exists, names)):
        return names
    from p2p.store.naming import is_spoken_name

    return [" ".join(names)] if is_spoken_name(" ".join(names)) else names


@contextmanager
def opened_sources(names: Sequence[str], home: Path | None) -> Iterator[Sources]:
    """With no names, the game that was played last."""
    sources = Sources()
    try:
        with ExitStack() as opened:
            if not names:
                from p2p.store.home import Home

                sources.add_own(Home(home).last_game())
            for name in _joined(names):
                _add(sources, name, home, opened)
            yield sources
    except OSError as error:
        what = error.filename or "the record"
        raise BadSetting(f"cannot read {what}: {error.strerror}") from None


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Takes the work done and its total, or 0 for bytes without a known end. A quick job, or one
    outside a terminal, shows nothing."""
    due, width = time.monotonic() + _QUIET_SECONDS, 0
    is_watched = sys.stderr and sys.stderr.isatty()

    def show(done: int, total: int) -> None:
        nonlocal due, width
        if is_watched and time.monotonic() >= due:
            far = f"{done / 1e6:.1f} MB"
            if total:
                far = (
                    f"{100 * done // total}% [{'#' * (_BAR_WIDTH * done // total):-<{_BAR_WIDTH}}]"
                )
            line = f"{doing}: {far}"
            due, width = time.monotonic() + _QUIET_SECONDS, len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print(f"\r{' ' * width}\r", end="", file=sys.stderr, flush=True)


def _size(stream: BinaryIO) -> int:
    """0 for a pipe."""
    if isinstance(stream, io.BytesIO):
        return stream.getbuffer().nbytes
    return os.fstat(stream.fileno()).st_size


def judge(streams: Sequence[BinaryIO]) -> "Audit":
    import protocol.audit

    sizes = [_size(stream) for stream in streams]
    total = sum(sizes) if all(sizes) else 0
    with progress_bar("Checking the record") as show:
        return protocol.audit.audit(*streams, progress=lambda done: show(done, total))
