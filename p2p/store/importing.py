"""Adds a friend's export to a home, once it has been audited."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from p2p.store.books import Shelved, shelved
from p2p.store.database import EVENING, StoredSeat
from p2p.store.home import Home, remove_folder
from p2p.store.reopening import Reopened
from p2p.store.sent import Sent
from protocol.books.past_evening import PastEvening
from protocol.encoding import encode
from protocol.errors import Malformed
from protocol.evening.copies import Evidence
from protocol.evening.facts import Dealt, Fact, Outset, read_fact
from protocol.evening.migration import migrated
from protocol.evening.record import EveningReader
from protocol.evening.storage import KeptGame
from protocol.journal import Saved
from protocol.log.messages import Block
from protocol.provenance import Origin
from protocol.record import Reader
from protocol.table import SignedTable


@dataclass(frozen=True)
class _Record:
    signed: SignedTable
    origin: Origin
    rows: list[Block | Evidence]  # the blocks first


def _records(sent: Sent) -> Iterator[_Record]:
    """One at a time, since each may be large."""
    for opener in sent.games.values():
        with opener() as stream:
            reader = Reader(stream)
            signed = reader.table()
            rows = [each for each in reader.contents() if isinstance(each, Block | Evidence)]
        yield _Record(signed, reader.origin, sorted(rows, key=lambda r: not isinstance(r, Block)))


def _evening_in(sent: Sent) -> tuple[Outset, list[Fact]]:
    assert sent.evening
    with sent.evening() as log:
        reader = EveningReader(log)
        outset = reader.outset()
        if reader.version > 1:
            return outset, list(reader.facts(outset.id))
        blocks = Saved(list(map(encode, reader.blocks())))
    journals: dict[bytes, Saved] = {}
    for record in _records(sent):
        rows = Saved([encode(row) for row in record.rows if isinstance(row, Block)])
        table = record.signed.table.id
        journals[table] = max(journals.get(table, rows), rows, key=lambda each: len(each.keep))
    facts = migrated(outset, blocks, lambda table: journals.get(table, Saved()), None).keep
    return outset, list(map(read_fact, facts))


class _Trial:
    """A store to try an import on, which is only read."""

    def __init__(self, stored: StoredSeat, outset: Outset) -> None:
        self._stored = stored
        self._games = {n: stored.game(n) for n in stored.games[stored.seat.first_game :]}
        self._indexes = {game.signed.table.id: n for n, game in self._games.items()}
        self._indexes[outset.id] = EVENING

    def games(self) -> list[KeptGame]:
        return [KeptGame(g.signed, None, g.secret, g.played) for g in self._games.values()]

    def journal(self, of: bytes) -> Saved:
        return self._stored.journal(self._indexes[of]) if of in self._indexes else Saved()


def _pour(past: PastEvening, facts: list[Fact], sent: Sent) -> bool:
    """Returns whether anything was new. Raises `Malformed` if something does not fit."""
    before = past.fingerprint
    for fact in facts:
        # A fork is judged by its game's blocks, which come afterwards.
        with contextlib.suppress(Malformed):
            past.add_fact(fact)
    for record in _records(sent):
        if record.signed.table.id not in past.pool.games:
            raise Malformed("it does not follow a game that this home holds")
        past.add_game(record.signed.table.id, record.rows)
    for fact in facts:
        past.add_fact(fact)
    past.work(0)  # which takes the proofs out of any fork
    return past.fingerprint != before


def _add_to(home: Home, folder: str, facts: list[Fact], sent: Sent) -> bool:
    """It is tried in memory first, so that a store is written only for something new and whole."""
    with StoredSeat(home.seat_folder(folder)) as stored:
        assert stored.seat.outset
        trial = PastEvening(stored.seat.outset, _Trial(stored, stored.seat.outset))
        if not _pour(trial, facts, sent):
            return False
    with contextlib.closing(Reopened(home.seat_folder(folder))) as opened:
        _pour(opened.past, facts, sent)
        opened.save()
        opened.date_games()
    return True


def _add_new(
    home: Home, outset: Outset, facts: list[Fact], sent: Sent, time: int | None = None
) -> bool:
    folder = home.new_seat_folder()
    hidden = folder.with_name(f".{folder.name}")
    try:
        with contextlib.closing(Reopened(hidden, outset)) as opened:
            _pour(opened.past, facts, sent)
            opened.save()
            opened.date_games({outset.signed.table.id: time} if time else None)
        hidden.rename(folder)
    finally:
        remove_folder(hidden)
    return True


def _stores_of(held: list[Shelved], outset: Outset) -> list[str]:
    """Those that can take more of this evening, the best first."""
    evenings = [each for each in held if each.summary.id == outset.id]
    given = (copy for each in evenings for copy in each.copies if not copy.name)
    own = (copy for each in evenings for copy in each.copies if copy.name and copy.fingerprint)
    return [copy.folder for copy in (*own, *given)]


def place_in_its_evening(sent: Sent) -> int:
    """Whole evenings go in first, and single games in order, so that each finds the one before."""
    if sent.evening:
        return -1
    with next(iter(sent.games.values()))() as stream:
        return Reader(stream).table().table.number


def import_sent(home: Home, sent: Sent) -> bool:
    """Returns whether anything was new. Raises `Malformed`, `OSError` or a store's errors."""
    held, time = shelved(home), None
    if sent.evening:
        outset, facts = _evening_in(sent)
    else:
        record = next(_records(sent))
        table, deal = record.signed.table, record.origin.deal
        outset, facts, time = Outset(record.signed), list(record.origin.cards), record.origin.time
        before = deal.after if deal else table.previous
        for each in held:
            copy = each.store_for(home.player_name())
            if copy and (table.id in each.folders or before in each.folders):
                is_first = outset.id == each.summary.id
                dealt = [] if is_first else [Dealt(record.signed, deal)]
                with contextlib.suppress(Malformed):  # such as for a guest whom we never saw come
                    return _add_to(home, copy.folder, [*dealt, *facts], sent)
    for folder in _stores_of(held, outset):
        return _add_to(home, folder, facts, sent)
    return _add_new(home, outset, facts, sent, time)
