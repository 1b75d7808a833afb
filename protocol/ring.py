"""Who sits beside whom."""

from collections.abc import Collection


def left_of(seat: int, players: Collection[int]) -> int:
    """The next of `players` in play order. `seat` itself need not be among them."""
    return min(players, key=lambda other: (other <= seat, other))


def right_of(seat: int, players: Collection[int]) -> int:
    return max(players, key=lambda other: (other < seat, other))
