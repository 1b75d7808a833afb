"""Carries a link through the door, still encrypted, for a peer that can reach no other port."""

import asyncio
import socket

from p2p.net.addresses import Address
from p2p.net.channel import Channel
from p2p.net.loop import stop

_CHUNK = 65536
_IDLE_SECONDS = 30


async def forward(channel: Channel, opening: bytes, to: Address) -> None:
    """`opening` is what has been read from `channel` already. Returns when either side closes."""
    _keep_alive(channel.writer)
    reader, writer = await asyncio.open_connection(*to)
    writer.write(opening)
    pumps = (
        asyncio.create_task(_pump(channel.reader, writer)),
        asyncio.create_task(_pump(reader, channel.writer)),
    )
    try:
        await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
    finally:
        writer.close()
        await stop(*pumps)


async def _pump(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while data := await reader.read(_CHUNK):
        writer.write(data)
        await writer.drain()


def _keep_alive(writer: asyncio.StreamWriter) -> None:
    """A link may be idle one way or both, so only TCP can tell that its peer has vanished."""
    connection = writer.get_extra_info("socket")
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    # macOS has the option under the second name.
    if idle := getattr(socket, "TCP_KEEPIDLE", None) or getattr(socket, "TCP_KEEPALIVE", None):
        connection.setsockopt(socket.IPPROTO_TCP, idle, _IDLE_SECONDS)
