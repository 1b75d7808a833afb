"""Getting from a code to a door that accepts it, and listing the open tables."""

import asyncio
import contextlib
import errno
import socket
import threading
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from p2p.net import handshake
from p2p.net.addresses import Address, Bind, is_unicast
from p2p.net.channel import Channel
from p2p.net.code import Code
from p2p.net.errors import (
    JoinError,
    NoDiscovery,
    NotFound,
    NothingListens,
    Unreachable,
    WrongCode,
    cause_of,
    with_permission_hint,
)
from p2p.net.loop import stop
from p2p.net.messages import Banner
from protocol.games import GAMES

DIAL_SECONDS = 8.0  # long enough for TCP's fourth attempt
SEARCH_SECONDS = 5.0
_LIST_SECONDS = 2.5
_CALL_SECONDS = 14.0
# Each door that we try gets to test one guess at the code.
_MAX_DOORS = 32


@dataclass(frozen=True)
class OpenTable:
    number: int
    game: str
    taken: int
    size: int
    address: Address

    def __str__(self) -> str:
        seats = f"{self.taken} of {self.size} seats taken"
        # A stranger chose the name, so only one that we know is shown.
        title = GAMES[self.game].title if self.game in GAMES else "a game that needs an upgrade"
        return f"table {self.number}: {title}, {seats}, at {self.address}"


async def knock(
    addresses: Sequence[Address], number: int | None = None, seconds: float = DIAL_SECONDS
) -> tuple[Channel, Banner]:
    """Dials all of one machine's addresses at once, and keeps the first that shows `number`."""
    attempts = [asyncio.create_task(_knock(address, number, seconds)) for address in addresses]
    failures: list[JoinError] = []
    chosen = None
    try:
        for attempt in asyncio.as_completed(attempts):
            try:
                chosen = await attempt
                return chosen
            except JoinError as error:
                failures.append(error)
        raise _most_telling(failures)
    finally:
        for task in attempts:
            if not task.cancel() and not task.exception() and task.result() is not chosen:
                task.result()[0].close()


async def enter(addresses: Sequence[Address], code: Code, own_key: bytes) -> Channel:
    """A secured channel to the one door that is at these addresses."""
    channel, banner = await knock(addresses, code.number)
    try:
        if banner.key == own_key:
            raise Unreachable(f"only this seat's own door answers at {channel.address}")
        await handshake.prove_code(channel, code, own_key)
    except BaseException:
        channel.close()
        raise
    return channel


async def find(code: Code, at: Address | None, bind: Bind, own_key: bytes) -> Channel:
    """A secured channel to the door at `at`, or else to any on the LAN that knows the code."""
    try:
        async with asyncio.timeout(_CALL_SECONDS):
            if at is None:
                return await _search(code, bind, own_key)
            return await enter([at], code, own_key)
    except TimeoutError:
        raise Unreachable("the table is too slow to answer; try again") from None


async def open_tables(bind: Bind) -> list[OpenTable]:
    """The tables that answer now, and whose game has not started."""
    tables: dict[bytes, OpenTable] = {}

    async def ask(doors: list[Address]) -> None:
        with contextlib.suppress(JoinError):
            channel, sign = await knock(doors, seconds=_LIST_SECONDS)
            channel.close()
            if room := sign.vacancy:
                tables[sign.key] = OpenTable(
                    sign.number, room.game, room.taken, room.size, channel.address
                )

    await _visit_adverts(bind, None, _LIST_SECONDS, ask)
    return sorted(tables.values(), key=lambda table: (table.number, table.address))


async def _search(code: Code, bind: Bind, own_key: bytes) -> Channel:
    """Two tables may share a number, so a refusal by one does not end the search."""
    entered: asyncio.Future[Channel] = asyncio.get_running_loop().create_future()
    failures: list[JoinError] = []

    async def attempt(doors: list[Address]) -> None:
        try:
            channel = await enter(doors, code, own_key)
        except JoinError as error:
            failures.append(error)
            return
        if entered.done():
            channel.close()
        else:
            entered.set_result(channel)

    visits = asyncio.create_task(_visit_adverts(bind, code.number, SEARCH_SECONDS, attempt))
    try:
        await asyncio.wait((entered, visits), return_when=asyncio.FIRST_COMPLETED)
    finally:
        entered.cancel()
        await stop(visits)
    if not entered.cancelled():
        return entered.result()
    visits.result()
    if failures:
        raise _most_telling(failures)
    advice = (
        f"no table {code.number} was found on this network. Check the number; if it is right, "
        "the network may drop multicast, so add --at with the address on the founder's screen"
    )
    raise NotFound(with_permission_hint(advice))


async def _visit_adverts(
    bind: Bind,
    number: int | None,
    seconds: float,
    visit: Callable[[list[Address]], Awaitable[None]],
) -> None:
    """Starts a visit to each door that is advertised within `seconds`, and waits for them all."""
    if not bind.discovers:
        raise NoDiscovery(
            "discovery is switched off; leave out --no-discovery and UNDERCUP_NO_DISCOVERY, "
            "or join with --at and the address on the founder's screen"
        )
    from p2p.net import discovery

    visits: list[asyncio.Task[None]] = []

    def found(advert: discovery.Advert) -> None:
        if advert.number and (
            number is None or (advert.number == number and len(visits) < _MAX_DOORS)
        ):
            visits.append(asyncio.ensure_future(visit(advert.doors)))

    try:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await discovery.browse(bind.hosts(), found)
        await asyncio.gather(*visits)
    finally:
        await stop(*visits)


async def _knock(address: Address, number: int | None, seconds: float) -> tuple[Channel, Banner]:
    with contextlib.ExitStack() as on_failure:
        try:
            async with asyncio.timeout(seconds):
                channel = await _connect(await _resolve(address.host), address.port)
                on_failure.callback(channel.close)
                sign = await handshake.read_banner(channel)
        except OSError as error:
            kind = NothingListens if isinstance(error, ConnectionRefusedError) else Unreachable
            raise kind(f"cannot reach a table at {address}: {_explain(error)}") from None
        if number is not None and sign.number != number:
            raise WrongCode(f"wrong code: the table at {address} is number {sign.number}")
        on_failure.pop_all()
        return channel, sign


async def _connect(host: str, port: int) -> Channel:
    while True:
        try:
            return Channel(*await asyncio.open_connection(host, port))
        except OSError as error:
            if error.errno != errno.EHOSTUNREACH:  # which a few lost ARP packets can cause
                raise
            await asyncio.sleep(0.5)


async def _resolve(host: str) -> str:
    """On a daemon thread: asyncio's own would make Ctrl-C wait for a slow name server."""
    if is_unicast(host):
        return host
    answer: Future[str] = Future()
    answer.set_running_or_notify_cancel()

    def look_up() -> None:
        try:
            answer.set_result(socket.gethostbyname(host))
        except OSError as error:
            answer.set_exception(error)

    threading.Thread(target=look_up, daemon=True).start()
    return await asyncio.wrap_future(answer)


def _explain(error: OSError) -> str:
    if isinstance(error, socket.gaierror):
        return "no machine has that name"
    if isinstance(error, ConnectionRefusedError):
        return "nothing listens there. Check the port, and that the table is still open"
    cause = cause_of(error) if error.errno else "no answer"
    return with_permission_hint(f"{cause}. Check the address and that machine's firewall")


def _most_telling(failures: Sequence[JoinError]) -> JoinError:
    """An answer says more than a dead end does."""
    if not failures:
        return Unreachable("no address is known for the table")
    return min(failures, key=lambda error: isinstance(error, Unreachable))
