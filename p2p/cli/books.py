"""The commands about the books: books, paid, vouch and import."""

import json
import os
from collections.abc import Iterable
from contextlib import ExitStack
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from p2p.cli import options
from p2p.cli.status import complain
from p2p.invocation import command_at_home
from p2p.phrases import counted, listed
from protocol.errors import BadSetting, Malformed

if TYPE_CHECKING:
    from p2p.store.sent import Sent
    from p2p.ui.books.book import Book

_OPENING_BYTES = 64 * 1024  # a page has its styles before its title


def _opened(home: Path | None, since: float = 0) -> "Book":
    from p2p.store.home import Home
    from p2p.ui.books.book import Book

    return Book(Home(home), since)


def _say(*lines: str) -> None:
    from p2p.ui.lines import print_whole

    print_whole("\n".join(lines))


def _start_of(typed: str) -> float:
    from p2p.cli.dates import day_named

    day = max(day_named(typed, date.today()), date(1970, 1, 3))  # Windows has no earlier time
    return datetime.combine(min(day, date(2999, 1, 1)), datetime.min.time()).timestamp()


def _check_replaceable(path: Path, opening: bytes) -> None:
    """Only what an earlier run wrote is replaced. That has `opening` near its start."""
    if path.is_file():
        with path.open("rb") as file:
            old = file.read(_OPENING_BYTES)
        if old and opening not in old:
            raise BadSetting(f"{path} holds something other than the books; choose another name")


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    from p2p.store.files import write_whole

    try:
        write_whole(path, chunks)
    except OSError as error:
        raise BadSetting(f"cannot write {path}: {error.strerror}") from None
    complain(f"Wrote {path}")


_file_option = partial(
    click.option, type=options.NEW_FILE, callback=options.writable, metavar="FILE"
)


@click.command()
@click.option("--since", metavar="DATE", help="Count only evenings from this day, as 2026-12-22.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of text.")
@_file_option("--csv", "sheet", help="Also write a row for each player in each game.")
@_file_option("--html", "page", help="Also write a web page, with a chart.")
@options.home
def books(
    since: str | None, as_json: bool, sheet: Path | None, page: Path | None, home: Path | None
) -> None:
    """Show everyone's record, and who still owes whom.

    It counts every evening that you played with other people, or imported.
    """
    from p2p.cli.progress import progress_bar
    from p2p.cli.sources import reading_explained
    from p2p.ui.books import data, words

    if sheet and page and sheet.resolve() == page.resolve():
        raise BadSetting("--csv and --html need a file each")
    with reading_explained():
        for path, opening in ((sheet, b"date,time,evening,table,"), (page, b"<title>The books")):
            if path:
                _check_replaceable(path, opening)
    book = _opened(home, 0 if since is None else _start_of(since))
    with progress_bar("Reading new games") as show:
        book.add_habits(show)
    for problem in book.problems:
        complain(f"Warning: {problem}")
    if sheet:
        _write(sheet, [data.as_csv(book)])
    if page:
        from p2p.ui.books.page import render

        _write(page, (part.encode(errors="replace") for part in render(book)))
    _say(*([json.dumps(data.as_json(book))] if as_json else words.summary(book)))


