"""One run of the program at a seat: from the lobby to the last game, with the player's own bots."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from msgspec.structs import replace

from p2p.frontend import AddBot, BotsCommand, DropBot, Hold, Hurry, Lobby, Note, Roster, Seated
from p2p.net.addresses import Address, Bind
from p2p.net.code import Code
from p2p.net.endpoint import Endpoint
from p2p.net.loop import stop
from p2p.peer import seating
from p2p.peer.bot_processes import BotFailed, BotProcesses, Orders, SkipPauses, Wait, bot_names
from p2p.peer.hub import FrontEndHub
from p2p.peer.peer import Ending
from p2p.peer.player import Player
from p2p.store.database import Store, was_made
from p2p.store.home import remove_folder
from p2p.store.saved import OwnBots
from protocol.errors import BadSetting
from protocol.evening.people import Place
from protocol.evening.state import Evening
from protocol.evening.wishes import Stays
from protocol.events import Error, Event
from protocol.limits import MAX_SEATS
from protocol.options import HouseRules
from protocol.text import name_key

# How long our bots get to take their leave of other people, and how long after Ctrl-C.
_FAREWELL_SECONDS = 8.0
_HURRIED_SECONDS = 1.8


class SeatRunner:
    def __init__(self, store: Store, hub: FrontEndHub, bind: Bind, is_bot: bool = False) -> None:
        self._is_bot = is_bot
        self._is_private = False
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

    @property
    def _bots_folder(self) -> Path:
        return self._store.folder / "bots"

    def _orders(self, name: str, at: str, code: str = "") -> Orders:
        seat = self._store.seat
        folder, host = self._bots_folder / name.lower(), self._bind.host
        common = (
            str(folder),
            name,
            seat.bots.levels.get(name, seat.bots.level),
            seat.bots.pace,
            host,
            code,
            at,
            seat.name,
        )
        return Orders(*common, discovers=self._bind.discovers)

    async def _play(
        self, sit: Callable[[], Awaitable[Endpoint]], restart_bots: bool = False
    ) -> Ending:
        try:
            endpoint = await self._processes.unless_one_fails(sit())
            try:
                return await self._attend(endpoint, restart_bots)
            finally:
                await endpoint.close()
        finally:
            self._processes.stop()
            seat = self._store.seat
            if seat.closed and not seat.stepped_away and seat.bots.names:
                self._store.update_seat(replace(seat, bots=replace(seat.bots, names=())))
                remove_folder(self._bots_folder)

    async def _attend(self, endpoint: Endpoint, restart_bots: bool) -> Ending:
        hub = self._hub
        stays = Stays.ALWAYS_READY if self._is_bot else Stays.AND_IS_ASKED
        player = Player(
            self._store, endpoint, hub.show, stays if hub.stays else Stays.FOR_THE_MATCH
        )
        evening = player.seat.evening

        code = self._store.seat.code

        def door() -> str:
            assert endpoint.mesh.contact
            return str(endpoint.mesh.contact.doors[0])

        def start(*names: str) -> None:
            self._processes.start(self._orders(name, door(), code) for name in names)

        def order_bots(command: BotsCommand) -> None:
            if isinstance(command, Hold):
                self._processes.tell(Wait(command.is_held))
                player.submit(command)
            elif isinstance(command, Hurry):
                self._processes.tell(SkipPauses())
            else:
                self._change_bots(command, evening, start)

        hub.bots = order_bots
        if hub.stays:
            hub.show(Seated(self._store.seat.name, code, "" if self._is_private else door()))
        if restart_bots:
            people = evening.people.by_name
            barred = [name for name in people if people[name].place is Place.BARRED]
            start(*(name for name in self._store.seat.bots.names if name not in barred))
        reporting = asyncio.create_task(self._report_failures())
        try:
            ending = await hub.attend(player)
        finally:
            await stop(reporting)
        if self._store.seat.closed and player.seat.is_in_a_game:
            await self._send_bots_home(evening)
        return ending

    def _change_bots(
        self, command: AddBot | DropBot, evening: Evening, start: Callable[[str], None]
    ) -> None:
        bots = self._store.seat.bots
        try:
            if isinstance(command, AddBot):
                name, level = self._name_for_a_bot(evening), command.level or bots.level
                self._save_bots(
                    replace(bots, names=(*bots.names, name), levels=bots.levels | {name: level})
                )
                start(name)
            else:
                name = self._bot_to_drop(command.name, evening)
                self._save_bots(replace(bots, names=tuple(n for n in bots.names if n != name)))
                self._processes.send_home(name)
        except (BadSetting, BotFailed) as refusal:
            self._hub.show(Error(None, str(refusal)))

    def _save_bots(self, bots: OwnBots) -> None:
        self._store.update_seat(replace(self._store.seat, bots=bots))

    def _name_for_a_bot(self, evening: Evening) -> str:
        """One that we dropped comes back under its own keys, and so with its scores."""
        people, ours = evening.people, self._store.seat.bots.names
        if not self._hub.stays:
            raise BadSetting("this seat leaves after the match; start it with --stay to add bots")
        taken = [
            name
            for name, person in people.by_name.items()
            if person.place is Place.BARRED or not was_made(self._bots_folder / name.lower())
        ]
        names = bot_names(1, *ours, *taken)
        if not names or len({*ours, *(person.name for person in people.members)}) >= MAX_SEATS:
            raise BadSetting("the table is full")
        return names[0]

    def _bot_to_drop(self, wanted: str, evening: Evening) -> str:
        ours = self._store.seat.bots.names
        named = [name for name in ours if not wanted or name_key(name) == name_key(wanted)]
        if not named:
            raise BadSetting(
                f"you run no bot called {wanted!r:.40}" if wanted else "you run no bot"
            )
        person = evening.people.by_name.get(named[-1])
        if person and evening.is_playing(person):
            raise BadSetting(f"{person.name} is in this game; drop it when the game is over")
        return named[-1]

    async def _report_failures(self) -> None:
        while True:
            self._hub.show(Note(f"Warning: {await self._processes.failure()}"))

    async def _send_bots_home(self, evening: Evening) -> None:
        """We have resigned. Bots that just vanished would keep the other players waiting."""
        voices = {evening.people.voice(entrant.name) for entrant in evening.table.entrants}
        if voices == {self._store.seat.name}:
            return
        self._processes.send_home()
        limit = time.monotonic() + _FAREWELL_SECONDS

        def deadline() -> float:
            left_at = self._hub.left_at
            return limit if left_at is None else min(limit, left_at + _HURRIED_SECONDS)

        await self._processes.until_gone(deadline)
