"""The command that shows a game again, from its record."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from p2p.cli import options
from p2p.cli.front_ends import chosen_ui
from p2p.cli.progress import progress_bar
from p2p.cli.sources import ONLY_THE_RECORD, game_of_an_evening, opened_sources
from p2p.cli.status import Status, complain

if TYPE_CHECKING:
    from p2p.ui.past_game import OpenGame
    from p2p.ui.replay import Replay


def _print(lines: Iterable[str]) -> None:
    """Not through a spool, which would drop lines that a slow reader of a long game still wants."""
    from p2p.ui.lines import printable

    for line in lines:
        print(printable(line, sys.stdout.encoding))


def _review(replay: "Replay", seat: int | None) -> None:
    if seat is not None:
        with progress_bar("Reviewing the moves") as show:
            replay.review(seat, show)


def _step_by_enter(replay: "Replay", viewer: int | None) -> None:
    from p2p.ui.replay_lines import Stepper

    stepper = Stepper(replay, viewer, lambda seat: _review(replay, seat))
    _print(stepper.opening())
    while not stepper.is_done:
        sys.stdout.flush()
        if not (line := sys.stdin.buffer.readline()):
            return
        _print(stepper.answer(line.decode(sys.stdin.encoding, "replace")))


def _in_lines(game: "OpenGame", viewer: int | None, as_json: bool) -> None:
    from p2p.ui.past_game import CannotLookBack
    from p2p.ui.replay import Replay
    from p2p.ui.replay_lines import all_words, json_lines

    try:
        replay = Replay(game)
    except CannotLookBack as problem:
        return complain(str(problem))
    if as_json:
        return _print(json_lines(replay, viewer))
    _review(replay, viewer)
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        _step_by_enter(replay, viewer)
    else:
        _print(all_words(replay, viewer))


@click.command(cls=options.NamedCommand)
@click.argument("names", nargs=-1, callback=options.with_wildcards, metavar="[TABLE|FILE]")
@click.option("--name", metavar="NAME", help="Start with only what this player could see.")
@game_of_an_evening
@options.ui
@options.home
def replay(
    names: tuple[str, ...], name: str | None, number: int | None, ui: str | None, home: Path | None
) -> None:
    """Step through a game again, with every cup shown.

    It replays the game that you played last, or one named as for `undercup audit`. Into a pipe, it
    prints the whole game.

    Exits with 2 for a damaged record, and 3 for a game that has not ended, whose dice stay hidden.
    """
    from p2p.ui.past_game import OpenGame
    from p2p.ui.report.findings import headline, verdict_line

    ui = chosen_ui(ui)
    with opened_sources(names, home, number) as sources:
        if ui == "tui":
            sources.make_rewindable()
        found = sources.judge()
        records = sources.records() if ui == "tui" and found.working else ()
    remarks = (ONLY_THE_RECORD,) * sources.is_from_a_page
    said = json.dumps({"event": "verdict", "verdict": found.verdict, "message": headline(found)})
    if found.working is None:
        sources.report(said if ui == "json" else verdict_line(found), ui == "json")
        sys.exit(Status.BAD_USAGE)
    seat = sources.seat_of(found, name, home)
    has_ended = bool(found.reason) or sources.was_given_up
    started = next((past.game.started for past in sources.own), None)
    game = OpenGame(records, found, seat, has_ended, started, remarks, bool(sources.own))
    viewer = None if name is None else seat
    if ui == "tui" and found.fingerprint:
        from p2p.ui.screen.replay import show_replays

        show_replays([lambda _: game], viewer)
    else:
        _print([said] if ui == "json" else game.verdict())
        for remark in remarks * (ui == "json"):
            complain(remark)
        _in_lines(game, viewer, ui == "json")
    sys.exit(Status.DONE if has_ended else Status.UNFINISHED)
