"""Who is at the table, as one seat sees it. Every majority here counts people, and no bots."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal, TypeAlias

from protocol.evening.notes import NoteBoard
from protocol.evening.pool import Pool
from protocol.evening.standings import is_most
from protocol.log.presence import gap_for
from protocol.seat.deadlines import SILENT_GAPS

# Missing: silent, and still waited for. Away: no longer waited for, or left meaning to come back.
Whereabouts: TypeAlias = Literal["here", "missing", "away", "gone", "barred"]

_LEAST_SILENCE = 1.5


class Attendance:
    def __init__(self, pool: Pool, notes: NoteBoard, me: bytes | None) -> None:
        self.where: dict[bytes, Whereabouts] = {}
        self.counted: list[bytes] = []  # who are here or missing, the longest at the table first
        self.people: list[bytes] = []  # of those
        self.is_paused = False  # most of the people are missing
        self._pool = pool
        self._notes = notes
        self._me = me
        self._heard: dict[bytes, float] = {}  # over their own link, or by another's word
        self._heard_directly: dict[bytes, float] = {}
        self._known_since: dict[bytes, float] = {}
        self._awaited_since: dict[bytes, float] = {}  # by the table's clock
        self._grace = 0.0

    @property
    def _silence_allowed(self) -> float:
        return max(_LEAST_SILENCE, SILENT_GAPS * gap_for(self._grace))

    def hear(self, sender: bytes, hears: Iterable[bytes], now: float) -> bool:
        """Returns whether that brings anybody back."""
        heard = [sender, *(key for key in hears if key in self._pool.members)]
        is_news = any(
            self.where.get(key) in ("missing", "away") and self._notes.of(key).place == "here"
            for key in heard
        )
        self._heard.update(dict.fromkeys(heard, now))
        self._heard_directly[sender] = now
        return is_news

    def silence(self, key: bytes, now: float, directly: bool = False) -> float:
        """Others go on saying that they hear a seat for a moment after it has stopped."""
        heard = self._heard_directly if directly else self._heard
        since = heard.get(key, self._known_since.get(key, now))
        return 0 if key == self._me else now - since

    def neighbours(self, now: float, within: float | None = None) -> list[bytes]:
        """Who have lately reached us over a link of their own."""
        limit = within or self._silence_allowed
        return [key for key, when in self._heard_directly.items() if now - when <= limit]

    def those(self, whereabouts: Whereabouts) -> list[bytes]:
        return [key for key, where in self.where.items() if where == whereabouts]

    @property
    def people_here(self) -> list[bytes]:
        return [key for key in self.people if self.where[key] == "here"]

    def seconds_left(self, key: bytes, clock: float) -> float:
        """Until a missing seat is no longer waited for."""
        return self._awaited_since.get(key, clock) + self._grace - clock

    def forget_votes(self) -> None:
        """A new game has begun. Votes to turn somebody away lapse, unless they have carried."""
        shuns = tuple(key for key in self._notes.own.shuns if self.where.get(key) == "barred")
        self._notes.change(shuns=shuns)

    def review(self, at_fault: Collection[bytes], grace: float, now: float, clock: float) -> None:
        self._grace = grace
        self._place_everyone(at_fault, now)
        missing = self.those("missing")
        for key in self.counted:
            # The clock starts afresh with a majority, so that our own outage writes nobody off.
            if self.is_paused or key not in self._awaited_since:
                self._awaited_since[key] = clock
            elif key not in missing:
                self._awaited_since[key] = max(
                    self._awaited_since[key], clock - self.silence(key, now)
                )
        own = self._notes.own
        without = [key for key in self.where if self._is_written_off(key, now, clock)]
        shuns = {*own.shuns, *self.those("barred")} - {*at_fault, own.signer}
        goes_on = own.goes_on and any(key not in without for key in missing)
        self._notes.change(
            without=tuple(sorted(without)), shuns=tuple(sorted(shuns)), goes_on=goes_on
        )
        if self._notes.own.without != own.without:
            self._place_everyone(at_fault, now)
        self._awaited_since = {key: self._awaited_since.get(key, clock) for key in self.counted}

    def _is_in_touch(self, key: bytes, now: float) -> bool:
        # One whom we have not heard yet gets the benefit of the doubt, unless they were away.
        is_expected = key in self._heard or key not in self._notes.own.without
        return key == self._me or (is_expected and self.silence(key, now) <= self._silence_allowed)

    def _is_written_off(self, key: bytes, now: float, clock: float) -> bool:
        own, notes = self._notes.own, self._notes
        if key == self._me or (key in self._heard and self._is_in_touch(key, now)):
            return False
        if key in own.without or key not in self.counted:
            return key in own.without
        here = [
            notes.latest(each)
            for each in self.people_here
            if each in self._heard or each == self._me
        ]
        # If others have stopped waiting, so do we, unless we have heard that seat ourselves lately.
        may_follow = key not in self._heard or own.goes_on or self.silence(key, now) >= self._grace
        if may_follow and any(key in note.without for note in here):
            return True
        if self.where[key] != "missing":
            return False
        would_go_on = [note.signer for note in here if note.goes_on]
        return self.seconds_left(key, clock) <= 0 or is_most(would_go_on, self.people_here)

    def _turned_away(self, where: dict[bytes, Whereabouts]) -> list[bytes]:
        """It takes most of the people here, and never one alone, whoever has stepped out."""
        people = [key for key in where if not self._pool.members[key].owner]
        voters = [key for key in people if where[key] in ("here", "missing") or key == self._me]
        shunners = defaultdict[bytes, list[bytes]](list)
        for key in people:
            for target in where.keys() & self._notes.latest(key).shuns:
                shunners[target].append(key)
        return [target for target, by in shunners.items() if len(by) > 1 and is_most(by, voters)]

    def _place_everyone(self, at_fault: Collection[bytes], now: float) -> None:
        members, own = self._pool.members, self._notes.own
        where: dict[bytes, Whereabouts] = {}
        for key in self._pool.names:
            self._known_since.setdefault(key, now)
            place = self._notes.latest(key).place
            if key in at_fault or place != "here":
                where[key] = "barred" if key in at_fault else place
            elif self._is_in_touch(key, now):
                where[key] = "here"
            else:
                where[key] = "away" if key in own.without or key in own.shuns else "missing"
        for old, new in self._pool.heirs.items():
            # A person has one place, at whichever of their machines is on.
            unused = new if where[old] == "here" else old
            if where[unused] in ("missing", "away"):
                where[unused] = "gone"
        for target in self._turned_away(where):
            where[target] = "barred"
        for key, member in members.items():
            # A bot stops when its owner's program does.
            if where[key] != "barred" and where.get(member.owner) in ("away", "gone", "barred"):
                is_kept = where[member.owner] == "away" and where[key] != "gone"
                where[key] = "away" if is_kept else "gone"
        self.where = where
        self.counted = [key for key in where if where[key] in ("here", "missing")]
        self.people = [key for key in self.counted if not members[key].owner]
        self.is_paused = bool(self.people) and not is_most(self.people_here, self.people)
