"""The options that several commands share, and how each is checked."""

import codecs
import contextlib
import functools
import glob
import math
import os
import re
import sys
from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from p2p.bots import LEVELS
from p2p.invocation import HOME_VARIABLE
from p2p.store.files import check_writable
from protocol.errors import BadSetting, BadText
from protocol.games import GAMES, game_named, house_rules
from protocol.limits import MAX_SEATS
from protocol.options import HouseRules
from protocol.text import check_name

if TYPE_CHECKING:
    from p2p.net.addresses import Address
    from p2p.net.code import Code

Command = TypeVar("Command", bound=Callable[..., Any])

DEFAULT_PACE = 1.2


class _GameName(click.Choice[str]):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            return game_named(value).name
        except BadSetting as error:
            self.fail(str(error), param, ctx)


GAME = _GameName(tuple(GAMES))
_LEVEL = click.Choice(LEVELS, case_sensitive=False)
SEATS = click.IntRange(2, MAX_SEATS)


class UserPath(click.Path):
    """Expands `~`, which a shell leaves alone after `=`, and on Windows everywhere."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)


NEW_FILE = UserPath(dir_okay=False, readable=False, path_type=Path)


def with_wildcards(
    _context: click.Context, _option: click.Parameter, words: Sequence[str]
) -> tuple[str, ...]:
    """The files that `words` name. No shell on Windows expands `*.rec`."""
    names: list[str] = []
    for word in map(os.path.expanduser, words):
        names += [word] if os.path.lexists(word) else sorted(glob.glob(word)) or [word]
    return tuple(names)


def in_capable_terminal() -> bool:
    """Textual reads standard input, and draws in UTF-8 on standard error."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        return False
    if sys.platform == "win32":
        return os.environ.get("TERM") != "dumb"
    is_utf8 = codecs.lookup(sys.stderr.encoding).name == "utf-8"
    return is_utf8 and os.environ.get("TERM", "") not in ("", "dumb", "unknown")


def chosen_rules(game: str, settings: Sequence[str], **defaults: str) -> HouseRules:
    chosen = dict(defaults)
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise BadSetting(f"a house rule is written NAME=VALUE, as in dice=6, not {setting!r}")
        chosen[name] = value
    return house_rules(game, chosen)


def _checked_name(
    _context: click.Context, _option: click.Parameter, name: str | None
) -> str | None:
    if name is None:
        return None
    try:
        check_name(name.strip(" "))
    except BadText as error:
        raise click.BadParameter(str(error)) from None
    return name.strip(" ")


def _checked_pace(
    _context: click.Context, _option: click.Parameter, pace: float | None
) -> float | None:
    if pace is not None and math.isnan(pace):
        raise click.BadParameter("nan is not in the range 0<=x<=3600.")
    return pace


def writable(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Finds a bad path now, and not when the game is over."""
    if path is not None:
        try:
            check_writable(path)
        except (OSError, RuntimeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise click.BadParameter(f"cannot write {str(path)!r}: {reason}") from None
    return path


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _note_home(context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """For the commands that this one runs, or tells the player to run."""
    if path is not None and (before := os.environ.get(HOME_VARIABLE, "")) != os.fspath(path):
        os.environ[HOME_VARIABLE] = os.fspath(path)
        context.call_on_close(lambda: os.environ.update({HOME_VARIABLE: before}))
    return path


def table_named(words: Sequence[str], at: str | None) -> tuple["Code", "Address | None"]:
    """From CODE and `--at`."""
    from p2p.net.addresses import parse_address
    from p2p.net.code import parse_invitation

    table, pasted = parse_invitation(" ".join(words))
    return table, parse_address(at) if at else pasted


class NamedCommand(click.Command):
    """Says so when the words after `--name` are the rest of a name that was not quoted."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for place, word in enumerate(args):
            if word == "--name" or word.startswith("--name="):
                first, *after = (
                    (word[7:], *args[place + 1 :]) if "=" in word else args[place + 1 :] or [""]
                )
                rest = list(takewhile(lambda each: not each.startswith("-"), after))
                if stray := next(rest[:n] for n in range(len(rest) + 1) if _is_argument(rest[n:])):
                    whole = " ".join((first, *stray))
                    raise click.UsageError(
                        f'a name with a space needs quotes: --name "{whole}"', ctx
                    )
        return super().parse_args(ctx, args)


def _is_argument(words: Sequence[str]) -> bool:
    """Whether they are nothing, or could be a GAME or a CODE."""
    text = " ".join(words)
    with contextlib.suppress(BadSetting):
        return bool(game_named(text))
    return not words or bool(re.match(r"\d+\W*[^\W\d]|undercup\b", text))


home = click.option(
    "--home",
    type=UserPath(file_okay=False, path_type=Path),
    envvar=HOME_VARIABLE,
    callback=_note_home,
    show_envvar=True,
    metavar="DIR",
    help="Where keys and games are kept.  [default: your user data folder]",
)
unused_home = click.option(
    "--home", expose_value=False, metavar="DIR", help="Accepted; this command keeps nothing."
)
# Any number of words, since a code may be typed with spaces.
code = click.argument("code", nargs=-1, required=True, metavar="CODE")
rule = click.option(
    "--rule",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    help="A house rule, which `undercup rules GAME` lists. Repeatable.",
)
name = click.option(
    "--name", metavar="NAME", callback=_checked_name, help="Your name. Remembered for next time."
)
at = click.option("--at", metavar="ADDRESS:PORT", help="Dial the table instead of searching.")
ui = click.option(
    "--ui",
    type=click.Choice(("tui", "plain", "json"), case_sensitive=False),
    help="Full screen, lines of text, or JSON lines.  [default: tui in a terminal, else plain; "
    "plain for a demo]",
)
stay = click.option(
    "--stay", is_flag=True, help="Stay for the evening, as a seat at a terminal does anyway."
)
no_bell = click.option(
    "--no-bell",
    is_flag=True,
    envvar="UNDERCUP_NO_BELL",
    show_envvar=True,
    help="Do not ring the terminal's bell on your turn.",
)
bot = click.option("--bot", type=_LEVEL, help="A bot plays this seat, and no input is read.")
level = click.option(
    "--level", type=_LEVEL, default="normal", show_default=True, help="How well the bots play."
)
pace = click.option(
    "--pace",
    type=click.FloatRange(0, 3600),
    callback=_checked_pace,
    metavar="SECONDS",
    help="How long bots wait before each move. With 0 they move at once.",
)
record = click.option(
    "--record",
    type=NEW_FILE,
    callback=writable,
    metavar="FILE",
    help="Save the game's record to this file on exit.",
)


def bind(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--bind` and `--no-discovery`, and passes both on as `where`."""

    @click.option(
        "--bind",
        "address",
        envvar="UNDERCUP_BIND",
        show_envvar=True,
        metavar="ADDRESS[:PORT]",
        help="Listen and discover on this address alone.",
    )
    @click.option(
        "--no-discovery",
        is_flag=True,
        envvar="UNDERCUP_NO_DISCOVERY",
        show_envvar=True,
        help="Use no multicast: neither advertise nor search. Joining then needs --at.",
    )
    @functools.wraps(command)
    def with_bind(address: str | None, no_discovery: bool, **rest: Any) -> None:
        from p2p.net.addresses import parse_bind

        command(where=parse_bind(address, discovers=not no_discovery), **rest)

    return with_bind
