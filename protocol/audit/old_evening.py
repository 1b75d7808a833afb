"""Judges an evening of release 0.2.0: each game from its record, and the links from its log."""

from protocol.audit.evening_verdict import EveningAudit, GameFiles
from protocol.audit.verdict import Verdict
from protocol.engine.game import Game
from protocol.errors import Malformed
from protocol.evening.facts import Outset
from protocol.evening.format1.going_on import is_going_on
from protocol.evening.format1.ledger import GameResult
from protocol.evening.format1.state import Evening, Phase
from protocol.evening.record import EveningReader


class OldAuditor:
    """Holds one game in memory at a time, besides those that lack a secret."""

    def __init__(self, outset: Outset, files: GameFiles) -> None:
        self._evening = Evening(outset)
        self._files = files
        self._verdicts: list[Verdict] = []
        self._at_fault: set[str] = set()
        self._unscored: set[int] = set()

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
            self._files.complain(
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
        games = [
            self._files.judged(signed.table, verdict, result)
            for signed, verdict, result in zip(evening.tables, self._verdicts, results, strict=True)
        ]
        at_fault = self._at_fault | {
            p.name for p in evening.people.by_name.values() if p.is_at_fault
        }
        return self._files.conclude(
            games, self._verdicts, ledger.scores(), at_fault, tuple(went_on)
        )

    def _judge(self) -> tuple[Game | None, GameResult | None]:
        """The latest game and its result by its own record, if that shows its end."""
        evening = self._evening
        found = self._files.judge(evening.table.id, len(evening.tables))
        self._verdicts.append(found.verdict)
        self._at_fault.update(found.seats[fault.seat] for fault in found.faults)
        if found.working is None or found.working.conclusion is None:
            return None, None
        played = found.working.game
        proven = (played.signers[fault.seat] for fault in found.faults)
        return played, GameResult.in_match(played, found.working.conclusion, proven, evening.match)

    def _score(self) -> None:
        evening, problems = self._evening, len(self._files.problems)
        game, _ = self._judge()
        if game is None:
            self._unscored.add(len(evening.results.games))
            if len(self._files.problems) == problems:
                number = len(evening.tables)
                self._files.complain(f"game {number} ended, but its record does not show how")
        evening.score(game)
