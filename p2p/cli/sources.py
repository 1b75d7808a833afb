"""Finds the records that a command line names, in files, pages or past games, and judges them."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from p2p.cli.progress import progress_bar
from p2p.cli.status import complain
from p2p.phrases import counted, listed
from p2p.store import pages
from protocol.errors import BadSetting, Malformed
from protocol.text import place_of_name

if TYPE_CHECKING:
    from p2p.store.home import PastGame
    from p2p.store.sent import Sent
    from protocol.audit import Audit
    from protocol.audit.evening_verdict import EveningAudit

ONLY_THE_RECORD = "The record inside the page was judged. The page's own wording was not."

game_of_an_evening = click.option(
    "--game",
    "number",
    type=click.IntRange(1),
    metavar="N",
    help="Which game of an evening's page or folder; 1 is the first.",
)


@dataclass
class Sources:
    streams: list[BinaryIO] = field(default_factory=list)
    own: list["PastGame"] = field(default_factory=list)  # those that came from this home
    files: list[os.stat_result] = field(default_factory=list)  # all that were named
    evening: "Sent | None" = None  # one that was named, with no game of it chosen
    is_from_a_page: bool = False
    problem: str = ""  # why a page gave no record

    @property
    def was_given_up(self) -> bool:
        """A record does not say so: it only stops."""
        return any(past.was_given_up for past in self.own)

    def make_rewindable(self) -> None:
        """For records that are to be read twice, which a pipe cannot be."""
        self.streams = [
            each if each.seekable() else io.BytesIO(each.read(pages.MAX_PAGE_BYTES))
            for each in self.streams
        ]

    def records(self) -> tuple[bytes, ...]:
        """Once they have been made rewindable."""
        for stream in self.streams:
            stream.seek(0)
        return tuple(stream.read() for stream in self.streams)

    def report(self, words: str, as_json: bool) -> None:
        """Prints a command's answer, and says if it is about the record inside a page."""
        from p2p.ui.lines import print_whole

        print_whole(words)
        if self.is_from_a_page:
            (complain if as_json else print_whole)(ONLY_THE_RECORD)

    def judge(self) -> "Audit":
        import protocol.audit

        if self.problem:
            return protocol.audit.Audit("damaged", self.problem)
        if self.evening:
            games = counted(len(judge_sent_evening(self.evening).games), "game")
            raise BadSetting(f"that is an evening of {games}; choose one with --game N")
        sizes = [_size(stream) for stream in self.streams]
        total = sum(sizes) if all(sizes) else 0
        with progress_bar("Checking the record") as show:
            return protocol.audit.audit(*self.streams, progress=lambda done: show(done, total))

    def seat_of(self, found: "Audit", name: str | None, home: Path | None) -> int | None:
        """The named seat; or else the one that this home played, its owner's, or the only
        person's."""
        from p2p.store.home import Home
        from p2p.ui.report.findings import run_by

        people = [each for seat, each in enumerate(found.seats) if not run_by(found, seat)]
        only = people * (len(people) == 1)
        guesses = [*(past.name for past in self.own), Home(home).player_name(), *only]
        for guess in guesses if name is None else [name]:
            if (seat := place_of_name(found.seats, guess)) is not None:
                return seat
        if name is None:
            return None
        raise BadSetting(
            f"nobody played as {name!r:.40}: --name may be {listed(found.seats, 'or')}"
        )


