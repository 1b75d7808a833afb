"""Breaks. Only clocks and the deal depend on one, so seats may disagree about it for a moment."""

from collections.abc import Collection
from dataclasses import dataclass

from msgspec.structs import replace

from protocol.errors import IllegalMove
from protocol.evening.attendance import Attendance
from protocol.evening.notes import MOST_ENDED, NoteBoard, Rests
from protocol.evening.standings import is_most

BREAK_SECONDS = 600.0
BREAKS_EACH = 3  # from one deal to the next
_ASKING_SECONDS = 1.5  # for which a seat that was away waits to hear when a break began


@dataclass
class Break:
    asker: bytes
    count: int
    started: float
    sure_at: float  # when `started` is as good as it will get

    @property
    def id(self) -> tuple[bytes, int]:
        return self.asker, self.count


class Breaks:
    def __init__(self, notes: NoteBoard, who: Attendance) -> None:
        self._notes = notes
        self._who = who
        self._since = b""  # the table of the latest deal
        self._running: dict[tuple[bytes, int], Break] = {}
        self._accounts: dict[bytes, tuple[tuple[bytes, int], float]] = {}  # of starts, by seat

    @property
    def current(self) -> Break | None:
        return next(iter(self._running.values()), None)

    def _rests_of(self, key: bytes) -> Rests:
        rests = self._notes.latest(key).rests
        return rests if rests and rests.since == self._since else Rests(self._since)

    def voters(self, rest: Break) -> list[bytes]:
        """Who would end it."""
        return [key for key in self._who.where if rest.id in self._rests_of(key).ended]

    def ask(self) -> None:
        own = self._rests_of(self._notes.own.signer)
        if own.asked >= BREAKS_EACH:
            raise IllegalMove(f"you have had your {BREAKS_EACH} breaks until the next game starts")
        self._notes.change(rests=replace(own, asked=own.asked + 1))

    def end(self) -> None:
        """Our own break, or our vote to end another's."""
        if not self._running:
            raise IllegalMove("the table is not on a break")
        self._vote(self._running)

    def _vote(self, breaks: Collection[tuple[bytes, int]]) -> None:
        own = self._rests_of(self._notes.own.signer)
        ended = tuple(dict.fromkeys((*own.ended, *breaks)))[-MOST_ENDED:]
        self._notes.change(rests=replace(own, ended=ended))

    def hear(self, sender: bytes, rested: tuple[bytes, int, int] | None, now: float) -> None:
        if rested:
            self._accounts[sender] = rested[:2], now - rested[2] / 10
        else:
            self._accounts.pop(sender, None)

    def account(self, now: float) -> tuple[bytes, int, int] | None:
        rest = self.current
        return (*rest.id, int(10 * (now - rest.started))) if rest else None

    def review(self, since: bytes, is_news: bool, now: float) -> None:
        if since != self._since:
            self._since, self._running = since, {}
        ended = self._rests_of(self._notes.own.signer).ended
        for asker in self._who.where:
            count = self._rests_of(asker).asked
            if 0 < count <= BREAKS_EACH and (asker, count) not in (*self._running, *ended):
                sure_at = now if is_news else now + _ASKING_SECONDS
                self._running[asker, count] = Break(asker, count, now, sure_at)
        self._adopt_start(now)
        over = [rest.id for rest in self._running.values() if self._is_over(rest, now)]
        if over:
            self._vote(over)  # so that it stays over for us, whoever comes or goes
            self._running = {key: rest for key, rest in self._running.items() if key not in over}

    def _is_over(self, rest: Break, now: float) -> bool:
        voters = self.voters(rest)
        return (
            now >= rest.started + BREAK_SECONDS
            or rest.asker in voters
            or self._rests_of(rest.asker).asked != rest.count
            or self._who.where[rest.asker] in ("gone", "barred")
            or is_most(voters, self._who.people)
        )

    def _adopt_start(self, now: float) -> None:
        """By the account that leaves most time, once everyone whom we hear has given one."""
        accounts = [self._accounts.get(key) for key in self._who.neighbours(now)]
        if (rest := self.current) and accounts:
            starts = [each[1] for each in accounts if each and each[0] == rest.id]
            if len(starts) == len(accounts):
                rest.started, rest.sure_at = min(rest.started, max(starts)), now
