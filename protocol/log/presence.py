"""Who can be heard, and the clocks that decide when a seat is no longer waited for."""

from collections.abc import Collection
from math import inf

from protocol.log.agreement import Clock
from protocol.log.members import Members

WITNESS_GRACE = 3.0


def gap_for(grace: float) -> float:
    """G: a second, or less when `grace` is short, so that removal does not outlast the wait."""
    return min(1.0, max(0.2, grace / 6))


class Presence:
    def __init__(self, me: int | None, turn: float, grace: float, now: float) -> None:
        self.me = me
        self._grace, self.gap = grace, gap_for(grace)
        self._turn = turn or inf
        self._born = now
        self._started = now
        self._quorum_until = -inf
        self._heard: dict[int, float] = {}  # directly, or by a relayed Pulse
        self._heard_directly: dict[int, float] = {}

    def clock(self, now: float) -> Clock:
        return Clock(now, self._started, self.gap)

    def restart(self, now: float) -> None:
        self._started = now

    def advance(self, members: Members, now: float) -> None:
        """Holds the clocks at zero without a quorum, so that our own outage removes nobody.

        Call it before `hear`: a process that slept must notice the silence that it slept through.
        """
        if now <= self._quorum_until:
            return
        recent = self._recent(self._heard, now)
        if members.is_quorum(recent if self.me is None else [*recent, self.me]):
            oldest = min((self._heard[signer] for signer in recent), default=now)
            self._quorum_until = oldest + 2 * self.gap
        else:
            self.restart(now)

    def hear(self, signer: int, now: float, directly: bool) -> None:
        self._heard[signer] = now
        if directly:
            self._heard_directly[signer] = now

    def neighbours(self, now: float) -> list[int]:
        """The seats that have just reached us over a link of their own."""
        return self._recent(self._heard_directly, now)

    def _recent(self, heard: dict[int, float], now: float) -> list[int]:
        return [signer for signer, when in heard.items() if now - when <= 2 * self.gap]

    def silence(self, signer: int, now: float) -> float:
        return 0 if signer == self.me else now - self._heard.get(signer, self._born)

    def deadline(
        self, signer: int, members: Members, choosers: Collection[int], cause: float
    ) -> float:
        """When a seat without an Entry becomes unreachable or overdue, as things stand.

        `cause` is when it had to sign without further thought: infinite if it has not had to yet.
        """
        if signer == self.me:
            return inf
        is_witness = signer in members.witnesses
        grace = min(self._grace, WITNESS_GRACE) if is_witness else self._grace
        if signer in choosers:
            cause = min(cause, self._started + self._turn)
        last_heard = self._heard.get(signer, -inf)
        return max(self._started, min(cause, last_heard)) + grace
