"""What is used of `cryptography`, imported on first use: `--help` and `rules` need none of it."""

from functools import lru_cache

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from protocol.limits import MAX_SEATS

__all__ = [
    "HKDF",
    "SHA256",
    "Ed25519PrivateKey",
    "InvalidSignature",
    "InvalidTag",
    "X25519PublicKey",
]

SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)
# Protects nothing: multiplying by any private key sends a low-order point to zero.
PROBE = X25519PrivateKey.from_private_bytes(bytes(32))
# Loading a key costs as much as decrypting with it, and a key is used twice in a row.
load_private = lru_cache(maxsize=1)(X25519PrivateKey.from_private_bytes)
load_verifier = lru_cache(maxsize=MAX_SEATS)(Ed25519PublicKey.from_public_bytes)
