"""Auditing a record, against verifying its signatures and nothing else."""

import io
from unittest.mock import patch

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from protocol.audit import audit
from protocol.crypto import signatures
from protocol.games import GAMES
from tests.benchmarks.driver import best_of
from tests.benchmarks.games import BotRoom


def against_its_signatures(record):
    """The seconds for an audit and for its signatures alone, and how many of those there are."""
    with patch.object(signatures, "verify", wraps=signatures.verify) as spy:
        assert audit(io.BytesIO(record)).verdict == "clean"
    signed = {call.args for call in spy.call_args_list}
    checks = [(Ed25519PublicKey.from_public_bytes(key), *rest) for key, *rest in signed]

    def verify_only():
        for key, signature, message in checks:
            key.verify(signature, message)

    pairs = [
        (best_of(1, lambda: audit(io.BytesIO(record))), best_of(1, verify_only)) for _ in range(5)
    ]
    return *map(min, zip(*pairs, strict=True)), len(checks)


def measure():
    lines = []
    for game in GAMES:
        for seats in (4, 8):
            room = BotRoom(game, seats)
            room.finish()
            whole, bare, count = against_its_signatures(room.record(room.peers[0]))
            lines.append(
                f"{game}, {seats} seats, {count} signatures: {whole * 1000:.0f} ms against "
                f"{bare * 1000:.0f} ms = {whole / bare:.2f}x"
            )
    return [*lines, "target: 1.5x at most"]
