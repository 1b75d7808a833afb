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
from p2p.net.messages import Warrant
from p2p.net.visiting import Visitor
from p2p.net.watching import watch
from p2p.peer.hub import FrontEndHub
from p2p.store.database import Store
from p2p.store.evenings import EveningStorage, begin_evening
from p2p.store.saved import SavedGame
from protocol.evening.facts import Outset
from protocol.events import Event
from protocol.limits import MAX_NAME_LENGTH, MAX_SEATS
from protocol.options import HouseRules
from protocol.table import Keys

_RECOVERY_SECONDS = 5.0


def _first_keys(store: Store) -> Keys:
    assert store.seat.next_secret is not None
    return store.seat.keys(store.seat.next_secret)


def _save_table(store: Store, outset: Outset, code: Code, address_book: bytes, is_in: bool) -> None:
    with store.transaction():
        store.update_seat(replace(store.seat, code=str(code), address_book=address_book))
        begin_evening(store, outset)
        store.add_game(
            SavedGame(outset.signed, store.seat.next_secret if is_in else None, time.time())
        )


async def _seated(store: Store, endpoint: Endpoint) -> Endpoint:
    try:
        book = endpoint.mesh.address_book()
        _save_table(store, endpoint.outset, endpoint.code, book, endpoint.is_in)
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
    endpoint = await _seated(store, await founder.gather())
    _visitor(store, endpoint, None, bind, show).keep_in_touch()
    return endpoint


def _visitor(
    store: Store,
    endpoint: Endpoint,
    at: Address | None,
    bind: Bind,
    show: Show,
    warrant: Warrant | None = None,
) -> Visitor:
    identity = EveningStorage(store).identity
    assert identity, "a seat has a name"
    return Visitor(endpoint, identity.entrant, identity.first, at, bind, show, warrant)


async def join_table(
    store: Store,
    hub: FrontEndHub,
    code: Code,
    at: Address | None,
    bind: Bind,
    show: Show,
    warrant: Warrant | None = None,
) -> Endpoint:
    def on_lobby(say: Callable[[str], None]) -> None:
        hub.lobby_chat = say

    seat = replace(store.seat, code=str(code), at=str(at or ""))
    store.update_seat(seat)
    keys = _first_keys(store)
    endpoint = await join(
        code, at, seat.name, keys, bind, show, seat.run_by, hub.stays, on_lobby, warrant
    )
    return await _seated(store, endpoint)


async def join_under_a_free_name(
    store: Store, hub: FrontEndHub, code: Code, at: Address | None, bind: Bind, show: Show
) -> Endpoint:
    """For a player who gave no name: seats on one machine all start from the same default."""
    for name in numbered_names(store.seat.name)[1:]:
        with contextlib.suppress(NameTaken):
            return await join_table(store, hub, code, at, bind, show)
        store.update_seat(replace(store.seat, name=name))
    return await join_table(store, hub, code, at, bind, show)


def numbered_names(default: str) -> list[str]:
    suffixes = ["", *(f" {number}" for number in range(2, MAX_SEATS + 1))]
    return [default[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix for suffix in suffixes]


async def return_to_table(
    store: Store, bind: Bind, show: Show, at: str = "", warrant: Warrant | None = None
) -> Endpoint:
    code, at = parse_code(store.seat.code), at or store.seat.at
    address = parse_address(at) if at else None
    if not store.games:
        await _recover_table(store, code, address, bind)
    outset, seat = EveningStorage(store).outset, store.seat
    endpoint = await endpoints.resume(outset, seat.link_secret, code, seat.address_book, bind, show)
    visitor, visit = _visitor(store, endpoint, address, bind, show, warrant), None
    try:
        if seat.closed and not seat.stepped_away:
            visit = await visitor.ask_back_in()
        if seat.closed:
            store.update_seat(replace(seat, closed=False, stepped_away=False))
    except BaseException:
        await endpoint.close()
        raise
    visitor.keep_in_touch(visit)
    return endpoint


async def _recover_table(store: Store, code: Code, at: Address | None, bind: Bind) -> None:
    """We died in the lobby, perhaps having signed. Any seat tells a spectator the table."""
    spectator = await watch(code, at, bind, lambda event: None)
    try:
        async with asyncio.timeout(_RECOVERY_SECONDS):
            outset = (await spectator.playing()).outset
        address_book = spectator.mesh.address_book()
    except TimeoutError:
        raise JoinError("the game has not started, so join its table again") from None
    finally:
        await spectator.close()
    ours = _first_keys(store).entrant(store.seat.name)
    if ours not in (replace(entrant, run_by="") for entrant in outset.signed.table.entrants):
        store.update_seat(replace(store.seat, code=""))
        raise GameStarted("the game has started without you; `join` again to be in the next")
    _save_table(store, outset, code, address_book, is_in=True)
