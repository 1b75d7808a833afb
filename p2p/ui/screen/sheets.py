"""What covers the table: the lobby, a sheet that was asked for, a card, or the next offer."""

from functools import lru_cache

from textual.content import Content

from p2p.games import screen_of
from p2p.kit.screen.colours import ACCENT, BAD, GOOD, QUIET, STRONG
from p2p.kit.screen.dice import dice_that_fit, solid_die
from p2p.kit.screen.lines import (
    BLANK,
    beside,
    button,
    card,
    centred,
    clickable,
    paragraphs,
    report,
    row,
    text,
)
from p2p.kit.view import TableView
from p2p.phrases import dice_words, listed
from p2p.ui import wording
from p2p.ui.rules_text import changes_in_words, explain
from p2p.ui.screen.between import draw_between
from p2p.ui.screen.cards import Card, Story
from p2p.ui.screen.keys import draw_all_keys
from p2p.ui.screen.lobby import draw_lobby
from p2p.ui.screen.scores import PENDING_LEGEND, Column, draw_scores, grid, ranked, score_columns
from p2p.ui.screen.state import TableState
from protocol import events
from protocol.games import GAMES


def covers_table(state: TableState) -> bool:
    return bool(state.sheet or state.card or not state.view.is_under_way)


def covers_log(state: TableState) -> bool:
    event = state.card.event if state.card else None
    wide_call = isinstance(event, events.Settled) and state.game.card_covers_log
    wide_card = wide_call or isinstance(event, events.Start | Story)
    return bool(state.sheet) or wide_card or not state.view.evening.has_begun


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
    if state.sheet == "scores":
        scores = draw_scores(view.evening.scores, view.evening.you, width, height)
        if invitation := view.evening.invitation:
            invite = [
                row(text("A late friend runs:  ", QUIET), button("y", "Copy", QUIET)),
                clickable(text(invitation), "y"),
            ]
            scores += [BLANK, *(line.pad_left(1) for line in paragraphs(invite, width - 2))]
        return scores
    if state.sheet == "keys":
        return draw_all_keys(state)
    if view.evening.between and not (state.card or state.sheet):
        return draw_between(state, width, height)
    if state.sheet == "rules":
        rules = explain(view.current_rules.game, view.current_rules, max(width - 2, 10))
        return [text(f" {line}", "" if line[:1] in "- " else STRONG) for line in rules.splitlines()]
    match state.card or (Card(view.end, view) if view.end else None):
        case Card(events.Settled() as call, then):
            return screen_of(then.rules.game).card(call, then, width, height)
        case Card(Story(told)):
            return _story(told, width)
        case Card(events.Start() as start, then):
            lines = _welcome(start, then)
        case Card(events.End() as end, then):
            lines = _result(end, then, width, height)
        case _:
            return draw_lobby(state, width, height)
    return card(paragraphs(lines, width), width, height)


@lru_cache(maxsize=1)
def _story(lines: tuple[str, ...], width: int) -> list[Content]:
    return report(lines, width)


def _welcome(start: events.Start, view: TableView) -> list[Content]:
    fingerprint = [
        BLANK,
        row("This table's fingerprint: ", text(start.fingerprint, "bold")),
        text("Read it aloud. It must be the same on every screen.", QUIET),
    ]
    return [
        text(GAMES[start.game].title, STRONG),
        text(f"with {changes_in_words(view.rules)}", QUIET),
        BLANK,
        *map(text, wording.primer(view)),
        *([] if view.has_only_your_bots else fingerprint),
    ]


def _result(end: events.End, view: TableView, width: int, height: int) -> list[Content]:
    lines = [text(wording.outcome(end, view), GOOD if view.seat in end.winners else STRONG)]
    lines += [
        text(line, QUIET if end.result == "verified" else BAD) for line in wording.result(end, view)
    ]
    lines += [text(line, QUIET) for line in wording.clock_moves(view)]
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
    scores = view.scores and view.evening.scores  # which may have been corrected since
    if scores is None:
        return []
    hands = dict(zip(view.names, end.hands, strict=False))
    winners = {view.name(seat) for seat in end.winners}
    columns: list[Column] = [("", lambda name: f"{'★' if name in winners else ' '} {name}")]
    columns += score_columns(scores)
    if hands:
        columns.append(
            ("last hand", lambda name: dice_words(hands[name]) if hands.get(name) else "")
        )
    legend = [text(PENDING_LEGEND, QUIET)] * any(scores.unverified)
    return [line.truncate(width) for line in (*grid(ranked(scores), columns, width), *legend)]
