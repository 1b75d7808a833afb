"""The single lines: the title, whose turn it is, the odds and the keys."""

import math

from textual.content import Content

from p2p.games import screen_of
from p2p.kit.screen.colours import ACCENT, BAD, CHOSEN
from p2p.kit.screen.lines import BLANK, row, spread, text, wrapped
from p2p.kit.sentences import who
from p2p.phrases import listed
from p2p.ui import evening_words, leaving
from p2p.ui.screen import between
from p2p.ui.screen.cards import Story
from p2p.ui.screen.state import TableState

_HURRY_SECONDS = 10


def draw_title(state: TableState, width: int, height: int) -> list[Content]:
    view = state.card.view if state.card else state.view
    if state.card and isinstance(state.card.event, Story):
        return [text(f" {view.rules.title} · what really happened", "bold")]
    if view.evening.between and not state.card:
        return [text(" Between games", "bold")]
    title = text(f" {view.rules.title if view.start or view.roster else 'Undercup'}", "bold")
    if view.start is None:
        return [title]
    where = row(
        title,
        f" · round {view.round}{screen_of(view.rules.game).round_note(view)}" if view.round else "",
    )
    fingerprint = text(f" {view.start.fingerprint} ")
    if view.has_only_your_bots or where.cell_length + fingerprint.cell_length > width:
        return [where]
    return [spread(where, fingerprint, width)]


def draw_status(state: TableState, width: int, height: int) -> list[Content]:
    view, evening = state.view, state.view.evening
    mine = bool(state.prompt and state.prompt.turn) or (evening.is_asked and state.has_seat)
    left = evening.seconds_to_answer if evening.between else view.seconds_left
    words = (
        [_whose_move(state)]
        if state.quitting or not (view.waiting or view.missed or evening.rest)
        else []
    )
    if evening.rest:
        words += [f"{evening_words.whose_break(evening.rest, evening)}: the clocks stand still"]
        words += ["you may still move"] * mine
        left, mine = evening.rest_left, False
    elif view.missed and not view.paused:
        words += ["Your turn"] * (mine and not state.quitting)
        names = listed(view.missed.names)
        words += [
            f"Press g to play on without {names}" if state.may_play_on else f"Waiting for {names}"
        ]
        left, mine = left if mine else view.patience_left, mine or state.may_play_on
    elif view.waiting:
        names = listed(view.waiting.names or map(view.name, view.waiting.seats))
        words += ["Your turn"] * (mine and not state.quitting)
        if view.grace_left is None:
            pause = "Paused" if view.paused else "Missing"
            words.append(f"{pause}: no word from {names} for {_minutes(view.waited)}")
        else:
            grace, key = _minutes(math.ceil(view.grace_left)), " (p for a break)" * state.has_seat
            words.append(f"Grace {grace}{key}: no word from {names}")
        left = left if mine and not view.paused else None
    clock = BLANK
    if left is not None and not state.holds_the_game:
        hurry = "! " if mine and left <= _HURRY_SECONDS else ""
        clock = text(f" {hurry}{_minutes(math.ceil(left))}{' left' * (width > 40)} ")
    style = CHOSEN if mine else "on $surface"
    return [spread(text(f" {' · '.join(words)}"), clock, width).stylize_before(style)]


def _minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def _whose_move(state: TableState) -> str:
    view, prompt = state.view, state.prompt
    if state.quitting and state.may_give_up:
        return "Leave, or stop waiting?"
    if state.quitting:
        return "Leave this game?" if view.is_under_way else "Leave the table?"
    if state.resigned:
        return "Leaving, once the others have heard. Press q to go now."
    if view.evening.between:
        return between.status(state)
    if view.start is None and view.evening.has_begun:
        return "One moment…"
    if view.start is None:
        roster = view.roster
        return (
            f"{len(roster.players)} of {roster.size} seats taken" if roster else "Before the game"
        )
    if view.end:
        goes_on = view.scores is not None and not view.scores.match_over
        return "The next game starts by itself" if goes_on else "The game is over"
    if prompt and prompt.turn:
        if state.card or state.sheet or state.is_looking_back:
            return "Your turn, when you are ready"
        return f"Your turn: {state.game.task(view)}"
    is_played_here = state.read_input and not view.evening.has_stand_in
    others = [seat for seat in view.on_turn if seat != view.seat or not is_played_here]
    if not others:
        return "One moment…"
    if state.game.takes_turns:
        return f"{view.name(others[0])}'s turn"
    return between.waiting_for([who(view, seat) for seat in others])


def notice_of(state: TableState) -> str:
    return (state.quitting and leaving.cost(state.view)) or state.notice


def draw_notice(state: TableState, width: int, height: int) -> list[Content]:
    if notice := notice_of(state):
        is_news = state.is_news and not state.quitting
        return wrapped(text(f"! {notice}", ACCENT if is_news else BAD), width)
    if state.odds_shown and state.view.start and not state.view.end and not state.card:
        odds = "hidden with your dice" if state.dice_hidden else state.game.odds(state.view, state)
        return [text(f"Odds: {odds}", "$primary")]
    return []
