"""Sealed choices. A hash pins down a key, the key hides the choice, and to open is to tell it."""

import hashlib

from protocol.crypto.hashes import Binding, derive, labelled, xor
from protocol.encoding import Bytes32, Wire


class Sealed(Wire, frozen=True):
    commitment: Bytes32
    masked: bytes

    @property
    def published(self) -> bytes:
        return self.commitment


def commitment_input(key: bytes, binding: Binding) -> bytes:
    """The bytes whose SHA-256 is the commitment."""
    return labelled("seal", *binding, key)


def _commit(key: bytes, binding: Binding) -> bytes:
    return hashlib.sha256(commitment_input(key, binding)).digest()


def _mask(value: bytes, key: bytes, binding: Binding) -> bytes:
    return xor(value, derive(key, "mask", *binding, size=len(value))) if value else b""


def seal(key: bytes, binding: Binding, choice: bytes = b"") -> Sealed:
    """Seals `choice`. With no choice, the key itself is what is committed to."""
    return Sealed(_commit(key, binding), _mask(choice, key, binding))


def unseal(sealed: Sealed, key: bytes, binding: Binding) -> bytes | None:
    """The choice, or None if this is not the key that was committed to."""
    if _commit(key, binding) != sealed.commitment:
        return None
    return _mask(sealed.masked, key, binding)
