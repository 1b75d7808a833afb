"""Undercup's uses of the primitives in `cryptography` and `hashlib`."""
