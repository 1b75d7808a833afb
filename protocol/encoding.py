"""Typed msgpack with exactly one valid encoding of each value."""

from typing import Annotated, Any, Generic, TypeVar

import msgspec

from protocol.errors import Malformed
from protocol.limits import MAX_MESSAGE_BYTES, MAX_SEATS, MAX_STEPS

T = TypeVar("T")

Bytes32 = Annotated[bytes, msgspec.Meta(min_length=32, max_length=32)]
Signature = Annotated[bytes, msgspec.Meta(min_length=64, max_length=64)]
Index = Annotated[int, msgspec.Meta(ge=0, lt=MAX_SEATS)]
StepNumber = Annotated[int, msgspec.Meta(ge=0, lt=MAX_STEPS)]
PER_SEAT = msgspec.Meta(max_length=MAX_SEATS)


class Wire(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """A value that is encoded as an array of its fields, after its tag if it has one.

    Bound every variable-length array with `msgspec.Meta(max_length=...)`, and nest no type in
    itself: the type is then the limit on a hostile message's memory and depth.
    """


encode = msgspec.msgpack.Encoder().encode


class Decoder(Generic[T]):
    """Reads one type, or one union of tagged types."""

    def __init__(self, kind: type[T] | Any) -> None:
        self._decode = msgspec.msgpack.Decoder(kind).decode

    def __call__(self, data: bytes) -> T:
        if len(data) > MAX_MESSAGE_BYTES:
            raise Malformed("the message is too large")
        try:
            value: T = self._decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise Malformed(f"the message cannot be read: {ascii(str(error))[1:-1]:.120}") from None
        # The library accepts padded integers and the like, which would give one value two hashes.
        if encode(value) != data:
            raise Malformed("the message is not in its one valid encoding")
        return value
