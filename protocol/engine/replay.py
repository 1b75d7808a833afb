"""What a game provides if its hidden play is checked afterwards, from the game secrets."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, Protocol

import msgspec

from protocol.dice import Dice
from protocol.engine.referee import Referee, Setting
from protocol.events import Fault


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
    def __init__(self, setting: Setting[Any], phase: str) -> None:
        super().__init__(setting.table, setting.seats, setting.step, phase)
        self.claimed_secrets: dict[int, bytes] = {}  # by seat: those that were published in play

    @abstractmethod
    def replay(self, seat: int, secret: bytes) -> ReplayedHand: ...

    @abstractmethod
    def reveal(self, hands: Mapping[int, Any]) -> Revealed:
        """`hands` are what `replay` gave, by seat."""
