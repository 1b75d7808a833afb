"""Games that are over, read back from their journals: to score them, and to serve latecomers."""

from itertools import chain

from protocol.encoding import encode
from protocol.engine.game import Game
from protocol.errors import Malformed
from protocol.evening.messages import Proof
from protocol.games import game_at
from protocol.journal import OwnRow, Saved, read_row
from protocol.log.board import Board
from protocol.log.messages import Block, Packet, Status, read_item, read_packet
from protocol.log.relay import CATCH_UP_ITEMS, leading
from protocol.table import Table

_LAST_ITEMS = 8  # of a packet, among which its Status is


class ArchivedGame:
    def __init__(self, table: Table, saved: Saved) -> None:
        self.board = Board(len(table.entrants))
        self.proofs: list[Proof] = []
        self._table = table
        self._blocks: list[bytes] = []
        for data in saved.keep:
            row = read_row(data)
            if isinstance(row, Block):
                self._blocks.append(data)
            elif not isinstance(row, OwnRow):
                self.board.post(row, data)
                self.proofs += [row] if isinstance(row, Proof) else []

    def replayed(self) -> Game:
        """Its signatures were checked when they came."""
        game = game_at(self._table)
        for data in self._blocks:
            block = read_row(data)
            assert isinstance(block, Block)
            game.apply(block)
        return game

    def answer(self, packet: bytes) -> bytes | None:
        """What the sender's Status shows it to lack."""
        try:
            asked = read_packet(packet)
            items = [read_item(data) for data in asked.items[-_LAST_ITEMS:]]
        except Malformed:
            return None
        for status in (item for item in items if isinstance(item, Status)):
            blocks = self._blocks[status.step : status.step + CATCH_UP_ITEMS]
            if lacking := leading(chain(blocks, self.board.lacking(status.board)), CATCH_UP_ITEMS):
                return encode(Packet(asked.table, tuple(lacking)))
        return None
