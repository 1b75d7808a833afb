"""The house rules of Liar's Dice. Dudo is the same game with other defaults."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from protocol.options import SWITCH, HouseRules, Option

LIARS_DICE = "liars-dice"
DUDO = "dudo"

_FACE_NAMES = ("one", "two", "three", "four", "five", "six")
_WILD_WORDS = {
    word: str(face)
    for face, name in enumerate(_FACE_NAMES, 1)
    for word in (name, f"{name}s", f"{name}es", f"{face}s")
} | {"ace": "1", "aces": "1", "paco": "1", "pacos": "1", "no": "none", "off": "none"}

OPTIONS = (
    Option("dice", "5", range(1, 11), "dice that each player starts with", 1),
    Option(
        "wild",
        "none",
        ("none", *"123456"),
        "a face that also counts as the bid's face",
        since=1,
        synonyms=_WILD_WORDS,
        read=lambda value: None if value == "none" else int(value),
    ),
    Option("lower-face", "on", SWITCH, "a higher amount may name a lower face", 1),
    Option("spot-on", "on", SWITCH, "the player on turn may call spot on", 1),
    Option("out-of-turn", "on", SWITCH, "anyone may call bluff at any time", 1),
    Option("half-wilds", "off", SWITCH, "a bid on the wild face needs only half the amount"),
    Option("wild-opening", "on", SWITCH, "a round may open on the wild face"),
    Option("opener", "winner", ("winner", "loser"), "which side of a call opens the next round"),
    Option("calza", "off", SWITCH, "a right spot on wins back a die, and costs nobody one"),
    Option("palifico", "off", SWITCH, "a first drop to one die brings a round on a single face"),
)
_DUDO_DEFAULTS = {
    "wild": "1",
    "out-of-turn": "off",
    "half-wilds": "on",
    "wild-opening": "off",
    "opener": "loser",
    "calza": "on",
    "palifico": "on",
}
DUDO_OPTIONS = tuple(
    replace(option, default=_DUDO_DEFAULTS.get(option.name, option.default)) for option in OPTIONS
)


@dataclass(frozen=True)
class LiarsDiceRules(HouseRules):
    dice: int
    wild: int | None
    lower_face: bool
    spot_on: bool
    out_of_turn: bool
    half_wilds: bool
    wild_opening: bool
    opener: Literal["winner", "loser"]
    calza: bool
    palifico: bool
    one_face: bool = False  # no option: it holds in a palifico round

    @property
    def halved_face(self) -> int | None:
        return self.wild if self.half_wilds else None

    def in_round(self, palifico: bool) -> Self:
        """The rules by which one round's bids are made and counted."""
        return replace(self, wild=None, one_face=True) if palifico else self
