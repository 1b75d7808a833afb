"""A store as the pure evening sees it."""

import time
from collections import Counter

from msgspec.structs import replace

from p2p.store.database import Store, StoredSeat
from p2p.store.saved import Outcome, SavedGame, new_secret
from protocol.evening.identity import Identity
from protocol.evening.messages import Carried, Outset
from protocol.evening.shelf import EVENING, Output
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


class EveningShelf:
    def __init__(self, store: Store) -> None:
        if store.seat.outset is None:
            last = store.games[-1]
            begin_evening(store, Outset(store.game(last).signed, _carried(store)), last)
        assert store.seat.outset
        self.outset = store.seat.outset
        self._store = store
        self._first = store.seat.first_game

    @property
    def identity(self) -> Identity | None:
        """None for a spectator, who has no name."""
        seat = self._store.seat
        secret = self._store.game(self._first).secret if self.games else None
        # A late guest has no secret for the first game, and its knock needs some key for wills.
        keys = seat.keys(secret or seat.seed[::-1])
        return Identity(seat.name, seat.run_by, keys, seat.seed) if seat.name else None

    @property
    def games(self) -> int:
        return len(self._store.games) - self._first

    def _stored(self, index: int) -> int:
        return EVENING if index == EVENING else self._first + index

    def journal(self, index: int) -> Saved:
        return self._store.journal(self._stored(index))

    def save(self, output: Output) -> None:
        if not (output.tables or output.rows or output.results):
            return
        store = self._store
        with store.transaction(output.must_sync):
            for signed, secret in output.tables:
                store.add_game(SavedGame(signed, secret, time.time()))
            for index, batch in output.rows:
                store.save(self._stored(index), batch)
            for index, result in output.results.items():
                outcome = Outcome(result.winners, result.reason, result.result, result.is_excused)
                self.remember(index, outcome=outcome)

    def remember(self, index: int, outcome: Outcome | None = None, resigned: bool = False) -> None:
        old = self._store.game(self._stored(index))
        new = replace(old, outcome=outcome or old.outcome, resigned=resigned or old.resigned)
        if new != old:
            self._store.update_game(self._stored(index), new)
