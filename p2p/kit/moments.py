"""A past game as a run of moments, each of which is one step of a replay."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from protocol.dice import Dice
from protocol.events import Event

if TYPE_CHECKING:  # every seat loads this, and most never audit
    from protocol.audit import Audit


class Moving(NamedTuple):
    """Dice on their way from one seat to another."""

    passer: int
    receiver: int
    dice: Dice | None  # None if they are not known
    has_arrived: bool


class Cheating(NamedTuple):
    """A cheat that the game permits."""

    seat: int
    note: str  # a word to stand beside the name
    words: str


@dataclass(frozen=True)
class Moment:
    """Each mapping is by seat. A hand is listed only if the record shows it."""

    public: tuple[Event, ...] = ()  # what a spectator was told
    heading: str = ""  # says what happens, if no public event does
    notes: Mapping[int, str] = field(default_factory=dict)  # a word to stand beside a name
    # Whose moves it shows, each with how many that seat had made before in this round.
    moves: Mapping[int, int] = field(default_factory=dict)
    name: str = ""  # if the hands change: by what, such as `deal`

    # The rest was hidden at the time.
    as_seen: Mapping[int, tuple[Event, ...]] = field(default_factory=dict)  # in place of `public`
    hands: Mapping[int, Dice] = field(default_factory=dict)  # once it has happened
    marked: Mapping[int, Dice] = field(default_factory=dict)  # the dice of a hand that matter now
    cups: tuple[Moving, ...] = ()
    summary: str = ""
    lines: tuple[str, ...] = ()  # the hands and cups in words, for wherever they are not drawn
    cheats: tuple[Cheating, ...] = ()


def public_moments(audit: "Audit") -> Iterator[Moment]:
    assert audit.working, "a damaged record has no moments"
    return (Moment((event,)) for _, event in audit.working.story)


@dataclass(frozen=True)
class Replaying:
    """How a game adds what was hidden to its public events, once it is over."""

    moments: Callable[["Audit"], Iterable[Moment]] = public_moments
    # From the game's view, for a seat that is not the one to move. It may be empty.
    odds: Callable[[Any], str] = lambda view: ""
