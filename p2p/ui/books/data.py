"""The books for a program, and for a spreadsheet."""

import csv
import io
import time
import unicodedata
from typing import Any

from p2p.ui.books.book import Book, day_of

_HEADER = "date time evening table game stake status name person run_by outcome chips"
_OPENS_A_FORMULA = tuple("=+-@")


def as_json(book: Book) -> dict[str, Any]:
    ledger = book.ledger
    people = [
        {
            "id": record.person.id.hex(),
            "name": record.person.name,
            "games": record.games,
            "wins": record.wins,
            "expected": round(record.expected, 2),
            "chips": record.chips,
            "balance": record.balance,
            "keys": sorted(key.hex() for key in record.person.lasting_keys),
            "habits": {
                each.label: {"times": each.times, "of": each.chances or None}
                for each in book.habits.get(record.person, ())
            },
        }
        for record in ledger.records
    ]
    evenings = [
        {
            "id": evening.id.hex(),
            "date": day_of(evening.time),
            "games": len(evening.games),
            "chips": {person.name: chips for person, chips in ledger.chips_in(evening).items()},
            "tables": [game.table.hex() for game in evening.games],
        }
        for evening in ledger.evenings
    ]
    payments = [{"from": d.payer.name, "to": d.payee.name, "chips": d.chips} for d in ledger.due]
    return {"people": people, "evenings": evenings, "payments": payments}


def _as_text(name: str) -> str:
    """A spreadsheet in some countries splits at semicolons, where a cell's quotes do not hold."""
    return ";".join(
        f"'{part}"
        if unicodedata.normalize("NFKC", part).lstrip(' "').startswith(_OPENS_A_FORMULA)
        else part
        for part in name.split(";")
    )


def as_csv(book: Book) -> bytes:
    """With the mark by which a spreadsheet knows UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_HEADER.split())
    for evening in book.ledger.evenings:
        for game in evening.games:
            when = day_of(game.time), time.strftime("%H:%M", time.localtime(game.time))
            about = (*when, evening.id.hex(), game.table.hex(), game.game, game.stake, game.status)
            for line in game.lines:
                person = book.ledger.people[line.voice]
                name, owner = (line.name, person.name) if line.is_bot else (person.name, "")
                who = _as_text(name), "" if line.is_bot else person.id.hex(), _as_text(owner)
                writer.writerow((*about, *who, line.outcome, line.chips))
    return text.getvalue().encode("utf-8-sig")
