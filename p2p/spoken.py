"""Codes and fingerprints as people type them, or paste them from a friend's message."""

import re
import unicodedata

# A chat program may have made the two hyphens into a dash.
_DASHES = r"(?:--|[\u2013\u2014]-?)"
_PASTED_AT = re.compile(rf"{_DASHES}at[=\s]+[\"'`]*([^\s\"'`]*\w)", re.IGNORECASE)
_PASTED_CODE = re.compile(
    rf"\b(?:join|watch|doctor)\W+(\d+(?:(?!\s*{_DASHES}at\b)\W+[^\W\d_]+){{1,3}})", re.IGNORECASE
)


def parts_of(text: str) -> list[str]:
    """The number and the words, in any letter case, and with any spacing or punctuation."""
    return re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", text).casefold())


def code_and_address(text: str) -> tuple[str, str | None]:
    """From a code alone, or from a whole `undercup join CODE --at ADDRESS`."""
    command, at = _PASTED_CODE.search(text), _PASTED_AT.search(text)
    return command[1] if command else _PASTED_AT.sub("", text), at[1] if at else None
