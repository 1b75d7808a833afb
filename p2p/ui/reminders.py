"""The clocks of plain mode. A line cannot be redrawn, so time is told only now and then."""

from collections.abc import Callable

from p2p.frontend import Between, Break
from p2p.kit.sentences import whom
from p2p.kit.view import TableView
from p2p.phrases import duration
from protocol.events import Event, Turn, Waiting

_OWN_MARKS = (5, 10, 30, 60, 300, 600, 1800, 3600)
_OTHERS_MARKS = (30,)
_OFFER_MARKS = (10, 30)
_BREAK_MARKS = (10, 60, 300)
# Naming each seat on turn would double the lines, so only a slow one is named.
_SLOW_SECONDS = 5
_FIRST_REPEAT_SECONDS = 30


def _passed(marks: tuple[int, ...], was_left: float, left: float) -> int | None:
    return next((mark for mark in marks if 0 < left <= mark < was_left), None)


class Reminders:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._was_left = self._rest_was_left = 0.0
        self._slow_at: float | None = None
        self._repeat_after = 0.0

    def notice(self, event: Event) -> None:
        if isinstance(event, Turn):
            self._was_left = event.seconds or 0.0
            self._slow_at = self._clock() + _SLOW_SECONDS
        elif isinstance(event, Between):
            self._was_left = event.seconds or 0.0
        elif isinstance(event, Break):
            self._rest_was_left = event.seconds
        elif isinstance(event, Waiting):
            self._repeat_after = event.waited + _FIRST_REPEAT_SECONDS

    def wait_is_due(self, view: TableView) -> bool:
        """Whether to say again whom the table misses. A long pause is mentioned ever less often."""
        if view.waiting is None or view.evening.rest or view.waited < self._repeat_after:
            return False
        self._repeat_after = 2 * view.waited
        return True

    def countdown(self, view: TableView) -> list[str]:
        evening = view.evening
        if evening.rest:
            was, self._rest_was_left = self._rest_was_left, evening.rest_left
            mark = _passed(_BREAK_MARKS, was, evening.rest_left)
            return [f"The break ends in {duration(mark)}."] if mark else []
        if (left := evening.seconds_to_answer) is not None and not view.paused:
            mark, self._was_left = _passed(_OFFER_MARKS, self._was_left, left), left
            return [f"{duration(mark)} left, and then you sit out."] if mark else []
        return self._turn_countdown(view)

    def _turn_countdown(self, view: TableView) -> list[str]:
        left = view.seconds_left
        if view.waiting or not view.on_turn:
            return []
        yours = view.prompt is not None and view.prompt.turn
        mark = None
        if left is not None:
            # A turn too short for any of the usual marks is told at half time.
            marks = (min(5, view.rules.turn // 2), *_OWN_MARKS) if yours else _OTHERS_MARKS
            mark = _passed(marks, self._was_left, left)
            self._was_left = left
        if yours:
            return [f"{duration(mark)} left, and then a safe move is made for you."] if mark else []
        slow = self._slow_at is not None and self._clock() >= self._slow_at
        others = [seat for seat in view.on_turn if seat != view.seat]
        if not others or not (slow or mark):
            return []
        self._slow_at = None
        verb = "is" if len(others) == 1 else "are"
        clock = f", with {duration(left)} left" if left else ""
        return [f"{whom(view, others)} {verb} still choosing{clock}."]
