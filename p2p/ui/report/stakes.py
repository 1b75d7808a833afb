"""What one game did to the chips."""

from collections.abc import Mapping

from p2p.kit.report.facts import working_of
from protocol.audit import Audit
from protocol.evening.results import GameResult


def chips_moved(audit: Audit) -> Mapping[str, int]:
    """By name, as far as its own record tells. A game that did not end moves none."""
    working = working_of(audit)
    if working.conclusion is None:
        return {}
    proven = (working.game.signers[fault.seat] for fault in audit.faults)
    return GameResult.of(working.game, working.conclusion, proven).chips()


def signed(chips: int) -> str:
    return f"{chips:+}" if chips else "0"


def ranked(chips: Mapping[str, int]) -> list[tuple[str, str]]:
    """Those whose chips moved, the winners first, each with a signed amount."""
    moved = sorted(chips.items(), key=lambda each: -each[1])
    return [(name, signed(amount)) for name, amount in moved if amount]


def chips_lines(audit: Audit) -> list[str]:
    moved = ", ".join(map(" ".join, ranked(chips_moved(audit))))
    return [f"Chips: {moved}."] * bool(moved)
