"""The commands that take a seat: play, open, join and resume."""

import dataclasses
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from p2p.bots.seat import BotSeat
from p2p.bots.stand_in import StandInSeat
from p2p.cli import options
from p2p.cli.front_ends import chosen_ui, conclude, front_end, write_record
from p2p.invocation import command_at_home
from p2p.net.addresses import LOOPBACK, Bind
from p2p.net.errors import NameTaken, TableFull
from p2p.net.loop import run
from p2p.peer.bot_processes import bot_names
from p2p.peer.hub import FrontEndHub
from p2p.peer.launcher import SeatLauncher
from p2p.peer.loop import Ending
from p2p.peer.seating import numbered_names
from p2p.store.database import SeatInUse, Store, StoreError
from p2p.store.home import SHORT_ID, Home, latest_game, remove_folder
from p2p.store.saved import OwnBots, SavedSeat
from p2p.ui.past_game import Shelf
from protocol.errors import BadSetting
from protocol.games import DEFAULT_GAME
from protocol.limits import MAX_SEATS
from protocol.text import name_key


@dataclasses.dataclass(frozen=True)
class _Setup:
    """The options that every seat has."""

    home: Path | None
    ui: str | None
    pace: float | None
    record: Path | None
    stay: bool
    no_bell: bool
    bot: str | None = None
    name: str | None = None  # if one was given
    shelf: Shelf = dataclasses.field(default_factory=Shelf)

    @property
    def bot_pace(self) -> float:
        return options.DEFAULT_PACE if self.pace is None else self.pace

    def hub(self) -> FrontEndHub:
        shown = front_end(chosen_ui(self.ui), self.bot is None, not self.no_bell, shelf=self.shelf)
        shown.stays |= self.stay
        bot = BotSeat(self.bot, self.bot_pace) if self.bot else StandInSeat("normal", self.bot_pace)
        bot.stays |= self.stay
        return FrontEndHub(shown, bot)

    def new_store(self, bind: Bind, bots: int = 0, level: str = "normal") -> Store:
        home = Home(self.home)
        name = self.name or home.player_name()
        own = OwnBots(bot_names(bots, name), level, self.bot_pace)
        folder = home.new_seat_folder()
        seat = replace(SavedSeat.new(name), local=bind.is_loopback, hidden=not bind.discovers)
        try:
            return Store(folder, replace(seat, bots=own))
        except StoreError:
            remove_folder(folder)
            raise


_every_seat = options.together(
    options.stay, options.no_bell, options.ui, options.pace, options.record, options.home
)


def _sit(
    setup: _Setup,
    hub: FrontEndHub,
    store: Store,
    bind: Bind,
    how: Callable[[SeatLauncher], Coroutine[Any, Any, Ending]],
) -> None:
    is_new, is_refused = not store.seat.code, False
    setup.shelf.folder = store.folder
    home = Home(setup.home)
    hub.on_seated = lambda: home.player_name(setup.name)
    try:
        ending = run(hub.run(lambda: how(SeatLauncher(home, store, hub, bind, bool(setup.bot)))))
        why = _with_way_back(store, ending, hub.stays)
    except (NameTaken, TableFull):
        is_refused = True
        raise
    except StoreError as error:
        if not store.games:
            raise
        raise StoreError(f"{error}. Nothing unsaved was sent") from None
    finally:
        with store:
            played = [index for index in store.games[::-1] if store.game(index).secret]
            recorded = write_record(
                store, setup.record, played[0] if played else latest_game(store)
            )
        if is_new and (is_refused or not store.games):
            remove_folder(store.folder)
    conclude(ending.finished, why, recorded)


def _with_way_back(store: Store, ending: Ending, stays: bool) -> str:
    seat = store.seat
    is_kept = (seat.stepped_away and stays) if seat.closed else not ending.finished
    if not (is_kept and store.games):
        return ending.why
    table = store.game(latest_game(store)).signed.table.id.hex()[:SHORT_ID]
    why = ending.why or ("You keep your place and scores." if seat.closed else "The game is saved.")
    return f"{why} To take your seat again: {command_at_home('resume', table)}"


