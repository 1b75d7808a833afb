"""Takes a seat, by the lobby or again, and then starts its loop and its own bots."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from p2p.frontend import AddBot, BotsCommand, DropBot, Hold, Hurry, Lobby, Roster, Seated
from p2p.net.addresses import Address, Bind
from p2p.net.code import Code
from p2p.net.endpoint import Endpoint
from p2p.net.loop import stop
from p2p.peer import seating
from p2p.peer.bookkeeping import BookkeepingLoop
from p2p.peer.bot_processes import SkipPauses, Wait
from p2p.peer.hub import FrontEndHub
from p2p.peer.loop import Ending
from p2p.peer.own_bots import BotKeeper
from p2p.peer.seat_loop import SeatLoop
from p2p.store.database import Store
from p2p.store.home import Home
from protocol.crypto.signatures import SigningKey
from protocol.errors import BadSetting, UndercupError
from protocol.evening.choosing import Stays
from protocol.evening.seat import Manner
from protocol.events import Error, Event
from protocol.options import HouseRules
from protocol.provenance import Card


class SeatLauncher:
    def __init__(
        self, home: Home, store: Store, hub: FrontEndHub, bind: Bind, is_bot: bool = False
    ) -> None:
        self._home = home
        self._is_bot = is_bot
        self._is_private = False
        self._store = store
        self._hub = hub
        self._bind = bind
        self._bots = BotKeeper(store, bind)

    async def open(self, rules: HouseRules, size: int, private: bool = False) -> Ending:
        """A `private` table is for us and our bots, so its lobby is not shown."""

        def show(event: Event) -> None:
            if not (private and isinstance(event, Lobby | Roster)):
                self._hub.show(event)

        def call_bots(lobby: Lobby) -> None:
            self._bots.start(bots, lobby.address, lobby.code)

        self._is_private = private
        store, hub, bots = self._store, self._hub, self._store.seat.bots.names
        return await self._play(
            lambda: seating.open_table(store, hub, rules, size, self._bind, call_bots, show, bots)
        )

    async def join(self, code: Code, at: Address | None, name_is_chosen: bool) -> Ending:
        join = seating.join_table if name_is_chosen else seating.join_under_a_free_name
        return await self._play(
            lambda: join(self._store, self._hub, code, at, self._bind, self._hub.show)
        )

    async def resume(self, at: Address | None = None) -> Ending:
        async def come_back() -> Endpoint:
            return await seating.return_to_table(
                self._store, self._bind, self._hub.show, str(at or "")
            )

        return await self._play(come_back, restart_bots=True)

    async def _play(
        self, sit: Callable[[], Awaitable[Endpoint]], restart_bots: bool = False
    ) -> Ending:
        try:
            endpoint = await self._bots.processes.unless_one_fails(sit())
            try:
                return await self._attend(endpoint, restart_bots)
            finally:
                await endpoint.close()
        finally:
            self._bots.stop()

    def _make_card(self) -> None:
        """Only now is it certain under which name we sit."""
        seat = self._store.seat
        if seat.card is None:
            person = self._home.lasting_key(seat.name)
            card = Card.made(SigningKey(seat.signing_seed), person, int(time.time()))
            self._store.update_seat(replace(seat, card=card))

    async def _attend(self, endpoint: Endpoint, restart_bots: bool) -> Ending:
        hub, saved = self._hub, self._store.seat
        self._make_card()
        stays = Stays.ALWAYS_READY if self._is_bot else Stays.AND_IS_ASKED
        manner = Manner(
            stays if hub.stays else Stays.FOR_THE_MATCH,
            time.time,
            is_attended=hub.is_attended and not self._is_bot,
            is_a_program=self._is_bot,
        )

        def show_door(door: str) -> None:
            if hub.stays:
                hub.show(Seated(saved.name, saved.code, "" if self._is_private else door))

        loop = BookkeepingLoop(self._home, self._store, endpoint, hub.show, manner, show_door)
        hub.bots = lambda command: self._order_bots(command, loop)
        if restart_bots:
            self._bots.restart(loop.seat, loop.door)
        reporting = asyncio.create_task(self._bots.report_failures(hub.show))
        try:
            ending = await hub.attend(loop)
        finally:
            await stop(reporting)
        if self._store.seat.closed and loop.seat.is_in_a_game:
            await self._bots.send_home(loop.seat, lambda: hub.left_at)
        return ending

    def _order_bots(self, command: BotsCommand, loop: SeatLoop) -> None:
        try:
            match command:
                case Hold():
                    self._bots.processes.tell(Wait(command.is_held))
                    loop.submit(command)
                case Hurry() if game := loop.seat.current.last:
                    self._bots.processes.tell(SkipPauses(game.id.hex()))
                case AddBot() if not self._hub.stays:
                    raise BadSetting(
                        "this seat leaves after the match; start it with --stay to add bots"
                    )
                case AddBot():
                    self._bots.add(command, loop.seat, loop.door)
                case DropBot():
                    self._bots.drop(command, loop.seat)
        except UndercupError as refusal:
            self._hub.show(Error(None, str(refusal)))
