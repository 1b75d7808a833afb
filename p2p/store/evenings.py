"""A store as the pure evening sees it."""

import time
from collections import Counter

from msgspec.structs import replace

from p2p.store.database import EVENING, FORMAT_VERSION, OLD_LOG, Store, StoredSeat, StoreError
from p2p.store.saved import Outcome, SavedGame, new_secret
from protocol.errors import Malformed
from protocol.evening.facts import Carried, Outset
from protocol.evening.identity import Identity
from protocol.evening.storage import KeptGame, Output
from protocol.games import rules_of
from protocol.journal import Saved


def begin_evening(store: Store, outset: Outset, first_game: int = 0) -> None:
    store.update_seat(replace(store.seat, outset=outset, first_game=first_game, seed=new_secret()))


def _carried(stored: StoredSeat) -> tuple[Carried, ...]:
    """The wins before the last game of a store of format 1, whose evening had no log."""
    match, evening = Counter[str](), Counter[str]()
    for game in map(stored.game, stored.games[:-1]):
        winners = game.outcome.winners if game.outcome and game.outcome.counts else ()
        match.update(winners)
        evening.update(winners)
        if max(match.values(), default=0) >= rules_of(game.signed.table).wins:
            match.clear()
    names = [entrant.name for entrant in stored.game(0).signed.table.entrants]
    return tuple(Carried(name, match[name], evening[name]) for name in names if stored.games[1:])


class EveningStorage:
    """Brings a store of an earlier format up to date as it opens it."""

    def __init__(self, store: Store) -> None:
        if store.seat.outset is None:
            last = store.games[-1]
            begin_evening(store, Outset(store.game(last).signed, _carried(store)), last)
        assert store.seat.outset
        self.outset = store.seat.outset
        self._store = store
        ours = store.games[store.seat.first_game :]
        self._indexes = {store.game(index).signed.table.id: index for index in ours}
        self._indexes[self.outset.id] = EVENING
        if store.version < FORMAT_VERSION:
            self._migrate()

    def _migrate(self) -> None:
        from protocol.evening.migration import migrated

        store, identity = self._store, self.identity
        try:
            me = identity.key if identity else None
            store.migrate(migrated(self.outset, store.journal(OLD_LOG), self.journal, me))
        except Malformed as error:
            raise StoreError(f"the game in {store.folder} is damaged: {error}") from None

    @property
    def identity(self) -> Identity | None:
        """None for a spectator, who has no name."""
        seat, first = self._store.seat, self._indexes.get(self.outset.signed.table.id)
        secret = None if first is None else self._store.game(first).secret
        # A late guest has no secret for the first game, and its request needs some key for wills.
        keys = seat.keys(secret or seat.seed[::-1])
        return Identity(seat.name, seat.run_by, keys, seat.seed, seat.card) if seat.name else None

    def games(self) -> list[KeptGame]:
        saved = (self._store.game(index) for index in self._indexes.values() if index != EVENING)
        return list(map(_kept, saved))

    def journal(self, of: bytes) -> Saved:
        return self._store.journal(self._indexes[of]) if of in self._indexes else Saved()

    def save(self, output: Output) -> None:
        if not (output.games or output.rows or output.results):
            return
        store = self._store
        with store.transaction(output.must_sync):
            for table, kept in output.games.items():
                if table not in self._indexes:
                    # The clock of whoever was there is as good as ours, and ours if we were.
                    started = time.time() if kept.secret or not kept.time else kept.time
                    self._indexes[table] = store.add_game(SavedGame(kept.signed, None, started))
                self._change(table, secret=kept.secret, played=kept.played, is_left=kept.is_left)
                if kept.secret and kept.played is None:
                    self._change(table, taken_up=time.time())
            for of, batch in output.rows:
                store.save(self._indexes[of], batch)
            for table, result in output.results.items():
                outcome = Outcome(
                    result.winners, result.reason, result.result, result.is_excused, result.forfeits
                )
                self._change(table, outcome=outcome)

    def note_resignation(self, table: bytes) -> None:
        self._change(table, resigned=True)

    def _change(self, table: bytes, **fields: object) -> None:
        old = self._store.game(self._indexes[table])
        if (new := replace(old, **fields)) != old:
            self._store.update_game(self._indexes[table], new)


def _kept(game: SavedGame) -> KeptGame:
    was_given_up = game.outcome is not None and game.outcome.reason == "abandoned"
    return KeptGame(game.signed, None, game.secret, game.played, game.is_left or was_given_up)
