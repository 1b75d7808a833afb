"""A past game as a run of moments, each of which is one step of a replay."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from protocol.audit import Audit
from protocol.dice import Dice
from protocol.events import Event


class Moving(NamedTuple):
    """Dice on their way from one seat to another."""

    passer: int
    receiver: int
    dice: Dice | None  # None if the record does not show them
    has_arrived: bool


@dataclass(frozen=True)
class Moment:
    """A hand is listed only if the record shows it. All else is by seat, too."""

    public: tuple[Event, ...] = ()  # what a spectator was told
    private: Mapping[int, tuple[Event, ...]] = field(default_factory=dict)  # and one seat besides
    hands: Mapping[int, Dice] = field(default_factory=dict)  # once it has happened
    movers: tuple[int, ...] = ()  # whose moves it shows
    # The rest was hidden at the time.
    name: str = ""  # of a moment that no public event marks: `pass`
    summary: str = ""
    lines: tuple[str, ...] = ()  # what each seat did
    cheats: tuple[str, ...] = ()
    notes: Mapping[int, str] = field(default_factory=dict)  # a few words to stand beside a hand
    marked: Mapping[int, Dice] = field(default_factory=dict)  # the dice of a hand that matter now
    cups: tuple[Moving, ...] = ()


@dataclass(frozen=True)
class Replaying:
    """How a game adds what was hidden to its public events."""

    # Told whether the game is over. If it is not, no moment has a hand.
    moments: Callable[[Audit, bool], Iterable[Moment]]
    odds: Callable[[Any], str]  # from the game's view, for a seat that is not moving; may be empty


def public_moments(events: Iterable[Event]) -> Iterator[Moment]:
    return (Moment((event,)) for event in events)
