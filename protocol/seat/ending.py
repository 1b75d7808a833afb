"""How one seat's game comes to an end, and how long the seat then stays for the others."""

import enum
from math import inf

from protocol import events
from protocol.engine.game import Game
from protocol.engine.secrets import SecretRecovery
from protocol.log.messages import FaultProof, Secret, Statement, Will
from protocol.log.replica import Replica
from protocol.seat.parting import Parting


class Stage(enum.Enum):
    PLAYING = enum.auto()
    RESIGNED = enum.auto()  # the game goes on, and we stay until the others know of it
    GATHERING = enum.auto()  # the last block is final, and secrets are awaited
    ENDED = enum.auto()  # we stay until the others have what we have
    DONE = enum.auto()  # nothing is left to do here, not even for the others


class GameEnding:
    def __init__(self, game: Game, replica: Replica, secrets: SecretRecovery, now: float) -> None:
        self.stage = Stage.PLAYING
        self.end: events.End | None = None
        self._secrets_due = now  # by the table's clock
        self._game = game
        self._replica = replica
        self._secrets = secrets
        self._replay_faults: tuple[events.Fault, ...] = ()
        self._parting = Parting(replica, now)

    @property
    def resigned(self) -> bool:
        return self._wants_to_resign and self._replica.me not in self._replica.members

    @property
    def _wants_to_resign(self) -> bool:
        board, me = self._replica.board, self._replica.me
        return me in board.notices and me is not None and bool(board.count(Statement, me))

    @property
    def expelled(self) -> frozenset[int]:
        """The signers who resigned or were at fault, and so are not asked to the next game."""
        game, faults = self._game, [*self._game.referee.faults, *self._replay_faults]
        proven = filter(self._replica.board.is_proven, game.signers)
        return frozenset((*(game.signers[fault.seat] for fault in faults), *proven, *game.resigned))

    @property
    def evidence(self) -> list[FaultProof | Will | Secret]:
        """All that we hold beside the blocks, and on which the result depends."""
        notices = self._replica.board.notices.values()
        proofs = [notice for notice in notices if isinstance(notice, FaultProof)]
        return [*proofs, *self._secrets.evidence()]

    def abandon(self) -> events.End:
        self.end = events.End((), "abandoned", "unverified", self._game.position.parent.hex())
        self.stage, self._replica.is_closed = Stage.DONE, True
        return self.end

    def start_gathering(self, now: float) -> None:
        self.stage = Stage.GATHERING
        self._secrets_due = self._replica.clock.read(now) + self._game.rules.grace

    def stop_gathering(self) -> None:
        self._secrets_due = -inf

    def conclude(self, now: float) -> list[events.Event]:
        """The last events, once no more secrets are worth waiting for."""
        if self._secrets.awaited() and self._replica.clock.read(now) < self._secrets_due:
            return []
        outcome, conclusion = self._game.referee.outcome, self._secrets.conclude()
        assert outcome
        self.end = events.End(
            *outcome,
            conclusion.result,
            self._game.position.parent.hex(),
            conclusion.unverified,
            conclusion.last_dice,
            conclusion.owing,
        )
        self._part(Stage.ENDED, now)
        self._replay_faults = conclusion.faults
        self._replica.ended = True
        self._replica.beat(now)
        return [*conclusion.faults, self.end]

    def linger(self, is_paused: bool, now: float) -> None:
        if self.stage in (Stage.PLAYING, Stage.RESIGNED):
            if not (self._wants_to_resign and (self.resigned or is_paused)):
                self.stage = Stage.PLAYING
                return
            if self.stage is Stage.PLAYING:
                self._part(Stage.RESIGNED, now)
        is_leaving = self.stage in (Stage.RESIGNED, Stage.ENDED)
        if is_leaving and self._parting.is_over(self._replica, self.expelled, now):
            self.stage = Stage.DONE
            self._replica.beat(now)

    def _part(self, stage: Stage, now: float) -> None:
        self.stage, self._parting = stage, Parting(self._replica, now)
