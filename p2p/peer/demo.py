"""A game among bots, each its own process, which this process only watches."""

from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from p2p.frontend import Cheat, Lobby, Note
from p2p.net.addresses import LOOPBACK, parse_address
from p2p.net.code import parse_code
from p2p.peer.bot_processes import BotProcesses, Orders, bot_names
from p2p.peer.hub import FrontEndHub
from p2p.peer.loop import Ending
from p2p.peer.spectating import spectate
from p2p.store.database import Store
from protocol.events import Event, Start
from protocol.options import HouseRules


@dataclass(frozen=True)
class Plan:
    rules: HouseRules
    seats: int
    level: str
    pace: float
    cheat: str  # its kind, or empty
    narrate: bool

    @property
    def cheater(self) -> str:
        """Never the first bot, which opens the table and through which it is watched."""
        return bot_names(self.seats)[-1] if self.cheat else ""


class Demo:
    def __init__(self, plan: Plan, store: Store, hub: FrontEndHub) -> None:
        self._plan = plan
        self._store = store
        self._hub = hub
        self._processes = BotProcesses()
        self._table = ""

    async def run(self) -> Ending:
        try:
            return await self._processes.unless_one_fails(self._stage())
        finally:
            self._processes.stop()

    def _orders(self, name: str) -> Orders:
        plan, folder = self._plan, self._store.folder.with_name(name.lower())
        orders = Orders(str(folder), name, plan.level, plan.pace, str(LOOPBACK))
        return replace(orders, cheat=plan.cheat, cheater=plan.cheater, in_demo=True)

    async def _stage(self) -> Ending:
        plan = self._plan
        founder, *guests = map(self._orders, bot_names(plan.seats))
        rules = plan.rules
        self._processes.start(
            [replace(founder, game=rules.game, settings=rules.settings, seats=plan.seats)]
        )
        lobby = msgspec.json.decode(await self._processes.first_line(), type=Lobby)
        self._processes.start(replace(guest, code=lobby.code, at=lobby.address) for guest in guests)
        code, at = parse_code(lobby.code), parse_address(lobby.address)
        return await spectate(
            self._store, self._hub, code, at, LOOPBACK, self._show, True, plan.narrate
        )

    def _show(self, event: Event) -> None:
        if isinstance(event, Note) and not self._table:
            return  # that the game has not started yet, which it is about to
        self._hub.show(event)
        if isinstance(event, Start):
            self._table = event.table
            if self._plan.cheater in event.seats:
                self._hub.show(Cheat(event.seats.index(self._plan.cheater), self._plan.cheat))
