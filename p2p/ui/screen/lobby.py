"""Before the game: how to join, the rules, and who is here."""

from textual.content import Content

from p2p.frontend import Guest, Lobby, Roster, TableTalk
from p2p.kit.screen.colours import CHAT, CHOSEN, QUIET, STRONG
from p2p.kit.screen.lines import (
    BLANK,
    beside,
    clickable,
    fitted,
    middle,
    paragraphs,
    row,
    shortened,
    text,
)
from p2p.ui.rules_text import changes_in_words, in_words
from p2p.ui.screen.state import TableState

_ROWS = 8
_CHAT_ROWS = 3


def draw_lobby(state: TableState, width: int, height: int) -> list[Content]:
    view = state.view
    if view.evening.has_begun or (view.roster is None and view.lobby is None):
        news = state.log[-1].words if state.log else "Finding the table…"
        return middle(paragraphs([text(news, "bold")], width), width, height)
    lines = _invitation(view.lobby) if view.lobby else [BLANK]
    if view.roster is None:
        return [line.pad_left(1) for line in paragraphs(lines, width - 1)]
    rules = view.rules
    usual = [each for each in rules.settings if each not in rules.changed]
    lines.append(text(f"With {changes_in_words(rules)}", "bold"))
    seats = [BLANK, *_seats(view.roster, state.chosen_guest, width)]
    said = [text(each.words, CHAT) for each in state.log if isinstance(each.event, TableTalk)]
    head, talk = paragraphs(lines, width - 1), paragraphs(said[-height:], width - 1)
    rest = paragraphs([text(", ".join(in_words(rules.game, usual)), QUIET)], width - 1)
    if len(head) + len(rest) + len(seats) + min(len(talk), _CHAT_ROWS) <= height:
        head += rest
    room = max(height - len(head) - len(seats), 1)
    above, below = ([line.pad_left(1) for line in part] for part in (head, [BLANK, *talk][-room:]))
    return [*above, *seats, *(below if talk else ())]


def _invitation(lobby: Lobby) -> list[Content]:
    others = ", ".join(address for address in lobby.addresses if address != lobby.address)
    return [
        BLANK,
        clickable(row("The others run:         undercup join ", text(lobby.code, STRONG)), "y"),
        row("If that finds nothing, add: ", text(f"--at {lobby.address}", "bold")),
        text(f"This machine also listens on {others}" if others else "", QUIET),
    ]


def _seats(roster: Roster, chosen: str | None, width: int) -> list[Content]:
    each = width if roster.size <= _ROWS else width // 2
    seats = [_guest(guest, roster, chosen, each) for guest in roster.players]
    seats += [text("   · free seat", QUIET)] * (roster.size - len(seats))
    if roster.size <= _ROWS:
        return seats
    cells = [fitted(line, each) for line in (*seats, *[BLANK] * _ROWS)]
    return beside([cells[:_ROWS], cells[_ROWS : 2 * _ROWS]], gap=0)


def _guest(guest: Guest, roster: Roster, chosen: str | None, width: int) -> Content:
    note = " (you)" if guest.name == roster.you else ""
    if guest.run_by:
        note = f", a bot run by {guest.run_by}"
    name = shortened(guest.name, width // 3 if guest.run_by else width - 12)
    marked = text(f"▸ {name}", CHOSEN) if guest.name == chosen else text(f"● {name}", "bold")
    return clickable(row("   ", marked, text(note, QUIET)), f"guest {guest.name}")
