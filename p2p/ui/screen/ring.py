"""The seats around the table, clockwise in play order, with you at the bottom."""

from textual.content import Content

from p2p.phrases import bid_words, dice_count
from p2p.ui.screen.dice import DIE_HEIGHT, boxed, solid_die
from p2p.ui.screen.drafts import RerollDraft
from p2p.ui.screen.lines import (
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
from p2p.ui.screen.look import ACCENT, BAD, CHOSEN, FELT, QUIET, STRONG
from p2p.ui.screen.state import TableState
from p2p.ui.view import TableView

_SMALLEST_WIDTH, _SMALLEST_HEIGHT = 50, 11


def draw_ring(state: TableState, width: int, height: int) -> list[Content]:
    view = state.view
    if width < _SMALLEST_WIDTH or height < _SMALLEST_HEIGHT:
        seats = (Content(" ").join(_seat(state, seat, 14)) for seat in range(len(view.names)))
        return wrapped(Content("  ").join(seats), width)
    bottom, left, top, right = places(len(view.names), view.seat or 0)
    side, felt_height = width // 5 + 1, height - 4
    felt = _felt(state, width - 2 * side, felt_height)
    sides = [_column(state, seats, side, felt_height) for seats in (left, right)]
    return [
        *_row(state, top, width),
        *beside([sides[0], felt, sides[1]], gap=0),
        *_row(state, bottom, width),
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


def _row(state: TableState, seats: list[int], width: int) -> list[Content]:
    each = min(width // len(seats), 22)
    blocks = [middle(_seat(state, seat, each), each, 2) for seat in seats]
    return [centred(line, width) for line in beside(blocks, gap=0)]


def _column(state: TableState, seats: list[int], width: int, height: int) -> list[Content]:
    gap = [BLANK] if height >= 3 * len(seats) - 1 else []
    lines = [line for seat in seats for line in (*gap, *_seat(state, seat, width))]
    return middle(lines[len(gap) :], width, height)


def _seat(state: TableState, seat: int, width: int) -> list[Content]:
    view, draft = state.view, state.open_draft
    suffix = " (you)" if seat == view.seat and width > 14 else ""
    name = shortened(view.name(seat), width - 2 - len(suffix)) + suffix
    if seat in view.out:
        return [text(name, f"strike {QUIET}"), text("out", QUIET)]
    title = text(f"▸{name} ", CHOSEN) if seat in view.on_turn else text(name, "bold")
    if seat in view.unreachable:
        detail = text("! missing", BAD)
    elif isinstance(draft, RerollDraft) and draft.accused == seat and not state.dice_hidden:
        detail = text("accused", BAD)
    elif view.is_liars_dice:
        detail = _dice_and_bid(view, seat, width)
    else:
        detail = text("choosing" if seat in view.on_turn else "ready", QUIET)
    return [clickable(line, f"seat {seat}") for line in (title, detail)]


def _dice_and_bid(view: TableView, seat: int, width: int) -> Content:
    count = view.count(seat)
    bid = next((bid for bid in reversed(view.bids) if bid.seat == seat), None)
    said = text(f" {bid.amount}×{bid.face}", STRONG if bid is view.bids[-1] else "") if bid else ""
    held = dice_count(count) if len(dice_count(count)) + len(said) < width else f"{count}▪"
    return row(text(held, QUIET), said)


def _felt(state: TableState, width: int, height: int) -> list[Content]:
    inner = width - 2
    lines = _standing_bid(state.view, inner) if state.view.is_liars_dice else _cups(state)
    edge = text("│", FELT)
    return [
        text(f"╭{'─' * inner}╮", FELT),
        *(
            row(edge, line.stylize_before("on $panel"), edge)
            for line in middle(lines, inner, height - 2)
        ),
        text(f"╰{'─' * inner}╯", FELT),
    ]


def _standing_bid(view: TableView, width: int) -> list[Content]:
    if not view.bids:
        wild = [text(f"{view.rules.wild}s are wild", ACCENT)] if view.rules.wild else []
        return [text("No bid yet", "bold"), text(f"{dice_count(view.total)} under the cups"), *wild]
    bid, room = view.bids[-1], min(width - 10, 17)
    bidder = (
        "You bid" if bid.seat == view.seat else f"{shortened(view.name(bid.seat), room - 5)} bids"
    )
    words = [
        text(bidder),
        text(bid_words(bid.amount, bid.face), STRONG),
        text(f"among {dice_count(view.total)}"),
    ]
    return beside([middle(words, room, DIE_HEIGHT), solid_die(bid.face, ACCENT)])


def _cups(state: TableState) -> list[Content]:
    view = state.view
    goal = text(f"Exactly {view.rules.dice} alike wins", STRONG)
    if view.left is None or view.right is None:
        return [goal, text("Cups move clockwise")]
    sender, receiver = (shortened(view.name(seat), 10) for seat in (view.right, view.left))
    lines = [goal, text(f"{receiver} ◂ you ◂ {sender}")]
    if view.passed and not state.dice_hidden:
        lines.append(text(f"You passed {boxed(view.passed.dice) or 'an empty cup'}"))
    if view.cup and not state.dice_hidden:
        got = boxed(view.cup.dice) or "an empty cup"
        lines.append(text("No usable cup came" if view.cup.void else f"You got {got}", "bold"))
    return lines
