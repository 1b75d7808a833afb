"""The command that judges a game again from its record."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from p2p.cli import options
from p2p.cli.sources import Sources, game_of_an_evening, judge_sent_evening, opened_sources
from p2p.cli.status import Status
from protocol.errors import BadSetting

if TYPE_CHECKING:
    from p2p.cli.page import PageOrder
    from protocol.audit import Audit

_STATUS = {
    "clean": Status.DONE,
    "faults": Status.FAULTS,
    "damaged": Status.BAD_USAGE,
    "unfinished": Status.UNFINISHED,
    "unverified": Status.UNFINISHED,
}


def _known(found: "Audit", home: Path | None) -> list[str]:
    if not any(found.people):
        return []
    from p2p.store.database import StoreError
    from p2p.store.home import Home
    from p2p.ui.books.known import known_keys

    try:
        return list(known_keys(found, Home(home)))
    except StoreError:  # a verdict can do without them
        return []


def _words(found: "Audit", as_json: bool, call: int | None, home: Path | None) -> str:
    from p2p.ui.report.calls import call_json, call_text
    from p2p.ui.report.text import summary

    if call is None or found.verdict == "damaged":
        return json.dumps(found.to_json()) if as_json else summary(found, _known(found, home))
    if as_json:
        return json.dumps({**found.to_json(), "explained": call_json(found, call)})
    return call_text(found, call)


def _audit_game(
    sources: Sources, as_json: bool, call: int | None, page: "PageOrder | None", home: Path | None
) -> tuple[str, str]:
    """The verdict, and what to print."""
    if page:
        sources.make_rewindable()
    found = sources.judge()
    words = _words(found, as_json, call, home)
    if page:
        page.write_game(found, sources.streams)
    return found.verdict, words


def _audit_evening(
    sources: Sources, as_json: bool, call: int | None, page: "PageOrder | None"
) -> tuple[str, str]:
    from p2p.ui.report.evening import summary
    from protocol.audit.evening_verdict import EveningAudit

    if call is not None:
        raise BadSetting("--call explains a call of one game; choose that with --game N")
    if sources.evening:
        found = judge_sent_evening(sources.evening)
    elif sources.problem:
        found = EveningAudit("damaged", (sources.problem,))
    else:
        raise BadSetting("that is the record of one game, and no evening; leave out --evening")
    if page and sources.evening:
        page.write_evening(found, sources.evening)
    return found.verdict, json.dumps(found.to_json()) if as_json else summary(found)


def _evening_named(names: tuple[str, ...]) -> tuple[str, ...]:
    from p2p.store.sent import EVENING_FILE

    if len(names) != 1:
        raise BadSetting("--evening takes one folder or page")
    path = Path(names[0])
    if not (path.is_file() or (path / EVENING_FILE).is_file()):
        raise BadSetting(
            f"{path} is no folder with an {EVENING_FILE}; "
            "`undercup export TABLE DIR --evening` writes one"
        )
    return (os.fspath(path.parent),) if path.name == EVENING_FILE and path.is_file() else names


@click.command()
@click.argument("names", nargs=-1, callback=options.with_wildcards, metavar="[TABLE|FILE]...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of text.")
@click.option("--call", type=int, metavar="N", help="Explain this call; 1 is the first.")
@click.option(
    "--html",
    "html",
    type=options.NEW_FILE,
    callback=options.writable,
    metavar="FILE",
    help="Also write the whole game as one web page, with its record inside.",
)
@click.option("--coach", is_flag=True, help="With --html: add the coach's view of each move.")
@click.option("--no-chat", is_flag=True, help="With --html: leave the chat out.")
@click.option("--force", is_flag=True, help="With --html: replace a file that is no web page.")
@click.option("--evening", is_flag=True, help="Judge a folder that `export --evening` wrote.")
@game_of_an_evening
@options.home
def audit(
    names: tuple[str, ...],
    as_json: bool,
    call: int | None,
    html: Path | None,
    coach: bool,
    no_chat: bool,
    force: bool,
    evening: bool,
    number: int | None,
    home: Path | None,
) -> None:
    """Judge a game again from its record.

    With no argument, it judges the game that you played last. A TABLE is the start of an id that
    `undercup games` lists, a fingerprint's four words, or a table's code. A FILE is a record, or a
    page that --html wrote. Give more files to merge different players' copies of one game.

    Exits with 0 for clean, 1 for faults, 2 for damaged, and 3 for unfinished or unverified.
    """
    page = None
    if html:
        from p2p.cli.page import PageOrder

        page = PageOrder(html, home, not no_chat, coach, force)
    elif coach or no_chat or force:
        raise BadSetting("--coach, --no-chat and --force are about the page, so they need --html")
    with opened_sources(_evening_named(names) if evening else names, home, number) as sources:
        if page:
            page.check(sources.files)
        if sources.evening or (evening and number is None):
            verdict, words = _audit_evening(sources, as_json, call, page)
        else:
            verdict, words = _audit_game(sources, as_json, call, page, home)
    sources.report(words, as_json)
    sys.exit(_STATUS[verdict])
