"""What a seat has saved of its evening, and what it next wants saved, sent and shown."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from protocol.evening.results import GameResult, Played
from protocol.events import Event
from protocol.journal import Batch, Saved
from protocol.table import SignedTable


@dataclass(frozen=True)
class KeptGame:
    signed: SignedTable
    time: int | None = None  # of its deal
    secret: bytes | None = field(default=None, repr=False)  # ours, once we have entered it
    played: Played | None = None  # None while its journal is ahead of any judgement
    is_left: bool = False  # we gave it up, and never take it up again


class Storage(Protocol):
    def games(self) -> list[KeptGame]:
        """In the order in which they were first kept."""

    def journal(self, of: bytes) -> Saved:
        """By a table's id. Under the evening's, the facts are kept and the notes are scratch."""


@dataclass
class Output:
    """Save the first three in one transaction; then send, and then show."""

    games: dict[bytes, KeptGame] = field(default_factory=dict)  # that are new or have changed
    rows: list[tuple[bytes, Batch]] = field(default_factory=list)
    results: dict[bytes, GameResult] = field(default_factory=dict)  # for lists of past games
    send: list[tuple[bytes, bytes]] = field(default_factory=list)  # to a link key
    events: list[Event] = field(default_factory=list)
    is_mid_game: bool = False  # a game is on, and the rest of the evening was not looked at

    @property
    def must_sync(self) -> bool:
        is_ours = any(game.secret for game in self.games.values())
        return is_ours or any(batch.must_sync for _, batch in self.rows)


class Outbox:
    """Gathers one `Output` from all the parts of a seat."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._output = Output()

    def journal(self, of: bytes) -> Saved:
        """With the rows that are yet to be saved."""
        saved = self._storage.journal(of)
        for _, batch in (each for each in self._output.rows if each[0] == of):
            saved.add(batch)
        return saved

    def keep(self, table: bytes, game: KeptGame) -> None:
        self._output.games[table] = game

    def save(self, of: bytes, batch: Batch) -> None:
        if batch.keep or batch.scratch or batch.clear_scratch:
            self._output.rows.append((of, batch))

    def record(self, table: bytes, result: GameResult) -> None:
        self._output.results[table] = result

    def send(self, packets: Iterable[tuple[bytes, bytes]]) -> None:
        self._output.send += packets

    def show(self, *events: Event) -> None:
        self._output.events += events

    def take(self, is_mid_game: bool = False) -> Output:
        output, self._output = self._output, Output()
        output.is_mid_game = is_mid_game
        return output
