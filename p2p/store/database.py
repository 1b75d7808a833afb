"""One seat's evening on disk: its keys, and each game's table, journal and outcome.

Every seat has a SQLite database of its own, so seats that share a home never wait for each other.
A seat that has forgotten what it signed could sign something else, which the table would take for
cheating. So whatever is read back is checked, and a doubtful store is refused whole.
"""

import contextlib
import errno
import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self, TypeVar
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from p2p.store.files import make_private_folder, sync_folder, take_lock
from p2p.store.saved import SavedGame, SavedSeat
from protocol.encoding import encode
from protocol.errors import UndercupError
from protocol.journal import Batch, Saved

FORMAT_VERSION = 3

# These stand for journals of the evening itself, where a game's index is expected.
OLD_LOG = -1  # in format 2
EVENING = -2

DATABASE = "seat.sqlite"
LOCK = "seat.lock"
# SQLite takes a missing or damaged write-ahead log for commits that never happened. This file,
# outside it, says how many synced ones there have been at least.
MARK = "seat.mark"

_SCHEMA = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB NOT NULL, checksum BLOB NOT NULL)",
    # A row's id is its game's index times _ROWS_A_GAME, plus its position.
    "CREATE TABLE keep (id INTEGER PRIMARY KEY, row BLOB NOT NULL)",
    "CREATE TABLE scratch (id INTEGER PRIMARY KEY, row BLOB NOT NULL)",
)
_ROWS_A_GAME = 2**32
_OF_A_GAME = "id >= ? AND id < ?"

T = TypeVar("T")


class StoreError(UndercupError):
    """A seat cannot be saved or read back."""


class SeatInUse(UndercupError):
    """Another process is playing this seat."""


class _Damage(Exception):
    pass


class _Chain(msgspec.Struct, frozen=True, array_like=True):
    """Sums up a list of rows, and grows at a cost that does not depend on their number."""

    length: int = 0
    checksum: bytes = b""

    def extended(self, rows: Sequence[bytes]) -> "_Chain":
        checksum = self.checksum
        for row in rows:
            checksum = hashlib.sha256(checksum + row).digest()
        return _Chain(self.length + len(rows), checksum)


class _Tally(msgspec.Struct, frozen=True, array_like=True):
    keep: _Chain = _Chain()
    scratch: _Chain = _Chain()


class _Counts(msgspec.Struct, frozen=True, array_like=True):
    commits: int = 0
    games: int = 0


def _checksum(name: str, value: bytes) -> bytes:
    return hashlib.sha256(name.encode() + b"\0" + value).digest()


def _mark(commits: int) -> bytes:
    count = commits.to_bytes(8, "big")
    return count + _checksum(MARK, count)


def _id_range(game: int) -> tuple[int, int]:
    return game * _ROWS_A_GAME, (game + 1) * _ROWS_A_GAME


@contextlib.contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, _Damage, UnicodeDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        if code == sqlite3.SQLITE_FULL or getattr(error, "errno", None) == errno.ENOSPC:
            problem = "cannot be saved, because the disk is full"
        elif isinstance(error, OSError):
            problem = f"cannot be saved or read: {error.strerror}"
        elif code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            detail = ascii(str(error))[1:-1]
            problem = f"is damaged and not safe to use ({detail:.100}); delete it to forget it"
        else:
            problem = f"cannot be saved or read ({error}); check that the disk is not full"
        raise StoreError(f"the game in {folder} {problem}") from None


