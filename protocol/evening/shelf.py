"""What a seat has saved of its evening, and what it next wants saved, sent and shown."""

from dataclasses import dataclass, field
from typing import Protocol

from protocol.evening.ledger import GameResult
from protocol.events import Event
from protocol.journal import Batch, Saved
from protocol.table import SignedTable

EVENING = -1  # stands for the evening's own log, where a game's index is expected


class Shelf(Protocol):
    """Games are counted from the evening's first."""

    @property
    def games(self) -> int: ...

    def journal(self, index: int) -> Saved: ...


@dataclass
class Output:
    """Save the first three in one transaction; then send, and then show."""

    tables: list[tuple[SignedTable, bytes | None]] = field(default_factory=list)  # with our secret
    rows: list[tuple[int, Batch]] = field(default_factory=list)
    results: dict[int, GameResult] = field(default_factory=dict)
    send: list[tuple[bytes, bytes]] = field(default_factory=list)  # to a link key
    events: list[Event] = field(default_factory=list)

    @property
    def must_sync(self) -> bool:
        return bool(self.tables or self.results) or any(batch.must_sync for _, batch in self.rows)

    def add_rows(self, index: int, batch: Batch) -> None:
        if batch.keep or batch.scratch or batch.clear_scratch:
            self.rows.append((index, batch))

    def journal(self, shelf: Shelf, index: int) -> Saved:
        """With the rows that are yet to be saved."""
        saved = shelf.journal(index) if index < shelf.games else Saved()
        for _, batch in (each for each in self.rows if each[0] == index):
            saved.add(batch)
        return saved
