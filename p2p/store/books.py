"""A home's stores as the books see them. Each evening's summary is kept until it changes."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from msgspec.structs import replace

from p2p import __version__
from p2p.store.database import EVENING, FORMAT_VERSION, OLD_LOG, StoredSeat, StoreError
from p2p.store.files import make_private_folder, write_whole
from p2p.store.home import Home
from p2p.store.saved import SavedGame
from protocol.books.summary import EveningSummary, Left, fingerprint, summarise
from protocol.crypto.hashes import digest
from protocol.crypto.signatures import SigningKey
from protocol.errors import Malformed
from protocol.evening.copies import GameCopy
from protocol.evening.facts import Outset, id_of, read_fact
from protocol.evening.migration import migrated
from protocol.evening.pool import FIRST_DEALT_VERSION, Pool
from protocol.evening.results import Played
from protocol.journal import Saved

T = TypeVar("T")


class Cache(Generic[T]):
    """What was worked out before, by a hash of all that it rests on. It is safe to delete."""

    def __init__(self, home: Home, name: str, kind: Any) -> None:
        self._file = home.path / "books" / f"{name}-{__version__}.cache"
        self.old: dict[bytes, T] = {}
        self.new: dict[bytes, T] = {}
        with contextlib.suppress(OSError, msgspec.DecodeError):
            data = self._file.read_bytes()
            if data[:32] == digest("cache", data[32:]):
                self.old = msgspec.msgpack.decode(data[32:], type=dict[bytes, kind])

    def save(self) -> None:
        if self.new.keys() != self.old.keys():
            data = msgspec.msgpack.encode(self.new)
            with contextlib.suppress(OSError):  # a home that is read-only is only slower
                make_private_folder(self._file.parent, durable=False)
                write_whole(self._file, [digest("cache", data), data], 0o600)


class Copy(msgspec.Struct, frozen=True, array_like=True):
    """One store's copy of an evening."""

    folder: str  # its name alone, since a home may be moved
    name: str  # empty if this home had no seat, and was given the evening
    seat: bytes
    fingerprint: bytes | None  # None if it is not one to add to


class Shelved(msgspec.Struct, frozen=True, array_like=True):
    summary: EveningSummary
    copies: tuple[Copy, ...]
    folders: dict[bytes, str]  # by table: the store with most of it
    outset: msgspec.Raw  # encoded, since few are ever wanted

    def store_for(self, name: str) -> Copy | None:
        """The one to add to: a seat's own holds its secrets."""
        fit = (copy for copy in self.copies if copy.fingerprint is not None)
        return max(fit, key=lambda c: (c.name == name, bool(c.name), c.folder), default=None)


def shelved(home: Home, but: bytes = b"") -> list[Shelved]:
    """Every evening but that one. A store that cannot be read is left in `home.problems`."""
    cache = Cache[list[Shelved]](home, "evenings", list[Shelved])
    groups = defaultdict[bytes, dict[Path, bytes]](dict)
    home.problems = []
    for folder in sorted(home.folders()):
        try:
            with StoredSeat(folder) as stored:
                outset = stored.seat.outset
                if stored.games:
                    groups[outset.id if outset else folder.name.encode()][folder] = stored.stamp
        except StoreError as problem:
            home.problems.append(problem)
    groups.pop(but, None)
    for group in groups.values():
        stamp = digest("stamp", [(folder.name, each) for folder, each in group.items()])
        try:
            cache.new[stamp] = cache.old.get(stamp) or read_evening(list(group))
        except StoreError as problem:
            home.problems.append(problem)
    cache.save()
    return [each for found in cache.new.values() for each in found]


def read_evening(folders: Sequence[Path]) -> list[Shelved]:
    """From each store of one evening. One that began in 0.1.0 comes in two parts."""
    early: list[Shelved] = []
    whole: _Gathering | None = None
    for folder in folders:
        with StoredSeat(folder) as stored:
            try:
                outset, first = stored.seat.outset, stored.seat.first_game
                early += _of_format_1(stored, stored.games[:first] if outset else stored.games)
                if outset:
                    whole = whole or _Gathering(outset)
                    whole.add(stored, stored.games[first:], _facts(stored, outset))
            except Malformed as error:
                raise StoreError(f"the game in {folder} is damaged: {error}") from None
    return [*early, whole.shelved()] if whole else early


