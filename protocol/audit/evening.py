"""Judges a whole evening again: each game from its record, and the scores as any seat does."""

from collections.abc import Mapping
from typing import BinaryIO

from protocol.audit.evening_verdict import EveningAudit, GameFiles, Opener
from protocol.audit.old_evening import OldAuditor
from protocol.audit.verdict import Verdict
from protocol.encoding import encode
from protocol.errors import Malformed
from protocol.evening.copies import Evidence, GameCopy
from protocol.evening.facts import Fork, Outset, id_of
from protocol.evening.pool import Pool
from protocol.evening.record import EveningReader
from protocol.evening.results import Played
from protocol.evening.standings import Standings
from protocol.log.messages import Block
from protocol.record import Reader


def audit_evening(log: BinaryIO, records: Mapping[str, Opener]) -> EveningAudit:
    """`records` are the games' files by name, in any order. Copies of one game are merged."""
    reader = EveningReader(log)
    try:
        outset = reader.outset()
        if reader.version == 1:
            return OldAuditor(outset, GameFiles(records)).follow(reader)
        return _Auditor(outset, GameFiles(records)).follow(reader)
    except Malformed as error:
        problem = f"the evening's record cannot be used: {error} ({reader.place})"
        return EveningAudit("damaged", (problem,))


class _Auditor:
    """Holds one game in memory at a time."""

    def __init__(self, outset: Outset, files: GameFiles) -> None:
        self._files = files
        self._pool = Pool(outset, self._is_fork)

    def _is_fork(self, fork: Fork) -> bool:
        """One whose game is missing or damaged cannot be judged, and is reported as that."""
        number = self._pool.games[fork.table].table.number + 1
        is_sound = fork.table in self._files and self._files.judge(fork.table, number).working
        return not is_sound or self._copy(fork.table).is_fork(fork)

    def _copy(self, table: bytes) -> GameCopy:
        """Of records that have been judged sound: the longest, with the evidence from them all."""
        longest, evidence = list[bytes](), list[bytes]()
        for opener in self._files.openers(table):
            with opener() as stream:
                reader = Reader(stream)
                reader.table()
                contents = list(reader.contents())
            blocks = [encode(each) for each in contents if isinstance(each, Block)]
            longest = max(longest, blocks, key=len)
            evidence += (encode(each) for each in contents if isinstance(each, Evidence))
        copy = GameCopy(self._pool.games[table].table, [*longest, *evidence])
        if fork := self._pool.forked.get(table):
            copy.take_proofs_from(fork)
        return copy

    def follow(self, reader: EveningReader) -> EveningAudit:
        pool, files = self._pool, self._files
        for fact in reader.facts(pool.id):
            if id_of(fact) in pool.facts:
                raise Malformed("a fact is repeated")
            pool.check(fact)
            pool.add(fact)
        listed = dict(reader.listed.games)
        if reader.listed.signer not in pool.members or not listed.keys() <= pool.games.keys():
            raise Malformed("its list of games is not this evening's")
        # A deal names the game before it, so an export cannot quietly leave that one out.
        dealt = (pool.games[table] for table in listed)
        named = {game.after for game in dealt if game is not pool.first}
        for table in sorted(named - pool.games.keys()):
            files.complain(f"a game (table {table.hex()[:8]}) is missing, and so is its deal")
        named &= pool.games.keys()
        tables = {*listed, *named, *filter(files.__contains__, pool.games)}
        played: dict[bytes, Played] = {}
        verdicts: dict[bytes, Verdict] = {}
        for number, table in enumerate(sorted(tables, key=lambda at: pool.games[at].rank), 1):
            found = files.judge(table, number)
            verdicts[table] = found.verdict
            if found.working:
                played[table] = self._copy(table).played()
                if played[table].steps < listed.get(table, 0):
                    files.complain(f"game {number} went further than its record shows")
                if found.fork is not None and table not in pool.forked:
                    files.complain(f"game {number} has two records, and they part at a fork")
        return self._conclude(Standings(pool, played), verdicts, reader.listed.playing)

    def _conclude(
        self, standings: Standings, verdicts: Mapping[bytes, Verdict], playing: bytes | None
    ) -> EveningAudit:
        pool, games = self._pool, []
        for table, verdict in verdicts.items():
            scored = standings.games.get(table)
            result = scored.result if scored and (scored.is_closed or table != playing) else None
            games.append(self._files.judged(pool.games[table].table, verdict, result))
        # A game that was given up, or is being played by others, leaves the evening whole.
        counted = (v for table, v in verdicts.items() if v != "unfinished" or table == playing)
        at_fault = (pool.names[key] for key in standings.at_fault)
        return self._files.conclude(games, counted, standings.scores(standings.latest.id), at_fault)
