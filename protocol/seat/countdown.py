"""Keeps one seat's countdown in step with the table's, across a pause, a sleep or a restart."""

from protocol.encoding import encode
from protocol.log.messages import Elapsed
from protocol.seat.deadlines import StepDeadlines
from protocol.seat.prompt import PendingPrompt
from protocol.seat.replica import Replica

# A seat that was away trusts the others' clocks, but never so far that it has no time to move.
_LEAST_SECONDS_LEFT = 5.0
_DRIFT_SECONDS = 1.0  # below which two countdowns count as the same


class SharedCountdown:
    def __init__(
        self, replica: Replica, deadlines: StepDeadlines, pending: PendingPrompt, turn: float
    ) -> None:
        self._replica = replica
        self._deadlines = deadlines
        self._pending = pending
        self._turn = turn
        self._missed_step: int | None = None  # one of which our own clock has missed a part

    def note_sleep(self) -> None:
        self._missed_step = self._replica.position.step

    def delay(self, seconds: float) -> None:
        self._deadlines.started += seconds
        self._pending.deadline += seconds

    def tell(self, now: float) -> None:
        replica, gone = self._replica, now - self._deadlines.started
        if self._deadlines.is_timed and gone >= _DRIFT_SECONDS and replica.me in replica.members:
            told = Elapsed(replica.position.step, int(10 * gone))
            replica.relay.send(replica.members, encode(told))

    def adopt(self, now: float) -> None:
        """Takes the account that leaves most time, so that a rival cannot hurry us by lying."""
        starts = self._replica.turn_starts.values()
        if starts and self._missed_step == self._replica.position.step:
            ours = self._deadlines.started
            earliest = min(ours, now + _LEAST_SECONDS_LEFT - self._turn)
            if abs(drift := max(earliest, *starts) - ours) >= _DRIFT_SECONDS:
                self.delay(drift)
                self._deadlines.show_turn_again()
