"""The scores of an evening."""

from collections.abc import Iterable
from typing import Annotated

import msgspec

from p2p.frontend import Scores
from p2p.store.saved import Outcome
from protocol.encoding import PER_SEAT, Bytes32, Wire
from protocol.games import rules_of
from protocol.table import Table

_Count = Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]


class Score(Wire, frozen=True):
    wins: _Count = 0  # in this match
    evening: _Count = 0
    unverified: _Count = 0


class ScoreSheet(Wire, frozen=True, tag="scores"):
    """For a spectator who came late: each entrant's score before this table's game."""

    table: Bytes32
    scores: Annotated[tuple[Score, ...], PER_SEAT]


class Standing:
    """The scores of one evening, by name. A name keeps its keys all evening."""

    def __init__(self, games: Iterable[tuple[Table, Outcome]] = ()) -> None:
        self._scores: dict[str, Score] = {}
        self._champions: tuple[str, ...] = ()
        for table, outcome in games:
            self.add(table, outcome)

    def _carried(self, name: str) -> Score:
        score = self._scores.get(name, Score())
        return Score(0, score.evening, score.unverified) if self._champions else score

    def add(self, table: Table, outcome: Outcome) -> Scores:
        names = dict.fromkeys((*self._scores, *(entrant.name for entrant in table.entrants)))
        self._scores = {name: self._carried(name) for name in names}
        for name in outcome.winners if outcome.counts else ():
            old = self._scores[name]
            marked = outcome.result == "unverified"
            self._scores[name] = Score(old.wins + 1, old.evening + 1, old.unverified + marked)
        needed = rules_of(table).wins
        self._champions = tuple(name for name in names if self._scores[name].wins >= needed)
        scores = self._scores.values()
        return Scores(
            names=tuple(names),
            wins=tuple(score.wins for score in scores),
            evening=tuple(score.evening for score in scores),
            unverified=tuple(score.unverified for score in scores),
            needed=needed,
            champions=self._champions,
            match_over=self.match_over(table),
        )

    def match_over(self, table: Table) -> bool:
        """After `add`. A single game is a whole match, even if it was drawn or tainted."""
        return bool(self._champions) or rules_of(table).wins == 1

    def sheet(self, table: Table) -> ScoreSheet:
        return ScoreSheet(table.id, tuple(self._carried(each.name) for each in table.entrants))

    def adopt(self, table: Table, sheet: ScoreSheet) -> None:
        names = (entrant.name for entrant in table.entrants)
        self._scores = dict(zip(names, sheet.scores, strict=False))
        self._champions = ()
