"""The game that a seat plays or watches now: its node, tied to the evening's links and storage."""

from collections.abc import Callable, Collection
from typing import TypeAlias

from protocol.evening.copies import evidence_bits, judged
from protocol.evening.links import Numbering
from protocol.evening.pool import DealtGame
from protocol.evening.results import Played
from protocol.evening.storage import Outbox
from protocol.events import Event
from protocol.journal import Saved
from protocol.seat.node import Node
from protocol.table import Keys, Table

NodeType: TypeAlias = Callable[[Table, Keys | None, float, Saved | None], Node]


class Sitting:
    def __init__(
        self, game: DealtGame, keys: Keys | None, node_type: NodeType, outbox: Outbox, now: float
    ) -> None:
        """Without `keys` we only watch. Raises `Malformed` if its journal is damaged."""
        saved = outbox.journal(game.id)
        self.game = game
        self.node = node_type(game.table, keys, now, saved if saved.keep or saved.scratch else None)
        self._outbox = outbox
        self._numbering = Numbering(entrant.link_key for entrant in game.table.entrants)
        self._played: Played | None = None

    @property
    def is_on(self) -> bool:
        return not self.node.end

    @property
    def is_ours(self) -> bool:
        return self.node.signer is not None

    def receive(self, link: bytes, packet: bytes, now: float) -> None:
        self.node.receive(self._numbering.number(link), packet, now)

    def draw_on(self, links: Collection[bytes], now: float) -> None:
        """Seats that do not play this game may hold more of it all the same."""
        replica = self.node.replica
        replica.sources = {self._numbering.number(link) for link in links}
        is_cut_off = self.node.is_paused or not self.is_ours
        for source in replica.sources if self.is_on and is_cut_off else ():
            replica.ask(source, now)

    def flush(self, every_row: bool = False) -> list[Event]:
        batch = self.node.take(every_row)
        self._outbox.save(self.game.id, batch)
        if batch.send:
            self._outbox.send(self._numbering.addressed(batch.send))
        return batch.events

    def played(self) -> Played:
        node, board = self.node, self.node.replica.board
        held = node.game.position.step, evidence_bits(board, len(self.game.keys))
        if self._played is None or (self._played.steps, self._played.evidence) != held:
            self._played = judged(node.game, board, node.ending.evidence)
        return self._played
