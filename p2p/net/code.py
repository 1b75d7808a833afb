"""A table's code: a public number and three secret words."""

import difflib
import re
import secrets
import unicodedata
from dataclasses import dataclass, field

from p2p.net.addresses import Address, parse_address
from p2p.net.errors import WrongCode
from protocol.errors import BadSetting
from protocol.words import WORDS

HIGHEST_NUMBER = 999
_WORD_COUNT = 3
# A chat program may have made the two hyphens into a dash.
_DASHES = r"(?:--|[\u2013\u2014]-?)"
_PASTED_AT = re.compile(rf"{_DASHES}at[=\s]+[\"'`]*([^\s\"'`]*\w)", re.IGNORECASE)
_PASTED_CODE = re.compile(
    rf"\b(?:join|watch|doctor)\W+(\d+(?:(?!\s*{_DASHES}at\b)\W+[^\W\d_]+){{1,3}})", re.IGNORECASE
)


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
    parts = re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", text).casefold())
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
    command, at = _PASTED_CODE.search(text), _PASTED_AT.search(text)
    code = parse_code(command[1] if command else _PASTED_AT.sub("", text))
    return code, parse_address(at[1]) if at else None
