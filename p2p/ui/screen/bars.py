"""The single lines: the title, whose turn it is, the odds and the keys."""

import math

from textual.content import Content

from p2p.games import screen_of
from p2p.phrases import listed
from p2p.ui import wording
from p2p.ui.screen.lines import BLANK, button, row, spread, text, wrapped
from p2p.ui.screen.look import BAD, CHOSEN, QUIET
from p2p.ui.screen.state import TableState
from protocol.games import GAMES

_HURRY_SECONDS = 10


def draw_title(state: TableState, width: int, height: int) -> list[Content]:
    view = state.card.view if state.card else state.view
    title = text(
        f" {GAMES[view.rules.game].title if view.start or view.roster else 'Undercup'}", "bold"
    )
    if view.start is None:
        return [title]
    where = row(
        title,
        f" · round {view.round}{screen_of(view.rules.game).round_note(view)}" if view.round else "",
    )
    fingerprint = text(f" {view.start.fingerprint} ")
    if where.cell_length + fingerprint.cell_length > width:
        return [where]
    return [spread(where, fingerprint, width)]


def draw_status(state: TableState, width: int, height: int) -> list[Content]:
    view, left = state.view, state.view.seconds_left
    mine = state.prompt is not None and state.prompt.turn
    style = CHOSEN if mine else "on $surface"
    words = [_whose_move(state)] if mine or not view.waiting else []
    if view.waiting:
        names = listed(view.waiting.names or map(view.name, view.waiting.seats))
        pause = "Paused" if view.paused else "Missing"
        words.append(f"{pause}: no word from {names} for {_minutes(view.waited)}")
    clock = BLANK
    if left is not None and not view.paused:
        hurry = "! " if mine and left <= _HURRY_SECONDS else ""
        clock = text(f" {hurry}{_minutes(math.ceil(left))}{' left' * (width > 40)} ")
    return [spread(text(f" {' · '.join(words)}"), clock, width).stylize_before(style)]


def _minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def _whose_move(state: TableState) -> str:
    view, prompt = state.view, state.prompt
    if state.quitting:
        return "Leave this game?"
    if state.resigned:
        return "Leaving, once the others have heard. Press q to go now."
    if view.start is None:
        roster = view.roster
        return (
            f"{len(roster.players)} of {roster.size} seats taken" if roster else "Before the game"
        )
    if view.end:
        if state.wants_rematch:
            return "Waiting for the others to choose a rematch"
        goes_on = view.scores is not None and not view.scores.match_over
        return "The next game starts by itself" if goes_on else "The game is over"
    if prompt and prompt.turn:
        if state.card or state.rules_shown:
            return "Your turn, when you are ready"
        return f"Your turn: {state.game.task(view)}"
    others = [seat for seat in view.on_turn if seat != view.seat or not state.read_input]
    if not others:
        return "One moment…"
    if state.game.takes_turns:
        return f"{view.name(others[0])}'s turn"
    return (
        f"Waiting for {wording.whom(view, others) if len(others) < 5 else f'{len(others)} players'}"
    )


def draw_notice(state: TableState, width: int, height: int) -> list[Content]:
    if state.notice:
        return wrapped(text(f"! {state.notice}", BAD), width)
    if state.odds_shown and state.view.start and not state.view.end and not state.card:
        odds = "hidden with your dice" if state.dice_hidden else state.game.odds(state.view, state)
        return [text(f"Odds: {odds}", "$primary")]
    return []


def draw_keys(state: TableState, width: int, height: int) -> list[Content]:
    view = state.view
    keys = [
        ("?", "rules", bool(view.start or view.roster)),
        ("h", "show dice" if state.dice_hidden else "hide dice", view.playing),
        ("o", "odds", bool(view.start) and not view.end),
        ("t", "talk", state.may_talk),
        ("v", "last call", state.last_call is not None),
        ("q", "quit", True),
    ]
    return [Content("  ").join(button(key, label, QUIET) for key, label, shown in keys if shown)]
