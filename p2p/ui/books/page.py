"""The books as one web page, which loads nothing and runs nothing."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from p2p.ui.books import words
from p2p.ui.books.book import Book, day_of
from p2p.ui.report.page import render_plain
from protocol.books.people import Person

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 640, 12, 292  # of the plot, in a drawing of 800 by 320
_MOST_LINES = 8  # which is as many as can be told apart
_LABEL_HEIGHT = 22  # this and the next leave room for the larger letters on a phone
_DATE_WIDTH = 140


class Curve(NamedTuple):
    name: str
    chips: int
    points: str
    end: float
    label_at: float


class Chart(NamedTuple):
    curves: list[Curve]
    levels: list[tuple[int, float]]  # chips, and their height
    dates: list[tuple[str, float]]  # evenings, and where they begin
    left_out: int


def _round_step(span: int) -> int:
    unit = 10 ** max(math.floor(math.log10(span / 5)), 0)
    return int(next(unit * times for times in (1, 2, 5, 10, 20) if span <= 5 * unit * times))


def chart(book: Book) -> Chart | None:
    """Each game is a step to the right, so a quiet month takes no room."""
    ledger, running, starts = book.ledger, [Counter[Person]()], list[tuple[str, int]]()
    for evening in ledger.evenings:
        starts.append((day_of(evening.time), len(running) - 1))
        for game in evening.games:
            running.append(running[-1].copy())
            for line in game.lines:
                running[-1][ledger.people[line.voice]] += line.chips
    moved = [r for r in ledger.records if any(totals[r.person] for totals in running)]
    people = [r.person for r in sorted(moved, key=lambda r: -r.games)[:_MOST_LINES]]
    if not people:
        return None
    values = [totals[person] for totals in running for person in people]
    step = _round_step(max(values) - min(values))
    low, high = min(values) // step * step, -(-max(values) // step) * step

    def x(game: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * game / (len(running) - 1), 1)

    def y(chips: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (chips - low) / (high - low), 1)

    curves, label_at = [], -math.inf
    people.sort(key=lambda person: -running[-1][person])
    for below, person in zip(range(len(people) - 1, -1, -1), people, strict=True):
        points = " ".join(f"{x(n)},{y(totals[person])}" for n, totals in enumerate(running))
        end = y(running[-1][person])
        label_at = min(max(end, label_at + _LABEL_HEIGHT), _BOTTOM - below * _LABEL_HEIGHT)
        curves.append(Curve(person.name, running[-1][person], points, end, label_at))
    dates: list[tuple[str, float]] = []
    for day, first in starts:
        if not dates or x(first) >= dates[-1][1] + _DATE_WIDTH:
            dates.append((day, x(first)))
    levels = [(chips, y(chips)) for chips in range(low, high + 1, step)]
    return Chart(curves, levels, dates, len(moved) - len(people))


def render(book: Book) -> Iterator[str]:
    edges = {"left": _LEFT, "right": _RIGHT, "top": _TOP, "bottom": _BOTTOM}
    return render_plain("books", book=book, words=words, chart=chart(book), edges=edges)
