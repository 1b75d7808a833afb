"""The four lines that offer what the player can do now, each with what it risks."""

from textual.content import Content

from p2p.phrases import counted
from p2p.ui import wording
from p2p.ui.screen.lines import (
    BLANK,
    button,
    note,
    text,
    wrapped,
)
from p2p.ui.screen.look import STRONG
from p2p.ui.screen.state import TableState
from p2p.ui.view import TableView
from protocol import events


def draw_controls(state: TableState, width: int, height: int) -> list[Content]:
    view, draft = state.view, state.open_draft
    if state.quitting:
        return _quit_question(view)
    if state.card and not state.rules_shown:
        first = isinstance(state.card.event, events.Start)
        return [BLANK, button("Enter", "Play" if first else "Go on", STRONG)]
    if state.rules_shown:
        return [
            button("Esc", "Close the rules"),
            *([] if state.card else state.game.calls(view, state)),
        ]
    if view.start is None:
        return [*_waiting(state, width), *_founder(state)]
    if view.end:
        return _after_game(state)
    if draft and draft.picks_for and state.dice_hidden:
        return [BLANK, button("h", "Show your dice, to make your move", STRONG)]
    if draft:
        return state.game.controls(view, state, width)
    return [*state.game.calls(view, state), *_waiting(state, width)]


def _quit_question(view: TableView) -> list[Content]:
    later = "with undercup resume"
    if _plays_on_without_you(view):
        later += f"; after {view.rules.grace} s you may be voted out"
    lines = [
        button("l", "Come back later", "bold", note(later)),
        button("r", "Resign" if view.playing else "Go home", "bold", note("and leave for good")),
    ]
    if view.paused:
        lines.append(button("g", "Give up waiting", "bold", note("and leave the game unfinished")))
    return [*lines, button("Esc", "Stay", "bold")]


def _plays_on_without_you(view: TableView) -> bool:
    """Your own bots stop with you, and one other seat alone can vote nobody out."""
    if view.start is None or view.seat is None or not view.playing or view.paused:
        return False
    you = view.name(view.seat)
    return sum(owner != you for owner in view.start.run_by) > 2


def _waiting(state: TableState, width: int) -> list[Content]:
    view = state.view
    if view.waiting is None:
        return []
    lines = wrapped(text(wording.waiting(view)), width)
    if view.paused and state.has_seat:
        return [*lines[:2], button("g", "Give up waiting…")]
    return lines


def _founder(state: TableState) -> list[Content]:
    roster = state.view.roster
    if roster is None or not roster.founder or not state.read_input:
        return []
    missing = state.view.rules.fewest_seats - len(roster.players)
    start = f"needs {counted(missing, 'more player')}" if missing > 0 else "with those who are here"
    chosen = state.chosen_guest
    return [
        button("s", "Start now", "bold", note(start)),
        button("x", f"Turn away {chosen}", "bold")
        if any(guest.name == chosen for guest in roster.players[1:])
        else button("x", "Turn someone away", "bold", note("choose them with ↑↓ or a click")),
    ]


def _after_game(state: TableState) -> list[Content]:
    if state.may_rematch:
        return [BLANK, button("r", "Rematch", STRONG), button("q", "Leave the table", "bold")]
    return [BLANK, button("q", "Leave the table", "bold")]
