"""What covers the table: the lobby, the rules, a settled call and the result."""

from textual.content import Content

from p2p.games import screen_of, wording_of
from p2p.phrases import dice_words, listed
from p2p.ui import wording
from p2p.ui.rules_text import explain
from p2p.ui.screen.dice import dice_that_fit, solid_die
from p2p.ui.screen.lines import (
    BLANK,
    beside,
    card,
    centred,
    clickable,
    fitted,
    paragraphs,
    row,
    text,
)
from p2p.ui.screen.lobby import draw_lobby
from p2p.ui.screen.look import ACCENT, BAD, GOOD, QUIET, STRONG
from p2p.ui.screen.state import Card, TableState
from p2p.ui.view import TableView
from protocol import events
from protocol.games import GAMES


def covers_table(state: TableState) -> bool:
    return bool(state.rules_shown or state.card or state.view.end or not state.view.start)


def covers_log(state: TableState) -> bool:
    event = state.card.event if state.card else None
    wide_call = isinstance(event, events.Settled) and state.game.card_covers_log
    wide_card = wide_call or isinstance(event, events.Start)
    return state.rules_shown or wide_card or not state.view.start


def draw_sheet(state: TableState, width: int, height: int) -> list[Content]:
    lines = _sheet(state, width, height)
    hidden = max(len(lines) - height, 0)
    state.sheet_scroll = min(max(state.sheet_scroll, 0), hidden)
    shown = lines[state.sheet_scroll :][:height]
    if state.sheet_scroll < hidden:
        shown[-1] = centred(clickable(text(" ▼ more: ↓ or PgDn ", "reverse"), "pagedown"), width)
    return shown


def _sheet(state: TableState, width: int, height: int) -> list[Content]:
    view = state.view
    if state.rules_shown:
        rules = explain(view.rules.game, view.rules, max(width - 2, 10))
        return [text(f" {line}", "" if line[:1] in "- " else STRONG) for line in rules.splitlines()]
    match state.card or (Card(view.end, view) if view.end else None):
        case Card(events.Settled() as call, then):
            return screen_of(then.rules.game).card(call, then, width, height)
        case Card(events.Start() as start, then):
            lines = _welcome(start, then)
        case Card(events.End() as end, then):
            lines = _result(end, then, width, height)
        case _:
            return draw_lobby(state, width, height)
    return card(paragraphs(lines, width), width, height)


def _welcome(start: events.Start, view: TableView) -> list[Content]:
    return [
        text(GAMES[start.game].title, STRONG),
        text(f"with {wording.changed_rules(view.rules)}", QUIET),
        BLANK,
        *map(text, wording_of(start.game).primer(view.rules)),
        BLANK,
        row("This table's fingerprint: ", text(start.fingerprint, "bold")),
        text("Read it aloud. It must be the same on every screen.", QUIET),
    ]


def _result(end: events.End, view: TableView, width: int, height: int) -> list[Content]:
    lines = [text(wording.outcome(end, view), GOOD if view.seat in end.winners else STRONG)]
    lines += [
        text(line, QUIET if end.result == "verified" else BAD) for line in wording.result(end, view)
    ]
    for fault in view.faults:
        lines += [text(line, BAD) for line in wording.describe(fault, view)]
    if (scores := view.scores) and scores.needed > 1 and scores.champions:
        lines.append(text(f"The match goes to {listed(scores.champions)}.", STRONG))
    standings = [BLANK, *_standings(end, view, width)]
    hand = end.hands[end.winners[0]] if end.hands and end.winners else ()
    if 0 < len(hand) <= dice_that_fit(width) and len(lines) + len(standings) + 7 <= height:
        lines += [BLANK, *beside([solid_die(die, ACCENT) for die in hand])]
    return [*lines, *standings]


def _standings(end: events.End, view: TableView, width: int) -> list[Content]:
    scores = view.scores
    if scores is None:
        return []
    hands = dict(zip(view.names, end.hands, strict=False))
    winners = {view.name(seat) for seat in end.winners}
    table = [["", f"of {scores.needed}" * (scores.needed > 1), "won", "last hand" * bool(hands)]]
    for name, wins, evening, unverified in sorted(
        zip(scores.names, scores.wins, scores.evening, scores.unverified, strict=True),
        key=lambda score: (-score[1], -score[2]),
    ):
        table.append(
            [
                f"{'★' if name in winners else ' '} {name}",
                str(wins) * (scores.needed > 1),
                f"{evening}{'?' * bool(unverified)}",
                dice_words(hands[name]) if hands.get(name) else "",
            ]
        )
    widths = [
        min(max(text(cell).cell_length for cell in column), 22)
        for column in zip(*table, strict=True)
    ]
    lines = [
        Content("  ").join(
            fitted(text(cell), each) for cell, each in zip(cells, widths, strict=True) if each
        )
        for cells in table
    ]
    legend = [text("? includes unverified games", QUIET)] if any(scores.unverified) else []
    return [line.truncate(width) for line in (lines[0].stylize(QUIET), *lines[1:], *legend)]
