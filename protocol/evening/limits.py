"""How much anyone may add to an evening, in all and in a second. Real play stays far below."""

from typing import NamedTuple

MAX_PEOPLE = 200  # who come to one table in an evening, bots included
MAX_GUESTS_EACH = 64  # whom one seat lets in
MAX_FACTS_EACH = 2000  # and as many deals
MAX_FACTS = 50_000
MAX_STEPS_EACH = 200_000  # of one seat's games, that others fetch and keep
MAX_CLAIMS = 64  # that a seat is a known person under a new key
MAX_VOUCHES = 3  # by one seat on one claim, one for each stance; a fourth is kept, and voids them
CHAT_KEPT = 64  # of each seat's latest lines, for those who missed them


class Rate(NamedTuple):
    each_second: float
    at_once: float


# Chat has an allowance of its own, so that it cannot use up what breaks and votes need. A receiver
# allows more than a sender does, since packets bunch up on their way.
CHAT_SAID = Rate(5, 60)
CHAT_HEARD = Rate(10, 120)
COMMANDS = Rate(10, 60)
NOTES_HEARD = Rate(50, 200)
LINK_WORK = Rate(1000, 4000)  # that one link may ask of us, counted in signatures


class Allowance:
    """A bucket that fills at a steady rate, for each of several senders."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._full_at: dict[bytes, float] = {}

    def spend(self, sender: bytes, now: float, amount: float = 1) -> bool:
        each_second, at_once = self._rate
        full_at = max(self._full_at.get(sender, now), now) + amount / each_second
        if (full_at - now) * each_second > at_once + 1e-6:
            return False
        if sender not in self._full_at:  # spectators come and go
            self._full_at = {key: when for key, when in self._full_at.items() if when > now}
        self._full_at[sender] = full_at
        return True
