"""A typed line as words and numbers, whatever its letter case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from protocol.errors import UndercupError
from protocol.text import name_key


class Unreadable(UndercupError):
    """A line has no meaning, or more than one. The message is a hint at what to type."""


class Number(NamedTuple):
    value: int
    plural: bool  # `fours` and `4s` can only be a face
    digits: str  # as typed; empty for a word


_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
_NUMBERS = {word: Number(value, False, "") for value, word in enumerate(_ONES.split())}
_NUMBERS |= {word: Number(10 * tens, False, "") for tens, word in enumerate(_TENS.split(), 2)}
_NUMBERS |= {
    "ace": Number(1, False, ""),
    "paco": Number(1, False, ""),
    "deuce": Number(2, False, ""),
}
_NUMBERS |= {
    word + ending: number._replace(plural=True)
    for word, number in _NUMBERS.items()
    if number.value <= 10
    for ending in (("es", "s") if word == "six" else ("s",))
}
_DRAWN_DICE = "⚀⚁⚂⚃⚄⚅"
_TOKEN = re.compile(r"([0-9]+)(?: ?(e?s)(?![^\W\d]))?|([^\W\d_]+)|(\S)")
_LONGEST_NUMBER = 200


def fold(text: str) -> str:
    """One case and one space, with digits of any script as 0 to 9."""
    return "".join(
        str(unicodedata.decimal(character, character))
        for character in name_key(text)
        if unicodedata.category(character) != "Cf"
    )


def _pieces(word: str, joinable: Sequence[str]) -> list[str]:
    """`word` cut into joinable words, or whole if it cannot be."""
    cuts: dict[int, list[str]] = {0: []}
    for start in range(len(word)):
        for piece in joinable if start in cuts else ():
            if word.startswith(piece, start):
                cuts.setdefault(start + len(piece), [*cuts[start], piece])
    return cuts.get(len(word), [word])


def split(text: str, joinable: Sequence[str] = ()) -> list[str]:
    """Words, runs of digits (`4s` with its plural) and symbols. Punctuation is dropped.

    Numbers and `joinable` words may be run together, as in `threefours`.
    """
    text = re.sub(r"(?<=\w) ?(?:['’‘`ʼ′]|\u0301)(?=[a-z])", "", fold(text))
    if re.search(r"(?:^|[a-z] )[-−][0-9]", text):
        raise Unreadable("Amounts and faces are never negative.")
    words = []
    for digits, plural, letters, symbol in _TOKEN.findall(text):
        if digits:
            words.append(digits + "s" * bool(plural))
        elif letters:
            words += _pieces(letters, (*_NUMBERS, "x", *joinable))
        elif symbol in "×✕✖*":
            words.append("x")
        elif symbol in "&+":
            words.append("and")
        elif symbol in _DRAWN_DICE:
            words.append(str(_DRAWN_DICE.index(symbol) + 1))
        elif unicodedata.category(symbol)[0] not in "PM" and symbol not in "`=>|~":
            words.append(symbol)
    # A star is a times sign only between two things; around them it is emphasis.
    while words and words[-1] == "x":
        words.pop()
    while words and words[0] == "x":
        words.pop(0)
    return [word for word in words if word != "please"]


def number(word: str) -> Number | None:
    digits = word.removesuffix("s")
    if digits.isascii() and digits.isdigit() and len(digits) <= _LONGEST_NUMBER:
        return Number(int(digits), digits != word, digits)
    return _NUMBERS.get(word)


def amount(words: Sequence[str]) -> int | None:
    """`7`, `a`, `a pair of`, `twenty one` or `a hundred and sixty`; None for anything else."""
    match words:
        case ["a" | "an" | "single"] | ["a", "single"]:
            return 1
        case ["pair" | "couple"] | ["a", "pair" | "couple"]:
            return 2
        case [*before, "of"]:
            return amount(before)
        case ["a" | "one", "hundred", *rest] | ["hundred", *rest]:
            if not rest:
                return 100
            below = amount(rest[1:] if rest[0] == "and" else rest)
            return 100 + below if below and below < 100 else None
        case [word] if (only := number(word)) and not only.plural:
            return only.value
        case [tens, unit] if tens in _TENS.split() and unit in _ONES.split()[1:10]:
            return _NUMBERS[tens].value + _NUMBERS[unit].value
    return None


def without_opening(words: Sequence[str], *openings: str) -> list[str]:
    """`words` less any run of `openings` at the start."""
    start = 0
    while start < len(words) and words[start] in openings:
        start += 1
    return list(words[start:])


# As in `I'll resign`, `I want to quit` and `ok, start`.
LEAD_INS = ("i", "ill", "id", "im", "will", "want", "like", "to", "ok", "okay", "and", "then")
