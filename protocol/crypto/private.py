"""Private messages: HPKE to a one-time X25519 key, which its owner can later show."""

from protocol.crypto.hashes import Binding, labelled

FIELD_PRIME = 2**255 - 19
OVERHEAD = 48  # the encapsulated key and the tag


def public_key(private_key: bytes) -> bytes:
    from protocol.crypto.library import load_private

    return load_private(private_key).public_key().public_bytes_raw()


def is_weak(key: bytes) -> bool:
    """Whether encrypting to this key would fail, or give something that never decrypts."""
    from protocol.crypto.library import PROBE, X25519PublicKey

    if int.from_bytes(key, "little") >= FIELD_PRIME:
        return True
    try:
        PROBE.exchange(X25519PublicKey.from_public_bytes(key))
    except ValueError:
        return True
    return False


def encrypt(plain: bytes, key: bytes, binding: Binding) -> bytes:
    """Randomised inside the library: keep the result, because it cannot be made again."""
    from protocol.crypto.library import SUITE, X25519PublicKey

    receiver = X25519PublicKey.from_public_bytes(key)
    return SUITE.encrypt(plain, receiver, info=labelled("private", *binding))


def decrypt(message: bytes, private_key: bytes, binding: Binding) -> bytes | None:
    from protocol.crypto.library import SUITE, InvalidTag, load_private

    try:
        return SUITE.decrypt(message, load_private(private_key), info=labelled("private", *binding))
    except (InvalidTag, ValueError):
        return None
