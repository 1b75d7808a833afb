"""`undercup doctor`: what this machine can see of the network, and what to change."""

import asyncio
import secrets
from dataclasses import dataclass

import zmq

from p2p.net import finding
from p2p.net.addresses import ANY_HOST, Address, Bind, interfaces
from p2p.net.code import Code
from p2p.net.contacts import Contact
from p2p.net.errors import (
    DiscoveryPortInUse,
    JoinError,
    NoDiscovery,
    Unreachable,
    with_permission_hint,
)
from p2p.net.loop import stop

_ECHO_SECONDS = 3.0
_ALLOW_MDNS = "Allow UDP port 5353 in this machine's firewall, or join with --at"


@dataclass(frozen=True)
class Finding:
    ok: bool
    text: str
    advice: str = ""

    def __str__(self) -> str:
        line = f"{'ok' if self.ok else 'PROBLEM':<8} {self.text}"
        return f"{line}\n{'':<8} {self.advice}" if self.advice else line


async def examine(bind: Bind, code: Code | None = None, at: Address | None = None) -> list[Finding]:
    findings = [_encryption(), *_interfaces(bind), await _listening(bind)]
    if findings[-1].ok and bind.discovers:
        findings += await asyncio.gather(_multicast(bind), _tables(bind))
    if code is not None:
        findings.append(await _table_with_code(code, at, bind))
    elif at is not None:
        findings.append(await _table_at(at))
    return findings


def _encryption() -> Finding:
    library = f"ZeroMQ {zmq.zmq_version()}"
    if zmq.has("curve"):
        return Finding(True, f"{library} has CURVE encryption")
    return Finding(False, f"{library} was built without CURVE", "Install pyzmq from its wheel.")


def _interfaces(bind: Bind) -> list[Finding]:
    if bind.is_loopback:
        text = f"bound to {bind.host}: only this machine can join"
        return [Finding(True, text, "Leave out --bind and UNDERCUP_BIND to play on the LAN.")]
    findings = []
    usable = False
    for each in interfaces():
        chosen = bind.host in (ANY_HOST, each.host)
        usable |= each.up and chosen
        state = "down" if not each.up else "in use" if chosen else "left out by --bind"
        kind = " (a VPN or a virtual network, it seems)" if each.virtual else ""
        findings.append(Finding(True, f"interface {each.name}, {each.host}{kind}: {state}"))
    if not usable:
        where = "" if bind.host == ANY_HOST else f" with the address {bind.host}"
        advice = "Connect to the players' Wi-Fi or cable, and give --bind no address but that one."
        findings.append(Finding(False, f"no network interface is up{where}", advice))
    return findings


async def _listening(bind: Bind) -> Finding:
    try:
        server = await asyncio.get_running_loop().create_server(
            asyncio.Protocol, bind.host, bind.port
        )
    except OSError:
        advice = "Give --bind an address listed above, and a port that is free, or none."
        return Finding(False, f"cannot listen on {bind}", advice)
    server.close()
    return Finding(True, f"can listen on {bind}")


async def _multicast(bind: Bind) -> Finding:
    """Advertises table 0, which no code has, and listens for that."""
    from p2p.net import discovery

    contact = Contact(secrets.token_bytes(32), bind.hosts(), door_port=9, link_port=9)
    heard = asyncio.Event()

    def found(advert: discovery.Advert) -> None:
        if advert.tag == discovery.tag_of(contact.key):
            heard.set()

    browsing = asyncio.create_task(discovery.browse(contact.hosts, found))
    try:
        async with discovery.advertised(0, contact), asyncio.timeout(_ECHO_SECONDS):
            await heard.wait()
    except DiscoveryPortInUse as error:
        return Finding(False, f"multicast: {error}")
    except (TimeoutError, NoDiscovery):
        advice = with_permission_hint(_ALLOW_MDNS) + "."
        return Finding(False, "multicast: this machine does not hear its own advert", advice)
    finally:
        await stop(browsing)
    return Finding(True, "multicast: this machine hears its own advert")


async def _tables(bind: Bind) -> Finding:
    try:
        if tables := await finding.open_tables(bind):
            return Finding(True, "found " + "; ".join(map(str, tables)))
    except NoDiscovery:  # the line about multicast says why
        return Finding(True, "no search for open tables was made")
    advice = "If one is open, the network drops multicast or a firewall hides it: join with --at"
    return Finding(True, "no open table was found", with_permission_hint(advice) + ".")


async def _table_with_code(code: Code, at: Address | None, bind: Bind) -> Finding:
    try:
        channel = await finding.find(code, at, bind, secrets.token_bytes(32))
    except JoinError as error:
        return _failed(error)
    channel.close()
    return Finding(True, f"table {code.number} answers at {channel.address}, and accepts the code")


async def _table_at(at: Address) -> Finding:
    try:
        channel, sign = await finding.knock([at])
    except JoinError as error:
        return _failed(error)
    channel.close()
    state = "is open" if sign.vacancy else "gives out no seats there"
    return Finding(True, f"table {sign.number} answers at {at}, and {state}")


def _failed(error: JoinError) -> Finding:
    advice = (
        "The founder's firewall must let in TCP on that port, which `open --bind :PORT` fixes. "
        "On Windows the founder must say yes to the firewall's prompt about Python. "
        "Or let someone else open the table."
    )
    return Finding(False, str(error), advice if isinstance(error, Unreachable) else "")
