"""The four lines that offer what the player can do now, each with what it risks."""

from textual.content import Content

from p2p.phrases import bid_words, counted, dice_count
from p2p.ui import wording
from p2p.ui.screen.dice import boxed
from p2p.ui.screen.drafts import BidDraft, DiceDraft, PassDraft, RerollDraft
from p2p.ui.screen.lines import (
    BLANK,
    beside,
    button,
    clickable,
    fitted,
    row,
    shortened,
    text,
    wrapped,
)
from p2p.ui.screen.look import BAD, CHOSEN, GOOD, QUIET, STRONG
from p2p.ui.screen.state import TableState
from p2p.ui.view import TableView
from protocol import events
from protocol.dice import FACES
from protocol.games.liars_dice.events import BidPrompt
from protocol.games.liars_dice.moves import Bid
from protocol.games.underground.rules import is_win

_GRID_ROWS = 3
_BUTTONS_WIDTH = 36
_NAME_WIDTH = 12


def draw_controls(state: TableState, width: int, height: int) -> list[Content]:
    view, draft = state.view, state.open_draft
    if state.quitting:
        return _quit_question(view)
    if state.card and not state.rules_shown:
        first = isinstance(state.card.event, events.Start)
        return [BLANK, button("Enter", "Play" if first else "Go on", STRONG)]
    if state.rules_shown:
        return [button("Esc", "Close the rules"), *([] if state.card else _calls(state))]
    if view.start is None:
        return [*_waiting(state, width), *_founder(state)]
    if view.end:
        return _after_game(state)
    if isinstance(draft, DiceDraft) and state.dice_hidden:
        return [BLANK, button("h", "Show your dice, to make your move", STRONG)]
    if isinstance(draft, BidDraft):
        return _bidding(state, draft, width)
    if isinstance(draft, PassDraft):
        return _passing(view, draft)
    if isinstance(draft, RerollDraft):
        return _rerolling(view, draft)
    return [*_calls(state), *_waiting(state, width)]


def _note(words: str, style: str = QUIET) -> Content:
    return text(words, style)


def _quit_question(view: TableView) -> list[Content]:
    later = "with undercup resume"
    if _plays_on_without_you(view):
        later += f"; after {view.rules.grace} s you may be voted out"
    lines = [
        button("l", "Come back later", "bold", _note(later)),
        button("r", "Resign" if view.playing else "Go home", "bold", _note("and leave for good")),
    ]
    if view.paused:
        lines.append(button("g", "Give up waiting", "bold", _note("and leave the game unfinished")))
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
        button("s", "Start now", "bold", _note(start)),
        button("x", f"Turn away {chosen}", "bold")
        if any(guest.name == chosen for guest in roster.players[1:])
        else button("x", "Turn someone away", "bold", _note("choose them with ↑↓ or a click")),
    ]


def _after_game(state: TableState) -> list[Content]:
    if state.may_rematch:
        return [BLANK, button("r", "Rematch", STRONG), button("q", "Leave the table", "bold")]
    return [BLANK, button("q", "Leave the table", "bold")]


def _calls(state: TableState) -> list[Content]:
    prompt = state.prompt
    if not isinstance(prompt, BidPrompt) or prompt.bid is None:
        return []
    bid = bid_words(*prompt.bid)
    offers = {
        "bluff": button("b", "Bluff!", "bold", _note(f"fewer than {bid}")),
        "spot-on": button("s", "Spot on!", "bold", _note(f"exactly {bid}")),
    }
    calls = [offer for move, offer in offers.items() if move in prompt.moves]
    if prompt.turn:
        return [*calls, _note("Whoever is wrong loses a die.")]
    return [row(*calls, _note(". Whoever is wrong loses a die."))]


