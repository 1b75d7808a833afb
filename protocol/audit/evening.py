"""Judges a whole evening again: each game from its record, and the links from the evening's."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, BinaryIO, TypeAlias

import msgspec

from protocol.audit.verdict import Verdict, audit
from protocol.engine.game import Game
from protocol.errors import BadText, Malformed
from protocol.evening.events import Scores
from protocol.evening.going_on import is_going_on
from protocol.evening.ledger import GameResult, Ledger
from protocol.evening.record import EveningReader
from protocol.evening.state import Evening, Phase
from protocol.games import game_named
from protocol.record import Reader

Opener: TypeAlias = Callable[[], BinaryIO]

_WORST_FIRST: tuple[Verdict, ...] = ("damaged", "faults", "unfinished", "unverified", "clean")


@dataclass(frozen=True)
class JudgedGame:
    table: str
    title: str
    files: tuple[str, ...]
    verdict: Verdict  # `damaged` if it is missing
    result: GameResult | None  # None if it did not end, as far as the records show


@dataclass(frozen=True)
class EveningAudit:
    verdict: Verdict
    problems: tuple[str, ...]  # why it is `damaged`
    games: tuple[JudgedGame, ...] = ()
    scores: Scores = field(default_factory=lambda: Ledger().scores())
    foreign: tuple[str, ...] = ()  # files
    at_fault: tuple[str, ...] = ()
    went_on: tuple[tuple[str, ...], ...] = ()  # who went on without a quorum, each time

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


def audit_evening(log: BinaryIO, records: Mapping[str, Opener]) -> EveningAudit:
    """`records` are the games' files by name, in any order. Copies of one game are merged."""
    reader = EveningReader(log)
    try:
        evening = Evening(reader.outset())
    except (Malformed, BadText) as error:
        problem = f"the evening's record cannot be used: {error} ({reader.place})"
        return EveningAudit("damaged", (problem,))
    return _Auditor(evening, records).follow(reader)


class _Auditor:
    """Holds one game in memory at a time, besides those that lack a secret."""

    def __init__(self, evening: Evening, records: Mapping[str, Opener]) -> None:
        self._evening = evening
        self._records = records
        self._problems: list[str] = []
        self._files: dict[bytes, list[str]] = {}  # by table id
        self._verdicts: list[Verdict] = []
        self._at_fault: set[str] = set()
        self._unscored: set[int] = set()
        for name, opener in sorted(records.items()):
            try:
                with opener() as stream:
                    self._files.setdefault(Reader(stream).table().table.id, []).append(name)
            except Malformed as error:
                self._problems.append(f"{name} cannot be used: {error}")

    def follow(self, reader: EveningReader) -> EveningAudit:
        evening, went_on = self._evening, []
        try:
            for block in reader.blocks():
                evening.check_final(block)
                if is_going_on(block):
                    went_on.append(
                        tuple(evening.people.signers[e.signer].name for e in block.entries)
                    )
                evening.apply(block)
                if evening.phase is Phase.SCORING:
                    self._score()
                elif len(self._verdicts) < len(evening.results.games):
                    self._judge()  # one that was given up
        except Malformed as error:
            self._problems.append(
                f"the evening's record cannot be followed: {error} ({reader.place})"
            )
        results: list[GameResult | None] = [
            None if index in self._unscored else result
            for index, result in enumerate(evening.results.games)
        ]
        ledger = evening.results.ledger
        if evening.phase is Phase.PLAYING:  # everyone left before the log had closed the last game
            _, last = self._judge()
            results.append(last)
            ledger = ledger.with_also(last) if last else ledger
        return self._verdict(results, ledger.scores(), tuple(went_on))

    def _judge(self) -> tuple[Game | None, GameResult | None]:
        """The latest game and its result by its own record, if that shows its end."""
        table, number = self._evening.table, len(self._evening.tables)
        names, game = self._files.get(table.id, ()), f"game {number} (table {table.id.hex()[:8]})"
        if not names:
            self._verdicts.append("damaged")
            self._problems.append(f"{game} is missing")
            return None, None
        with ExitStack() as opened:
            found = audit(*(opened.enter_context(self._records[name]()) for name in names))
        self._verdicts.append(found.verdict)
        self._at_fault.update(found.seats[fault.seat] for fault in found.faults)
        if found.working is None:
            self._problems.append(f"{game}, in {' and '.join(names)}: {found.message}")
        if found.working is None or found.working.conclusion is None:
            return None, None
        played = found.working.game
        proven = (played.signers[fault.seat] for fault in found.faults)
        return played, GameResult.of(played, found.working.conclusion, proven, self._evening.match)

    def _score(self) -> None:
        evening, problems = self._evening, len(self._problems)
        game, _ = self._judge()
        if game is None:
            self._unscored.add(len(evening.results.games))
            if len(self._problems) == problems:
                number = len(evening.tables)
                self._problems.append(f"game {number} ended, but its record does not show how")
        evening.score(game)

    def _verdict(
        self, results: list[GameResult | None], scores: Scores, went_on: tuple[tuple[str, ...], ...]
    ) -> EveningAudit:
        tables = [signed.table for signed in self._evening.tables]
        games = tuple(
            JudgedGame(
                table.id.hex(),
                game_named(table.game).title,
                tuple(self._files.pop(table.id, ())),
                verdict,
                result,
            )
            for table, verdict, result in zip(tables, self._verdicts, results, strict=True)
        )
        foreign = {name: table for table, names in self._files.items() for name in names}
        self._problems += (
            f"{name} (table {table.hex()[:8]}) is no game of this evening"
            for name, table in foreign.items()
        )
        people = self._evening.people.by_name.values()
        at_fault = tuple(sorted(self._at_fault | {p.name for p in people if p.is_at_fault}))
        verdicts = {*self._verdicts, "faults" if at_fault else "clean"}
        verdicts |= {
            "damaged" if self._problems else "clean",
            "unverified" if scores.owing else "clean",
        }
        worst = next(verdict for verdict in _WORST_FIRST if verdict in verdicts)
        problems = tuple(self._problems)
        return EveningAudit(worst, problems, games, scores, tuple(foreign), at_fault, went_on)
