"""Where the audit's page draws the seats and their cups."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from p2p.games.underground.story import SeatRound

RADIUS = 100
_NAME_RADIUS = 124
_SEAT_DEGREES = 9  # that a seat's own disc takes up, on each side
Point = tuple[float, float]


@dataclass(frozen=True)
class Leg:
    """A seat on the ring, and the way that its cup goes: clockwise, to the next seat."""

    move: SeatRound
    seat_at: Point
    name_at: Point
    anchor: str
    start: Point
    end: Point
    cup_degrees: float


def _point(degrees: float, radius: float = RADIUS) -> Point:
    angle = math.radians(degrees)
    return round(radius * math.sin(angle), 1), round(-radius * math.cos(angle), 1)


def ring(moves: Sequence[SeatRound]) -> Iterator[Leg]:
    apart = 360 / len(moves)
    margin = min(_SEAT_DEGREES, apart / 4)
    for place, move in enumerate(moves):
        at = place * apart
        name_at = _point(at, _NAME_RADIUS)
        anchor = "middle" if abs(name_at[0]) < 1 else "start" if name_at[0] > 0 else "end"
        arc = _point(at + margin), _point(at + apart - margin)
        yield Leg(move, _point(at), name_at, anchor, *arc, round(at + apart / 2, 1))
