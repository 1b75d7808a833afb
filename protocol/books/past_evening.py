"""An evening that is over, opened again so that it can be added to. Nobody is seated at it."""

from collections.abc import Collection, Iterable

from protocol.books.summary import fingerprint
from protocol.encoding import encode
from protocol.errors import Malformed
from protocol.evening.archive import Archive
from protocol.evening.copies import Evidence
from protocol.evening.facts import Fact, Outset, read_fact
from protocol.evening.notes import NoteBoard
from protocol.evening.pool import Pool
from protocol.evening.scorekeeper import Scorekeeper
from protocol.evening.storage import Outbox, Output, Storage
from protocol.evening.sync import Sync
from protocol.log.messages import Block


class PastEvening:
    def __init__(self, outset: Outset, storage: Storage) -> None:
        self._outbox = outbox = Outbox(storage)
        self.pool = Pool(outset, lambda fork: self.archive.copy_of(fork.table).is_fork(fork))
        for data in outbox.journal(outset.id).keep:
            self.pool.add(read_fact(data))
        self.archive: Archive = Archive(self.pool, storage.games(), outbox)
        self._sync = Sync(self.pool, NoteBoard(outset.id, None, ()), self.archive, outbox)
        for table, kept in list(self.archive.kept.items()):
            if kept.played is None or (kept.secret and kept.played.result.is_pending):
                self.archive.judge(table)  # which adds a secret of ours that others wait for
        self._scorekeeper = Scorekeeper(self.pool, self.archive, outbox)

    @property
    def fingerprint(self) -> bytes:
        return fingerprint(self.pool, self.archive.played)

    def is_about(self, table: bytes) -> bool:
        return table == self.pool.id or table in self.pool.games

    def add_fact(self, fact: Fact, is_ours: bool = False) -> None:
        """Raises `Malformed` if the pool refuses it."""
        self._sync.publish(fact, is_ours)

    def add_game(self, table: bytes, rows: Iterable[Block | Evidence]) -> None:
        """From a record, with its blocks first. Raises `Malformed` if one does not fit."""
        copy, fork = self.archive.copy_of(table), None
        for row in rows:
            if not isinstance(row, Block):
                copy.take_evidence(row)
            elif fork is None and (fork := copy.take_block(row, encode(row))):
                copy.take_proofs_from(fork)
        self.archive.judge(table, copy)
        if fork:
            self.add_fact(fork)

    def receive(self, link: bytes, table: bytes, packet: bytes, now: float) -> None:
        if table == self.pool.id:
            self._sync.receive(link, packet, now)
        elif self.archive.is_awaited(link, table):
            self.archive.take_answer(packet, now)
        elif self._sync.may_serve(link, now):
            self.archive.serve(link, table, packet)

    def greet(self, links: Collection[bytes], now: float) -> None:
        self._sync.greet(links, None, (), None, now)

    def work(self, now: float) -> None:
        self.archive.work((), self._sync.links_heard(now), now)
        for fork in self.archive.take_forks():
            try:
                self.add_fact(fork)
            except Malformed:
                continue  # the evening is full

    def take(self) -> Output:
        self._scorekeeper.refresh()
        self._sync.flush(())
        return self._outbox.take()
