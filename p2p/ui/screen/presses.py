"""When a key was really pressed. A terminal tells of a key that is held as of many presses."""

# Longer than a keyboard waits before it starts to repeat, which is 0.66 s under X11.
HELD_SECONDS = 0.7


class Presses:
    def __init__(self) -> None:
        self._action = ""
        self._first = self._last = 0.0

    def began(self, action: str, at: float) -> float:
        """The time at which `action` began to be held down or hammered, and otherwise `at`."""
        if action != self._action or at >= self._last + HELD_SECONDS:
            self._action, self._first = action, at
        self._last = at
        return self._first
