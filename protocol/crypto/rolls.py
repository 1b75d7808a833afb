"""Fair draws from a beacon that no seat could choose."""

from collections.abc import Iterator, Mapping
from itertools import count, islice

from protocol.crypto.hashes import Binding, digest, labelled


def _beacon_parts(table: bytes, step: int, shares: Mapping[int, bytes]) -> tuple[object, ...]:
    return table, step, sorted(shares.items())


def beacon_input(table: bytes, step: int, shares: Mapping[int, bytes]) -> bytes:
    """The bytes whose SHA-256 is the beacon."""
    return labelled("beacon", *_beacon_parts(table, step, shares))


def beacon(table: bytes, step: int, shares: Mapping[int, bytes]) -> bytes:
    """Joins the opened shares that were sealed in `step`."""
    return digest("beacon", *_beacon_parts(table, step, shares))


def byte_stream(label: str, *parts: object) -> Iterator[int]:
    for counter in count():
        yield from digest(label, *parts, counter)


def draw_below(bound: int, stream: Iterator[int]) -> int:
    """A uniform number below `bound`. Bytes past its last whole multiple would bias it."""
    usable = 256 - 256 % bound
    return next(byte for byte in stream if byte < usable) % bound


def dice_input(roll_secret: bytes, joint: bytes, binding: Binding, counter: int = 0) -> bytes:
    """The bytes whose SHA-256 is one block of a seat's dice stream."""
    return labelled("dice", *binding, roll_secret, joint, counter)


def faces(roll_secret: bytes, joint: bytes, binding: Binding) -> Iterator[int]:
    """A seat's endless dice stream for one roll; `joint` is that roll's beacon."""
    stream = byte_stream("dice", *binding, roll_secret, joint)
    while True:
        yield draw_below(6, stream) + 1


def take(stream: Iterator[int], amount: int) -> tuple[int, ...]:
    return tuple(sorted(islice(stream, amount)))


def shuffled(amount: int, stream: Iterator[int]) -> tuple[int, ...]:
    """A uniform order of `range(amount)`, drawn one at a time from those that are left."""
    left = list(range(amount))
    return tuple(left.pop(draw_below(len(left), stream)) for _ in range(amount))
