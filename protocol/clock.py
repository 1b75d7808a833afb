"""The clock that countdowns run by. It is handed the time, and can stand still."""

from math import inf


class PausableClock:
    """A deadline by this clock needs no moving when the table takes a break."""

    def __init__(self) -> None:
        self._behind = 0.0
        self._stopped_at: float | None = None

    @property
    def is_running(self) -> bool:
        return self._stopped_at is None

    def read(self, now: float) -> float:
        return now - self._behind if self._stopped_at is None else self._stopped_at

    def pause(self, is_paused: bool, now: float) -> None:
        if is_paused == self.is_running:
            reading = self.read(now)
            self._behind, self._stopped_at = now - reading, reading if is_paused else None

    def when(self, reading: float) -> float:
        """The time at which it will show `reading`, as things stand."""
        return reading + self._behind if self._stopped_at is None else inf
