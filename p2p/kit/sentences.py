"""The parts of a sentence that depend on who reads it: `You bid`, or `Ann bids`."""

from collections.abc import Iterable

from p2p.kit.view import TableView
from p2p.phrases import dice_words, listed

BY_CLOCK = " (by the clock)"


def who(view: TableView, seat: int) -> str:
    return "you" if seat == view.seat else view.name(seat)


def whom(view: TableView, seats: Iterable[int]) -> str:
    return listed(who(view, seat) for seat in seats)


def does(view: TableView, seat: int, verb: str, third_person: str = "") -> str:
    """`You bid` or `Ann bids`, to open a sentence."""
    if seat == view.seat:
        return f"You {verb}"
    return f"{view.name(seat)} {third_person or verb + 's'}"


def by_clock(view: TableView, seat: int | None) -> str:
    """The mark for the move that `seat` has just made."""
    return BY_CLOCK * (view.is_by_clock and seat == view.seat)


def hands_line(hands: Iterable[tuple[int, ...]], view: TableView, title: str) -> str:
    shown = (f"{who(view, seat)} {dice_words(hand)}" for seat, hand in enumerate(hands) if hand)
    return f"{title}: {'; '.join(shown)}."
