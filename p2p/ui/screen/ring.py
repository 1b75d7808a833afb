"""The seats around the table, clockwise in play order, with you at the bottom."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from textual.content import Content

from p2p.kit.screen.colours import BAD, CHOSEN, FELT, QUIET
from p2p.kit.screen.lines import (
    BLANK,
    beside,
    centred,
    clickable,
    middle,
    row,
    shortened,
    text,
    wrapped,
)
from p2p.ui.screen.state import TableState
from p2p.ui.wording import out_label

_SMALLEST_WIDTH, _SMALLEST_HEIGHT = 50, 11
DrawSeat: TypeAlias = Callable[[int, int], list[Content]]  # by seat and width
DrawFelt: TypeAlias = Callable[[int, int], list[Content]]  # by width and height


def draw_ring(state: TableState, width: int, height: int) -> list[Content]:
    def felt(width: int, height: int) -> list[Content]:
        return state.game.felt(state.view, state, width)

    view = state.view
    return ring(len(view.names), view.seat or 0, partial(_seat, state), felt, width, height)


def ring(
    count: int, you: int, seat: DrawSeat, felt: DrawFelt, width: int, height: int
) -> list[Content]:
    """Each seat has two lines."""
    if width < _SMALLEST_WIDTH or height < _SMALLEST_HEIGHT:
        seats = (Content(" ").join(seat(each, 14)) for each in range(count))
        return wrapped(Content("  ").join(seats), width)
    bottom, left, top, right = places(count, you)
    side, felt_height = width // 5 + 1, height - 4
    inside = _felt(felt, width - 2 * side, felt_height)
    sides = [_column(seat, seats, side, felt_height) for seats in (left, right)]
    return [
        *_row(seat, top, width),
        *beside([sides[0], inside, sides[1]], gap=0),
        *_row(seat, bottom, width),
    ]


def places(count: int, you: int) -> tuple[list[int], list[int], list[int], list[int]]:
    """The seats at the bottom, left, top and right, each in reading order."""
    at_bottom = 1 if count < 7 else 3 if count < 14 else 5
    at_side = 0 if count < 4 else 1 if count < 9 else 2 if count < 12 else 3
    clockwise = [(you - at_bottom // 2 + step) % count for step in range(count)]
    top_from, top_to = at_bottom + at_side, count - at_side
    return (
        clockwise[:at_bottom][::-1],
        clockwise[at_bottom:top_from][::-1],
        clockwise[top_from:top_to],
        clockwise[top_to:],
    )


def _row(draw: DrawSeat, seats: list[int], width: int) -> list[Content]:
    each = min(width // len(seats), 22)
    blocks = [middle(draw(seat, each), each, 2) for seat in seats]
    return [centred(line, width) for line in beside(blocks, gap=0)]


def _column(draw: DrawSeat, seats: list[int], width: int, height: int) -> list[Content]:
    gap = [BLANK] if height >= 3 * len(seats) - 1 else []
    lines = [line for seat in seats for line in (*gap, *draw(seat, width))]
    return middle(lines[len(gap) :], width, height)


def _seat(state: TableState, seat: int, width: int) -> list[Content]:
    view = state.view
    suffix = " (you)" if seat == view.seat and width > 14 else ""
    if view.name(seat) in view.evening.stood_in:
        suffix = " (bot)"
    name = shortened(view.name(seat), width - 2 - len(suffix)) + suffix
    if seat in view.out:
        why = f"out: {out_label(view.rules.game, view.out[seat])}"
        return [text(name, f"strike {QUIET}"), text(why if len(why) < width else "out", QUIET)]
    title = text(f"▸{name} ", CHOSEN) if seat in view.on_turn else text(name, "bold")
    if seat in view.unreachable:
        detail = text("! missing", BAD)
    else:
        detail = state.game.seat(view, state, seat, width)
    return [clickable(line, f"seat {seat}") for line in (title, detail)]


def _felt(draw: DrawFelt, width: int, height: int) -> list[Content]:
    inner = width - 2
    lines = draw(inner, height - 2)
    edge = text("│", FELT)
    return [
        text(f"╭{'─' * inner}╮", FELT),
        *(
            row(edge, line.stylize_before("on $panel"), edge)
            for line in middle(lines, inner, height - 2)
        ),
        text(f"╰{'─' * inner}╯", FELT),
    ]
