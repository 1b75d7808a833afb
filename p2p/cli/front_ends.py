"""Chooses who plays and who looks on, and says how it all ended."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from p2p.cli import options
from p2p.cli.status import Status, complain
from p2p.frontend import FrontEnd
from p2p.store.files import write_whole
from protocol.errors import UndercupError

if TYPE_CHECKING:
    from p2p.store.database import Store
    from p2p.ui.line_front_end import LineFrontEnd
    from p2p.ui.past_game import Shelf


def chosen_ui(ui: str | None) -> str:
    capable = options.in_capable_terminal()
    if ui == "tui" and not capable:
        raise click.UsageError(
            "--ui tui needs a full-screen terminal, in UTF-8; use --ui plain or json"
        )
    return ui or ("tui" if capable else "plain")


def front_end(
    ui: str,
    read_input: bool,
    bell: bool = False,
    is_spectator: bool = False,
    shelf: "Shelf | None" = None,
) -> FrontEnd:
    if ui == "tui":
        from p2p.ui.screen.table import ScreenFrontEnd

        return ScreenFrontEnd(read_input, bell=bell, shelf=shelf)
    lines: LineFrontEnd
    if ui == "json":
        from p2p.ui.json_lines import JsonFrontEnd

        lines = JsonFrontEnd(read_input)
    else:
        from p2p.ui.plain import PlainFrontEnd

        lines = PlainFrontEnd(read_input, bell=bell, shelf=shelf)
    lines.is_spectator = is_spectator
    return lines


def write_record(store: "Store", file: Path | None, which: int = -1) -> bool:
    """Writes a game, by default the latest. It reports its own failure, to hide no other."""
    from p2p.store.home import record_of

    try:
        if file is not None and store.games:
            write_whole(file, record_of(store, store.games[which]))
    except (OSError, UndercupError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        complain(f"Error: the record cannot be written to {file}: {reason}")
        return False
    return True


def conclude(finished: bool, why: str, recorded: bool = True) -> None:
    if why:
        complain(why)
    done = Status.DONE if recorded else Status.BAD_USAGE
    click.get_current_context().exit(done if finished else Status.UNFINISHED)
