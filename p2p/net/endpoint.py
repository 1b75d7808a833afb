"""One seat's presence on the network, for a whole evening.

Every seat answers the code and advertises the table, so none is special once play starts.
"""

import asyncio
import contextlib
import hmac
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Coroutine
from typing import Any, TypeAlias

from p2p.net.addresses import Address, Bind
from p2p.net.channel import Channel
from p2p.net.code import Code
from p2p.net.contacts import ADVERTISED, Contact, read_address_book
from p2p.net.errors import NoDiscovery
from p2p.net.listener import JoinListener
from p2p.net.loop import stop
from p2p.net.mesh import BEAT_SECONDS, Mesh
from p2p.net.messages import Fetch, Join, Playing, Reason, Watch, Welcome
from protocol.crypto.hashes import derive
from protocol.evening.facts import Badge, Outset
from protocol.events import Event
from protocol.limits import MAX_SEATS

Show: TypeAlias = Callable[[Event], None]

MAX_SPECTATORS = 8  # at each seat
_SEEK_SECONDS = 3.0
_LONGEST_REST_SECONDS = 6.0


def ticket_of(link_secret: bytes) -> bytes:
    return derive(link_secret, "bot-ticket")


class Endpoint:
    outset: Outset  # an endpoint is handed out only once it has one

    def __init__(self, link_secret: bytes, code: Code, bind: Bind, show: Show) -> None:
        self.code = code
        self.mesh = Mesh(link_secret)
        self.door = JoinListener(code, self.mesh, show, self._serve)
        # Set by the founder until the game starts.
        self.receive_guest: Callable[[Channel, Join], Awaitable[None]] | None = None
        # Set by the player from then on: it lets a late guest in, or says why not.
        self.admit: Callable[[Badge, bool], Reason | None] = lambda badge, is_back: "started"
        self.is_in = False  # whether we have been let in
        self.hosts: Collection[bytes] = ()  # the seat whose door we last came in by
        self._bind = bind
        self._ticket = ticket_of(link_secret)
        self._strangers: dict[str, list[Address]] = {}  # doors by tag, with our table's number
        self._latest: bytes | None = None
        self._guests: dict[bytes, Channel] = {}  # who are late, by link key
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

    def publish(self, outset: Outset, is_in: bool = True) -> None:
        """Makes this the evening that spectators and late guests are given."""
        self.outset = outset
        self._started.set()
        links = [entrant.link_key for entrant in outset.signed.table.entrants]
        self.follow(links, None, is_in)

    def follow(self, links: Collection[bytes], latest: bytes | None, is_in: bool) -> None:
        """Keeps the links to those who have a place, and tells spectators where they are."""
        for key in set(self.mesh.seats()) - {*links, *self.hosts} if self.is_in else ():
            self.mesh.expel(key)
        for key in links:
            self.mesh.admit(key)
        self._latest, self.is_in = latest, is_in
        for channel in self._spectators:
            channel.send(self.playing())
        if is_in and self._bind.discovers and "seek" not in self._chores:
            self.advertise()
            self.start_chore("seek", self._seek_silent_seats())

    def playing(self) -> Playing:
        return Playing(self.outset, self.mesh.contacts(), self._latest)

    def is_our_bot(self, request: Join) -> bool:
        return hmac.compare_digest(request.warrant.ticket if request.warrant else b"", self._ticket)

    def take_strangers(self) -> dict[str, list[Address]]:
        """Seats that may be of our evening, and that another side of a split let in."""
        strangers, self._strangers = self._strangers, {}
        return strangers

    def advertise(self) -> None:
        if self._bind.discovers and "advertise" not in self._chores:
            self.start_chore("advertise", self._advertise())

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
            case Join(stays=True) as request if self._started.is_set() and self.is_in:
                await self._serve_late_guest(channel, request)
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

    async def _serve_late_guest(self, channel: Channel, request: Join) -> None:
        """Its link is let in while it waits here, so that it can be sent the evening's facts."""
        key, badge = channel.key, request.badge
        if badge is None or key != badge.link_key or key == self.mesh.key:
            return await channel.refuse("bad-keys")
        if badge.owner and not (self.is_our_bot(request) or key in self.mesh.seats()):
            return await channel.refuse("bad-keys")
        is_crowded = len(self._guests) == MAX_SEATS
        if reason := "full" if is_crowded else self.admit(badge, request.is_back):
            return await channel.refuse(reason)
        if not self.mesh.admits(key):
            self.mesh.admit(key, spectator=True)
        self._guests[key] = channel
        try:
            channel.send(self.playing())
            await channel.receive()
        finally:
            if self._guests.get(key) is channel:
                del self._guests[key]
                if key in self.mesh.spectators:
                    self.mesh.expel(key)

    def start_chore(self, name: str, chore: Coroutine[Any, Any, None]) -> None:
        """It runs until the endpoint closes."""
        self._chores[name] = asyncio.create_task(chore)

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
            known = map(discovery.tag_of, (self.mesh.key, *self.mesh.seats()))
            if advert.number == self.code.number and advert.tag not in known:
                self._strangers[advert.tag] = advert.doors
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
    outset: Outset, link_secret: bytes, code: Code, address_book: bytes, bind: Bind, show: Show
) -> Endpoint:
    """Returns at once; the links come up as the other seats are found."""
    book = read_address_book(address_book)
    endpoint = Endpoint(link_secret, code, bind, show)
    async with endpoint.opening(book.own):
        endpoint.publish(outset, is_in=False)
        for source, contact in book.claims:
            endpoint.mesh.admit(contact.key)
            endpoint.mesh.learn(source, contact)
    return endpoint