class StoredSeat:
    """A seat's store as it was when opened, for reading. Its player may be running."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._cleanup = contextlib.ExitStack()
        try:
            with _explained(folder):
                self._open()
        except BaseException:
            self.close()
            raise

    def _open(self) -> None:
        # Read first: a running player's database can only be ahead of it.
        marked = self._read_mark()
        self._connect()
        self._db.execute("BEGIN")
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise StoreError(
                f"the game in {self.folder} was saved by a newer Undercup (format {version}, and "
                f"this reads up to {FORMAT_VERSION}); upgrade to open it"
            )
        self.version: int = version
        self._counts = self._get("counts", _Counts)
        if marked is None or self._counts.commits < marked:
            raise _Damage("its latest saves are missing")
        self.seat = self._get("seat", SavedSeat)

    def _read_mark(self) -> int | None:
        try:
            mark = (self.folder / MARK).read_bytes()
        except FileNotFoundError:
            return None
        commits = int.from_bytes(mark[:8], "big")
        # A torn mark says nothing. It is not synced, and is rewritten while others read it.
        return commits if mark == _mark(commits) else 0

    def _connect(self) -> None:
        path = self.folder / DATABASE
        if not path.is_file():
            raise _Damage(f"{DATABASE} is missing")
        # To read a database SQLite makes its log. Where it cannot, nothing can change it either.
        frozen = not (os.access(self.folder, os.W_OK) or Path(f"{path}-wal").exists())
        target = f"file:{quote(os.fsencode(path))}?immutable=1" if frozen else path
        self._db = sqlite3.connect(target, timeout=10, isolation_level=None, uri=frozen)
        self._cleanup.callback(self._db.close)
        # On macOS a plain sync stops at the drive's cache. A reader needs this too, because the
        # last connection to close moves the log into the database.
        self._db.execute("PRAGMA fullfsync = ON")

    def _get(self, name: str, kind: type[T]) -> T:
        query = "SELECT CAST(value AS BLOB), checksum FROM facts WHERE name = ?"
        value, checksum = self._db.execute(query, (name,)).fetchone() or (None, None)
        if value is None or checksum != _checksum(name, value):
            raise _Damage(f"{name} is missing or altered")
        return msgspec.msgpack.decode(value, type=kind)

    def _rows(self, table: str, game: int, expected: _Chain) -> list[bytes]:
        query = f"SELECT CAST(row AS BLOB) FROM {table} WHERE {_OF_A_GAME} ORDER BY id"
        rows = [row or b"" for (row,) in self._db.execute(query, _id_range(game))]
        if _Chain().extended(rows) != expected:
            raise _Damage("part of its journal is missing or altered")
        return rows

    @property
    def games(self) -> range:
        return range(self._counts.games)

    @property
    def stamp(self) -> bytes:
        """Changes whenever anything in the store does."""
        with _explained(self.folder):
            sums = self._db.execute("SELECT CAST(checksum AS BLOB) FROM facts").fetchall()
        return hashlib.sha256(b"".join(each for (each,) in sums)).digest()

    def game(self, index: int) -> SavedGame:
        with _explained(self.folder):
            return self._get(f"game/{index}", SavedGame)

    def journal(self, index: int) -> Saved:
        with _explained(self.folder):
            tally = self._get(f"tally/{index}", _Tally)
            return Saved(
                self._rows("keep", index, tally.keep), self._rows("scratch", index, tally.scratch)
            )

    def close(self) -> None:
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Store(StoredSeat):
    """The store of the one process that plays the seat."""

    def __init__(
        self,
        folder: Path,
        new: SavedSeat | None = None,
        patience: float = 0.2,
        durable: bool = True,
    ) -> None:
        """`patience` is how many seconds to wait for another process to let go of the seat.

        A store that is not `durable` is never synced. That is for one that nobody will resume.
        """
        self._new = new
        self._durable = durable
        self._patience = patience
        self._tallies: dict[int, _Tally] = {}  # the last one saved, by its game
        super().__init__(folder)

    def _open(self) -> None:
        if self._new:
            make_private_folder(self.folder, self._durable)
        lock = take_lock(self.folder / LOCK, self._patience)
        if lock is None:
            raise SeatInUse("this seat is already being played by another running process")
        self._cleanup.callback(lock.close)
        if self._new:
            self._create(self._new)
        else:
            super()._open()
            self._db.execute("COMMIT")
            self._prepare_to_write()
            # A killed process may have written a commit and not synced it. This one syncs both.
            with self.transaction():
                if self.version == 1:
                    self._start_journal(OLD_LOG, 2)

    def _create(self, seat: SavedSeat) -> None:
        # SQLite gives its other files the permissions of the database.
        for name in (MARK, DATABASE):
            (self.folder / name).touch(0o600, exist_ok=False)
        if self._durable:
            sync_folder(self.folder)
        self._connect()
        self._prepare_to_write()
        self._db.execute("PRAGMA page_size = 1024")  # a save changes a few small rows
        self._db.execute("PRAGMA journal_mode = WAL")
        self._counts, self.seat = _Counts(), seat
        with self.transaction():
            for statement in _SCHEMA:
                self._db.execute(statement)
            self._put("seat", seat)
            self._start_journal(EVENING, FORMAT_VERSION)
        if self._durable:
            os.fsync(self._mark_file.fileno())

    def _start_journal(self, index: int, version: int) -> None:
        """All that each format adds to the one before, besides fields that have defaults."""
        self._put(f"tally/{index}", _Tally())
        self._db.execute(f"PRAGMA user_version = {version}")
        self.version = version

    def migrate(self, evening: Saved) -> None:
        """From format 2, whose log stays as it is, and is never read again."""
        with self.transaction():
            self._start_journal(EVENING, FORMAT_VERSION)
            self.save(EVENING, Batch(evening.keep, scratch=evening.scratch))

    def _prepare_to_write(self) -> None:
        self._mark_file = self._cleanup.enter_context((self.folder / MARK).open("r+b", 0))
        self._db.execute(f"PRAGMA synchronous = {'FULL' if self._durable else 'OFF'}")
        self._is_syncing = True
        # A short log is soon written over, which syncs faster than a file that is growing.
        self._db.execute("PRAGMA wal_autocheckpoint = 250")

    @contextlib.contextmanager
    def transaction(self, sync: bool = True) -> Iterator[None]:
        """Everything inside it is saved together, with one sync.

        Without `sync` it outlives the process at once, and a power cut only after the next sync.
        """
        if self._db.in_transaction:
            yield
            return
        with _explained(self.folder):
            before = self._counts, self.seat
            if self._durable and sync != self._is_syncing:
                self._db.execute(f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'}")
                self._is_syncing = sync
            try:
                with self._db:
                    self._db.execute("BEGIN IMMEDIATE")
                    yield
                    self._counts = replace(self._counts, commits=self._counts.commits + sync)
                    if self._counts != before[0]:
                        self._put("counts", self._counts)
            except BaseException:
                (self._counts, self.seat), self._tallies = before, {}
                raise
            if sync:  # or the mark could reach the disk ahead of what it counts
                self._mark_file.seek(0)
                self._mark_file.write(_mark(self._counts.commits))

    def _put(self, name: str, fact: msgspec.Struct) -> None:
        value = encode(fact)
        self._db.execute(
            "INSERT INTO facts VALUES (?, ?, ?) ON CONFLICT (name) "
            "DO UPDATE SET value = excluded.value, checksum = excluded.checksum",
            (name, value, _checksum(name, value)),
        )

    def _append(self, table: str, game: int, chain: _Chain, rows: Sequence[bytes]) -> _Chain:
        if not rows:
            return chain
        numbered = enumerate(rows, game * _ROWS_A_GAME + chain.length)
        self._db.executemany(f"INSERT INTO {table} VALUES (?, ?)", numbered)
        return chain.extended(rows)

    def update_seat(self, seat: SavedSeat) -> None:
        with self.transaction():
            self._put("seat", seat)
        self.seat = seat

    def add_game(self, game: SavedGame) -> int:
        """Returns its index. Its secret is no longer the next one, so it is never used twice."""
        index = self._counts.games
        seat = replace(self.seat, next_secret=None)
        with self.transaction():
            self._counts = replace(self._counts, games=index + 1)
            self._put(f"game/{index}", game)
            self._put(f"tally/{index}", _Tally())
            self._put("seat", seat)
        self.seat = seat
        return index

    def update_game(self, index: int, game: SavedGame) -> None:
        with self.transaction():
            self._put(f"game/{index}", game)

    def save(self, index: int, batch: Batch) -> None:
        if not (batch.keep or batch.scratch or batch.clear_scratch):
            return
        with self.transaction():
            tally = self._tallies.get(index) or self._get(f"tally/{index}", _Tally)
            scratch = tally.scratch
            if batch.clear_scratch:
                self._db.execute(f"DELETE FROM scratch WHERE {_OF_A_GAME}", _id_range(index))
                scratch = _Chain()
            keep = self._append("keep", index, tally.keep, batch.keep)
            scratch = self._append("scratch", index, scratch, batch.scratch)
            tally = _Tally(keep, scratch)
            self._put(f"tally/{index}", tally)
        self._tallies = {index: tally}


def was_made(folder: Path) -> bool:
    """False for a store that is being made, or whose making was cut short."""
    try:
        return (folder / MARK).stat().st_size > 0
    except PermissionError:
        return True  # opening it will say what is wrong
    except OSError:
        return os.path.exists(folder / DATABASE)


def last_written(folder: Path) -> float:
    """Reading a store touches its other files, but only a save touches its mark."""
    for path in (folder / MARK, folder):
        with contextlib.suppress(OSError):
            return path.stat().st_mtime
    return 0.0
