"""Addresses as players type them, and those of this machine. All are IPv4."""

import ipaddress
import re
import socket
import struct
import sys
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import ifaddr

from protocol.errors import BadSetting

ANY_HOST = "0.0.0.0"
LOCALHOST = "127.0.0.1"
MAX_HOSTS = 8  # of one machine that are told to others

_MDNS_GROUP = ("224.0.0.251", 5353)
_HOST_NAME = re.compile(r"(?=.*[a-z])([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|lx[cd]br|cni|podman|tun|tap|utun|ipsec|wg|ppp|zt|vmnet|vboxnet)"
    r"|tailscale|vpn|virtual|hyper-v|wireguard|wintun|tunnel|tap-windows|openconnect|anyconnect",
    re.IGNORECASE,
)
# As Linux and macOS name a cable or Wi-Fi, and a bridge or a bond of those.
_HARDWARE = re.compile(r"en|eth|wl|br[0-9]|bond")
_SIOCGIFFLAGS, _IFF_BROADCAST, _IFF_NOARP = 0x8913, 0x2, 0x80


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Interface:
    name: str
    host: str
    up: bool
    virtual: bool  # it looks like a VPN or a container bridge, which other players rarely share


@dataclass(frozen=True)
class Bind:
    """Where to listen and discover. Port 0 is any free one."""

    host: str = ANY_HOST
    port: int = 0
    discovers: bool = True  # whether to advertise and search by multicast

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host

    @property
    def is_loopback(self) -> bool:
        return is_loopback(self.host)

    def hosts(self) -> tuple[str, ...]:
        """The addresses at which others might reach us now, likeliest first."""
        if self.host != ANY_HOST:
            return (self.host,)
        return tuple(each.host for each in interfaces() if each.up)[:MAX_HOSTS] or (LOCALHOST,)


LOOPBACK = Bind(LOCALHOST, discovers=False)


def is_loopback(host: str) -> bool:
    return host.startswith("127.")


def is_unicast(host: str) -> bool:
    """Whether this is the numeric address of one machine."""
    try:
        address = ipaddress.IPv4Address(host)
    except ValueError:
        return False
    return not (address.is_unspecified or address.is_multicast or address.is_reserved)


def parse_bind(text: str | None, discovers: bool = True) -> Bind:
    host, port = _split(text or "", "--bind")
    host = {"": ANY_HOST, "*": ANY_HOST, "localhost": LOCALHOST}.get(host, host)
    if host != ANY_HOST and not is_unicast(host):
        raise BadSetting(
            "--bind takes an IPv4 address of this machine, such as 192.168.1.20 or "
            f"192.168.1.20:4000, not {text!r:.60}"
        )
    return Bind(host, port, discovers)


def parse_address(text: str) -> Address:
    host, port = _split(text, "--at")
    if not port or not (is_unicast(host) or _HOST_NAME.fullmatch(host)):
        raise BadSetting(
            "--at takes the IPv4 address and port that the founder's screen shows, "
            f"such as 192.168.1.20:4000, not {text!r:.60}"
        )
    return Address(host, port)


def _split(text: str, option: str) -> tuple[str, int]:
    tidy = unicodedata.normalize("NFKC", text).lower().strip().strip("\ufeff\"'").rstrip("./")
    host, _, port = (part.strip() for part in tidy.removeprefix("tcp://").partition(":"))
    if ":" in port:
        raise BadSetting(f"{option} takes an IPv4 address and one port, not {text!r:.60}")
    if port and not (port.isdecimal() and len(port) < 6 and int(port) < 65536):
        raise BadSetting(f"the port in {option} may be 1 to 65535, not {port!r:.20}")
    return host, int(port or 0)


def interfaces() -> list[Interface]:
    """Every address but loopback, the likeliest to be on the players' LAN first."""
    found = [
        Interface(
            adapter.nice_name,
            ip.ip,
            up=_source_towards_lan(ip.ip) is not None,
            virtual=ip.network_prefix == 32 or _is_virtual(adapter.nice_name),
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and is_unicast(ip.ip) and not is_loopback(ip.ip)
    ]
    usual = _source_towards_lan(ANY_HOST)

    def doubts(each: Interface) -> tuple[bool, ...]:
        # The default route comes last, because a VPN takes it.
        has_no_lease = each.host.startswith("169.254.")
        return each.virtual, has_no_lease, not _HARDWARE.match(each.name), each.host != usual

    return sorted(found, key=doubts)


def _is_virtual(name: str) -> bool:
    """macOS names a tunnel itself, and Windows after its driver. On Linux it may have any name."""
    if sys.platform == "linux":
        import fcntl

        # It fails if the interface has gone since it was listed.
        with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            answer = fcntl.ioctl(probe, _SIOCGIFFLAGS, struct.pack("40s", name.encode()))
            (flags,) = struct.unpack_from("16xH", answer)
            if flags & _IFF_NOARP or not flags & _IFF_BROADCAST:  # so it has no neighbours
                return True
    return bool(_VIRTUAL.search(name))


def _source_towards_lan(host: str) -> str | None:
    """Asks the routing table, since ifaddr also lists interfaces that are down. Sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind((host, 0))
            probe.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(host))
            probe.connect(_MDNS_GROUP)
            return str(probe.getsockname()[0])
    except OSError:
        return None
