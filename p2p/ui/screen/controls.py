"""The four lines that offer what the player can do now, each with what it risks."""

from textual.content import Content

from p2p.kit.screen.colours import STRONG
from p2p.kit.screen.lines import BLANK, button, buttons, note, text, wrapped
from p2p.phrases import counted, duration
from p2p.ui import evening_words, wording
from p2p.ui.screen.between import draw_choices
from p2p.ui.screen.cards import Card
from p2p.ui.screen.state import TableState
from protocol import events
from protocol.evening.breaks import BREAK_SECONDS

_LINES = 4


def draw_controls(state: TableState, width: int, height: int) -> list[Content]:
    view, draft = state.view, state.open_draft
    if state.quitting:
        return _quit_question(state)
    if state.sheet:
        calls = [] if state.card else state.game.calls(view, state)
        return [button("Esc", f"Close the {state.sheet}"), *calls]
    if state.card:
        return [BLANK, *_under_a_card(state, state.card)]
    if not view.evening.has_begun:
        return [*_waiting(state, width), *_founder(state)]
    if view.evening.between:
        choices, held_up = [*draw_choices(state), *_looking_back(state)], _held_up(state, width)
        return [*choices[: _LINES - len(held_up)], *held_up]
    if not view.is_under_way:
        return _held_up(state, width) or [
            BLANK,
            button("q", "Leave the table", "bold"),
            *_looking_back(state),
        ]
    if draft and draft.picks_for and state.dice_hidden:
        return [BLANK, button("h", "Show your dice, to make your move", STRONG)]
    if draft:
        return state.game.controls(view, state, width)
    own = [*state.game.calls(view, state), *_onlooker(state)]
    held_up = _held_up(state, width)
    return [*own[: _LINES - len(held_up)], *held_up]


def _under_a_card(state: TableState, card: Card) -> list[Content]:
    onward = "Play" if isinstance(card.event, events.Start) else "Go on"
    keys = [button("Enter", "What really happened" if state.story_is_next else onward, STRONG)]
    keys += [button("r", "Ready for the same again", "bold")] * state.may_play_again
    if not isinstance(card.event, events.Settled):
        return [buttons(*keys), *_looking_back(state)]
    if state.is_recalling and len(state.calls) > 1:
        keys += [button("←", "Earlier call"), button("→", "Later")]
    elif card in state.calls[1:]:
        keys.append(button("v", "Earlier calls"))
    return [buttons(*keys, *[button("a", "All calls, explained")] * bool(state.game_to_open))]


def _looking_back(state: TableState) -> list[Content]:
    if not state.game_just_ended:
        return []
    review = [button("i", "Coach's review")] * state.may_review
    return [buttons(button("a", "Replay the game"), *review, button("e", "Save the game"))]


def _onlooker(state: TableState) -> list[Content]:
    if state.has_seat and state.view.evening.has_stand_in:
        return [button("k", "Take your seat back", STRONG, note("from the bot that is playing it"))]
    if state.may_skip:
        return [button("f", "Skip to the end", "bold")]
    if not state.only_watches:
        return []
    answers = (("r", "Ready for the next game"), ("s", "Sit it out"))
    marked = (button(key, f"{'✓ ' * (key == state.next_answer)}{label}") for key, label in answers)
    return [buttons(*marked)]


def _quit_question(state: TableState) -> list[Content]:
    view, rest = state.view, state.view.evening.rest
    later = "your place is kept"
    if rest and view.playing:
        later = f"the break lasts up to {duration(view.evening.rest_left)} more"
    elif view.plays_on_without_you:
        later = f"after {duration(view.rules.grace)}, the others can vote you out"
    lines = [button("l", "Come back later:", "bold", note(later))]
    if view.plays_on_without_you and not rest:
        waits = note(f"the table waits up to {duration(BREAK_SECONDS)}")
        lines.append(button("p", "Take a break, and come back:", "bold", waits))
    if view.evening.between:
        lines.insert(0, button("h", "Go home:", "bold", note("with a receipt of whom you pay")))
    else:
        lines.append(button("r", "Resign" if view.playing else "Go home", "bold", note("for good")))
    if state.may_give_up and view.is_under_way:
        lines.append(button("g", "Give up this game", "bold", note("and go on with those here")))
    elif state.may_give_up:
        lines.append(button("g", "Go on without them,", "bold", note("with those who are here")))
    return [*lines, button("Esc", "Stay", "bold")]


def _waiting(state: TableState, width: int) -> list[Content]:
    return wrapped(text(wording.waiting(state.view)), width) if state.view.waiting else []


def _held_up(state: TableState, width: int) -> list[Content]:
    """Why the table stands still, and the key for that."""
    view, evening = state.view, state.view.evening
    if evening.rest:
        whose = evening_words.whose_break(evening.rest, evening)
        end = "End your break" if evening.rest.name == evening.you else f"Vote to end {whose}"
        return [button("u", end, "bold")] * state.has_seat
    if view.missed and not view.paused:
        yes = button("g", "Yes, play on", STRONG, note("To wait for them, do nothing."))
        return [*wrapped(text(wording.missed(view)), width)[:2], *[yes] * state.may_play_on]
    lines = _waiting(state, width)[:2]
    if lines and state.has_seat:
        give_up = "Give up waiting…" if view.is_under_way else "Go on without them…"
        lines.append(
            button("g", give_up) if view.paused else button("p", "Take a break for them", STRONG)
        )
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
