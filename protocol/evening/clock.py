"""Time as a seat has lived it. A seat that slept must not take that for the others' silence."""

# A seat that is running is woken at least three times a second.
_LONGEST_BLINK = 0.5


class AwakeClock:
    def __init__(self, now: float) -> None:
        self.asleep = 0.0  # seconds so far, which every clock of the seat leaves out
        self._last = now

    def read(self, now: float) -> float:
        self.asleep += max(0, now - self._last - _LONGEST_BLINK)
        self._last = max(self._last, now)
        return self._last - self.asleep
