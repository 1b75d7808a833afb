"""A table's code: a public number and three secret words."""

import difflib
import secrets
from dataclasses import dataclass, field

from p2p.net.addresses import Address, parse_address
from p2p.net.errors import WrongCode
from p2p.spoken import code_and_address, parts_of
from protocol.errors import BadSetting
from protocol.words import WORDS

HIGHEST_NUMBER = 999
_WORD_COUNT = 3


@dataclass(frozen=True)
class Code:
    number: int
    words: tuple[str, ...] = field(repr=False)

    def __str__(self) -> str:
        return "-".join((str(self.number), *self.words))


def new_code() -> Code:
    words = tuple(secrets.choice(WORDS) for _ in range(_WORD_COUNT))
    return Code(1 + secrets.randbelow(HIGHEST_NUMBER), words)


def parse_code(text: str) -> Code:
    """Reads a code in any letter case, with any spacing or punctuation between its parts."""
    parts = parts_of(text)
    if len(parts) < 2 or not parts[0].isdecimal() or len(parts[0]) > 9:
        raise BadSetting(
            f"a code is a number and three words, such as 7-amber-otter-lamp, not {text!r:.60}"
        )
    number, words = int(parts[0]), tuple(parts[1:])
    if len(words) != _WORD_COUNT:
        raise WrongCode(f"wrong code: three words follow the number, and this has {len(words)}")
    for word in words:
        if word not in WORDS:
            near = difflib.get_close_matches(word, WORDS, n=1)
            hint = f"; did you mean {near[0]!r}?" if near else ""
            raise WrongCode(f"wrong code: no code has the word {word!r:.30}{hint}")
    return Code(number, words)


def parse_invitation(text: str) -> tuple[Code, Address | None]:
    """A code, or a whole `undercup join CODE --at ADDRESS` as a friend has passed it on."""
    code, at = code_and_address(text)
    return parse_code(code), parse_address(at) if at else None
