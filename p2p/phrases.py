"""Dice, lists and times, written as they are spoken."""

from collections.abc import Callable, Iterable

from protocol.dice import Dice

FACE_WORDS = ("one", "two", "three", "four", "five", "six")


def face_words(face: int, plural: bool = True) -> str:
    word = FACE_WORDS[face - 1]
    return word + ("es" if word == "six" else "s") if plural else word


def dice_words(dice: Dice) -> str:
    return " ".join(map(str, dice)) or "none"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def dice_count(number: int) -> str:
    return counted(number, "die", "dice")


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *most, last = list(items) or ["nobody"]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if not minutes:
        return counted(rest, "second")
    return counted(minutes, "minute") + (f" {counted(rest, 'second')}" if rest else "")


def sentence(text: str) -> str:
    """A message that was written as a clause, made to stand alone."""
    return text if text.endswith((".", "!", "?")) else f"{text}."


def percent(chance: float) -> str:
    """Only what is certain is called 0% or 100%."""
    if 0 < chance < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < chance < 1 else f"{100 * chance:.1f}".removesuffix(".0") + "%"


def standing_alone(clause: str) -> str:
    """As `sentence`, for a clause that opens with no name and so can take a capital."""
    return sentence(clause[:1].upper() + clause[1:])


def switch(on: str, off: str) -> Callable[[str], str]:
    """The words for a house rule that is on or off."""
    return lambda value: on if value == "on" else off
