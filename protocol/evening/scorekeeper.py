"""Keeps a seat's standings in step with what it holds, and says how far they can be relied on."""

from collections.abc import Collection

from protocol.evening.archive import Archive
from protocol.evening.events import Scores
from protocol.evening.pool import Pool
from protocol.evening.results import GameResult
from protocol.evening.standings import Standings
from protocol.evening.storage import Outbox


class Scorekeeper:
    def __init__(self, pool: Pool, archive: Archive, outbox: Outbox) -> None:
        self.standings = Standings(pool, archive.played)
        self.has_scores = False
        self._pool = pool
        self._archive = archive
        self._outbox = outbox
        self._from: tuple[int, int] | None = None
        self._recorded: dict[bytes, GameResult] = {}
        self._scores: dict[bytes, Scores] = {}

    def refresh(self) -> bool:
        """Returns whether anything that they rest on has changed."""
        source = len(self._pool.facts), self._archive.version
        if source == self._from:
            return False
        self._from, self._scores = source, {}
        self.standings = Standings(self._pool, self._archive.played)
        games = self.standings.games
        self.has_scores = bool(self._pool.outset.carried) or any(
            scored.is_closed for scored in games.values()
        )
        for table, scored in games.items():
            is_over = scored.is_closed or self._archive.kept[table].is_left
            if is_over and self._recorded.get(table) != scored.result:
                self._recorded[table] = scored.result
                self._outbox.record(table, scored.result)
        return True

    def scores(self, table: bytes) -> Scores:
        if table not in self._scores:
            self._scores[table] = self.standings.scores(table)
        return self._scores[table]

    def lacks_the_latest(self, unchecked: Collection[bytes]) -> bool:
        """Whether a game that is yet to be checked bears on what is played next."""
        if not unchecked:
            return False
        standings, latest = self.standings, self.standings.latest
        last = standings.games.get(latest.id)
        match = [scored.game.extends for scored in last.back_through_the_match()] if last else []
        return any(
            self._pool.games[table].rank >= latest.rank
            or (table in match and latest.rules.wins > 1)
            for table in unchecked
            if not standings.is_closed(table)
        )
