"""What covers the table: the lobby, the rules, a settled call and the result."""

from textual.content import Content

from p2p.phrases import dice_words, listed
from p2p.ui import wording
from p2p.ui.rules_text import explain
from p2p.ui.screen.dice import dice_that_fit, solid_die
from p2p.ui.screen.lines import BLANK, beside, centred, clickable, fitted, paragraphs, row, text
from p2p.ui.screen.lobby import draw_lobby
from p2p.ui.screen.look import ACCENT, BAD, GOOD, QUIET, STRONG
from p2p.ui.screen.showdown import draw_showdown
from p2p.ui.screen.state import Card, TableState
from p2p.ui.view import TableView
from protocol import events
from protocol.games import GAMES
from protocol.games.liars_dice.events import Showdown
from protocol.games.underground.events import CallSettled


def covers_table(state: TableState) -> bool:
    return bool(state.rules_shown or state.card or state.view.end or not state.view.start)


def covers_log(state: TableState) -> bool:
    card = state.card
    wide_card = card is not None and isinstance(card.event, events.Start | Showdown)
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
        case Card(Showdown() as showdown, then):
            return draw_showdown(showdown, then, width, height)
        case Card(events.Start() as start, then):
            lines = _welcome(start, then)
        case Card(CallSettled() as call, then):
            lines = _call(call, then)
        case Card(events.End() as end, then):
            lines = _result(end, then, width, height)
        case _:
            return draw_lobby(state, width, height)
    lines = [centred(line, width) for line in paragraphs(lines, width)]
    return [BLANK] * ((height - len(lines)) // 2) + lines


def _welcome(start: events.Start, view: TableView) -> list[Content]:
    if view.is_liars_dice:
        primer = [
            "Everyone rolls in secret, and sees only their own dice.",
            "A bid of “3 fours” says that the whole table holds at least three 4s.",
            "On your turn, bid higher, or call bluff if you doubt the last bid.",
            "Then the cups are lifted, and whoever was wrong loses a die.",
            "The last player with dice wins.",
        ]
    else:
        primer = [
            f"You win by holding exactly {view.rules.dice} dice, all showing the same face.",
            "Each round, everyone passes some dice to the left, under a cup.",
            "Then you re-roll any dice you like.",
            "Passing nothing, or everything, is cheating. You may do it,",
            "but if you are caught you are out.",
        ]
    return [
        text(GAMES[start.game].title, STRONG),
        text(f"with {wording.changed_rules(view.rules)}", QUIET),
        BLANK,
        *map(text, primer),
        BLANK,
        row("This table's fingerprint: ", text(start.fingerprint, "bold")),
        text("Read it aloud. It must be the same on every screen.", QUIET),
    ]


def _call(call: CallSettled, view: TableView) -> list[Content]:
    if call.call == "empty-cup":
        why = "The cup was shown, and it was empty."
    elif call.loser == call.accused:
        why = "The accusation was right."
    else:
        why = "The accusation was wrong."
    loser = "You are" if call.loser == view.seat else f"{view.name(call.loser)} is"
    return [
        text(wording.CALL_NAMES[call.call].upper() + "!", STRONG),
        BLANK,
        *(text(line, "bold") for line in wording.describe(call, view)),
        BLANK,
        text(why),
        text(f"{loser} out.", BAD),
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
