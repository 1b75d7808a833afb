"""Underground Movement at the full-screen table."""

from textual.content import Content

from p2p.games.underground.screen.controls import draw_controls
from p2p.games.underground.screen.cups import draw_tally, verdict
from p2p.games.underground.screen.drafts import PassDraft, RerollDraft
from p2p.games.underground.tally import reroll_chance
from p2p.games.underground.view import PassingView
from p2p.games.underground.wording import WORDING, call_name
from p2p.kit.interface import GameScreen
from p2p.kit.screen.colours import ACCENT, BAD, QUIET, STRONG
from p2p.kit.screen.dice import boxed
from p2p.kit.screen.lines import BLANK, card, paragraphs, shortened, text
from p2p.kit.screen.state import ScreenState
from p2p.kit.sentences import BY_CLOCK, by_clock
from p2p.phrases import dice_words
from protocol.events import Event
from protocol.games.underground.events import (
    CallSettled,
    Cup,
    Passed,
    PassPrompt,
    RerollPrompt,
    Rolled,
)


def _new_draft(prompt: PassPrompt | RerollPrompt, view: PassingView) -> PassDraft | RerollDraft:
    return PassDraft(prompt) if isinstance(prompt, PassPrompt) else RerollDraft(prompt, view.right)


def _seat(view: PassingView, state: ScreenState, seat: int, width: int) -> Content:
    draft = state.open_draft
    if isinstance(draft, RerollDraft) and draft.accused == seat and not state.dice_hidden:
        return text("accused", BAD)
    return text("choosing" if seat in view.on_turn else "ready", QUIET)


def _felt(view: PassingView, state: ScreenState, width: int) -> list[Content]:
    lines = [text(f"Exactly {view.rules.dice} alike wins", STRONG)]
    if view.left is None or view.right is None:
        lines.append(text("Cups move clockwise"))
        lines.append(text(f"{len(view.players)} of {len(view.names)} still in"))
    else:
        sender, receiver = (shortened(view.name(seat), 10) for seat in (view.right, view.left))
        lines.append(text(f"{receiver} ◂ you ◂ {sender}"))
    if view.passed and view.playing and not state.dice_hidden:
        lines.append(text(f"You passed {boxed(view.passed.dice) or 'an empty cup'}"))
    if view.cup and view.playing and not state.dice_hidden:
        got = boxed(view.cup.dice) or "an empty cup"
        lines.append(text("No usable cup came" if view.cup.void else f"You got {got}", "bold"))
    if view.calls:
        name_width = (width - len(" wrongly accused ")) // 2
        lines.append(text(verdict(view.calls[-1], view, name_width), ACCENT))
    return lines


def _log_lines(event: Event, view: PassingView) -> list[str] | None:
    """The cups have their own panel, so a round takes one line here."""
    match event:
        case Passed() if view.is_by_clock:
            return [f"You pass {boxed(event.dice) or 'nothing'}{BY_CLOCK}."]
        case Cup(void=False) | Passed():
            return []
        case Rolled():
            held = dice_words(event.dice) if event.dice else "no dice"
            return [f"You held {held}{by_clock(view, view.seat)}"]
    return None


def _call(call: CallSettled, view: PassingView, width: int, height: int) -> list[Content]:
    if call.call == "empty-cup":
        why = "The cup was shown, and it was empty."
    elif call.loser == call.accused:
        why = "The accusation was right."
    else:
        why = "The accusation was wrong."
    loser = "You are" if call.loser == view.seat else f"{view.name(call.loser)} is"
    lines = [
        text(call_name(view.rules.game, call.call).upper() + "!", STRONG),
        BLANK,
        *(text(line, "bold") for line in WORDING.describe(call, view)),
        BLANK,
        text(why),
        text(f"{loser} out.", BAD),
    ]
    return card(paragraphs(lines, width), width, height)


def _odds(view: PassingView, state: ScreenState) -> str:
    if isinstance(draft := state.open_draft, RerollDraft):
        return f"this re-roll wins {reroll_chance(view.rules, draft.hand, draft.picked)}"
    return "shown when you pick dice to re-roll"


SCREEN = GameScreen(
    new_draft=_new_draft,
    controls=draw_controls,
    felt=_felt,
    seat=_seat,
    card=_call,
    task=lambda view: "fill the cup" if isinstance(view.prompt, PassPrompt) else "re-roll",
    odds=_odds,
    round_note=lambda view: f" of {view.last_round}",
    tally=draw_tally,
    tally_title=lambda view: "Your cups" if view.playing else "How it stands",
    needs_tally=True,
    log_lines=_log_lines,
    when_hidden={
        Passed: "You pass your cup.",
        Cup: "A cup comes to you.",
        Rolled: "The re-roll is done.",
    },
)
