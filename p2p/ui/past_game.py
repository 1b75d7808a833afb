"""A saved game as its player looks back at it: what both the screen and plain mode show.

A front end runs on the seat's event loop, so whatever reads a record goes through `off_the_loop`.
The reports are imported there too, since most games end with nobody asking for them.
"""

from __future__ import annotations

import asyncio
import io
import itertools
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from p2p.games import report_of
from p2p.invocation import command, command_at_home
from p2p.kit.view import TableView
from p2p.phrases import counted, sentence
from p2p.store.database import StoredSeat
from p2p.store.files import write_whole
from p2p.store.home import SHORT_ID, record_of
from protocol.errors import UndercupError

if TYPE_CHECKING:
    from protocol.audit import Audit

T = TypeVar("T")
# Slow work calls this now and then. It raises once nobody waits for the result.
Pulse: TypeAlias = Callable[..., None]

STORY_TITLE = "What really happened, round by round"
NONE_ENDED = "No game has ended yet."


class CannotLookBack(UndercupError):
    """Its message is a whole sentence, for the player."""


class _Unwanted(Exception):
    pass


async def off_the_loop(work: Callable[[Pulse], T]) -> T:
    """Runs `work` on a thread, which stops at its next pulse if this is cancelled."""
    is_unwanted = threading.Event()

    def pulse(*_: object) -> None:
        if is_unwanted.is_set():
            raise _Unwanted

    try:
        return await asyncio.to_thread(work, pulse)
    except CannotLookBack:
        raise
    except Exception as error:  # whatever it is, it must not cost the player their seat
        why = str(error) if isinstance(error, UndercupError) else repr(error)
        raise CannotLookBack(sentence(f"That cannot be shown: {why}")) from error
    finally:
        is_unwanted.set()


@dataclass(frozen=True)
class KeptGame:
    """One game in a seat's store, which may still be being written."""

    folder: Path
    table: str

    def open(self, pulse: Pulse) -> OpenGame:
        from protocol.audit import audit

        with StoredSeat(self.folder) as stored:
            index = self._index_in(stored)
            record, saved = b"".join(record_of(stored, index)), stored.game(index)
        found = audit(io.BytesIO(record), progress=pulse)
        if found.working is None:
            raise CannotLookBack(f"The saved game is damaged: {found.message}.")
        you = stored.seat.name
        seat = found.seats.index(you) if you in found.seats else None
        # A game that was given up has an outcome here, and no end in its record.
        has_ended = bool(found.reason or saved.outcome)
        return OpenGame((record,), found, seat, has_ended, saved.started, is_at_home=bool(you))

    def _index_in(self, stored: StoredSeat) -> int:
        for index in reversed(stored.games):
            if stored.game(index).signed.table.id.hex() == self.table:
                return index
        raise CannotLookBack("This game is not saved here.")