def _bidding(state: TableState, draft: BidDraft, width: int) -> list[Content]:
    bid = button("Enter", f"Bid {bid_words(draft.bid.amount, draft.bid.face)}", STRONG)
    calls = _calls(state) or [
        _note("You claim at least that many,"),
        _note("among everyone's dice."),
    ]
    buttons = [bid, *calls, BLANK][: _GRID_ROWS + 1]
    grid = _bid_grid(draft)
    if grid[0].cell_length + _BUTTONS_WIDTH > width:
        return buttons
    keys = fitted(_note(" ↑↓ amount   ←→ or 1-6 face"), grid[0].cell_length)
    return beside([[*grid, keys], buttons], gap=2)


def _bid_grid(draft: BidDraft) -> list[Content]:
    """A row for each amount, the highest on top. Bids that are not legal are left blank."""
    lowest, highest = draft.legal[0].amount, draft.legal[-1].amount
    first = max(min(draft.bid.amount - 1, highest - _GRID_ROWS + 1), lowest)
    each = len(f"[{draft.legal[-1]}]")

    def cell(bid: Bid) -> Content:
        if bid not in draft.legal:
            return Content.blank(each)
        face = text(f"[{bid}]", CHOSEN) if bid == draft.bid else text(f" {bid} ")
        return clickable(face.pad_left(each - len(face)), f"bid {bid.amount} {bid.face}")

    amounts = reversed(range(first, first + _GRID_ROWS))
    return [row(*(cell(Bid(amount, face)) for face in FACES)) for amount in amounts]


def _passing(view: TableView, draft: PassDraft) -> list[Content]:
    to = shortened(view.name(draft.to), _NAME_WIDTH)
    empty, everything = draft.ready and not draft.picked, draft.ready and not draft.kept
    if not draft.ready:
        send = button("Enter", f"Pass to {to}", QUIET)
    elif empty or everything:
        what = "an empty cup" if empty else "all your dice"
        send = button("Enter", f"CHEAT: pass {what} to {to}", BAD)
    else:
        wins = is_win(view.rules, draft.kept)
        outcome = _note("and WIN", GOOD) if wins else _note(f"and keep {boxed(draft.kept)}")
        send = button("Enter", f"Pass {boxed(draft.picked)} to {to}", STRONG, outcome)
    if len(draft.hand) > 1:
        most = "" if draft.may_pass_all else f", at most {draft.limit}"
        advice = f"Pick dice for the cup{most}: press a face, 1 to 6, or click."
    else:
        advice = f"With {dice_count(len(draft.hand))} you cannot help cheating."
    empty_risk = _note(f"{to} sees it, and can put you out", BAD if empty else QUIET)
    all_risk = _note("you are out if anyone accuses you", BAD if everything else QUIET)
    if not draft.may_pass_all:
        all_risk = _note("not within this round's limit")
    return [
        text(advice),
        send,
        button("e", "Cheat with an empty cup:", note=empty_risk),
        button("a", "Cheat by passing all:", note=all_risk),
    ]


def _rerolling(view: TableView, draft: RerollDraft) -> list[Content]:
    roll = f"Re-roll {boxed(draft.picked)}" if draft.picked else "Re-roll nothing"
    passer = shortened(view.name(view.cup.sender), _NAME_WIDTH) if view.cup else "its passer"
    accused = "" if draft.accused is None else shortened(view.name(draft.accused), _NAME_WIDTH)
    call = {None: "", "empty-cup": "and call the empty cup", "no-dice": f"and accuse {accused}"}
    lines = [
        text("Pick dice to roll again: press a face, 1 to 6, or click."),
        button("Enter", roll, STRONG, _note(call[draft.call], BAD)),
    ]
    if draft.empty_cup:
        label = f"[{'x' if draft.call == 'empty-cup' else ' '}] Call the empty cup:"
        risk = _note(f"safe, and {passer} is out. Or keep quiet.")
        lines.append(button("e", label, note=risk))
    if draft.suspects:
        label = f"[{'x' if accused else ' '}] Accuse {accused or 'someone'} of passing all:"
        lines.append(button("a", label, note=_note("if right they are out, if wrong you")))
    return lines
