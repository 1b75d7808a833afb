"""One TCP connection to a door: messages of bounded size, encrypted once the code is proved."""

import asyncio
import itertools
from typing import TypeVar

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from p2p.net import errors
from p2p.net.addresses import Address
from p2p.net.messages import Message, Ping, Reason, Refusal, decode_message
from protocol.encoding import encode
from protocol.errors import Malformed

M = TypeVar("M", bound=Message)

PING_SECONDS = 2.0
SILENCE_SECONDS = 15.0
_MAX_UNSENT_BYTES = 256 * 1024

_REFUSALS: dict[Reason, tuple[type[errors.JoinError], str]] = {
    "wrong-code": (errors.WrongCode, "wrong code: check its words with the founder"),
    "too-many-guesses": (
        errors.TooManyGuesses,
        "the table has had too many wrong codes from this machine; wait a moment and try again",
    ),
    "full": (errors.TableFull, "the table is full; `undercup watch` follows it without a seat"),
    "started": (
        errors.GameStarted,
        "the game has already started; join with --stay to be in the next one, "
        "or follow it with `undercup watch`",
    ),
    "name-taken": (errors.NameTaken, "that name is taken at this table; pick another with --name"),
    "bad-keys": (errors.BadTable, "the table refuses our name or keys as unfit for play"),
    "not-founder": (
        errors.NotTheFounder,
        "that address is a guest's; give --at the one on the founder's screen",
    ),
    "turned-away": (errors.TurnedAway, "the table has turned you away"),
}


def refusal(reason: Reason) -> errors.JoinError:
    error, text = _REFUSALS[reason]
    return error(text)


class Hangup(errors.Unreachable):
    """The connection ended, fell silent, or carried something unreadable."""


class Channel:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader = reader
        self.writer = writer
        # There is no name if the other side has already reset the connection.
        self.address = Address(*(writer.get_extra_info("peername") or ("0.0.0.0", 0)))
        self.key = b""  # the other side's link key, once it has proved the code
        self._sealer: ChaCha20Poly1305 | None = None
        self._opener: ChaCha20Poly1305 | None = None
        self._sent = itertools.count()
        self._received = itertools.count()
        self._pinger: asyncio.TimerHandle | None = None

    def secure(self, their_key: bytes, sending: bytes, receiving: bytes) -> None:
        """Each direction has its own key, used on this connection alone, so nonces just count."""
        self.key = their_key
        self._sealer, self._opener = ChaCha20Poly1305(sending), ChaCha20Poly1305(receiving)
        self._ping()

    def send(self, message: Message) -> None:
        """Never blocks: whoever stops reading is cut off."""
        if self.writer.is_closing():
            return
        data = encode(message)
        if self._sealer is not None:
            data = self._sealer.encrypt(next(self._sent).to_bytes(12), data, None)
        self.writer.write(len(data).to_bytes(2) + data)
        if self.writer.transport.get_write_buffer_size() > _MAX_UNSENT_BYTES:
            self.writer.transport.abort()

    async def read(self, size: int) -> bytes:
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                return await self.reader.readexactly(size)
        except (OSError, EOFError):
            raise Hangup(f"{self.address} stopped answering") from None

    async def receive(self) -> Message:
        """The next message but a ping. A refusal is raised as its own error."""
        while True:
            data = await self.read(int.from_bytes(await self.read(2)))
            try:
                if self._opener is not None:
                    data = self._opener.decrypt(next(self._received).to_bytes(12), data, None)
                message = decode_message(data)
            except (InvalidTag, Malformed):
                raise Hangup(f"{self.address} sent something unreadable") from None
            if isinstance(message, Refusal):
                raise refusal(message.reason)
            if not isinstance(message, Ping) or self._opener is None:
                return message

    async def expect(self, kind: type[M]) -> M:
        message = await self.receive()
        if not isinstance(message, kind):
            raise Hangup(f"{self.address} spoke out of turn")
        return message

    async def refuse(self, reason: Reason) -> None:
        """Lets the caller hang up first: closing on unread data could destroy the refusal."""
        self.send(Refusal(reason))
        try:
            async with asyncio.timeout(2):
                while await self.reader.read(4096):
                    pass
        except OSError:
            pass

    def close(self) -> None:
        if self._pinger is not None:
            self._pinger.cancel()
        if self.writer.transport.get_write_buffer_size():
            self.writer.transport.abort()  # or it would wait for a reader that has stopped
        self.writer.close()

    def _ping(self) -> None:
        self._pinger = asyncio.get_running_loop().call_later(PING_SECONDS, self._ping_again)

    def _ping_again(self) -> None:
        self.send(Ping())
        self._ping()
