"""ZeroMQ sockets with CURVE, read from an asyncio loop.

They are plain sockets watched with `add_reader`, which spares the future for each message that
`zmq.asyncio` costs. A socket's descriptor signals only a change, and a send may swallow that
signal, so each reader goes on until nothing is left, and runs again after a send.
"""

import asyncio
from collections.abc import Callable
from typing import TypeAlias, cast

import zmq
from zmq.utils import z85

from p2p.net.addresses import Address
from protocol.crypto import private
from protocol.limits import MAX_MESSAGE_BYTES

Socket: TypeAlias = zmq.Socket[bytes]

QUEUE_LENGTH = 256  # messages, in each direction of each connection
_BURST = 64  # messages from one socket before the rest of the loop has a turn
_FLUSH_MS = 300
_NOBLOCK = int(zmq.NOBLOCK)
_EVENTS, _POLLIN = int(zmq.EVENTS), int(zmq.POLLIN)
_get_option = cast("Callable[[Socket, int], int]", zmq.Socket.get)
_MORE = int(zmq.NOBLOCK | zmq.SNDMORE)


class Sockets:
    """Makes and closes the sockets of one key, and lets in only the keys that `admits` accepts."""

    def __init__(self, secret: bytes, admits: Callable[[bytes], bool]) -> None:
        self.key = private.public_key(secret)
        self._secret = secret
        self._admits = admits
        self._loop = asyncio.get_running_loop()
        self._context: zmq.Context[Socket] = zmq.Context()
        self._readers: dict[Socket, Callable[[], None]] = {}
        self._due: set[Socket] = set()
        self._zap = self._context.socket(zmq.REP)
        self._zap.bind("inproc://zeromq.zap.01")
        self._watch(self._zap, self._judge_caller)

    def listen(self, on_message: Callable[[bytes, bytes, bytes], None]) -> Socket:
        """A ROUTER to bind. `on_message` gets the sender's key, its route and the message."""
        router = self._new(zmq.ROUTER)
        router.curve_server = True
        router.zap_domain = b"undercup"
        router.router_mandatory = True

        def read_one() -> None:
            route = router.recv(_NOBLOCK)
            frame = last = router.recv(_NOBLOCK, copy=False)
            while last.more:
                last = router.recv(_NOBLOCK, copy=False)
            if last is frame:
                # A caller can choose its route, but this is the key that CURVE proved.
                on_message(bytes.fromhex(str(frame.get("User-Id"))), route, frame.bytes)

        self._watch(router, read_one)
        return router

    def dial(self, key: bytes, on_message: Callable[[bytes], None]) -> Socket:
        """A DEALER to `connect` to any number of addresses. Only the owner of `key` can answer."""
        dealer = self._new(zmq.DEALER)
        dealer.curve_publickey = z85.encode(self.key)
        dealer.curve_serverkey = z85.encode(key)
        dealer.immediate = True  # or dead ends would take their share of the messages
        dealer.probe_router = True  # an empty message on connecting gives the other side a route
        dealer.reconnect_ivl = 200
        dealer.reconnect_ivl_max = 2000
        self._watch(dealer, lambda: on_message(dealer.recv(_NOBLOCK)))
        return dealer

    def send(self, socket: Socket, message: bytes, route: bytes | None = None) -> bool:
        """False if there is no such connection, or its queue is full."""
        self._read_soon(socket)
        try:
            if route is not None:
                socket.send(route, _MORE)
            socket.send(message, _NOBLOCK)
        except zmq.ZMQError:
            return False
        return True

    def connect(self, dealer: Socket, address: Address) -> None:
        dealer.connect(f"tcp://{address}")
        self._read_soon(dealer)

    def discard(self, socket: Socket, linger_ms: int = 0) -> None:
        self._loop.remove_reader(socket.fileno())
        del self._readers[socket]
        socket.close(linger_ms)

    def close(self) -> None:
        for socket in list(self._readers):
            self.discard(socket, _FLUSH_MS)
        self._context.term()

    def _new(self, kind: int) -> Socket:
        socket = self._context.socket(kind)
        socket.curve_secretkey = z85.encode(self._secret)
        socket.linger = 0
        socket.sndhwm = socket.rcvhwm = QUEUE_LENGTH
        socket.maxmsgsize = MAX_MESSAGE_BYTES + 64  # the limit counts CURVE's own bytes
        socket.handshake_ivl = 5000
        socket.tcp_keepalive = 1  # frees the connections of a peer that vanished
        socket.tcp_keepalive_idle = 30
        return socket

    def _watch(self, socket: Socket, read_one: Callable[[], None]) -> None:
        self._readers[socket] = read_one
        self._loop.add_reader(socket.fileno(), self._read, socket)
        self._read_soon(socket)

    def _read_soon(self, socket: Socket) -> None:
        if not self._due:
            self._loop.call_soon(self._read_due)
        self._due.add(socket)

    def _read_due(self) -> None:
        due, self._due = self._due, set()
        for socket in due:
            self._read(socket)

    def _read(self, socket: Socket) -> None:
        for _ in range(_BURST):
            read_one = self._readers.get(socket)
            # It may have been discarded, even by the last message. Asking whether more is waiting
            # is much cheaper than the exception that a receive would raise.
            if read_one is None or not _get_option(socket, _EVENTS) & _POLLIN:
                return
            try:
                read_one()
            except zmq.Again:
                return
        self._read_soon(socket)

    def _judge_caller(self) -> None:
        version, request, *_, mechanism, key = self._zap.recv_multipart(_NOBLOCK)
        status = b"200" if mechanism == b"CURVE" and self._admits(key) else b"400"
        self._zap.send_multipart([version, request, status, b"", key.hex().encode(), b""])
