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
    if outcome is None and past.game.resigned:
        return "you resigned"
    if outcome is None and past.game.secret:
        return "unfinished" if past.is_unfinished else "you left before its end"
    if outcome is None:
        return "played without you, and its end has not reached you"
    if outcome.reason == "forked":
        return "forked, so it counts for nobody"
    if outcome.reason == "abandoned":
        return "given up" + f", and forfeited by {listed(outcome.forfeits)}" * bool(
            outcome.forfeits
        )
    if outcome.result == "tainted":
        return "tainted, so it does not count"
    result = f"won by {listed(outcome.winners)}" if outcome.winners else "a draw"
    if outcome.is_pending:
        return f"{result}, but pending until a missing secret comes in"
    return result + " (unverified, and counted by agreement)" * (outcome.result == "unverified")


def _chips(past: PastGame) -> str:
    played, outcome = past.game.played, past.game.outcome
    if not (played and outcome and outcome.has_ended):
        return ""
    chips = played.result.chips().most_common()
    moved = ", ".join(f"{name} {each:+}" for name, each in chips if each)
    return f" ({moved})" if moved else ""


def summary(past: PastGame) -> str:
    table = past.game.signed.table
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(past.game.started))
    players = ", ".join(entrant.name for entrant in table.entrants)
    more = "; can be resumed" * past.is_unfinished + "; you keep your place" * past.can_be_reopened
    return f"{when}  {GAMES[table.game].title}: {players}; {_result(past)}{_chips(past)}{more}"


def one_of_each(games: Iterable[PastGame]) -> list[PastGame]:
    """Where this home had several seats at a table, the copy that got furthest."""
    best: dict[str, PastGame] = {}
    for past in games:
        best[past.table] = max(best.get(past.table, past), past, key=lambda copy: copy.progress)
    return list(best.values())


def _scores(home: Home) -> list[str]:
    """As the books have them, so by person, and without practice."""
    from p2p.ui.books.book import Book

    ledger = Book(home).ledger
    pending = Counter(
        ledger.people[line.voice]
        for evening in ledger.evenings
        for game in evening.games
        for line in game.lines
        if line.outcome == "pending" and not line.is_bot
    )
    return [
        f"  {each.person.name}: won {each.wins} of {each.games}"
        + f" (and {pending[each.person]} pending)" * bool(pending[each.person])
        for each in sorted(ledger.records, key=lambda each: (-each.wins, each.person.name))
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
    if scores := _scores(folder):
        click.echo("\n".join(("", "Scores:", *scores)))
        click.echo(f"For each evening, the chips and who owes whom: {command_at_home('books')}")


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
