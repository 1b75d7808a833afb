"""mDNS. Import this module only when it is needed: zeroconf is slow to load.

An advert holds the code's number, a tag made from the seat's link key, and where it listens.
Anyone can forge one, so it is only ever a hint of where to dial.
"""

import asyncio
import contextlib
import errno
import logging
import re
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass

from zeroconf import DNSQuestionType, Error, IPVersion, ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from p2p.net.addresses import MAX_HOSTS, Address, is_unicast
from p2p.net.contacts import Contact
from p2p.net.errors import DiscoveryPortInUse, NoDiscovery, with_permission_hint
from p2p.net.loop import stop
from protocol.crypto.hashes import digest

SERVICE = "_undercup._tcp.local."
MAX_ADVERTS = 256  # that one search looks at

_NAME = re.compile(r"([0-9]{1,3})-([0-9a-f]{12})\." + re.escape(SERVICE))
# A browser asks at 0, 1, 5 and 14 s. Starting a new one keeps asking every second.
_BROWSER_SECONDS = 2.2
# Answers by unicast would reach only one of the programs that share port 5353 on a machine.
_BY_MULTICAST = DNSQuestionType.QM

# Otherwise Python prints its warnings about dead interfaces over the game.
logging.getLogger("zeroconf").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Advert:
    number: int
    tag: str
    hosts: tuple[str, ...]
    door_port: int
    link_port: int

    @property
    def doors(self) -> list[Address]:
        return [Address(host, self.door_port) for host in self.hosts]


def tag_of(link_key: bytes) -> str:
    return digest("advert", link_key)[:6].hex()


@contextlib.asynccontextmanager
async def advertised(number: int, contact: Contact) -> AsyncIterator[None]:
    name = f"{number}-{tag_of(contact.key)}"
    info = AsyncServiceInfo(
        SERVICE,
        f"{name}.{SERVICE}",
        port=contact.door_port,
        properties={"link": str(contact.link_port)},
        server=f"undercup-{name}.local.",  # not the machine's name, which is often its owner's
        parsed_addresses=list(contact.hosts),
    )
    async with _zeroconf(contact.hosts) as zeroconf:
        # The name is unique as it stands, which spares the second or so of probing for a clash.
        announcing = await zeroconf.async_register_service(info, cooperating_responders=True)
        try:
            yield
        finally:
            await stop(asyncio.ensure_future(announcing))


async def browse(hosts: Sequence[str], found: Callable[[Advert], None]) -> None:
    """Reports each advert once, until cancelled. Its table may be dead: ask its door."""
    lookups: dict[str, asyncio.Task[None]] = {}
    async with _zeroconf(hosts) as network:

        async def look_up(name: str) -> None:
            info = AsyncServiceInfo(SERVICE, name)
            while not await info.async_request(network.zeroconf, 3000, _BY_MULTICAST):
                await asyncio.sleep(1)  # it fails without waiting if the records are denied
            if advert := _read(info):
                found(advert)

        def changed(name: str, state_change: ServiceStateChange, **_: object) -> None:
            wanted = state_change is not ServiceStateChange.Removed and _NAME.fullmatch(name)
            if wanted and name not in lookups and len(lookups) < MAX_ADVERTS:
                lookups[name] = asyncio.create_task(look_up(name))

        try:
            while True:
                async with AsyncServiceBrowser(
                    network.zeroconf, SERVICE, handlers=[changed], question_type=_BY_MULTICAST
                ):
                    await asyncio.sleep(_BROWSER_SECONDS)
        finally:
            await stop(*lookups.values())


def _read(info: AsyncServiceInfo) -> Advert | None:
    name = _NAME.fullmatch(info.name)
    link = info.properties.get(b"link") or b""
    hosts = tuple(filter(is_unicast, info.parsed_addresses(IPVersion.V4Only)))[:MAX_HOSTS]
    if name and hosts and info.port and link.isdigit() and 0 < int(link) < 65536:
        return Advert(int(name[1]), name[2], hosts, info.port, int(link))
    return None


@contextlib.asynccontextmanager
async def _zeroconf(hosts: Sequence[str]) -> AsyncIterator[AsyncZeroconf]:
    try:
        async with AsyncZeroconf(list(hosts), ip_version=IPVersion.V4Only) as zeroconf:
            await zeroconf.zeroconf.async_wait_for_start()
            yield zeroconf
    except (OSError, RuntimeError, Error) as error:
        advice = "use --at with the address on the founder's screen"
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise DiscoveryPortInUse(
                f"UDP port 5353 is in use by another program; close that, or {advice}"
            ) from None
        problem = f"cannot search the network from {', '.join(hosts)} ({error}); {advice}"
        raise NoDiscovery(with_permission_hint(problem)) from None
