"""What a game provides if its hidden play is checked afterwards, from the game secrets."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping
from typing import Any, Protocol

import msgspec

from protocol.dice import Dice
from protocol.engine.referee import Played, Referee, Setting
from protocol.events import Fault
from protocol.log.messages import Will

FIRST_TO_DEAL_AGAIN = 3  # of the protocol's versions


class PermittedCheat(msgspec.Struct, frozen=True):
    """A move that the game forbids and the protocol allows. It is never a fault."""

    round: int
    seat: int
    kind: str
    neighbour: int  # whom it was done to, or for
    caught_by: int | None = None


class ReplayedHand(Protocol):
    dice: Dice
    faults: list[Fault]
    forged: bool  # it played dice that it did not hold, which taints the game


class Revealed(Protocol):
    """What really happened, as far as the secrets tell."""

    def cheats(self) -> Iterator[PermittedCheat]: ...


class ReplayedReferee(Referee):
    """A seat that vanishes takes its secret along, and nobody can tell whether it forged dice.

    So the rest are dealt new ones, unless the log holds its will. Versions 1 and 2 played on, and
    their results need every seat's secret.
    """

    def __init__(self, setting: Setting[Any], phase: str) -> None:
        super().__init__(setting.table, setting.seats, setting.step, phase)
        self.claimed_secrets: dict[int, bytes] = {}  # by seat: those that were published in play
        self.deals_again = setting.version >= FIRST_TO_DEAL_AGAIN
        self.dealt_in: frozenset[int] = frozenset()  # the seats of the latest deal
        self.wills: dict[int, Will] = {}  # by seat: those that stand in the log

    def advance(self, played: Played) -> None:
        self.wills = {**played.wills, **self.wills}
        super().advance(played)

    @property
    def hands_that_count(self) -> Collection[int]:
        """The seats whose forgery would taint the game."""
        return self.dealt_in if self.deals_again else range(self.seats)

    @property
    def secrets_needed(self) -> Collection[int]:
        """The seats without whose secrets the result is unverified."""
        if not self.deals_again:
            return range(self.seats)
        winners, reason = self.outcome or ((), "")
        return self.dealt_in if winners and reason != "last-seat" else winners

    @abstractmethod
    def replay(self, seat: int, secret: bytes) -> ReplayedHand: ...

    @abstractmethod
    def reveal(self, hands: Mapping[int, Any]) -> Revealed:
        """`hands` are what `replay` gave, by seat."""
