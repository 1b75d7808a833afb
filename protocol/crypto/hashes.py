"""Labelled hashes and derived keys. The label keeps one use from standing in for another."""

import hashlib
from typing import NamedTuple

import msgpack

# Versions 1 and 2 share their labels. A table's id covers its version, and is in every signature
# and commitment, so nothing made under one version can be used under another.
_PREFIX = "undercup/1/"
_pack = msgpack.Packer().pack  # `packb` would allocate a new buffer for every hash


class Binding(NamedTuple):
    """Where a secret belongs. It goes into every use, so that nobody can copy another's."""

    table: bytes
    purpose: str
    seat: int
    step: int


def labelled(label: str, *parts: object) -> bytes:
    """The exact bytes that are hashed or signed: one msgpack array, the label first."""
    packed: bytes = _pack((_PREFIX + label, *parts))
    return packed


def digest(label: str, *parts: object) -> bytes:
    return hashlib.sha256(labelled(label, *parts)).digest()


def derive(secret: bytes, label: str, *parts: object, size: int = 32) -> bytes:
    from protocol.crypto.library import HKDF, SHA256

    return HKDF(SHA256(), size, salt=None, info=labelled(label, *parts)).derive(secret)


def bound_key(game_secret: bytes, binding: Binding) -> bytes:
    """A seat's key for one purpose in one step."""
    return derive(game_secret, "key", *binding)


def xor(left: bytes, right: bytes) -> bytes:
    """Of two strings of one length."""
    return (int.from_bytes(left) ^ int.from_bytes(right)).to_bytes(len(left))
