"""Each game's result, from its own blocks and from the secrets that the evening's log holds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from protocol.engine.game import Game
from protocol.engine.secrets import SecretRecovery
from protocol.evening.facts import Carried
from protocol.evening.format1.ledger import GameResult, Ledger
from protocol.evening.format1.messages import Proof
from protocol.log.evidence import is_valid_notice
from protocol.log.messages import FaultProof, Secret
from protocol.table import Table


@dataclass
class _Open:
    """A game that lacks a secret. Only these are kept in memory."""

    game: Game
    secrets: SecretRecovery
    proven: set[int] = field(default_factory=set)
    excused_by: set[str] = field(default_factory=set)


class Results:
    def __init__(self, carried: Sequence[Carried], voice: Callable[[str], str]) -> None:
        self._voice = voice
        self.ledger = Ledger(carried)
        self.games: list[GameResult] = []
        self.open: dict[int, _Open] = {}
        self.changed: set[int] = set()

    def add_abandoned(self, table: Table, match: int) -> None:
        self._add(GameResult(tuple(entrant.name for entrant in table.entrants), match=match))

    def add(self, game: Game, proofs: Iterable[Proof], match: int) -> None:
        index = len(self.games)
        self._add(GameResult(game.names, match=match, wins_needed=game.rules.wins))
        self.open[index] = _Open(game, SecretRecovery(game))
        self.supply(index, proofs)

    def _add(self, result: GameResult) -> None:
        self.changed.add(len(self.games))
        self.games.append(result)
        self.ledger.add(result)

    def is_wanted(self, index: int, proof: Proof) -> bool:
        """Whether it is sound, and tells the log something new."""
        if (lacking := self.open.get(index)) is None:
            return False
        game, secrets = lacking.game, lacking.secrets
        if isinstance(proof, FaultProof):
            keyring = game.position.keyring
            return proof.signer not in lacking.proven and is_valid_notice(keyring, proof)
        is_new = isinstance(proof, Secret) or proof.signer not in secrets.wills
        return is_new and proof.signer not in secrets.secrets and secrets.admits(proof)

    def supply(self, index: int, proofs: Iterable[Proof]) -> None:
        if (lacking := self.open.get(index)) is None:
            return
        for proof in proofs:
            if self.is_wanted(index, proof):
                lacking.secrets.add(proof)
                lacking.proven.update([proof.signer] if isinstance(proof, FaultProof) else [])
        old, conclusion = self.games[index], lacking.secrets.conclude()
        new = GameResult.in_match(lacking.game, conclusion, lacking.proven, old.match)
        self._settle(index, new)
        if not conclusion.unverified:
            del self.open[index]

    def undecided(self, index: int) -> set[str]:
        """Who has yet to agree to count this game. Those who have gone home never will."""
        if index not in self.open or not (result := self.games[index]).is_pending:
            return set()
        return self._asked(result) - self.open[index].excused_by

    def _asked(self, result: GameResult) -> set[str]:
        return set(map(self._voice, set(result.players) - {*result.owing, *result.at_fault}))

    def excuse(self, index: int, name: str) -> None:
        if name in self.undecided(index):
            self.open[index].excused_by.add(name)
            self._settle(index, self.games[index])

    def _settle(self, index: int, result: GameResult) -> None:
        """Asks afresh each time: a player who owed, and no longer does, has yet to agree."""
        asked = self._asked(result)
        is_agreed = bool(asked) and asked <= self.open[index].excused_by
        self._correct(index, replace(result, is_excused=result.is_pending and is_agreed))

    def _correct(self, index: int, result: GameResult) -> None:
        self.ledger.correct(self.games[index], result)
        self.games[index] = result
        self.changed.add(index)
