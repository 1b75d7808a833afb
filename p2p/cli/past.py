"""The commands about past games: games and export."""

import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from p2p.cli import options
from p2p.cli.status import complain
from p2p.invocation import command, command_at_home, path_argument
from p2p.phrases import listed
from p2p.store.database import StoredSeat, StoreError
from p2p.store.home import SHORT_ID, Home, PastGame
from protocol.errors import BadSetting
from protocol.games import GAMES


def _result(past: PastGame) -> str:
    outcome = past.game.outcome
    if outcome is None:
        return "you resigned" if past.game.resigned else "unfinished"
    if outcome.reason == "abandoned":
        return "given up"
    if outcome.result == "tainted":
        return "tainted, so it does not count"
    result = f"won by {listed(outcome.winners)}" if outcome.winners else "a draw"
    if outcome.is_pending:
        return f"{result}, but pending until a missing secret comes in"
    return result + " (unverified, and counted by agreement)" * (outcome.result == "unverified")


def summary(past: PastGame) -> str:
    table = past.game.signed.table
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(past.game.started))
    players = ", ".join(entrant.name for entrant in table.entrants)
    resumable = "; can be resumed" if past.resumable else ""
    return f"{when}  {GAMES[table.game].title}: {players}; {_result(past)}{resumable}"


def one_of_each(games: Iterable[PastGame]) -> list[PastGame]:
    """Where this home had several seats at a table, the copy that got furthest."""
    best: dict[str, PastGame] = {}
    for past in games:
        best[past.table] = max(best.get(past.table, past), past, key=lambda copy: copy.progress)
    return list(best.values())


def _scores(games: Iterable[PastGame]) -> list[str]:
    played, won, pending = Counter[str](), Counter[str](), Counter[str]()
    for past in games:
        outcome = past.game.outcome
        if outcome and outcome.counts:
            played.update(entrant.name for entrant in past.game.signed.table.entrants)
            won.update(outcome.winners)
        elif outcome and outcome.is_pending:
            pending.update(outcome.winners)
    return [
        f"  {name}: won {won[name]} of {played[name]}"
        + f" (and {pending[name]} pending)" * bool(pending[name])
        for name in sorted({*played, *pending}, key=lambda name: (-won[name], name))
    ]


@click.command()
@options.home
def games(home: Path | None) -> None:
    """List your past games, and the scores."""
    folder = Home(home)
    found = one_of_each(folder.games())
    for problem in folder.problems:
        complain(f"Warning: {problem}")
    for past in reversed(found):
        click.echo(f"{past.table[:SHORT_ID]}  {summary(past)}")
    if not found and not folder.problems:
        click.echo(f"No games yet. Try: {command_at_home('play')}")
    if scores := _scores(found):
        click.echo("\n".join(("", "Scores:", *scores)))


@click.command()
@click.argument("table")
@click.argument("file", type=options.UserPath(readable=False, path_type=Path))
@click.option("--evening", is_flag=True, help="Write the table's whole evening, as a folder.")
@click.option(
    "--with-secret",
    is_flag=True,
    help="Add your secret to the record of an unfinished game that has one. It shows your dice.",
)
@click.option("--no-chat", is_flag=True, help="Leave the chat out. The verdict stays the same.")
@click.option("--force", is_flag=True, help="Replace FILE, whatever it holds.")
@options.home
def export(
    table: str,
    file: Path,
    evening: bool,
    with_secret: bool,
    no_chat: bool,
    force: bool,
    home: Path | None,
) -> None:
    """Write a game's record, for anyone to audit.

    TABLE is the start of a table's id, as `undercup games` lists it. With --evening it may be any
    game of the evening, and FILE is a folder. A file that is there already is replaced only if it
    is a copy of the same game, with nothing that the new one lacks.
    """
    from p2p.cli.exporting import RecordWriter

    writer = RecordWriter(with_secret, no_chat, force)
    try:
        copies = Home(home).find(table)
        if evening:
            from p2p.cli.evening import write_evening

            write_evening(copies, file, writer)
        else:
            (past,) = one_of_each(copies)
            with StoredSeat(past.folder) as stored:
                writer.write(file, stored, past.index)
    except OSError as error:
        raise BadSetting(f"cannot write {file}: {error.strerror}") from None
    except StoreError as error:
        raise BadSetting(str(error)) from None
    check = command("audit", *["--evening"] * evening, path_argument(file))
    complain(f"Wrote {file}. Check it with: {check}")
