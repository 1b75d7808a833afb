"""Whom a seat has itself seen drop out of a game. It names nobody on another's word.

Two players who both leave a game, each naming the other, look alike to a third: one may have
stalled, or the other may have lied. All that tells them apart is that one of them fell silent
first, while others could be heard.
"""

from collections.abc import Collection
from math import inf

from protocol.evening.attendance import Attendance
from protocol.evening.pool import DealtGame

# Time enough to learn that one who is back gave up while it was out, and too little for it to
# find the game deserted, and give up for that.
_BACK_SECONDS = 1.0


class Witness:
    def __init__(self, game: DealtGame, who: Attendance, me: bytes) -> None:
        self.dropped_out: set[bytes] = set()
        self.steady: set[bytes] = set()  # heard for all of `grace`, and not on our own machine
        self._game = game
        self._who = who
        own = game.voices.get(me, me)
        self._others = {key for key, voice in game.voices.items() if voice != own}
        self._unheard_at = dict.fromkeys(self._others, -inf)
        self._has_slept = False

    def note_sleep(self) -> None:
        self._has_slept = True

    def review(self, gave_up: Collection[bytes], now: float) -> None:
        """Those who `gave_up` before they fell silent have not dropped out."""
        unheard = self._others.difference(() if self._has_slept else self._who.neighbours(now))
        self._has_slept = False
        self._unheard_at |= dict.fromkeys(unheard, now)
        heard_for = {key: now - when for key, when in self._unheard_at.items()}
        self.steady = {key for key in heard_for if heard_for[key] >= self._game.rules.grace}
        back = {key for key in heard_for if heard_for[key] >= _BACK_SECONDS}
        self.dropped_out |= unheard.difference(gave_up)
        self.dropped_out -= back.difference(gave_up)
        if not self.steady:  # it may be our own network that has failed
            self.dropped_out.clear()
