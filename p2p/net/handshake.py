"""Proving the code with SPAKE2, from both sides of a door.

The caller confirms first, so each connection lets either side test one guess and no more.
"""

import hmac

from spake2 import SPAKE2_A, SPAKE2_B

from p2p.net.channel import Channel, Hangup
from p2p.net.code import Code
from p2p.net.errors import OtherVersion, Unreachable, WrongCode
from p2p.net.messages import Banner, Confirm, Pake
from protocol.crypto.hashes import derive
from protocol.limits import PROTOCOL_VERSION

# Each side opens with these bytes and its version, in this and every later version.
MAGIC = b"undercup"
_SIDES = {"idA": b"undercup-caller", "idB": b"undercup-door"}


def greeting() -> bytes:
    return MAGIC + PROTOCOL_VERSION.to_bytes(2)


def version_in(opening: bytes) -> int:
    return int.from_bytes(opening.removeprefix(MAGIC))


async def read_banner(channel: Channel) -> Banner:
    channel.writer.write(greeting())
    answer = await channel.read(len(greeting()))
    if not answer.startswith(MAGIC):
        raise Unreachable(f"what answers at {channel.address} is not an Undercup table")
    version = version_in(answer)
    if version != PROTOCOL_VERSION:
        behind = "you need" if version > PROTOCOL_VERSION else "its founder needs"
        raise OtherVersion(
            f"the table uses protocol version {version} and this program uses "
            f"{PROTOCOL_VERSION}; {behind} to upgrade Undercup"
        )
    return await channel.expect(Banner)


async def prove_code(channel: Channel, code: Code, own_key: bytes) -> None:
    """The caller's side. It returns with the channel secured."""
    pake = SPAKE2_A(str(code).encode(), **_SIDES)
    channel.send(Pake(own_key, pake.start()))
    theirs = await channel.expect(Pake)
    session = _Session(pake, theirs.element, caller=own_key, door=theirs.key)
    channel.send(Confirm(session.key("caller-proof")))
    if not hmac.compare_digest((await channel.expect(Confirm)).proof, session.key("door-proof")):
        raise WrongCode(f"wrong code: the table at {channel.address} does not know it")
    channel.secure(theirs.key, session.key("from-caller"), session.key("from-door"))


async def check_code(channel: Channel, theirs: Pake, code: Code, own_key: bytes) -> bool:
    """The door's side. If the caller knows the code, the channel is secured."""
    pake = SPAKE2_B(str(code).encode(), **_SIDES)
    channel.send(Pake(own_key, pake.start()))
    session = _Session(pake, theirs.element, caller=theirs.key, door=own_key)
    if not hmac.compare_digest((await channel.expect(Confirm)).proof, session.key("caller-proof")):
        return False
    channel.send(Confirm(session.key("door-proof")))
    channel.secure(theirs.key, session.key("from-door"), session.key("from-caller"))
    return True


class _Session:
    def __init__(
        self, pake: SPAKE2_A | SPAKE2_B, element: bytes, caller: bytes, door: bytes
    ) -> None:
        try:
            self._secret: bytes = pake.finish(element)
        except Exception:  # spake2 has no common base for what a bad element raises
            raise Hangup("the other side sent an invalid SPAKE2 message") from None
        self._link_keys = (caller, door)

    def key(self, purpose: str) -> bytes:
        return derive(self._secret, "door", purpose, *self._link_keys)
