"""The one port that strangers may talk to: it asks for the code, and slows down guesses.

It is plain TCP because a CURVE client must know the server's key beforehand, and because ZeroMQ
cannot bound a message of many frames. So only admitted keys ever get to send ZeroMQ one.
"""

import asyncio
import contextlib
import errno
from collections import Counter
from collections.abc import Awaitable, Callable

from p2p.frontend import Note
from p2p.net import handshake
from p2p.net.addresses import ANY_HOST, LOCALHOST, Address, Bind
from p2p.net.channel import Channel
from p2p.net.code import Code
from p2p.net.errors import CannotListen, JoinError, cause_of
from p2p.net.forwarding import forward
from p2p.net.loop import stop
from p2p.net.mesh import Mesh
from p2p.net.messages import Banner, Pake, Vacancy
from protocol.limits import PROTOCOL_VERSION

PENALTY_SECONDS = 1.0
MAX_CALLERS = 96  # connections at once; all but the proved ones are short-lived
MAX_CALLERS_PER_HOST = 40  # 16 seats and their spectators may share a machine
_STEP_SECONDS = 5.0
_QUEUE_SECONDS = 8.0
_ZMTP_START = b"\xff"
_NOT_OURS = "this machine has no such address; `undercup doctor` lists those that it has"


class JoinListener:
    def __init__(
        self,
        code: Code,
        mesh: Mesh,
        show: Callable[[Note], None],
        serve: Callable[[Channel], Awaitable[None]],
    ) -> None:
        """`serve` is given each caller that has proved the code."""
        self.vacancy: Vacancy | None = None
        self._code = code
        self._mesh = mesh
        self._show = show
        self._serve = serve
        self._server: asyncio.Server | None = None
        self._link_host = LOCALHOST
        self._calls: set[asyncio.Task[None]] = set()
        self._callers: Counter[str] = Counter()
        self._turns: dict[str, asyncio.Lock] = {}
        self._serving_penalty = 0
        self._wrong_codes = 0
        self._other_versions: set[str] = set()

    async def open(self, bind: Bind, old_port: int = 0) -> int:
        """Returns the port: the one in `bind`, or else `old_port` if it is free, or else any."""
        try:
            self._server = await asyncio.start_server(
                self._accept, bind.host, bind.port or old_port
            )
        except OSError as error:
            if old_port and not bind.port:
                return await self.open(bind)
            raise CannotListen(f"cannot listen on {bind}: {_explain(error)}") from None
        if not self._server.sockets:  # from Python 3.13, asyncio may skip a foreign address
            raise CannotListen(f"cannot listen on {bind}: {_NOT_OURS}")
        self._link_host = LOCALHOST if bind.host == ANY_HOST else bind.host
        return int(self._server.sockets[0].getsockname()[1])

    async def close(self) -> None:
        if self._server is not None:
            self._server.close()
        await stop(*self._calls)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        channel = Channel(reader, writer)
        host = channel.address.host
        if len(self._calls) >= MAX_CALLERS or self._callers[host] >= MAX_CALLERS_PER_HOST:
            channel.close()
            return

        def finish(call: asyncio.Task[None]) -> None:
            channel.close()
            self._calls.remove(call)
            self._callers[host] -= 1
            if not self._callers[host]:
                del self._callers[host], self._turns[host]

        self._callers[host] += 1
        self._turns.setdefault(host, asyncio.Lock())
        call = asyncio.create_task(self._answer(channel))
        self._calls.add(call)
        call.add_done_callback(finish)

    async def _answer(self, channel: Channel) -> None:
        with contextlib.suppress(JoinError, OSError):
            async with asyncio.timeout(_STEP_SECONDS):
                opening = await channel.read(len(handshake.greeting()))
            if opening.startswith(_ZMTP_START):
                if contact := self._mesh.contact:
                    await forward(channel, opening, Address(self._link_host, contact.link_port))
            elif opening.startswith(handshake.MAGIC):
                channel.writer.write(handshake.greeting())
                if opening != handshake.greeting():
                    self._report_version(channel.address, handshake.version_in(opening))
                elif await self._challenge(channel):
                    await self._serve(channel)

    async def _challenge(self, channel: Channel) -> bool:
        """Each machine has one try at a time, and a failure holds up its next one."""
        channel.send(Banner(self._code.number, self._mesh.key, self.vacancy))
        async with asyncio.timeout(_STEP_SECONDS):
            offer = await channel.expect(Pake)
        turn = self._turns[channel.address.host]
        try:
            async with asyncio.timeout(_QUEUE_SECONDS):
                await turn.acquire()
        except TimeoutError:
            await channel.refuse("too-many-guesses")
            return False
        try:
            with contextlib.suppress(JoinError, OSError):
                async with asyncio.timeout(_STEP_SECONDS):
                    if await handshake.check_code(channel, offer, self._code, self._mesh.key):
                        return True
                self._report_wrong_code(channel.address)
                await channel.refuse("wrong-code")
            await self._penalty()
            return False
        finally:
            turn.release()

    async def _penalty(self) -> None:
        """Longer for each machine that is serving one, so that many addresses gain little."""
        self._serving_penalty += 1
        try:
            await asyncio.sleep(PENALTY_SECONDS * self._serving_penalty)
        finally:
            self._serving_penalty -= 1

    def _report_version(self, address: Address, version: int) -> None:
        """Once for each machine, and for few: anyone can say this, without the code."""
        if address.host not in self._other_versions and len(self._other_versions) < 5:
            self._other_versions.add(address.host)
            behind = "they need" if version < PROTOCOL_VERSION else "you need"
            self._show(
                Note(
                    f"Someone at {address.host} called with protocol version {version}, and this "
                    f"program uses {PROTOCOL_VERSION}; {behind} to upgrade Undercup."
                )
            )

    def _report_wrong_code(self, address: Address) -> None:
        self._wrong_codes += 1
        count = self._wrong_codes
        # Then ever more rarely, or a stranger could scroll the game off the screen.
        if count <= 5 or count.bit_count() == 1:
            tally = f" ({count} wrong so far)" if count > 1 else ""
            self._show(Note(f"Someone at {address.host} tried a wrong code{tally}."))


def _explain(error: OSError) -> str:
    if error.errno in (errno.EADDRNOTAVAIL, None):
        return _NOT_OURS
    if error.errno == errno.EADDRINUSE:
        return "the port is in use; choose another, or leave it out"
    return cause_of(error)
