"""The program that each of a player's own bots runs. `BotProcesses` gives it its orders."""

import asyncio
import contextlib
import sys
import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from p2p.bots.seat import BotSeat, DemoSeat, scripted_bot
from p2p.frontend import Hold, Leave, Lobby, Resign, Submit
from p2p.net.addresses import parse_address, parse_bind
from p2p.net.code import parse_code
from p2p.net.endpoint import Endpoint
from p2p.net.errors import TurnedAway
from p2p.net.loop import run, stop
from p2p.peer import seating
from p2p.peer.bot_processes import GoHome, LaterOrder, Orders, SkipPauses, Wait
from p2p.peer.hub import FrontEndHub
from p2p.peer.loop import Ending
from p2p.peer.seat_loop import SeatLoop
from p2p.store.database import Store, was_made
from p2p.store.saved import SavedSeat
from p2p.ui.lines import LineReader
from protocol.errors import UndercupError
from protocol.evening.choosing import Stays
from protocol.evening.seat import Manner
from protocol.events import Event
from protocol.games import house_rules
from protocol.seat.node import Node

# Our last process may not have noticed yet that its owner died.
_LOCK_SECONDS = 10.0


class Owner:
    """A front end that passes on the owner's orders, and leaves when the owner has gone."""

    stays = True

    def __init__(self, reader: LineReader, bot: BotSeat) -> None:
        self._bot = bot
        self._reader = reader
        self._closed = asyncio.Event()

    def show(self, event: Event) -> None:
        pass

    async def run(self, submit: Submit) -> None:
        listening = asyncio.create_task(self._listen(submit))
        await self._closed.wait()
        await stop(listening)

    def close(self) -> None:
        self._closed.set()

    async def _listen(self, submit: Submit) -> None:
        while line := await self._reader.next_line():
            match msgspec.json.decode(line.text or "", type=LaterOrder):
                case GoHome():
                    submit(Resign())
                case Wait(is_held):
                    self._bot.hold(is_held)
                    submit(Hold(is_held))
                case SkipPauses(table):
                    self._bot.hurry(table)
        submit(Leave())


def _print_lobby(lobby: Lobby) -> None:
    print(msgspec.json.encode(lobby).decode(), flush=True)


async def _sit(orders: Orders, store: Store, hub: FrontEndHub) -> Endpoint:
    bind, show = parse_bind(orders.bind, orders.discovers), hub.show
    if orders.game:
        rules = house_rules(orders.game, dict(orders.settings))
        return await seating.open_table(store, hub, rules, orders.seats, bind, _print_lobby, show)
    if orders.code and not store.games:
        code, at = parse_code(orders.code), parse_address(orders.at)
        return await seating.join_table(store, hub, code, at, bind, show, orders.warrant)
    return await seating.return_to_table(store, bind, show, orders.at, orders.warrant)


def _node_type(orders: Orders) -> type[Node]:
    if orders.name != orders.cheater:
        return Node
    from protocol.seat.cheats import CHEATS

    return CHEATS[orders.cheat].node


async def _serve() -> None:
    reader = LineReader()
    reader.start()
    first = await reader.next_line()
    if first is None:
        return
    orders = msgspec.json.decode(first.text or "", type=Orders)
    if orders.cheat:
        bot = scripted_bot(orders.cheat, orders.cheater, orders.pace)
    else:
        bot = (DemoSeat if orders.in_demo else BotSeat)(orders.level, orders.pace)
    bot.stays = True
    hub, folder = FrontEndHub(bot, Owner(reader, bot)), Path(orders.folder)
    is_new = (orders.game or orders.code) and not was_made(folder)
    new = replace(SavedSeat.new(orders.name), run_by=orders.run_by) if is_new else None
    # A demo's bots have no owner to ask them for another match.
    stays = Stays.ALWAYS_READY if orders.run_by else Stays.AND_IS_ASKED

    async def play() -> Ending:
        async with contextlib.AsyncExitStack() as cleanup:
            endpoint = await _sit(orders, store, hub)
            cleanup.push_async_callback(endpoint.close)
            manner = Manner(stays, time.time, node_type=_node_type(orders))
            return await hub.attend(SeatLoop(store, endpoint, hub.show, manner))

    with Store(folder, new, _LOCK_SECONDS, durable=not orders.in_demo) as store:
        await hub.run(play)


def main() -> None:
    try:
        with contextlib.suppress(TurnedAway):
            run(_serve())
    except UndercupError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
