"""A spectator: it listens on no port, and follows the table through any one seat."""

import asyncio
import contextlib
import secrets
import time

from p2p.frontend import Note
from p2p.net import finding
from p2p.net.addresses import Address, Bind
from p2p.net.channel import Channel
from p2p.net.code import Code
from p2p.net.contacts import Contact
from p2p.net.endpoint import Show
from p2p.net.errors import FounderLeft, JoinError, TableFull, Unreachable
from p2p.net.lobby import checked, link_through
from p2p.net.loop import stop
from p2p.net.mesh import Mesh
from p2p.net.messages import Playing, Watch, Welcome

RETRY_SECONDS = 20.0  # for which to look for another seat
_SEAT_SECONDS = 3.0


async def watch(code: Code, at: Address | None, bind: Bind, show: Show) -> "Spectator":
    """Returns once a seat has let us in, which may be before the game starts."""
    spectator = Spectator(code, bind, show)
    try:
        await spectator.start(at)
    except BaseException:
        await spectator.close()
        raise
    return spectator


class Spectator:
    def __init__(self, code: Code, bind: Bind, show: Show) -> None:
        self.mesh = Mesh(secrets.token_bytes(32))
        self._code = code
        self._bind = bind
        self._show = show
        self._channel: Channel | None = None
        self._seats: tuple[Contact, ...] = ()
        self._playing: Playing | None = None
        self._news = asyncio.Event()
        self._following: asyncio.Task[None] | None = None

    async def start(self, at: Address | None) -> None:
        try:
            await self._attach(await finding.find(self._code, at, self._bind, self.mesh.key))
        except TableFull:
            if not await self._try_other_seats():
                raise
        self._following = asyncio.create_task(self._follow())
        self._following.add_done_callback(lambda _: self._news.set())

    @property
    def hosts(self) -> tuple[bytes, ...]:
        """The link key of the seat that we follow the table through."""
        return (self._channel.key,) if self._channel else ()

    async def playing(self) -> Playing:
        """Waits for the table to start. Raises a `JoinError` if no seat is left by then."""
        while self._playing is None:
            if self._following is None or self._following.cancelled():
                raise Unreachable("the table is not being watched")
            if self._following.done():
                self._following.result()
            self._news.clear()
            await self._news.wait()
        return self._playing

    async def until_lost(self) -> JoinError:
        assert self._following
        try:
            await asyncio.shield(self._following)
        except JoinError as error:
            return error
        return Unreachable("the table is not being watched")

    async def close(self) -> None:
        if self._following is not None:
            await stop(self._following)
        self._detach()
        self.mesh.close()

    async def _attach(self, channel: Channel) -> None:
        self._channel = channel
        try:
            channel.send(Watch())
            welcome = await channel.expect(Welcome)
            self._seats = welcome.contacts
            if not welcome.admitted:
                raise TableFull("the table has as many spectators as it takes")
        except BaseException:
            self._detach()
            raise
        link_through(self.mesh, channel, welcome.contacts[0])
        if not welcome.started:
            self._show(Note("The game has not started yet. It will be shown when it does."))

    def _detach(self) -> None:
        if self._channel is not None:
            self._channel.close()
            self.mesh.expel(self._channel.key)
        self._channel = None

    async def _follow(self) -> None:
        while self._channel is not None:
            try:
                self._take(await self._channel.expect(Playing))
            except JoinError:
                self._detach()
                await self._fail_over()

    def _take(self, playing: Playing) -> None:
        self._seats = playing.contacts
        if self._playing is None:
            checked(playing)
            self._playing = playing
            self._news.set()

    async def _fail_over(self) -> None:
        await asyncio.sleep(0.2)  # so that a seat which keeps failing us cannot make us spin
        deadline = time.monotonic() + RETRY_SECONDS
        while not await self._try_other_seats():
            if self._playing is None:
                raise FounderLeft("the founder left before the game started")
            with contextlib.suppress(JoinError):  # the seats may have moved
                channel = await finding.find(self._code, None, self._bind, self.mesh.key)
                return await self._attach(channel)
            if time.monotonic() > deadline:
                raise Unreachable("no seat of the table can be reached any more")
            await asyncio.sleep(1)

    async def _try_other_seats(self) -> bool:
        # Backwards, because the first is the one that has just failed us.
        for contact in reversed(self._seats):
            with contextlib.suppress(JoinError, TimeoutError):
                async with asyncio.timeout(_SEAT_SECONDS):
                    await self._attach(
                        await finding.enter(contact.doors, self._code, self.mesh.key)
                    )
                return True
        return False
