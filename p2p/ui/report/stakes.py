"""What one game did to the chips."""

from collections.abc import Mapping

from p2p.kit.report.facts import working_of
from protocol.audit import Audit
from protocol.evening.ledger import GameResult


def chips_moved(audit: Audit) -> Mapping[str, int]:
    """By name, as far as its own record tells. A game that did not end moves none."""
    working = working_of(audit)
    if working.conclusion is None:
        return {}
    proven = (working.game.signers[fault.seat] for fault in audit.faults)
    return GameResult.of(working.game, working.conclusion, proven, 0).chips()


def signed(chips: int) -> str:
    return f"{chips:+}" if chips else "0"


def chips_words(chips: Mapping[str, int]) -> str:
    """The winners first. Empty if no chips moved."""
    moved = sorted(chips.items(), key=lambda each: -each[1])
    return ", ".join(f"{name} {signed(amount)}" for name, amount in moved if amount)
