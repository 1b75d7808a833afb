"""A home's books, ready to be shown."""

import io
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from p2p.store.books import Cache, shelved
from p2p.store.database import StoredSeat, StoreError
from p2p.store.home import Home, record_of
from p2p.store.receipts import ReceiptBox
from p2p.store.vouched import as_we_see_them
from protocol.books.ledger import Ledger
from protocol.books.people import Person
from protocol.books.summary import GameSummary

_Found: TypeAlias = list[tuple[str, str, int, int]]  # a name, and the rest of a `Habit`


class Tally(NamedTuple):
    label: str
    times: int
    chances: int


def day_of(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))


def day_in_words(seconds: float) -> str:
    """With the year, unless it is this one."""
    when = time.localtime(seconds)
    year = f" {when.tm_year}" * (when.tm_year != time.localtime().tm_year)
    return f"{when.tm_mday} {time.strftime('%B', when)}{year}"


class Book:
    def __init__(self, home: Home, since: float = 0) -> None:
        self.home, self.since = home, since
        self.shelved = shelved(home)
        self.box = ReceiptBox(home)
        summaries, self.doubts = as_we_see_them(home, self.shelved)
        self.ledger = Ledger(summaries, self.box.receipts.values(), since)
        self.problems = list(map(str, home.problems))
        self.problems += (f"{file} is damaged, and left out" for file in self.box.damaged)
        self.habits: dict[Person, list[Tally]] = {}
        fullest_last = sorted(self.shelved, key=lambda each: len(each.folders))
        self._folders = {table: name for e in fullest_last for table, name in e.folders.items()}

    def folder_of(self, table: bytes) -> Path:
        return self.home.seat_folder(self._folders[table])

    def add_habits(self, progress: Callable[[int, int], None] = lambda done, total: None) -> None:
        """Each record is played through once, ever."""
        cache = Cache[_Found](self.home, "habits", _Found)
        cache.new = dict(cache.old)
        games = [g for e in self.ledger.evenings for g in e.games if g.status == "counts"]
        keys = {game.table: game.table + repr(game.extent).encode() for game in games}
        unread = defaultdict[Path, set[bytes]](set)
        for table in (table for table, key in keys.items() if key not in cache.new):
            unread[self.folder_of(table)].add(table)
        total = sum(map(len, unread.values()))
        try:
            for folder, tables in unread.items():
                with StoredSeat(folder) as stored:
                    for index in stored.games:
                        if (table := stored.game(index).signed.table.id) in tables:
                            cache.new[keys[table]] = _habits_in(stored, index)
                            progress(len(cache.new) - len(cache.old), total)
        except StoreError as problem:
            self.problems.append(str(problem))
        finally:
            cache.save()
        self._sum_habits([(game, cache.new.get(keys[game.table], [])) for game in games])

    def _sum_habits(self, found: list[tuple[GameSummary, _Found]]) -> None:
        times, chances = Counter[tuple[Person, str]](), Counter[tuple[Person, str]]()
        for game, habits in found:
            people = {e.name: self.ledger.people[e.voice] for e in game.lines if not e.is_bot}
            for name, label, did, could in habits:
                if name in people:
                    times[people[name], label] += did
                    chances[people[name], label] += could
        for person, label in sorted(times, key=lambda each: each[1]):
            tally = Tally(label, times[person, label], chances[person, label])
            self.habits.setdefault(person, []).append(tally)


def _habits_in(stored: StoredSeat, index: int) -> _Found:
    from p2p.games import report_of
    from protocol.audit import audit

    found = audit(io.BytesIO(b"".join(record_of(stored, index))))
    times, chances = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for habit in report_of(found.game).habits(found) if found.fingerprint else ():
        times[found.seats[habit.seat], habit.label] += habit.times
        chances[found.seats[habit.seat], habit.label] += habit.chances
    return [(*each, times[each], chances[each]) for each in times]
