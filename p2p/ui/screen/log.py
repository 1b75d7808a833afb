"""The moves, calls and chat so far, newest last."""

from textual.content import Content

from p2p.frontend import TableTalk
from p2p.kit.screen.colours import ACCENT, BAD, CHAT, FELT, GOOD, QUIET
from p2p.kit.screen.lines import text, wrapped
from p2p.ui.screen.log_entries import LogEntry
from p2p.ui.screen.state import TableState
from protocol import events

_STYLES = (  # the first that fits
    (events.Start, "bold"),
    (events.Chat | TableTalk, CHAT),
    (events.Settled, ACCENT),
    (events.Lapsed, QUIET),
    (events.RoundEvent, ""),
    (events.Out | events.Fault, BAD),
    (events.End, GOOD),
    (events.Event, QUIET),
)


def draw_log(state: TableState, width: int, height: int) -> list[Content]:
    state.log_scroll = max(state.log_scroll, 0)
    lines: list[Content] = []
    for entry in reversed(state.log):
        if len(lines) >= height + state.log_scroll:
            break
        lines[:0] = _lines(entry, state.dice_hidden, width)
    state.log_scroll = min(state.log_scroll, max(len(lines) - height, 0))
    if not state.log_scroll:
        return lines[-height:]
    return [*lines[-height - state.log_scroll : -state.log_scroll - 1], text("▼ PgDn", "reverse")]


def _lines(entry: LogEntry, hidden: bool, width: int) -> list[Content]:
    if entry.is_heading:
        return [text(f" {entry.words} ".center(width, "─"), FELT)]
    style = next(style for kind, style in _STYLES if isinstance(entry.event, kind))
    first, *rest = wrapped(text((hidden and entry.when_hidden) or entry.words, style), width - 1)
    # The indent keeps a long line of chat from passing for a line of the game's.
    return [first, *(line.pad_left(1) for line in rest)]
