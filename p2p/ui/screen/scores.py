"""The scores as a table, and who pays whom."""

from collections.abc import Callable, Sequence

from textual.content import Content

from p2p.frontend import Scores
from p2p.kit.screen.colours import BAD, QUIET, STRONG
from p2p.kit.screen.lines import BLANK, beside, fitted, paragraphs, row, shortened, text
from p2p.ui import evening_words
from protocol.evening.events import Payment

Column = tuple[str, Callable[[str], Content | str]]  # a heading, and its cell for each name

_GAP = 2
_SHORTEST_NAME = 6
PENDING_LEGEND = "+1? is a pending win"


def score_columns(scores: Scores | None) -> list[Column]:
    """Only those that say something. Whoever has yet to play has empty cells."""
    if scores is None:
        return []

    def column(heading: str, cells: Sequence[str]) -> Column:
        by_name = dict(zip(scores.names, cells, strict=True))
        return heading, lambda name: by_name.get(name, "")

    pairs = zip(scores.evening, scores.unverified, strict=True)
    columns = [column("won", [f"{won}{f'+{more}?' * bool(more)}" for won, more in pairs])]
    if scores.needed > 1:
        columns.insert(0, column(f"of {scores.needed}", list(map(str, scores.wins))))
    if any(scores.chips):
        columns.append(column("chips", list(map(evening_words.signed, scores.chips))))
    return columns


def ranked(scores: Scores) -> list[str]:
    order = sorted(range(len(scores.names)), key=lambda at: (-scores.wins[at], -scores.evening[at]))
    return [scores.names[at] for at in order]


def grid(names: Sequence[str], columns: Sequence[Column], width: int) -> list[Content]:
    """A row for each name. The first column holds the names, and gives way if room is short."""
    cells = [[text(title, QUIET), *(row(cell(name)) for name in names)] for title, cell in columns]
    widths = [max(each.cell_length for each in column) for column in cells]
    room = width - sum(widths[1:]) - _GAP * (len(widths) - 1)
    widths[0] = min(widths[0], max(room, _SHORTEST_NAME))
    fit = zip(cells, widths, strict=True)
    return beside([[fitted(each, size) for each in column] for column, size in fit], _GAP)


def grids(names: Sequence[str], columns: Sequence[Column], width: int, rows: int) -> list[Content]:
    """As `grid`, but in two halves side by side if there are more names than `rows`."""
    if len(names) <= rows:
        return grid(names, columns, width)
    half, each = (len(names) + 1) // 2, (width - _GAP) // 2
    halves = [[*grid(part, columns, each), BLANK] for part in (names[:half], names[half:])]
    return beside([[fitted(line, each) for line in part[: half + 1]] for part in halves], _GAP)


def _payment(payment: Payment, width: int) -> Content:
    room = width - len(f" pays  {payment.chips}")
    payer = text(shortened(payment.payer, max(room // 2, room - text(payment.to).cell_length)))
    return row(payer, f" pays {shortened(payment.to, room - payer.cell_length)} {payment.chips}")


def draw_scores(scores: Scores | None, you: str, width: int, height: int) -> list[Content]:
    if scores is None:
        return [BLANK, text(" No game has ended yet.")]

    def named(name: str) -> Content:
        return text(name, STRONG if name == you else "bold")

    notes = [text(PENDING_LEGEND, QUIET)] * any(scores.unverified)
    notes += [text(f"{evening_words.owing(scores.owing)}.", BAD)] if scores.owing else []
    each, columns = width // 2 - 2, [("Scores", named), *score_columns(scores)]
    right = [text("To settle up", QUIET)] * bool(scores.payments)
    right += [_payment(payment, each) for payment in scores.payments]
    right += [BLANK] * bool(right and notes) + paragraphs(notes, each)
    left = grid(ranked(scores), columns, each if right else width - 2)
    if len(left) == height + 1 and len(right) <= height:  # better no headings than a lost name
        left = left[1:]
    rows = max(len(left), len(right))
    sides = [[fitted(line, each) for line in (*side, *[BLANK] * rows)] for side in (left, right)]
    lines = beside([side[:rows] for side in sides], _GAP) if right else left
    return [BLANK] * (rows < height) + [line.pad_left(1) for line in lines]
