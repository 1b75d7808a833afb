"""House rules: how a game declares one, and those that every game has."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from protocol.errors import BadSetting
from protocol.limits import MAX_SEATS

SWITCH = ("on", "off")
_SWITCH_WORDS = {"yes": "on", "true": "on", "no": "off", "false": "off"}


def folded(name: str) -> str:
    """Equal for the ways in which people type one name: Liar's Dice, liars-dice, liars_dice."""
    return re.sub(r"[\s'’`_-]", "", name.casefold())


@dataclass(frozen=True)
class Option:
    """A released default never changes, since a table lists only the rules that differ."""

    name: str
    default: str
    values: range | tuple[str, ...]
    meaning: str
    since: int = 2  # the first protocol version that has it
    synonyms: Mapping[str, str] = field(default_factory=dict, compare=False)
    read: Callable[[str], object] = str  # for values that are neither numbers nor a switch

    @property
    def allowed(self) -> str:
        if isinstance(self.values, range):
            return f"{self.values[0]} to {self.values[-1]}"
        return f"{', '.join(self.values[:-1])} or {self.values[-1]}"

    def tidy(self, value: str) -> str:
        """The one spelling of `value` that goes into a table."""
        text = value.strip().lower()
        if isinstance(self.values, range):
            if text.isdecimal() and len(text) < 10 and int(text) in self.values:
                return str(int(text))
        else:
            words = _SWITCH_WORDS if self.values == SWITCH else self.synonyms
            if tidy := ({folded(each): each for each in self.values} | {**words}).get(folded(text)):
                return tidy
        raise BadSetting(f"{self.name} may be {self.allowed}, not {value!r:.40}")

    def typed(self, value: str) -> object:
        if isinstance(self.values, range):
            return int(value)
        return value == "on" if self.values == SWITCH else self.read(value)


EVERY_TABLE = (
    Option("turn", "120", range(86401), "seconds to choose before a safe move; 0 is no limit", 1),
    Option("grace", "30", range(1, 86401), "seconds that the table waits for a missing seat", 1),
    Option("wins", "1", range(1, 1001), "games that a player must win to take the match", 1),
    Option("stake", "0", range(1_000_001), "chips that each player puts into a game's pot"),
)


@dataclass(frozen=True)
class HouseRules:
    """One table's rules. A game extends it with a field for each of its own options."""

    game: str
    title: str
    settings: tuple[tuple[str, str], ...]  # every option of the table's version, in order
    changed: tuple[tuple[str, str], ...]  # those of them that are not at their default
    turn: int
    grace: int
    wins: int
    stake: int

    @property
    def fewest_seats(self) -> int:
        return 2

    def seats_hint(self, seats: int) -> str:
        """The rule that would allow so many seats, if there is one."""
        return ""

    def check_seats(self, seats: int) -> None:
        if not self.fewest_seats <= seats <= MAX_SEATS:
            raise BadSetting(
                f"{self.title} takes {self.fewest_seats} to {MAX_SEATS} seats, "
                f"not {seats}{self.seats_hint(seats)}"
            )
