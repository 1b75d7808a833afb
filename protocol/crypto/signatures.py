"""Ed25519 signatures."""

from protocol.crypto import private


class SigningKey:
    def __init__(self, seed: bytes) -> None:
        from protocol.crypto.library import Ed25519PrivateKey

        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public = self._key.public_key().public_bytes_raw()

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message)


def verify(key: bytes, signature: bytes, message: bytes) -> bool:
    from protocol.crypto.library import InvalidSignature, load_verifier

    try:
        load_verifier(key).verify(signature, message)
    except InvalidSignature:
        return False
    return True


def is_weak(key: bytes) -> bool:
    """Whether this is a small-order key, whose owner could disown any signature.

    The library has no such check for Ed25519, but has one for the same point in X25519 form.
    """
    prime = private.FIELD_PRIME
    y = int.from_bytes(key, "little") & (2**255 - 1)
    if y >= prime or y == 1:
        return True
    u = (1 + y) * pow(1 - y, -1, prime) % prime
    return private.is_weak(u.to_bytes(32, "little"))
