"""House rules: how a game declares one, and those that every game has."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from protocol.errors import BadSetting
from protocol.limits import MAX_SEATS

SWITCH = ("on", "off")
_SWITCH_WORDS = {"yes": "on", "true": "on", "no": "off", "false": "off"}
_NOTHING = ("none", "no", "off")
_SPANS = re.compile(
    "".join(
        rf"(?:(\d{{1,9}}(?:\.\d{{1,2}})?) ?(?:{unit}) ?)?"
        for unit in ("h|hrs?|hours?", "m|mins?|minutes?", "s|secs?|seconds?")
    )
)


def folded(name: str) -> str:
    """Equal for the ways in which people type one name: Liar's Dice, liars-dice, liars_dice."""
    return re.sub(r"[\s'’`_-]", "", name.casefold())


def whole_number(text: str) -> int | None:
    """A whole number, with or without marks between its thousands."""
    is_whole = re.fullmatch(r"\d{1,9}|[1-9]\d{0,2}([,_'’ ]\d{3}){1,2}", text)
    return int(re.sub(r"\D", "", text)) if is_whole else None


def _chips(text: str) -> int | None:
    text = re.sub(r" ?chips?$", "", text)
    if thousands := re.fullmatch(r"(\d{1,6}) ?k", text):
        return int(thousands[1]) * 1000
    return 0 if text in _NOTHING else whole_number(text)


def _seconds(text: str) -> int | None:
    """`90`, `90s`, `1m30s`, `1.5 minutes` or `1:30`."""
    text = re.sub(r"^(\d+):([0-5]\d)$", r"\1m\2s", text)
    if not (text and (spans := _SPANS.fullmatch(text))):
        return 0 if text in (*_NOTHING, "no limit") else whole_number(text)
    lengths = zip(spans.groups("0"), (3600, 60, 1), strict=True)
    seconds = sum(Fraction(amount) * length for amount, length in lengths)
    return int(seconds) if seconds == int(seconds) else None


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
    number: Callable[[str], int | None] = whole_number  # reads a number as people type it

    @property
    def allowed(self) -> str:
        if isinstance(self.values, range):
            return f"{self.values[0]} to {self.values[-1]}"
        return f"{', '.join(self.values[:-1])} or {self.values[-1]}"

    def tidy(self, value: str) -> str:
        """The one spelling of `value` that goes into a table."""
        text = " ".join(value.lower().split())
        if isinstance(self.values, range):
            if (number := self.number(text)) is not None and number in self.values:
                return str(number)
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
    Option(
        "turn",
        "120",
        range(86401),
        "seconds to choose before a safe move; 0 is no limit",
        1,
        number=_seconds,
    ),
    Option(
        "grace",
        "30",
        range(1, 86401),
        "seconds that the table waits for a missing seat",
        1,
        number=_seconds,
    ),
    Option("wins", "1", range(1, 1001), "games that a player must win to take the match", 1),
    Option(
        "stake",
        "0",
        range(1_000_001),
        "chips that each player puts into a game's pot",
        number=_chips,
    ),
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
