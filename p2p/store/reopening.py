"""Past evenings' stores, opened again to take what a friend holds."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from p2p.store.books import Shelved, read_evening
from p2p.store.database import MARK, SeatInUse, Store, StoreError, last_written
from p2p.store.evenings import EveningStorage, begin_evening
from p2p.store.home import Home
from p2p.store.receipts import ReceiptBox
from p2p.store.saved import SavedSeat
from protocol.books.past_evening import PastEvening
from protocol.books.receipts import Receipt
from protocol.books.summary import time_of
from protocol.errors import Malformed
from protocol.evening.facts import Outset


class Reopened:
    """Raises `StoreError` or `SeatInUse`. With `new`, it makes a store that holds no seat."""

    def __init__(self, folder: Path, new: Outset | None = None) -> None:
        self.folder = folder
        self._played_at = None if new else last_written(folder)
        self._store = Store(folder, replace(SavedSeat.new(""), closed=True) if new else None)
        try:
            if new:
                begin_evening(self._store, new)
            self._storage = EveningStorage(self._store)
            self.past = PastEvening(self._storage.outset, self._storage)
            self.past.archive.keep(self.past.pool.first)
            self.save()
        except BaseException as error:
            self._store.close()
            if isinstance(error, Malformed):
                raise StoreError(f"the game in {folder} is damaged: {error}") from None
            raise

    def save(self) -> list[tuple[bytes, bytes]]:
        output = self.past.take()
        self._storage.save(output)
        self._keep_its_age()
        return output.send

    def _keep_its_age(self) -> None:
        """`resume` goes by when a store was last written, and this is not playing."""
        if self._played_at is not None and last_written(self.folder) != self._played_at:
            with contextlib.suppress(OSError):
                os.utime(self.folder / MARK, (self._played_at, self._played_at))

    def date_games(self, times: dict[bytes, int] | None = None) -> None:
        """Those that we did not play, by their players' clocks and not by when they reached us."""
        pool = self.past.pool
        for index in self._store.games[self._store.seat.first_game :]:
            game = self._store.game(index)
            table = game.signed.table.id
            time = (times or {}).get(table) or time_of(pool, pool.games[table])
            if time and not game.secret and game.started != time:
                self._store.update_game(index, replace(game, started=time))
        self._keep_its_age()

    def close(self) -> None:
        self._store.close()


class HomeShelves:
    """What a `Reunion` needs of a home. A store that fails is left alone for the night."""

    def __init__(self, home: Home, evenings: Iterable[Shelved], name: str) -> None:
        self.box = ReceiptBox(home)
        self.receipts = self.box.receipts
        self.evenings = list(evenings)
        self.version = 0  # rises whenever `evenings` changes
        self.problems: list[str] = []
        self.fingerprints: dict[bytes, bytes] = {}
        self._home = home
        self._folders: dict[bytes, Path] = {}
        self._open: dict[bytes, Reopened] = {}
        self._outsets: dict[bytes, msgspec.Raw] = {}
        self._broken: set[bytes] = set()
        for each in self.evenings:
            if (copy := each.store_for(name)) and copy.fingerprint:
                self.fingerprints[each.summary.id] = copy.fingerprint
                self._folders[each.summary.id] = home.seat_folder(copy.folder)
                self._outsets[each.summary.id] = each.outset

    def outset(self, evening: bytes) -> Outset:
        return msgspec.msgpack.decode(self._outsets[evening], type=Outset)

    def open(self, outset: Outset) -> PastEvening | None:
        evening, folder = outset.id, self._folders.get(outset.id)
        if evening in self._broken:
            return None
        try:
            opened = Reopened(folder) if folder else Reopened(self._home.new_seat_folder(), outset)
        except SeatInUse:
            return None
        except StoreError as problem:
            self._fail(evening, problem)
            return None
        self._open[evening], self._folders[evening] = opened, opened.folder
        self._outsets[evening] = msgspec.Raw(msgspec.msgpack.encode(outset))
        return opened.past

    def _fail(self, evening: bytes, problem: StoreError) -> None:
        self._broken.add(evening)
        self.problems.append(str(problem))

    def save(self, past: PastEvening) -> list[tuple[bytes, bytes]]:
        try:
            return [] if past.pool.id in self._broken else self._open[past.pool.id].save()
        except StoreError as problem:
            self._fail(past.pool.id, problem)
            return []

    def close(self, past: PastEvening) -> None:
        evening = past.pool.id
        past.archive.stop()
        self.save(past)
        with contextlib.closing(self._open.pop(evening)) as opened:
            try:
                opened.date_games()
                old = [each for each in self.evenings if each.summary.id == evening]
                others = (self._home.seat_folder(c.folder) for each in old for c in each.copies)
                new = read_evening(sorted({opened.folder, *others}))
            except StoreError as problem:
                return self._fail(evening, problem)
        changed = {each.summary.id for each in new}
        self.evenings = [each for each in self.evenings if each.summary.id not in changed] + new
        self.version += 1

    def keep(self, receipt: Receipt) -> None:
        try:
            self.box.keep(receipt)
        except StoreError as problem:
            self.problems.append(str(problem))
