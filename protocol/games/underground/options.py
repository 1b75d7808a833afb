"""The house rules of Underground Movement."""

from dataclasses import dataclass
from typing import Literal

from protocol.options import SWITCH, HouseRules, Option

UNDERGROUND = "underground"

OPTIONS = (
    Option("dice", "5", range(5, 11), "dice to start with, and how many alike win", 1),
    Option(
        "pass-limit",
        "first-round",
        ("first-round", "every-round"),
        "when at most three dice may be passed",
        since=1,
    ),
    Option("rounds", "20", range(1, 1001), "rounds before the game is a draw", 1),
    Option("two-seats", "off", SWITCH, "a table of two is allowed", 1),
)


@dataclass(frozen=True)
class UndergroundRules(HouseRules):
    dice: int
    pass_limit: Literal["first-round", "every-round"]
    rounds: int
    two_seats: bool

    @property
    def limit_every_round(self) -> bool:
        return self.pass_limit == "every-round"

    @property
    def fewest_seats(self) -> int:
        return 2 if self.two_seats else 3

    def seats_hint(self, seats: int) -> str:
        return " (the rule two-seats=on allows 2)" if seats == 2 else ""
