"""Going on without a quorum, when most of the table had vanished for good.

Each of the rest signed an empty Entry under a parent that named them all, and those Entries are
the block.
"""

from collections.abc import Sequence
from dataclasses import replace

from protocol.crypto.hashes import digest
from protocol.encoding import encode
from protocol.errors import Malformed
from protocol.log.chain import Position
from protocol.log.messages import Block, Body, Entry

_BODY = encode(Body(encode(()), ()))


def _position(position: Position, rest: Sequence[int]) -> Position:
    return replace(position, parent=digest("go-on", position.parent, tuple(rest)))


def going_on_block(position: Position, signatures: Sequence[tuple[int, bytes]]) -> Block:
    parent = _position(position, [signer for signer, _ in signatures]).parent
    entries = tuple(Entry(signer, _BODY, signature) for signer, signature in signatures)
    return Block(position.step, parent, entries, (), ())


def check_going_on(position: Position, block: Block) -> None:
    signatures = sorted({entry.signer: entry.signature for entry in block.entries}.items())
    if not signatures or block != going_on_block(position, signatures):
        raise Malformed("the block does not follow the one before")
    if not all(map(replace(position, parent=block.parent).is_authentic, block.entries)):
        raise Malformed("a signature in the block does not match")


def is_going_on(block: Block) -> bool:
    return not block.commits
