"""One run of the program at a seat: from the lobby to the last game, with the player's own bots."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from p2p.frontend import Lobby, Note, Roster
from p2p.net.addresses import Address, Bind
from p2p.net.code import Code
from p2p.net.endpoint import Endpoint
from p2p.net.loop import stop
from p2p.peer import seating
from p2p.peer.bot_processes import BotProcesses, GoHome, Orders, PlayOn
from p2p.peer.hub import FrontEndHub
from p2p.peer.peer import Ending
from p2p.peer.player import Manner, Player
from p2p.store.database import Store
from p2p.store.home import remove_folder
from protocol.events import Event
from protocol.options import HouseRules

# How long our bots get to take their leave of other people, and how long after Ctrl-C.
_FAREWELL_SECONDS = 8.0
_HURRIED_SECONDS = 1.3


class SeatRunner:
    def __init__(self, store: Store, hub: FrontEndHub, bind: Bind) -> None:
        self._store = store
        self._hub = hub
        self._bind = bind
        self._processes = BotProcesses()

    async def open(self, rules: HouseRules, size: int, private: bool = False) -> Ending:
        """A `private` table is for us and our bots, so its lobby is not shown."""

        def show(event: Event) -> None:
            if not (private and isinstance(event, Lobby | Roster)):
                self._hub.show(event)

        def call_bots(lobby: Lobby) -> None:
            self._processes.start(self._orders(name, lobby.address, lobby.code) for name in bots)

        store, hub, bots = self._store, self._hub, self._store.seat.bots.names
        return await self._play(
            lambda: seating.open_table(store, hub, rules, size, self._bind, call_bots, show, bots)
        )

    async def join(self, code: Code, at: Address | None, name_is_chosen: bool) -> Ending:
        join = seating.join_table if name_is_chosen else seating.join_under_a_free_name
        return await self._play(lambda: join(self._store, code, at, self._bind, self._hub.show))

    async def resume(self) -> Ending:
        async def come_back() -> Endpoint:
            return await seating.return_to_table(self._store, self._bind, self._hub.show)

        return await self._play(come_back, restart_bots=True)

    @property
    def _bots_folder(self) -> Path:
        return self._store.folder / "bots"

    def _orders(self, name: str, at: str, code: str = "") -> Orders:
        seat = self._store.seat
        folder, host = self._bots_folder / name.lower(), self._bind.host
        common = (str(folder), name, seat.bots.level, seat.bots.pace, host, code, at, seat.name)
        return Orders(*common, discovers=self._bind.discovers)

    def _others(self) -> tuple[list[str], list[str]]:
        """At the latest table: our bots, and everyone else."""
        seat = self._store.seat
        table = self._store.game(self._store.games[-1]).signed.table
        others = [each for each in table.entrants if each.name != seat.name]
        ours = [each.name for each in others if each.run_by == seat.name]
        bots = [name for name in seat.bots.names if name in ours]
        return bots, [each.name for each in others if each.name not in bots]

    async def _play(
        self, sit: Callable[[], Awaitable[Endpoint]], restart_bots: bool = False
    ) -> Ending:
        try:
            endpoint = await self._processes.unless_one_fails(sit())
            try:
                if restart_bots and endpoint.mesh.contact:
                    door = str(endpoint.mesh.contact.doors[0])
                    self._processes.start(self._orders(name, door) for name in self._others()[0])
                return await self._attend(endpoint)
            finally:
                await endpoint.close()
        finally:
            self._processes.stop()
            if self._store.seat.closed:
                remove_folder(self._bots_folder)

    async def _attend(self, endpoint: Endpoint) -> Ending:
        hub = self._hub
        manner = Manner.ASKS if hub.offers_rematch else Manner.ONE_MATCH
        player = Player(self._store, endpoint, hub.show, manner)
        player.on_offer = lambda table_id: self._processes.tell(PlayOn(table_id.hex()))
        reporting = asyncio.create_task(self._report_failures())
        try:
            ending = await hub.attend(player)
        finally:
            await stop(reporting)
        if self._store.seat.closed and all(self._others()):
            await self._send_bots_home()
        return ending

    async def _report_failures(self) -> None:
        while self._store.seat.bots.names:
            self._hub.show(Note(f"Warning: {await self._processes.failure()}"))

    async def _send_bots_home(self) -> None:
        """Bots that just vanished would keep the other players waiting, or cost them a quorum."""
        outcome = self._store.game(self._store.games[-1]).outcome
        if outcome and outcome.reason == "abandoned":
            return
        self._processes.tell(GoHome(resign=outcome is None))
        limit = time.monotonic() + _FAREWELL_SECONDS

        def deadline() -> float:
            left_at = self._hub.left_at
            return limit if left_at is None else min(limit, left_at + _HURRIED_SECONDS)

        await self._processes.until_gone(deadline)
