"""The page's section on bytes, and the shapes of moves."""

import hashlib
from itertools import count

import msgpack
from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

KEY = bytes(32)  # in a shape, any `bin` of this length


class Invalid(Exception):
    """A move is invalid. The argument is the kind of fault."""


def need(condition, kind="invalid-entry"):
    if not condition:
        raise Invalid(kind)


def L(label, *parts):
    return msgpack.packb([f"undercup/1/{label}", *parts])


def H(label, *parts):
    return hashlib.sha256(L(label, *parts)).digest()


def KDF(secret, label, *parts, size=32):
    return HKDF(SHA256(), size, salt=None, info=L(label, *parts)).derive(secret)


def stream(label, *parts):
    for counter in count():
        yield from H(label, *parts, counter)


def draw(bytes_, n):
    return next(byte for byte in bytes_ if byte < 256 - 256 % n) % n


def xor(one, other):
    return bytes(a ^ b for a, b in zip(one, other, strict=True))


def sealed(width):
    return [KEY, bytes(width)]


ROLL = [sealed(0), sealed(0)]


def unseal(seal, key, binding):
    """None if the key does not open it."""
    commitment, masked = seal
    if commitment != H("seal", *binding, key):
        return None
    return xor(masked, KDF(key, "mask", *binding, size=len(masked))) if masked else b""


def decrypt(message, key, binding):
    suite = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)
    try:
        return suite.decrypt(
            message, X25519PrivateKey.from_private_bytes(key), info=L("private", *binding)
        )
    except (InvalidTag, ValueError):
        return None


def public(key):
    return X25519PrivateKey.from_private_bytes(key).public_key().public_bytes_raw()


def is_weak(key):
    try:
        X25519PrivateKey.from_private_bytes(KEY).exchange(X25519PublicKey.from_public_bytes(key))
    except ValueError:
        return True
    return int.from_bytes(key, "little") >= 2**255 - 19


def is_signed(key, signature, message):
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, message)
    except InvalidSignature:
        return False
    return True


def fits(value, shape):
    if isinstance(shape, list):
        return isinstance(value, list) and len(value) == len(shape) and all(map(fits, value, shape))
    if isinstance(shape, bytes):
        return isinstance(value, bytes) and len(value) == len(shape)
    return isinstance(value, shape) if isinstance(shape, type) else value == shape


def decode(data, *shapes):
    try:
        value = msgpack.unpackb(data)
    except ValueError:
        raise Invalid("invalid-entry") from None
    need(msgpack.packb(value) == data and any(fits(value, shape) for shape in shapes or [object]))
    return value


def frames(data, opening=b"undercup record\n"):
    check, at = opening, 16
    assert data[:16] == check
    while at < len(data):
        end = at + 4 + int.from_bytes(data[at : at + 4], "big")
        check = hashlib.sha256(check + data[at:end]).digest()[:8]
        assert data[end : end + 8] == check
        yield decode(data[at + 4 : end])
        at = end + 8