def _own_name(book: "Book", chosen: str | None) -> str:
    from protocol.text import name_key

    people = book.ledger.people
    seats = (c for each in book.shelved for c in each.copies if c.name and people.of(c.seat))
    names = {name_key(copy.name): copy.name for copy in seats}
    wanted = name_key(chosen or book.home.player_name())
    if wanted in names or (len(names) == 1 and not chosen):
        return names.get(wanted) or next(iter(names.values()))
    if not names:
        raise BadSetting("only somebody who has played from this home can sign a receipt here")
    raise BadSetting(f"say who was paid: --name may be {listed(names.values(), 'or')}")


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True, metavar="NAME CHIPS")
@click.option("--name", metavar="NAME", help="Who was paid, if several play from this home.")
@options.home
def paid(words: tuple[str, ...], name: str | None, home: Path | None) -> None:
    """Sign that NAME has paid you so many CHIPS.

    Only whoever was paid can. It reaches the payer, and the friends whom you share, when you next
    sit at a table together. To undo a slip, the other person signs the same amount to you.
    """
    from p2p.store.receipts import sign_receipt
    from protocol.books.receipts import name_and_chips

    if stray := next((word for word in words if word.startswith("--")), None):
        raise click.NoSuchOption(stray)
    typed, chips = name_and_chips(" ".join(words))
    book = _opened(home)
    payer, people = book.ledger.people.named(typed), book.ledger.people
    receipt = sign_receipt(book.home, book.shelved, people, _own_name(book, name), payer, chips)
    book.box.keep(receipt)
    ledger = _opened(home).ledger
    now = ledger.standing(ledger.people[receipt.payee], ledger.people[receipt.payer])
    _say(f"You have signed for {counted(chips, 'chip')} from {payer.name}. {now}")


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="NAME")
@click.option("--no", "refuses", is_flag=True, help="It was not you.")
@options.home
def vouch(words: tuple[str, ...], refuses: bool, home: Path | None) -> None:
    """Say whether NAME was you, on another machine.

    `undercup books` asks this when a table has vouched for a new key under your name. To vouch for
    somebody else, type `vouch NAME` at the table.
    """
    from p2p.store.vouched import answer
    from protocol.text import name_key

    book, typed = _opened(home), " ".join(words)
    people = book.ledger.people
    asked = {person for each in book.doubts if (person := people.of(each.tie.seat))}
    meant = [each for each in asked if name_key(each.given_name) == name_key(typed)]
    person = meant[0] if len(meant) == 1 else people.named(typed)
    if person not in asked:
        raise BadSetting(
            f"no table has vouched that {person.name} is you. To vouch for a friend on a new "
            f"machine, type `vouch {person.given_name}` at the table"
        )
    doubts = [each for each in book.doubts if people.of(each.tie.seat) is person]
    is_passed_on = [answer(book.home, each, not refuses) for each in doubts]
    if not refuses:
        return _say(f"{person.name} is now you in your books, with those games and debts.")
    others = "Those who were there learn of it when you next meet."
    if not all(is_passed_on):
        others = "You were not at that evening, so this changes your own books alone."
    _say(f"{person.name} stays somebody else. {others}")


def _audited(name: str) -> tuple["Sent", str]:
    """With a few words on what it is. Raises `BadSetting` unless all of it is sound."""
    from p2p.cli.sources import judge_sent_evening
    from p2p.store.sent import read_sent
    from protocol.audit import audit

    try:
        sent = read_sent(Path(name))
    except Malformed as error:
        raise BadSetting(f"{name} is damaged, so nothing was imported: {error}") from None
    if sent.evening:
        night = judge_sent_evening(sent)
        verdict, problem = night.verdict, "; ".join(night.problems)
        what = f"an evening of {counted(len(night.games), 'game')}"
    else:
        if not (sent.is_page or os.path.isfile(name)):
            raise BadSetting(f"{name} is no file; save it as one first")
        with ExitStack() as files:
            found = audit(*(files.enter_context(each()) for each in sent.games.values()))
        verdict, problem, what = found.verdict, found.message, "one game"
    if verdict == "damaged":
        raise BadSetting(f"{name} is damaged, so nothing was imported: {problem}")
    return sent, f"{what}, {verdict}"


@click.command("import")
@click.argument(
    "names", nargs=-1, required=True, callback=options.with_wildcards, metavar="DIR|FILE..."
)
@options.home
def import_exports(names: tuple[str, ...], home: Path | None) -> None:
    """Audit a friend's export, and add it to your books.

    It takes an evening's folder, a game's record, or the page of either. If any is damaged,
    nothing is added.
    """
    from p2p.cli.sources import reading_explained
    from p2p.store.database import SeatInUse
    from p2p.store.home import Home
    from p2p.store.importing import import_sent, place_in_its_evening

    with reading_explained():
        audited = [(name, *_audited(name)) for name in names]
        for name, sent, what in sorted(audited, key=lambda each: place_in_its_evening(each[1])):
            try:
                is_new = import_sent(Home(home), sent)
            except Malformed as error:
                raise BadSetting(f"{name} does not fit what you hold of it: {error}") from None
            except SeatInUse:
                raise SeatInUse(f"you are still at the table of {name}; leave it first") from None
            _say(f"{name}: {what}. {'Added' if is_new else 'You had all of it already'}.")
    complain(f"To see the books: {command_at_home('books')}")
