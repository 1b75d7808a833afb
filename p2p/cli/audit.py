"""The command that judges a game again from its record."""

import io
import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from p2p.cli import options
from p2p.cli.sources import judge, opened_sources
from p2p.cli.status import Status, complain
from p2p.store.files import write_whole
from protocol.errors import BadSetting

if TYPE_CHECKING:
    from protocol.audit import Audit

_STATUS = {
    "clean": Status.DONE,
    "faults": Status.FAULTS,
    "damaged": Status.BAD_USAGE,
    "unfinished": Status.UNFINISHED,
    "unverified": Status.UNFINISHED,
}
_STORE_MAGIC = b"SQLite format 3\0"  # a past game's record is read from such a file


def _holds_a_record(page: Path, streams: Sequence[BinaryIO]) -> bool:
    """Any record at all, or an input under any name: a damaged one may not look like a record."""
    from protocol.evening.record import EVENING_MAGIC
    from protocol.record import MAGIC

    if not page.is_file():
        return False
    inputs = [os.fstat(each.fileno()) for each in streams if not isinstance(each, io.BytesIO)]
    with page.open("rb") as file:
        is_record = file.read(len(MAGIC)) in (MAGIC, EVENING_MAGIC, _STORE_MAGIC)
    return is_record or any(os.path.samestat(page.stat(), each) for each in inputs)


def _judge(sources: Sequence[str], page: Path | None, home: Path | None) -> "Audit":
    with opened_sources(sources, home) as opened:
        if page and _holds_a_record(page, opened.streams):
            raise BadSetting(f"--html would overwrite the record {str(page)!r}")
        return judge(opened.streams)


def _write_page(parts: Iterator[str], page: Path) -> None:
    try:
        write_whole(page, (part.encode() for part in parts))
    except OSError as error:
        raise BadSetting(f"cannot write {str(page)!r}: {error.strerror}") from None
    complain(f"Wrote {page}")


def _words(found: "Audit", as_json: bool, call: int | None) -> str:
    from p2p.ui.report.calls import call_json, call_text
    from p2p.ui.report.text import summary

    if call is None or found.verdict == "damaged":
        return json.dumps(found.to_json()) if as_json else summary(found)
    if as_json:
        return json.dumps({**found.to_json(), "explained": call_json(found, call)})
    return call_text(found, call)


def _audit_game(
    sources: Sequence[str], as_json: bool, call: int | None, page: Path | None, home: Path | None
) -> tuple[str, str]:
    """The verdict, and what to print."""
    found = _judge(sources, page, home)
    words = _words(found, as_json, call)
    if page:
        from p2p.ui.report.page import render

        _write_page(render(found), page)
    return found.verdict, words


def _audit_evening(
    sources: Sequence[str], as_json: bool, call: int | None, page: Path | None
) -> tuple[str, str]:
    from p2p.cli.evening import judge_evening
    from p2p.ui.report.evening import summary

    if len(sources) != 1 or call is not None:
        raise BadSetting("--evening takes one folder, and no --call: audit a game's file for that")
    if page and _holds_a_record(page, ()):
        raise BadSetting(f"--html would overwrite the record {str(page)!r}")
    found = judge_evening(Path(sources[0]))
    if page:
        from p2p.ui.report.page import render_evening

        _write_page(render_evening(found), page)
    return found.verdict, json.dumps(found.to_json()) if as_json else summary(found)


@click.command()
@click.argument("sources", nargs=-1, callback=options.with_wildcards, metavar="[TABLE|FILE]...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of text.")
@click.option("--call", type=int, metavar="N", help="Explain this call; 1 is the first.")
@click.option(
    "--html",
    "page",
    type=options.NEW_FILE,
    callback=options.writable,
    metavar="FILE",
    help="Also write the whole game as one web page.",
)
@click.option("--evening", is_flag=True, help="Judge a folder that `export --evening` wrote.")
@options.home
def audit(
    sources: tuple[str, ...],
    as_json: bool,
    call: int | None,
    page: Path | None,
    evening: bool,
    home: Path | None,
) -> None:
    """Judge a game again from its record.

    With no argument, it judges the game that you played last. A TABLE is the start of an id that
    `undercup games` lists, a fingerprint's four words, or a table's code. Give more files to merge
    different players' copies of one game.

    Exits with 0 for clean, 1 for faults, 2 for damaged, and 3 for unfinished or unverified.
    """
    from p2p.ui.lines import print_whole

    if evening:
        verdict, words = _audit_evening(sources, as_json, call, page)
    else:
        verdict, words = _audit_game(sources, as_json, call, page, home)
    print_whole(words)
    sys.exit(_STATUS[verdict])
