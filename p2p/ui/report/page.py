"""An audit as one web page that loads nothing and runs nothing.

Names and chat come from strangers. The templates escape them, and the page's policy would stop
any script or request even if they did not.
"""

import base64
import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import jinja2

from p2p import phrases
from p2p.ui import wording
from p2p.ui.report import findings
from p2p.ui.report.calls import explain
from p2p.ui.report.explanation import HASHES_ADVICE
from p2p.ui.report.rounds import Move, rounds_of
from protocol.audit import Audit
from protocol.events import Event
from protocol.games import GAMES
from protocol.limits import MAX_SEATS
from protocol.log.signing import signed_bytes

_RADIUS = 100
_NAME_RADIUS = 124
_SEAT_DEGREES = 9  # that a seat's own disc takes up, on each side

Point = tuple[float, float]


@dataclass(frozen=True)
class Leg:
    """A seat on the ring, and the way that its cup goes: clockwise, to the next seat."""

    move: Move
    seat_at: Point
    name_at: Point
    anchor: str
    start: Point
    end: Point
    cup_degrees: float


def _point(degrees: float, radius: float = _RADIUS) -> Point:
    angle = math.radians(degrees)
    return round(radius * math.sin(angle), 1), round(-radius * math.cos(angle), 1)


def _ring(moves: Sequence[Move]) -> Iterator[Leg]:
    apart = 360 / len(moves)
    margin = min(_SEAT_DEGREES, apart / 4)
    for place, move in enumerate(moves):
        at = place * apart
        name_at = _point(at, _NAME_RADIUS)
        anchor = "middle" if abs(name_at[0]) < 1 else "start" if name_at[0] > 0 else "end"
        arc = _point(at + margin), _point(at + apart - margin)
        yield Leg(move, _point(at), name_at, anchor, *arc, round(at + apart / 2, 1))


def _kind(event: Event) -> object:
    return event.__struct_config__.tag


def render(audit: Audit) -> Iterator[str]:
    """The page, in parts."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # The stylesheet holds nothing from the record, so it can be let in by its hash.
    style = environment.get_template("page.css").render(ring_sizes=range(1, MAX_SEATS + 1))
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    environment.globals.update(
        audit=audit,
        findings=findings,
        phrases=phrases,
        wording=wording,
        explain=explain,
        kind=_kind,
        ring=_ring,
        radius=_RADIUS,
        hashes_advice=HASHES_ADVICE,
        signed_bytes=lambda exhibit: signed_bytes(bytes.fromhex(audit.table), exhibit),
    )
    return environment.get_template("page.html").generate(
        style=style,
        style_hash=style_hash,
        title=GAMES[audit.game].title if audit.game else "Undercup",
        rounds=rounds_of(audit) if audit.working else [],
    )
