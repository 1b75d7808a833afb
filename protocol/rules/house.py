"""House rules: their names, allowed values and defaults."""

from collections.abc import Mapping
from dataclasses import dataclass

from protocol.errors import BadSetting
from protocol.limits import MAX_SEATS

LIARS_DICE = "liars-dice"
UNDERGROUND = "underground"
TITLES = {LIARS_DICE: "Liar's Dice", UNDERGROUND: "Underground Movement"}
GAMES = tuple(TITLES)


@dataclass(frozen=True)
class Option:
    name: str
    default: str
    values: range | tuple[str, ...]
    meaning: str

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
        elif text in self.values:
            return text
        raise BadSetting(f"{self.name} may be {self.allowed}, not {value!r:.40}")


_SWITCH = ("on", "off")
_EVERY_TABLE = (
    Option("turn", "120", range(86401), "seconds to choose before a safe move; 0 is no limit"),
    Option("grace", "30", range(1, 86401), "seconds that the table waits for a missing seat"),
    Option("wins", "1", range(1, 1001), "games that a player must win to take the match"),
)
OPTIONS = {
    LIARS_DICE: (
        Option("dice", "5", range(1, 11), "dice that each player starts with"),
        Option("wild", "none", ("none", *"123456"), "a face that also counts as the bid's face"),
        Option("lower-face", "on", _SWITCH, "a higher amount may name a lower face"),
        Option("spot-on", "on", _SWITCH, "the player on turn may call spot on"),
        Option("out-of-turn", "on", _SWITCH, "anyone may call bluff at any time"),
        *_EVERY_TABLE,
    ),
    UNDERGROUND: (
        Option("dice", "5", range(5, 11), "dice to start with, and how many alike win"),
        Option(
            "pass-limit",
            "first-round",
            ("first-round", "every-round"),
            "when at most three dice may be passed",
        ),
        Option("rounds", "20", range(1, 1001), "rounds before the game is a draw"),
        Option("two-seats", "off", _SWITCH, "a table of two is allowed"),
        *_EVERY_TABLE,
    ),
}


@dataclass(frozen=True)
class HouseRules:
    """One table's rules. Make it with `house_rules`."""

    game: str
    settings: tuple[tuple[str, str], ...]  # every option of the game, in order, as text
    dice: int
    turn: int
    grace: int
    wins: int
    wild: int | None
    lower_face: bool
    spot_on: bool
    out_of_turn: bool
    limit_every_round: bool
    rounds: int
    fewest_seats: int

    def check_seats(self, seats: int) -> None:
        if not self.fewest_seats <= seats <= MAX_SEATS:
            hint = " (the rule two-seats=on allows 2)" if seats == 2 else ""
            raise BadSetting(
                f"{TITLES[self.game]} takes {self.fewest_seats} to {MAX_SEATS} seats, "
                f"not {seats}{hint}"
            )


def house_rules(game: str, chosen: Mapping[str, str] | None = None) -> HouseRules:
    """The game's defaults, with `chosen` in their place."""
    if game not in OPTIONS:
        raise BadSetting(f"the game may be {' or '.join(GAMES)}, not {game!r:.40}")
    options = {option.name: option for option in OPTIONS[game]}
    values = {name: option.default for name, option in options.items()}
    for name, value in (chosen or {}).items():
        option = options.get(name.strip().lower())
        if option is None:
            raise BadSetting(
                f"{TITLES[game]} has no house rule {name!r:.40}; it has {', '.join(options)}"
            )
        values[option.name] = option.tidy(value)
    wild = values.get("wild", "none")
    return HouseRules(
        game=game,
        settings=tuple(values.items()),
        dice=int(values["dice"]),
        turn=int(values["turn"]),
        grace=int(values["grace"]),
        wins=int(values["wins"]),
        wild=None if wild == "none" else int(wild),
        lower_face=values.get("lower-face") == "on",
        spot_on=values.get("spot-on") == "on",
        out_of_turn=values.get("out-of-turn") == "on",
        limit_every_round=values.get("pass-limit") == "every-round",
        rounds=int(values.get("rounds", 0)),
        fewest_seats=3 if values.get("two-seats") == "off" else 2,
    )
