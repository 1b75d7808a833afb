"""What players may call themselves and say: any script, but nothing that drives a terminal."""

import unicodedata
from collections.abc import Sequence

from protocol.errors import BadText
from protocol.limits import MAX_CHAT_LENGTH, MAX_NAME_LENGTH

# Fixed ranges rather than Unicode categories, so that every Python version judges a record alike.
# The two joiners, U+200C and U+200D, are let through: Persian, Indic scripts and emoji need them.
_CONTROL_RANGES = (
    (0x0000, 0x001F),
    (0x007F, 0x009F),
    (0x00AD, 0x00AD),
    (0x061C, 0x061C),
    (0x180E, 0x180E),
    (0x200B, 0x200B),
    (0x200E, 0x200F),
    (0x2028, 0x202E),
    (0x2060, 0x206F),
    (0xD800, 0xDFFF),
    (0xFEFF, 0xFEFF),
    (0xFFF9, 0xFFFB),
)
_BLANKS = " \u200c\u200d\u2800\u3164\uffa0\u115f\u1160"


def is_control(character: str) -> bool:
    return any(low <= ord(character) <= high for low, high in _CONTROL_RANGES)


def _check(text: str, what: str, longest: int) -> None:
    if len(text) > longest:
        raise BadText(f"{what} may have at most {longest} characters")
    for character in text:
        if is_control(character):
            raise BadText(f"{what} may not hold control characters (U+{ord(character):04X})")
    if all(character.isspace() or character in _BLANKS for character in text):
        raise BadText(f"{what} may not be empty")


def check_name(name: str) -> None:
    _check(name, "a name", MAX_NAME_LENGTH)
    if name != name.strip():
        raise BadText("a name may not start or end with a space")


def check_chat(text: str) -> None:
    _check(text, "a line of chat", MAX_CHAT_LENGTH)


def is_valid_chat(text: str) -> bool:
    try:
        check_chat(text)
    except BadText:
        return False
    return True


def name_key(name: str) -> str:
    """Equal for two names that a player could not tell apart by typing them."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(folded.replace("\u200c", "").replace("\u200d", "").split())


def place_of_name(names: Sequence[str], typed: str) -> int | None:
    """Which of `names` was typed: in any letter case and, failing that, with any spacing."""
    for space in (" ", ""):
        wanted, *keys = (name_key(each).replace(" ", space) for each in (typed, *names))
        if wanted in keys:
            return keys.index(wanted)
    return None
