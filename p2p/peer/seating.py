"""The three ways to a seat: open a table, join one, or come back to one.

Each leaves the signed table in the store before anything else can happen.
"""

import asyncio
import contextlib
import time
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from p2p.frontend import Lobby
from p2p.net import endpoint as endpoints
from p2p.net.addresses import Address, Bind, parse_address
from p2p.net.code import Code, parse_code
from p2p.net.endpoint import Endpoint, Show
from p2p.net.errors import GameStarted, JoinError, NameTaken
from p2p.net.founder import Founder
from p2p.net.joiner import join
from p2p.net.watching import watch
from p2p.peer.hub import FrontEndHub
from p2p.store.database import Store
from p2p.store.saved import SavedGame
from protocol.events import Event
from protocol.limits import MAX_NAME_LENGTH, MAX_SEATS
from protocol.options import HouseRules
from protocol.table import Keys, SignedTable

_RECOVERY_SECONDS = 5.0


def _first_keys(store: Store) -> Keys:
    assert store.seat.next_secret is not None
    return store.seat.keys(store.seat.next_secret)


def _save_table(store: Store, signed: SignedTable, code: Code, address_book: bytes) -> None:
    store.update_seat(replace(store.seat, code=str(code), address_book=address_book))
    store.add_game(SavedGame(signed, store.seat.next_secret, time.time()))


async def _seated(store: Store, endpoint: Endpoint) -> Endpoint:
    try:
        _save_table(store, endpoint.signed, endpoint.code, endpoint.mesh.address_book())
    except BaseException:
        await endpoint.close()
        raise
    return endpoint


async def open_table(
    store: Store,
    hub: FrontEndHub,
    rules: HouseRules,
    size: int,
    bind: Bind,
    on_lobby: Callable[[Lobby], None],
    show: Show,
    bots: Sequence[str] = (),
) -> Endpoint:
    opened = False

    def announce(event: Event) -> None:
        nonlocal opened
        show(event)
        if isinstance(event, Lobby) and not opened:  # it comes again if our address changes
            opened = True
            on_lobby(event)

    founder = Founder(rules, size, store.seat.name, _first_keys(store), bind, announce, bots)
    hub.lobby = founder.handle
    return await _seated(store, await founder.gather())


async def join_table(
    store: Store, code: Code, at: Address | None, bind: Bind, show: Show, run_by: str = ""
) -> Endpoint:
    store.update_seat(replace(store.seat, code=str(code), at=str(at or "")))
    keys = _first_keys(store)
    return await _seated(store, await join(code, at, store.seat.name, keys, bind, show, run_by))


async def join_under_a_free_name(
    store: Store, code: Code, at: Address | None, bind: Bind, show: Show
) -> Endpoint:
    """For a player who gave no name: seats on one machine all start from the same default."""
    default = store.seat.name
    for number in range(2, MAX_SEATS + 1):
        with contextlib.suppress(NameTaken):
            return await join_table(store, code, at, bind, show)
        suffix = f" {number}"
        name = default[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix
        store.update_seat(replace(store.seat, name=name))
    return await join_table(store, code, at, bind, show)


async def return_to_table(store: Store, bind: Bind, show: Show, at: str = "") -> Endpoint:
    code = parse_code(store.seat.code)
    if not store.games:
        await _recover_table(store, code, at or store.seat.at, bind)
    game = store.game(store.games[-1])
    assert game.secret is not None
    keys = store.seat.keys(game.secret)
    everyone = store.game(0).signed.table.entrants
    endpoint = await endpoints.resume(game.signed, keys, code, store.seat.address_book, bind, show)
    for entrant in everyone:  # one that has since dropped out may come back for its game's end
        endpoint.mesh.admit(entrant.link_key)
    return endpoint


async def _recover_table(store: Store, code: Code, at: str, bind: Bind) -> None:
    """We died in the lobby, perhaps having signed. Any seat tells a spectator the table."""
    spectator = await watch(code, parse_address(at) if at else None, bind, lambda event: None)
    try:
        async with asyncio.timeout(_RECOVERY_SECONDS):
            signed = await spectator.next_table()
        address_book = spectator.mesh.address_book()
    except TimeoutError:
        raise JoinError("the game has not started, so join its table again") from None
    finally:
        await spectator.close()
    ours = _first_keys(store).entrant(store.seat.name)
    if ours not in (replace(entrant, run_by="") for entrant in signed.table.entrants):
        store.update_seat(replace(store.seat, code=""))
        raise GameStarted("the game has started without you")
    _save_table(store, signed, code, address_book)