@click.command(cls=options.NamedCommand)
@click.argument("game", type=options.GAME, default=DEFAULT_GAME, metavar="[GAME]")
@click.option(
    "--bots",
    type=click.IntRange(1, MAX_SEATS - 1),
    default=2,
    show_default=True,
    metavar="N",
    help="How many bots play against you.",
)
@options.level
@options.rule
@options.name
@_every_seat
def play(game: str, bots: int, level: str, settings: tuple[str, ...], **rest: Any) -> None:
    """Play against bots, on this machine alone.

    `undercup rules` lists the games. The first is the default.
    """
    setup, rules = _Setup(**rest), options.chosen_rules(game, settings)
    rules.check_seats(bots + 1)
    hub, store = setup.hub(), setup.new_store(LOOPBACK, bots, level)
    _sit(setup, hub, store, LOOPBACK, lambda seat: seat.open(rules, bots + 1, private=True))


@click.command("open", cls=options.NamedCommand)
@click.argument("game", type=options.GAME, metavar="GAME")
@click.option(
    "--seats",
    type=options.SEATS,
    metavar="N",
    help="The game starts when this many are taken, yours and the bots' included.  "
    "[default: 3, or one more than you and your bots]",
)
@click.option(
    "--bots",
    type=click.IntRange(0, MAX_SEATS - 1),
    default=0,
    metavar="N",
    help="How many of the seats go to bots on this machine.",
)
@options.level
@options.rule
@options.name
@options.bot
@options.bind
@_every_seat
def open_table(
    game: str,
    seats: int | None,
    bots: int,
    level: str,
    settings: tuple[str, ...],
    where: Bind,
    **rest: Any,
) -> None:
    """Open a table for others to join, and show its code.

    `undercup rules` lists the games.
    """
    setup, rules = _Setup(**rest), options.chosen_rules(game, settings)
    size = seats or min(max(3, bots + 2), MAX_SEATS)
    rules.check_seats(size)
    if bots >= size:
        raise BadSetting(f"one of the {size} seats is yours, so --bots may be 0 to {size - 1}")
    hub, store = setup.hub(), setup.new_store(where, bots, level)
    _sit(setup, hub, store, where, lambda seat: seat.open(rules, size))


@click.command(cls=options.NamedCommand)
@options.code
@options.at
@options.name
@options.bot
@options.bind
@_every_seat
def join(code: tuple[str, ...], at: str | None, where: Bind, **rest: Any) -> None:
    """Join a table by its code, such as 7-amber-otter-lamp.

    If it has started, you are in the next game. If you hold a seat there, you take it again.
    """
    setup, (table, address) = _Setup(**rest), options.table_named(code, at)
    hub, home = setup.hub(), Home(setup.home)
    names = [setup.name] if setup.name else numbered_names(home.player_name())

    def is_ours(seat: SavedSeat) -> bool:
        is_welcome = hub.stays or not seat.closed
        return is_welcome and name_key(seat.name) in map(name_key, names)

    is_named = setup.name is not None
    try:
        held = home.seat_at(str(table), is_ours, is_named)
    except SeatInUse:
        raise SeatInUse(
            "that name is taken at this table by a seat that is still running on this machine; "
            "go back to it, or for a second seat pick another name with --name"
        ) from None
    if held:
        return _sit(setup, hub, held, where, lambda seat: seat.resume(address))
    _sit(
        setup, hub, setup.new_store(where), where, lambda seat: seat.join(table, address, is_named)
    )


@click.command()
@click.argument("table", required=False)
@options.bot
@options.bind
@_every_seat
def resume(table: str | None, where: Bind, **rest: Any) -> None:
    """Go back to a game that you left: the most recent, unless TABLE says which.

    TABLE is the start of a table's id, as `undercup games` lists it.
    """
    setup = _Setup(**rest)
    hub = setup.hub()
    store = Home(setup.home).resume(table, hub.stays)
    discovers = where.discovers and not store.seat.hidden
    stays_local = store.seat.local and not where.is_loopback
    where = dataclasses.replace(LOOPBACK if stays_local else where, discovers=discovers)
    if setup.pace is not None:
        store.update_seat(replace(store.seat, bots=replace(store.seat.bots, pace=setup.pace)))
    _sit(setup, hub, store, where, SeatLauncher.resume)
