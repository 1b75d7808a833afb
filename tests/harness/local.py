"""Seats that share the test's process and event loop, on loopback."""

import asyncio
import atexit
import contextlib
import functools
import gc
import secrets
import socket

from p2p.frontend import Lobby, Note, Roster
from p2p.net import joiner, loop, watching
from p2p.net.addresses import LOCALHOST, LOOPBACK, Address, parse_address
from p2p.net.endpoint import ticket_of
from p2p.net.founder import Founder
from p2p.net.mesh import Mesh
from p2p.net.messages import Warrant
from protocol.games import house_rules
from protocol.table import Keys

PATIENCE = 60


def new_keys():
    return Keys(*(secrets.token_bytes(32) for _ in range(3)))


@functools.cache
def _unlistening_socket(_number):
    held = socket.socket()
    held.bind((LOCALHOST, 0))
    atexit.register(held.close)
    return held


def dead_address(number=0):
    """Where nothing listens, and no other program can start to."""
    return Address(*_unlistening_socket(number).getsockname())


def free_port():
    with socket.create_server((LOCALHOST, 0)) as server:
        return server.getsockname()[1]


async def until(condition):
    while not (value := condition()):
        await asyncio.sleep(0.01)
    return value


def on_loop(test):
    """Runs an async test that takes the `room` fixture. No task may fail unnoticed."""

    async def main(**arguments):
        unhandled = []
        asyncio.get_running_loop().set_exception_handler(lambda _, error: unhandled.append(error))
        async with contextlib.AsyncExitStack() as stack, asyncio.timeout(PATIENCE):
            arguments["room"].stack = stack
            await test(**arguments)
        gc.collect(1)
        assert not unhandled

    return functools.wraps(test)(lambda **arguments: loop.run(main(**arguments)))


class Inbox(list):
    def __init__(self, mesh):
        mesh.deliver_to(self.extend)


async def reaches(sender, receiver):
    """Sends until a packet arrives, as the log would."""
    inbox, packet = Inbox(receiver), b"\x92" + secrets.token_bytes(8)
    while (sender.key, packet) not in inbox:
        sender.send(receiver.key, packet)
        await asyncio.sleep(0.02)


async def linked(*meshes):
    for sender in meshes:
        for receiver in meshes:
            if sender is not receiver:
                await reaches(sender, receiver)


class Player:
    """`task` ends with its endpoint."""

    def __init__(self, name):
        self.name = name
        self.keys = new_keys()
        self.events = []
        self.task = None
        self.gone = False

    def shown(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def notes(self):
        return [note.message for note in self.shown(Note)]

    @property
    def names(self):
        return [guest.name for roster in self.shown(Roster)[-1:] for guest in roster.players]

    async def leave(self):
        await loop.stop(self.task)
        if not (self.gone or self.task.cancelled() or self.task.exception()):
            self.gone = True
            await self.task.result().close()


class Room:
    """Makes meshes, players and spectators, and closes them after the test."""

    stack: contextlib.AsyncExitStack

    def mesh(self, secret=None, *, listen=True, port=0):
        mesh = Mesh(secret or secrets.token_bytes(32))
        self.stack.callback(mesh.close)
        if listen:
            mesh.listen(LOOPBACK, dead_address().port, port)
        return mesh

    async def open(self, size, *, game="liars-dice", bots=(), bind=LOOPBACK):
        ann = Player("Ann")
        self.lobby = Founder(
            house_rules(game), size, "Ann", ann.keys, bind, ann.events.append, bots
        )
        self._run(ann, self.lobby.gather())
        await until(lambda: ann.shown(Lobby) or (ann.task.done() and ann.task.result()))
        self.code, self.at = self.lobby.code, parse_address(ann.shown(Lobby)[0].address)
        return ann

    def join(self, name, *, code=None, at=None, owner=None, ticket=None, bind=LOOPBACK):
        guest = Player(name)
        where = (code or self.code, at or self.at)
        who = (name, guest.keys, bind, guest.events.append, owner.name if owner else "")
        warrant = owner and Warrant(bytes(32), ticket or ticket_of(owner.keys.link_secret))
        self._run(guest, joiner.join(*where, *who, warrant=warrant))
        return guest

    async def seat(self, name, **options):
        guest = self.join(name, **options)
        await until(lambda: guest.names or (guest.task.done() and guest.task.result()))
        return guest

    async def table(self, size):
        players = [await self.open(size), *[await self.seat(f"P{n}") for n in range(1, size)]]
        return players, await asyncio.gather(*(player.task for player in players))

    async def watch(self, at=None, show=lambda _: None):
        spectator = await watching.watch(self.code, at or self.at, LOOPBACK, show)
        self.stack.push_async_callback(spectator.close)
        return spectator

    async def serve(self, handle):
        """A server of the test's own."""

        async def answer(reader, writer):
            with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.CancelledError):
                await handle(reader, writer)

        server = await asyncio.start_server(answer, LOCALHOST, 0)
        self.stack.callback(server.close)
        return Address(*server.sockets[0].getsockname())

    def _run(self, player, coroutine):
        player.task = asyncio.create_task(coroutine)
        self.stack.push_async_callback(player.leave)
