"""The bids, calls and chat so far, newest last."""

from textual.content import Content

from p2p.ui.screen.lines import text, wrapped
from p2p.ui.screen.look import ACCENT, BAD, FELT, GOOD, QUIET
from p2p.ui.screen.state import LogEntry, TableState
from protocol import events
from protocol.games.liars_dice.events import BidMade, Showdown
from protocol.games.underground.events import CallSettled, Cup, Passed, Rolled

_STYLES = {
    events.Start: "bold",
    BidMade: "",
    Passed: "",
    Cup: "",
    Rolled: "",
    events.Chat: "italic $primary",
    Showdown: ACCENT,
    CallSettled: ACCENT,
    events.Out: BAD,
    events.Fault: BAD,
    events.End: GOOD,
}
_WHEN_HIDDEN = {
    Passed: "You pass your cup.",
    Cup: "A cup comes to you.",
    Rolled: "The re-roll is done.",
    events.Error: "A move was refused.",
}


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
    kind = type(entry.event)
    if kind is events.Round:
        return [text(f" {entry.words} ".center(width, "─"), FELT)]
    words = _WHEN_HIDDEN.get(kind, entry.words) if hidden else entry.words
    first, *rest = wrapped(text(words, _STYLES.get(kind, QUIET)), width - 1)
    # The indent keeps a long line of chat from passing for a line of the game's.
    return [first, *(line.pad_left(1) for line in rest)]
