"""What the audit of an evening gives, and the records that it judges, in either format."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeAlias

import msgspec

from protocol.audit.verdict import Audit, Verdict, audit
from protocol.errors import Malformed
from protocol.evening.events import Scores
from protocol.evening.results import GameResult
from protocol.games import game_named
from protocol.record import Reader
from protocol.table import Table

Opener: TypeAlias = Callable[[], BinaryIO]

_WORST_FIRST: tuple[Verdict, ...] = ("damaged", "faults", "unfinished", "unverified", "clean")
_NO_SCORES = Scores((), (), (), (), 1, (), True)


@dataclass(frozen=True)
class JudgedGame:
    table: str
    title: str
    files: tuple[str, ...]
    verdict: Verdict  # `damaged` if it is missing
    result: GameResult | None  # None if it did not end, as far as the records show
    played: int | None = None


@dataclass(frozen=True)
class EveningAudit:
    verdict: Verdict
    problems: tuple[str, ...]  # why it is `damaged`
    games: tuple[JudgedGame, ...] = ()
    scores: Scores = _NO_SCORES
    foreign: tuple[str, ...] = ()  # files
    at_fault: tuple[str, ...] = ()
    went_on: tuple[tuple[str, ...], ...] = ()  # in format 1: who went on without a quorum

    def to_json(self) -> dict[str, Any]:
        """What `undercup audit --evening --json` prints."""
        scores = self.scores
        return {
            "verdict": self.verdict,
            **({"message": "; ".join(self.problems)} if self.problems else {}),
            "games": [game.table for game in self.games],
            "verdicts": [game.verdict for game in self.games],
            "wins": dict(zip(scores.names, scores.evening, strict=True)),
            "pending": dict(zip(scores.names, scores.unverified, strict=True)),
            "chips": dict(zip(scores.names, scores.chips, strict=True)),
            "payments": msgspec.to_builtins(scores.payments),
            "owing": scores.owing,
            "at_fault": self.at_fault,
            "missing": [game.table for game in self.games if not game.files],
            "foreign": self.foreign,
            "went_on": self.went_on,
        }


class GameFiles:
    """The records that come with an evening, by name. Copies of one game are merged."""

    def __init__(self, records: Mapping[str, Opener]) -> None:
        self.problems: list[str] = []
        self._records = records
        self._played: dict[bytes, int | None] = {}
        self._names: dict[bytes, list[str]] = {}  # by table id
        for name, opener in sorted(records.items()):
            try:
                with opener() as stream:
                    self._names.setdefault(Reader(stream).table().table.id, []).append(name)
            except Malformed as error:
                self.problems.append(f"{name} cannot be used: {error}")

    def __contains__(self, table: bytes) -> bool:
        return table in self._names

    def openers(self, table: bytes) -> Iterator[Opener]:
        return (self._records[name] for name in self._names.get(table, ()))

    def complain(self, problem: str) -> None:
        self.problems.append(problem)

    def judge(self, table: bytes, number: int) -> Audit:
        names, game = self._names.get(table), f"game {number} (table {table.hex()[:8]})"
        if not names:
            self.complain(f"{game} is missing")
            return Audit("damaged")
        with ExitStack() as opened:
            found = audit(*(opened.enter_context(opener()) for opener in self.openers(table)))
        self._played[table] = found.played
        if found.working is None:
            self.complain(f"{game}, in {' and '.join(names)}: {found.message}")
        return found

    def judged(self, table: Table, verdict: Verdict, result: GameResult | None) -> JudgedGame:
        names = tuple(self._names.get(table.id, ()))
        title, played = game_named(table.game).title, self._played.get(table.id)
        return JudgedGame(table.id.hex(), title, names, verdict, result, played)

    def conclude(
        self,
        games: Sequence[JudgedGame],
        verdicts: Iterable[Verdict],
        scores: Scores,
        at_fault: Iterable[str],
        went_on: tuple[tuple[str, ...], ...] = (),
    ) -> EveningAudit:
        """The evening's verdict is the worst of `verdicts`, and of what is wrong beside them."""
        tables = {game.table for game in games}
        foreign = {
            name: table.hex()
            for table, names in self._names.items()
            for name in names
            if table.hex() not in tables
        }
        strays = (
            f"{name} (table {at[:8]}) is no game of this evening" for name, at in foreign.items()
        )
        problems, cheats = (*self.problems, *strays), tuple(sorted(at_fault))
        found = {*verdicts, "faults" if cheats else "clean", "damaged" if problems else "clean"}
        found.add("unverified" if scores.owing else "clean")
        worst = next(verdict for verdict in _WORST_FIRST if verdict in found)
        return EveningAudit(worst, problems, tuple(games), scores, tuple(foreign), cheats, went_on)
