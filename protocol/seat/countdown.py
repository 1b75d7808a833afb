"""Keeps one seat's countdown in step with the table's, across a pause, a sleep or a restart."""

from protocol.encoding import encode
from protocol.limits import MAX_STEPS
from protocol.log.messages import Elapsed
from protocol.log.replica import Replica
from protocol.seat.deadlines import StepDeadlines
from protocol.seat.prompt import PendingPrompt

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
        self._missed_until = -1  # the last step of which our own clock may have missed a part
        self._taken: dict[int, float] = {}  # from this step's countdown, on the others' word

    def note_sleep(self) -> None:
        self._missed_until = MAX_STEPS

    def note_signing(self, step: int) -> None:
        """We have caught up. Until now, the table may have been in a later step than ours."""
        self._missed_until = min(self._missed_until, step)

    def tell(self, now: float) -> None:
        replica, gone = self._replica, self._replica.clock.read(now) - self._deadlines.started
        if self._deadlines.is_timed and gone >= _DRIFT_SECONDS and replica.me in replica.members:
            told = Elapsed(replica.position.step, int(10 * gone))
            replica.relay.send(replica.audience(now), encode(told))

    def adopt(self, now: float) -> None:
        """Takes the account that leaves most time, so that a rival cannot hurry us by lying.

        Our own clock can only have missed time, so no account may leave more than it does.
        """
        starts, step = self._replica.turn_starts.values(), self._replica.position.step
        if not (starts and self._deadlines.is_timed and step <= self._missed_until):
            return
        ours = self._deadlines.started
        left = min(ours + self._turn, self._pending.deadline) - self._replica.clock.read(now)
        drift = max(max(starts) - ours, min(0, _LEAST_SECONDS_LEFT - left))
        drift = min(drift, taken := self._taken.get(step, 0))
        if abs(drift) >= _DRIFT_SECONDS:
            self._taken = {step: taken - drift}
            self._deadlines.shift(drift)
            self._pending.shift(drift)
