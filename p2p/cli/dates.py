"""A day, as people type one."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta

from protocol.errors import BadSetting

_MONTHS = ("%B", "%b")
_WITH_A_YEAR = ("%Y %m %d", *(f for m in _MONTHS for f in (f"%d {m} %Y", f"{m} %d %Y", f"{m} %Y")))
_DAYS_AGO = {"today": 0, "yesterday": 1}


def _read(words: str) -> date | None:
    for form in _WITH_A_YEAR:
        with suppress(ValueError):
            return datetime.strptime(words, form).date()
    return None


def day_named(typed: str, today: date) -> date:
    """Without a year, the latest such day. Raises `BadSetting`."""
    folded = unicodedata.normalize("NFKC", typed).casefold()
    words = " ".join(re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b|[\W_]", " ", folded).split())
    words = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", words)
    if words in _DAYS_AGO:
        return today - timedelta(_DAYS_AGO[words])
    if re.fullmatch(r"\d{1,2} \d{1,2}( \d{2,4})?", words):
        raise BadSetting(
            f"{typed!r:.40} could be read with the day or the month first; "
            f"write the year first, as in {today.isoformat()}"
        )
    latest = (_read(f"{words} {year}") for year in range(today.year, today.year - 5, -1))
    if day := _read(words) or next((each for each in latest if each and each <= today), None):
        return day
    raise BadSetting(
        f"{typed!r:.40} is no date; write one as {today.isoformat()} or {today.day} {today:%B}"
    )
