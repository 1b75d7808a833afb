"""Finds the subcommand, and turns whatever it raises into a sentence and an exit status."""

import contextlib
import importlib
import os
from collections.abc import Sequence

import click

from p2p import __version__
from p2p.cli import options
from p2p.cli.status import Status, complain
from protocol.errors import UndercupError

# In the order of the help, each with its module.
_COMMANDS = {
    "play": "seats",
    "demo": "demo",
    "open": "seats",
    "join": "seats",
    "resume": "seats",
    "watch": "network",
    "tables": "network",
    "games": "past",
    "books": "books",
    "paid": "books",
    "vouch": "books",
    "export": "past",
    "import": "books",
    "audit": "audit",
    "replay": "replay",
    "review": "review",
    "rules": "rules",
    "doctor": "network",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"p2p.cli.{_COMMANDS[cmd_name]}")
        commands = (each for each in vars(module).values() if isinstance(each, click.Command))
        return next(command for command in commands if command.name == cmd_name)


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="undercup", message="%(prog)s %(version)s")
@options.home
@click.pass_context
def undercup(context: click.Context, home: os.PathLike[str] | None) -> None:
    """Dice games among friends on a LAN, with no host to trust.

    With no command, in a terminal, shows a menu. New here? Try `undercup demo`.
    """
    if context.invoked_subcommand is not None:
        return
    if options.in_capable_terminal():
        from p2p.cli.menu import offer_menu

        context.exit(offer_menu(run))
    else:
        click.echo(context.get_help())


def _status_of(error: UndercupError) -> Status:
    from p2p.net.errors import JoinError
    from p2p.peer.bot_processes import BotFailed
    from p2p.store.database import SeatInUse, StoreError

    if isinstance(error, JoinError | SeatInUse):
        return Status.UNREACHABLE
    return Status.UNFINISHED if isinstance(error, StoreError | BotFailed) else Status.BAD_USAGE


def run(arguments: Sequence[str]) -> int:
    # Not `undercup.main`, which exits with 1 on Ctrl-C or a broken pipe: that means "faults" here.
    try:
        with undercup.make_context("undercup", list(arguments)) as context:
            undercup.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else Status.DONE
    except click.ClickException as error:
        with contextlib.suppress(OSError):
            error.show()
        return Status.BAD_USAGE
    except UndercupError as error:
        complain(f"Error: {error}")
        return _status_of(error)
    return Status.DONE