def _facts(stored: StoredSeat, outset: Outset) -> list[bytes]:
    if stored.version == FORMAT_VERSION:
        return stored.journal(EVENING).keep
    indexes = {stored.game(index).signed.table.id: index for index in stored.games}

    def journal(table: bytes) -> Saved:
        return stored.journal(indexes[table]) if table in indexes else Saved()

    return migrated(outset, stored.journal(OLD_LOG), journal, None).keep


def _of_format_1(stored: StoredSeat, indexes: range) -> Iterator[Shelved]:
    """Release 0.1.0 knew no evenings, so each game is scored alone and they are put together."""
    parts = []
    for index in indexes:
        gathering = _Gathering(Outset(stored.game(index).signed))
        gathering.add(stored, [index], [])
        parts.append(gathering.shelved())
    if parts:
        summaries = [part.summary for part in parts]
        attendees = {each.seat: each for summary in summaries for each in summary.attendees}
        games = tuple(game for summary in summaries for game in summary.games)
        summary = replace(summaries[0], attendees=tuple(attendees.values()), games=games)
        copies = (replace(parts[0].copies[0], fingerprint=None),)
        folders = dict.fromkeys((game.table for game in games), stored.folder.name)
        yield replace(parts[0], summary=summary, copies=copies, folders=folders)


def _way_left(game: SavedGame) -> Left:
    if game.is_left or (game.outcome and not game.outcome.has_ended):
        return "gave-up"
    return "resigned" if game.resigned else "dropped-out"


@dataclass
class _Gathering:
    outset: Outset
    facts: dict[bytes, bytes] = field(default_factory=dict)
    played: dict[bytes, tuple[Played, str]] = field(default_factory=dict)
    started: dict[bytes, float] = field(default_factory=dict)
    left: dict[tuple[bytes, bytes], Left] = field(default_factory=dict)
    copies: list[Copy] = field(default_factory=list)
    _pool: Pool | None = None

    def add(self, stored: StoredSeat, indexes: Sequence[int], facts: list[bytes]) -> None:
        seat, pool, played = stored.seat, _pool_of(self.outset, facts), {}
        key, owes = SigningKey(seat.signing_seed).public, False
        self.facts |= pool.facts
        self._pool = None if self.copies else pool
        for index in indexes:
            game = stored.game(index)
            if (table := game.signed.table.id) not in pool.games:
                continue
            copy = game.played or GameCopy(game.signed.table, stored.journal(index).keep).played()
            played[table] = copy
            rivals = (
                self.played.get(table, (copy, stored.folder.name)),
                (copy, stored.folder.name),
            )
            self.played[table] = max(rivals, key=lambda c: (c[0].steps, c[0].evidence.bit_count()))
            self.started.setdefault(table, game.started)
            if game.secret:
                self.left[table, key] = _way_left(game)
                owes |= any(pool.games[table].keys[name] == key for name in copy.result.owing)
        first = self.outset.signed.table
        is_alone = first.number > 0 and first.version >= FIRST_DEALT_VERSION  # an imported game
        # A secret of ours that is still to be added makes this copy unlike any other.
        held = digest("owes", key) if owes else fingerprint(pool, played)
        may_grow = stored.version == FORMAT_VERSION and not is_alone
        self.copies.append(Copy(stored.folder.name, seat.name, key, held if may_grow else None))

    def shelved(self) -> Shelved:
        pool = self._pool or _pool_of(self.outset, list(self.facts.values()))
        played = {table: each for table, (each, _) in self.played.items()}
        folders = {table: folder for table, (_, folder) in self.played.items()}
        summary = summarise(pool, played, self.started, self.left)
        outset = msgspec.Raw(msgspec.msgpack.encode(self.outset))
        return Shelved(summary, tuple(self.copies), folders, outset)


def _pool_of(outset: Outset, facts: list[bytes]) -> Pool:
    """They were checked when they came."""
    pool = Pool(outset, lambda fork: True)
    for fact in map(read_fact, facts):
        if id_of(fact) not in pool.facts:
            pool.add(fact)
    return pool