@dataclass
class OpenGame:
    records: tuple[bytes, ...]  # the copies that were judged
    audit: Audit
    own_seat: int | None
    has_ended: bool
    started: float | None = None
    remarks: tuple[str, ...] = ()  # on the verdict
    is_at_home: bool = False  # whether a command can find it by its table

    def __post_init__(self) -> None:
        # A record can hold a secret before its game has ended, and the game may still be in play.
        if not self.has_ended and (working := self.audit.working):
            self.audit = replace(self.audit, permitted=(), working=replace(working, revealed=None))

    def verdict(self) -> list[str]:
        from p2p.ui.report import findings, stakes

        audit = self.audit
        faults = [findings.fault_line(audit, fault) for fault in audit.faults]
        if self.has_ended or audit.fork is not None:
            outcome = [*findings.outcome(audit), *stakes.chips_lines(audit)]
        else:
            outcome = ["It may still be in play, so only what was public is shown."]
        return [findings.verdict_line(audit), *self.remarks, *outcome, *faults]

    def audit_command(self, *options: str) -> str:
        if self.is_at_home:
            return command_at_home("audit", self.audit.table[:SHORT_ID], *options)
        return command("audit", "FILE", *options)

    def calls(self) -> list[str]:
        from p2p.ui.report.findings import call_lines

        return call_lines(self.audit)

    def _numbered(self, number: int | None) -> int:
        count = len(self.audit.calls)
        if not count:
            raise CannotLookBack("This game has had no calls.")
        if number is not None and not 1 <= number <= count:
            raise CannotLookBack(
                f"There is no call {number}: this game has {counted(count, 'call')}."
            )
        return number or count

    def explanation(self, number: int | None) -> list[str]:
        """Of that call, or with None of the last."""
        from p2p.ui.report.calls import call_heading, explain, explanation_lines

        number = self._numbered(number)
        told = explanation_lines(explain(self.audit, self.audit.calls[number - 1]))
        return [call_heading(self.audit, number), "", *told]

    def proof(self, number: int | None) -> list[str]:
        from p2p.ui.report.calls import explain, proof_lines

        return proof_lines(explain(self.audit, self.audit.calls[self._numbered(number) - 1]))

    def story(self) -> list[str]:
        """Empty if the game hid nothing that its calls did not show, or is still hiding it."""
        sections = report_of(self.audit.game).story(self.audit) if self.has_ended else ()
        return [line for title, told in sections for line in (title, *_indented(told))]

    def who_cheated(self) -> list[str]:
        """The story's first part, for a screen that leaves the rest to the replay."""
        sections = report_of(self.audit.game).story(self.audit) if self.has_ended else ()
        return [
            line
            for title, told in itertools.islice(sections, 1)
            for line in (title, *_indented(told))
        ]

    def summary(self) -> list[str]:
        from p2p.ui.report.text import summary

        return summary(self.audit).split("\n")

    @property
    def can_be_reviewed(self) -> bool:
        from p2p.coach import can_coach

        return can_coach(self.audit.game) and self.has_ended

    def review(
        self, on_progress: Callable[[int, int], None], seat: int | None, lessons_first: bool = False
    ) -> list[str]:
        """A terminal is left showing the last lines, and a page opens at the first."""
        from p2p import coach
        from p2p.ui.report.review import costliest, move_by_move, review_text

        if seat is None or not self.can_be_reviewed:
            raise CannotLookBack("The coach reviews a game that you played, once it has ended.")
        judged = coach.review(self.audit, seat, on_progress)
        if lessons_first:
            return [*costliest(judged), "", *move_by_move(judged)]
        return review_text(judged).split("\n")

    def save(self) -> str:
        """Writes the record and the page into the current folder, and says so."""
        from p2p.ui.report.page import Contents, copies_named, render

        try:
            record = self._free_name()
            page = record.with_suffix(".html")
            write_whole(record, self.records[:1])
            started = {self.audit.table: self.started} if self.started else {}
            parts = render(self.audit, Contents(copies_named(self.records), started))
            write_whole(page, (part.encode() for part in parts))
            return f"Saved {record} and {page} in {Path.cwd()}"
        except OSError as error:
            instead = command_at_home("export", self.audit.table[:SHORT_ID], "FILE")
            advice = f" To save it elsewhere: {instead}" * self.is_at_home
            raise CannotLookBack(
                f"Cannot save in the current folder: {error.strerror}.{advice}"
            ) from None

    def _free_name(self) -> Path:
        """Another file of this name may be a friend's copy, which holds other evidence."""

        def is_free(record: Path) -> bool:
            if not record.exists():
                return not record.with_suffix(".html").exists()
            is_as_long = record.is_file() and record.stat().st_size == len(self.records[0])
            return is_as_long and record.read_bytes() == self.records[0]

        stem = f"undercup-{self.audit.table[:SHORT_ID]}"
        names = (Path(f"{stem}{f'-{n}' * (n > 1)}.rec") for n in itertools.count(1))
        return next(filter(is_free, names))


def hint_for(view: TableView) -> Callable[[Pulse], str]:
    """The slow work of a hint about the prompt that is open now."""
    start, prompt, seen = view.start, view.prompt, tuple(view.seen)
    if start and not view.has_only_your_bots:
        raise CannotLookBack("The coach gives hints only against your own bots.")
    if start is None or prompt is None:
        raise CannotLookBack("No move is asked of you now, so there is no hint.")

    def work(pulse: Pulse) -> str:
        from p2p.coach import Coach

        coach = Coach(start)
        for event in seen:
            pulse()
            coach.see(event)
        return coach.hint(prompt)

    return work


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


@dataclass
class Shelf:
    """Where a front end finds the games that it has shown."""

    folder: Path | None = None  # the store's, once there is one

    def game(self, view: TableView | None) -> KeptGame | None:
        if self.folder is None or view is None or view.start is None:
            return None
        return KeptGame(self.folder, view.start.table)

    def way_back(self, view: TableView) -> list[str]:
        """For when the program ends: the commands that open the last finished game again."""
        ended = view.last_ended
        if not (ended and (game := self.game(ended)) and view.evening.you):
            return []
        which = () if ended is view else (game.table[:SHORT_ID],)
        lines = [
            f"To step through the game again: {command_at_home('replay', *which)}",
            f"To have it judged, call by call: {command_at_home('audit', *which)}",
        ]
        if ended.seat is not None:
            lines.append(
                f"For the coach's review of your moves: {command_at_home('review', *which)}"
            )
        return lines
