"""One seat's presence on the network, for a whole evening.

Every seat answers the code and advertises the table, so none is special once play starts.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from typing import Any, TypeAlias

from p2p.net.addresses import Bind
from p2p.net.channel import Channel
from p2p.net.code import Code
from p2p.net.contacts import ADVERTISED, Contact, read_address_book
from p2p.net.errors import NoDiscovery
from p2p.net.listener import JoinListener
from p2p.net.loop import stop
from p2p.net.mesh import BEAT_SECONDS, Mesh
from p2p.net.messages import Fetch, Join, Playing, Watch, Welcome
from protocol.events import Event
from protocol.table import Keys, SignedTable

Show: TypeAlias = Callable[[Event], None]

MAX_SPECTATORS = 8  # at each seat
_SEEK_SECONDS = 3.0
_LONGEST_REST_SECONDS = 15.0


class Endpoint:
    signed: SignedTable  # the latest table; an endpoint is handed out only once it has one

    def __init__(self, link_secret: bytes, code: Code, bind: Bind, show: Show) -> None:
        self.code = code
        self.mesh = Mesh(link_secret)
        self.door = JoinListener(code, self.mesh, show, self._serve)
        # Set by the founder until the game starts.
        self.receive_guest: Callable[[Channel, Join], Awaitable[None]] | None = None
        self._bind = bind
        self._started = asyncio.Event()
        self._spectators: set[Channel] = set()
        self._chores: dict[str, asyncio.Task[None]] = {}

    @contextlib.asynccontextmanager
    async def opening(self, old: Contact | None = None) -> AsyncIterator[Contact]:
        """Listens, on the `old` ports if they are free. If the block fails, closes everything."""
        try:
            port = await self.door.open(self._bind, old.door_port if old else 0)
            yield self.mesh.listen(self._bind, port, old.link_port if old else 0)
        except BaseException:
            await self.close()
            raise

    def publish(self, signed: SignedTable) -> None:
        """Makes this the table that spectators are given."""
        self.signed = signed
        self._started.set()
        for entrant in signed.table.entrants:
            self.mesh.admit(entrant.link_key)
        for channel in self._spectators:
            channel.send(self.playing())
        self.advertise()
        self._start_chore("seek", self._seek_silent_seats)

    def playing(self) -> Playing:
        return Playing(self.signed, self.mesh.contacts())

    def advertise(self) -> None:
        self._start_chore("advertise", self._advertise)

    async def close(self) -> None:
        try:
            await self.door.close()
            await stop(*self._chores.values())
        finally:
            self.mesh.close()

    async def _serve(self, channel: Channel) -> None:
        match await channel.receive():
            case Join() as request if self.receive_guest is not None:
                await self.receive_guest(channel, request)
            case Join():
                await channel.refuse("started" if self._started.is_set() else "not-founder")
            case Watch():
                await self._serve_spectator(channel)
            case Fetch():
                async with asyncio.timeout(_SEEK_SECONDS):
                    await self._started.wait()
                channel.send(self.playing())
                await channel.receive()

    async def _serve_spectator(self, channel: Channel) -> None:
        key = channel.key
        # Or its leaving would cut the link of whoever really has that key.
        if key == self.mesh.key or self.mesh.admits(key):
            return await channel.refuse("bad-keys")
        room = len(self._spectators) < MAX_SPECTATORS
        channel.send(Welcome(room, self._started.is_set(), self.mesh.contacts()))
        if not room:
            await channel.receive()
            return
        self._spectators.add(channel)
        self.mesh.admit(key, spectator=True)
        try:
            if self._started.is_set():
                channel.send(self.playing())
            await channel.receive()  # a spectator only pings, so this waits until it leaves
        finally:
            self._spectators.remove(channel)
            if key in self.mesh.spectators:
                self.mesh.expel(key)

    def _start_chore(self, name: str, chore: Callable[[], Coroutine[Any, Any, None]]) -> None:
        if self._bind.discovers and name not in self._chores:
            self._chores[name] = asyncio.create_task(chore())

    async def _advertise(self) -> None:
        from p2p.net import discovery

        while contact := self.mesh.contact:
            try:
                async with discovery.advertised(self.code.number, contact):
                    while self.mesh.contact == contact:
                        await asyncio.sleep(BEAT_SECONDS)
            except NoDiscovery:  # `--at` still works, and the network may come back
                await asyncio.sleep(_SEEK_SECONDS)

    async def _seek_silent_seats(self) -> None:
        """Finds by mDNS the seats that moved while nobody who could tell us was linked to them."""
        from p2p.net import discovery

        def found(advert: discovery.Advert) -> None:
            for key in self.mesh.silent():
                if discovery.tag_of(key) == advert.tag:
                    contact = Contact(key, advert.hosts, advert.door_port, advert.link_port)
                    self.mesh.learn(ADVERTISED, contact)

        rest = BEAT_SECONDS
        while True:
            await asyncio.sleep(rest)
            if not self.mesh.silent():
                rest = BEAT_SECONDS
                continue
            with contextlib.suppress(TimeoutError, NoDiscovery):
                async with asyncio.timeout(_SEEK_SECONDS):
                    await discovery.browse(self._bind.hosts(), found)
            rest = min(2 * rest, _LONGEST_REST_SECONDS)  # it may have gone home


async def resume(
    signed: SignedTable, keys: Keys, code: Code, address_book: bytes, bind: Bind, show: Show
) -> Endpoint:
    """Returns at once; the links come up as the other seats are found."""
    book = read_address_book(address_book)
    endpoint = Endpoint(keys.link_secret, code, bind, show)
    async with endpoint.opening(book.own):
        endpoint.publish(signed)
        for source, contact in book.claims:
            endpoint.mesh.learn(source, contact)
    return endpoint
