"""The command that has the coach go through a player's moves."""

import json
import sys
from pathlib import Path

import click

from p2p.cli import options
from p2p.cli.progress import progress_bar
from p2p.cli.sources import game_of_an_evening, opened_sources
from p2p.cli.status import Status, complain
from p2p.phrases import listed
from protocol.errors import BadSetting


@click.command()
@click.argument("sources", nargs=-1, callback=options.with_wildcards, metavar="[TABLE|FILE]")
@click.option("--name", metavar="NAME", help="Whose moves to review. Usually yours.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of text.")
@game_of_an_evening
@options.home
def review(
    sources: tuple[str, ...], name: str | None, as_json: bool, number: int | None, home: Path | None
) -> None:
    """Have the strong bot go through your moves.

    It reviews the game that you played last, or one named as for `undercup audit`.

    Exits with 2 for a damaged record, and 3 for a game that has not ended.
    """
    from p2p import coach
    from p2p.ui.report.review import review_text
    from p2p.ui.report.text import summary

    with opened_sources(sources, home, number) as opened:
        found = opened.judge()
    if found.verdict == "damaged":
        words = json.dumps(found.to_json()) if as_json else summary(found)
    elif found.reason is None and not opened.was_given_up:
        complain("This game has not ended, and the coach does not help with one that is in play.")
        sys.exit(Status.UNFINISHED)
    else:
        if (seat := opened.seat_of(found, name, home)) is None:
            raise BadSetting(
                f"say whose moves to review: --name may be {listed(found.seats, 'or')}"
            )
        with progress_bar("Reviewing the moves") as show:
            judged = coach.review(found, seat, show)
        words = json.dumps(judged.to_json()) if as_json else review_text(judged)
    opened.report(words, as_json)
    sys.exit(Status.BAD_USAGE if found.verdict == "damaged" else Status.DONE)
