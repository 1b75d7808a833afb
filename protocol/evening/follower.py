"""The evening's games at one seat: the node of the latest, and the journals of the others."""

from collections.abc import Callable, Collection
from math import inf
from typing import TypeAlias

from protocol.encoding import encode
from protocol.engine.game import Game
from protocol.evening.archive import ArchivedGame
from protocol.evening.identity import Identity
from protocol.evening.links import Numbering
from protocol.evening.messages import Proof
from protocol.evening.shelf import Output, Shelf
from protocol.evening.state import Evening
from protocol.events import Event
from protocol.journal import Batch, Saved
from protocol.seat.node import Node
from protocol.table import Keys, Table

NodeType: TypeAlias = Callable[[Table, Keys | None, float, Saved | None], Node]

# Reading a journal back takes time, which a spectator must not be able to demand without pause.
_READ_EVERY = 0.05


class GameFollower:
    def __init__(
        self, evening: Evening, identity: Identity | None, shelf: Shelf, node_type: NodeType
    ) -> None:
        self.node: Node | None = None
        self.index = -1  # of the node's game, or of the last that had one
        self.is_shown = False
        self.output = Output()
        self.proofs: dict[int, list[Proof]] = {}  # of games that were scored from their journals
        self._evening = evening
        self._identity = identity
        self._shelf = shelf
        self._node_type = node_type
        self._numbering = Numbering(())
        self._indexes: dict[bytes, int] = {}
        self._archived: tuple[int, ArchivedGame] | None = None
        self._read_at = -inf
        self._sources: Collection[bytes] = ()

    def keys(self, index: int) -> Keys | None:
        table = self._evening.tables[index].table
        return self._identity.keys_at(table, index == 0) if self._identity else None

    def note_new_tables(self) -> None:
        for index in range(len(self._indexes), len(self._evening.tables)):
            signed = self._evening.tables[index]
            self._indexes[signed.table.id] = index
            if index >= self._shelf.games:
                keys = self.keys(index)
                self.output.tables.append((signed, keys.game_secret if keys else None))

    def open(self, index: int, is_shown: bool, now: float) -> None:
        self.close()
        table, saved = self._evening.tables[index].table, self.output.journal(self._shelf, index)
        self.index, self.is_shown = index, is_shown
        self._numbering = Numbering(entrant.link_key for entrant in table.entrants)
        has_rows = saved.keep or saved.scratch
        self.node = self._node_type(table, self.keys(index), now, saved if has_rows else None)
        self.ask_also(self._sources)
        if self.node.signer is None:  # those who played it may all have gone
            self.node.replica.beat(now)

    def close(self) -> None:
        self.take(every_row=True)
        self.node = self._archived = None

    def ask_also(self, keys: Collection[bytes]) -> None:
        """Peers who did not play this game may have it all the same."""
        self._sources = keys
        if self.node:
            self.node.replica.sources = {self._numbering.number(key) for key in keys}

    def take(self, every_row: bool) -> list[Event]:
        if self.node is None:
            return []
        batch = self.node.take(every_row)
        self.output.add_rows(self.index, batch)
        self.output.send += self._numbering.addressed(batch.send)
        return batch.events

    def finished(self) -> Game | None:
        """Our copy of the latest game, if it has its last block."""
        index = len(self._evening.tables) - 1
        if self.node and self.index == index:
            return self.node.game if self.node.game.is_over else None
        archived = self._archive(index)
        if not (game := archived.replayed()).is_over:
            return None
        self.proofs[index] = archived.proofs
        return game

    def add_proofs(self, index: int, proofs: list[Proof], now: float) -> None:
        """Corrects a game's record with what the evening's log has brought."""
        if self.node and self.index == index:
            self.node.finish(proofs, now)
        elif proofs:
            board = self._archive(index).board
            self.output.add_rows(index, Batch([encode(p) for p in proofs if board.is_next(p)]))
            self._archived = None

    def _archive(self, index: int) -> ArchivedGame:
        if self._archived is None or self._archived[0] != index:
            saved = self.output.journal(self._shelf, index)
            self._archived = index, ArchivedGame(self._evening.tables[index].table, saved)
        return self._archived[1]

    def receive(self, key: bytes, table_id: bytes, packet: bytes, now: float) -> None:
        if self.node and table_id == self.node.table_id:
            return self.node.receive(self._numbering.number(key), packet, now)
        index = self._indexes.get(table_id)
        if index is None or index >= len(self._evening.results.games):
            return
        if self._archived is None or self._archived[0] != index:
            if now < self._read_at + _READ_EVERY:
                return
            self._read_at = now
        if answer := self._archive(index).answer(packet):
            self.output.send.append((key, answer))
