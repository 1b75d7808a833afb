"""Bare `undercup`: a menu, the command chosen in it, and the menu again."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from p2p.cli.past import one_of_each, summary
from p2p.cli.status import Status
from p2p.net.addresses import parse_bind
from p2p.peer import signals
from p2p.store.home import Home
from p2p.ui.screen.menu import SavedGame, choose


async def _nearby_tables() -> list[str]:
    """It looks where `join` would, so it keeps to the same two variables."""
    from p2p.net.finding import open_tables

    is_off = click.types.BoolParamType.str_to_bool(os.environ.get("UNDERCUP_NO_DISCOVERY", ""))
    bind = parse_bind(os.environ.get("UNDERCUP_BIND"), discovers=is_off is False)
    return list(map(str, await open_tables(bind)))


def offer_menu(run: Callable[[Sequence[str]], int]) -> int:
    folder = os.environ.get("UNDERCUP_HOME")
    home = Home(Path(folder) if folder else None)
    while True:
        games = home.games()
        unfinished = one_of_each(
            past for past in games if past.is_unfinished or past.can_be_reopened
        )
        arguments = choose(
            home.player_name(),
            [
                SavedGame(past.table, summary(past), past.folder, past.is_unfinished)
                for past in unfinished
            ],
            [SavedGame(past.table, summary(past), past.folder) for past in one_of_each(games)],
            _nearby_tables,
            home,
        )
        if arguments is None:
            return Status.DONE
        status = run(arguments)
        if signals.received.is_set():
            return status
        # The menu would cover whatever the command has printed.
        click.echo("\nPress Enter for the menu, or Ctrl-C to stop. ", nl=False)
        try:
            input()
        except (EOFError, KeyboardInterrupt):
            click.echo()
            return Status.DONE
