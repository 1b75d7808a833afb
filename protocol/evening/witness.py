"""Whom a seat has itself seen drop out of a game. It names nobody on another's word.

Two players who both leave a game, each naming the other, look alike to a third: one may have
stalled, or the other may have lied. All that tells them apart is that one of them fell silent
first, while others could be heard.
"""

from collections.abc import Collection
from math import inf

from protocol.evening.attendance import Attendance
from protocol.evening.pool import DealtGame

_BACK_SECONDS = 1.0  # in which we learn that one who is back gave up while it was out


class Witness:
    def __init__(self, game: DealtGame, who: Attendance, me: bytes) -> None:
        self.dropped_out: set[bytes] = set()
        self.steady: set[bytes] = set()  # heard for all of `grace`, and not on our own machine
        self._doubted: set[bytes] = set()  # who dropped out, even if our network has since failed
        self._game = game
        self._who = who
        own = game.voices.get(me, me)
        self._others = {key for key, voice in game.voices.items() if voice != own}
        self._unheard_at = dict.fromkeys(self._others, -inf)
        self._stopped_at = -inf
        self._has_slept = False

    def note_sleep(self) -> None:
        self._has_slept = True

    def note_break(self, now: float) -> None:
        self._stopped_at = now

    def review(self, gave_up: Collection[bytes], accusing: Collection[bytes], now: float) -> None:
        """One who `gave_up` before it fell silent has not dropped out. One who comes back is
        forgiven, unless it is `accusing` those who stayed."""
        unheard = self._others.difference(() if self._has_slept else self._who.neighbours(now))
        self._has_slept = False
        self._unheard_at |= dict.fromkeys(unheard, now)
        heard_for = {key: now - when for key, when in self._unheard_at.items()}
        self.steady = {key for key in heard_for if heard_for[key] >= self._game.rules.grace}
        forgiven = {key for key in heard_for if heard_for[key] >= _BACK_SECONDS} - {*accusing}
        self.dropped_out = self.dropped_out.union(unheard.difference(gave_up)) - forgiven
        if not self.steady:  # it may be our own network that has failed
            self.dropped_out.clear()
        self._doubted = (self._doubted | self.dropped_out) - forgiven

    def believes(self, key: bytes) -> bool:
        return key in self.steady - self._doubted

    def is_within_grace(self, key: bytes, now: float) -> bool:
        """Whether it has dropped out, and may yet come back in time."""
        silence = min(self._who.silence(key, now), now - self._stopped_at)
        return key in self.dropped_out and silence < self._game.rules.grace
