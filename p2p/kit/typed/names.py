"""Which player a typed name means."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from p2p.kit.typed.words import Unreadable, fold
from p2p.phrases import listed


def _unpunctuated(text: str) -> str:
    return "".join(
        character
        for character in fold(text)
        if unicodedata.category(character)[0] not in "PZ" and character != "\ufe0f"
    )


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", _unpunctuated(text)))


_STRICTEST_FIRST: tuple[Callable[[str], str], ...] = (fold, _unpunctuated, _unaccented)


def matching(text: str, names: Sequence[str]) -> set[int]:
    """Every place in `names` that `text` may mean. Part of a name means nobody.

    `#2` is the second name, for when a name is in a script that the keyboard lacks.
    """
    if place := re.fullmatch(r"\W*# ?([0-9]{1,30})\W*", fold(text)):
        # If someone is called #2, then #02 still names the second seat alone.
        named = {seat for seat, name in enumerate(names) if fold(name) == fold(text)}
        return named | ({int(place[1]) - 1} & set(range(len(names))))
    for spelling in _STRICTEST_FIRST:
        typed = spelling(text)
        if found := {seat for seat, name in enumerate(names) if typed and spelling(name) == typed}:
            return found
    return set()


def which_player(names: Sequence[str]) -> Unreadable:
    choices = listed((f"{name} (#{place})" for place, name in enumerate(names, 1)), "or")
    return Unreadable(f"Which player? Give a whole name, or its number with the #: {choices}.")
