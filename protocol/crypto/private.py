"""Private messages: HPKE to a one-time X25519 key, which its owner can later show."""

from functools import lru_cache

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from protocol.crypto.hashes import Binding, labelled

FIELD_PRIME = 2**255 - 19
OVERHEAD = 48  # the encapsulated key and the tag

_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)
# Protects nothing: multiplying by any private key sends a low-order point to zero.
_PROBE = X25519PrivateKey.from_private_bytes(bytes(32))


# Loading a key costs as much as decrypting with it, and a key is used twice in a row.
_load = lru_cache(maxsize=1)(X25519PrivateKey.from_private_bytes)


def public_key(private_key: bytes) -> bytes:
    return _load(private_key).public_key().public_bytes_raw()


def is_weak(key: bytes) -> bool:
    """Whether encrypting to this key would fail, or give something that never decrypts."""
    if int.from_bytes(key, "little") >= FIELD_PRIME:
        return True
    try:
        _PROBE.exchange(X25519PublicKey.from_public_bytes(key))
    except ValueError:
        return True
    return False


def encrypt(plain: bytes, key: bytes, binding: Binding) -> bytes:
    """Randomised inside the library: keep the result, because it cannot be made again."""
    receiver = X25519PublicKey.from_public_bytes(key)
    return _SUITE.encrypt(plain, receiver, info=labelled("private", *binding))


def decrypt(message: bytes, private_key: bytes, binding: Binding) -> bytes | None:
    try:
        return _SUITE.decrypt(message, _load(private_key), info=labelled("private", *binding))
    except (InvalidTag, ValueError):
        return None