class _Finder:
    def __init__(self, home: Path | None, number: int | None, opened: ExitStack) -> None:
        self.sources = Sources()
        self.has_chosen = False  # whether `number` has chosen anything
        self._home, self._number, self._opened = home, number, opened

    def add(self, name: str) -> None:
        from p2p.store.sent import EVENING_FILE, from_folder

        if os.path.isdir(name):
            if not os.path.isfile(os.path.join(name, EVENING_FILE)):
                raise BadSetting(f"{name!r} is a directory, and not the folder of an evening")
            return self._add_sent(from_folder(Path(name)))
        try:
            file = self._opened.enter_context(open(name, "rb"))  # noqa: SIM115
        except FileNotFoundError:
            return self._add_past_game(name)
        except OSError as error:
            raise BadSetting(f"cannot read {name!r}: {error.strerror}") from None
        self.sources.files.append(os.fstat(file.fileno()))
        if pages.is_page(file.peek(pages.OPENING_BYTES)):
            self._add_page(file)
        else:
            self.sources.streams.append(file)

    def _add_page(self, file: BinaryIO) -> None:
        from p2p.store.sent import from_page

        try:
            sent = from_page(file)
        except Malformed as error:
            self.sources.problem = f"the page cannot be used: {error}"
        else:
            self._add_sent(sent)

    def _add_sent(self, sent: "Sent") -> None:
        self.sources.is_from_a_page |= sent.is_page
        names: Sequence[str] = list(sent.games)
        if sent.evening and self._number:
            names, self.has_chosen = self._files_of_the_game(sent, self._number), True
        elif sent.evening:
            names, self.sources.evening = (), sent
        self.sources.streams += [self._opened.enter_context(sent.games[name]()) for name in names]

    def _files_of_the_game(self, sent: "Sent", number: int) -> Sequence[str]:
        found = judge_sent_evening(sent)
        if not found.games:
            self.sources.problem = "; ".join(found.problems)
            return ()
        if number > len(found.games):
            raise BadSetting(f"there is no game {number}: --game may be 1 to {len(found.games)}")
        if not found.games[number - 1].files:
            self.sources.problem = f"game {number} is missing"
        return found.games[number - 1].files

    def add_own(self, copies: Sequence["PastGame"]) -> None:
        self.sources.own += copies
        self.sources.streams += [io.BytesIO(b"".join(past.record())) for past in copies]

    def _add_past_game(self, name: str) -> None:
        from p2p.store.database import StoreError
        from p2p.store.home import Home
        from p2p.store.naming import names_a_table

        if not names_a_table(name):
            raise BadSetting(f"there is no such file as {name!r}")
        try:
            self.add_own(Home(self._home).find(name))
        except (BadSetting, StoreError) as error:
            raise BadSetting(f"there is no file {name!r}, and {error}") from None


def _joined(names: Sequence[str]) -> Sequence[str]:
    """A code or a fingerprint that was typed without quotes is one name."""
    if len(names) < 2 or any(map(os.path.exists, names)):
        return names
    from p2p.store.naming import is_spoken_name

    return [" ".join(names)] if is_spoken_name(" ".join(names)) else names


@contextmanager
def reading_explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        what = error.filename or "the record"
        raise BadSetting(f"cannot read {what}: {error.strerror}") from None


@contextmanager
def opened_sources(
    names: Sequence[str], home: Path | None, number: int | None = None
) -> Iterator[Sources]:
    """With no names, the game that was played last. `number` chooses a game of an evening."""
    with reading_explained(), ExitStack() as opened:
        finder = _Finder(home, number, opened)
        if not names:
            from p2p.store.home import Home

            finder.add_own(Home(home).last_game())
        for name in _joined(names):
            finder.add(name)
        if number and not (finder.has_chosen or finder.sources.problem):
            raise BadSetting("--game chooses among the games of an evening's page or folder")
        if finder.sources.evening and len(names) > 1:
            raise BadSetting("an evening goes with other files only if --game N chooses its game")
        yield finder.sources


def _size(stream: BinaryIO) -> int:
    """0 for a pipe."""
    if isinstance(stream, io.BytesIO):
        return stream.getbuffer().nbytes
    return os.fstat(stream.fileno()).st_size


def judge_sent_evening(sent: "Sent") -> "EveningAudit":
    from protocol.audit.evening import audit_evening

    assert sent.evening, "this is a single game"
    with reading_explained(), sent.evening() as log:
        return audit_evening(log, sent.games)
