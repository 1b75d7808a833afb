"""The command that has the coach go through a player's moves."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from p2p.cli import options
from p2p.cli.sources import judge, opened_sources, progress_bar
from p2p.cli.status import Status, complain
from p2p.phrases import listed
from protocol.errors import BadSetting
from protocol.text import name_key

if TYPE_CHECKING:
    from p2p.store.home import PastGame
    from protocol.audit import Audit


def _unspaced(name: str) -> str:
    return name_key(name).replace(" ", "")


def _seat(found: "Audit", name: str | None, own: Sequence["PastGame"], home: Path | None) -> int:
    """The named seat; or else the one that this home played, its owner's, or the only person's."""
    from p2p.store.home import Home
    from p2p.ui.report.findings import run_by

    people = [each for seat, each in enumerate(found.seats) if not run_by(found, seat)]
    guesses = [*(past.name for past in own), Home(home).player_name(), *people * (len(people) == 1)]
    for guess in guesses if name is None else [name]:
        for fold in (name_key, _unspaced):
            if fold(guess) in (names := [*map(fold, found.seats)]):
                return names.index(fold(guess))
    missing = "say whose moves to review" if name is None else f"nobody played as {name!r:.40}"
    raise BadSetting(f"{missing}: --name may be {listed(found.seats, 'or')}")


@click.command()
@click.argument("sources", nargs=-1, callback=options.with_wildcards, metavar="[TABLE|FILE]")
@click.option("--name", metavar="NAME", help="Whose moves to review. Usually yours.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of text.")
@options.home
def review(sources: tuple[str, ...], name: str | None, as_json: bool, home: Path | None) -> None:
    """Have the strong bot go through your moves.

    It reviews the game that you played last, or one named as for `undercup audit`.

    Exits with 2 for a damaged record, and 3 for a game that has not ended.
    """
    from p2p import coach
    from p2p.ui.lines import print_whole
    from p2p.ui.report.review import review_text
    from p2p.ui.report.text import summary

    with opened_sources(sources, home) as opened:
        found = judge(opened.streams)
    if found.verdict == "damaged":
        words = json.dumps(found.to_json()) if as_json else summary(found)
    elif found.reason is None and not any(past.was_given_up for past in opened.own):
        complain("This game has not ended, and the coach does not help with one that is in play.")
        sys.exit(Status.UNFINISHED)
    else:
        seat = _seat(found, name, opened.own, home)
        with progress_bar("Reviewing the moves") as show:
            judged = coach.review(found, seat, show)
        words = json.dumps(judged.to_json()) if as_json else review_text(judged)
    print_whole(words)
    sys.exit(Status.BAD_USAGE if found.verdict == "damaged" else Status.DONE)
