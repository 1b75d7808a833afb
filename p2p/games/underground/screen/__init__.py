"""Underground Movement at the full-screen table."""

from collections.abc import Sequence

from textual.content import Content

from p2p.games.underground.screen.controls import draw_controls
from p2p.games.underground.screen.drafts import PassDraft, RerollDraft
from p2p.games.underground.tally import reroll_chance
from p2p.games.underground.view import PassingView
from p2p.games.underground.wording import WORDING, call_name
from p2p.kit.interface import GameScreen
from p2p.kit.screen.colours import BAD, QUIET, STRONG
from p2p.kit.screen.dice import boxed
from p2p.kit.screen.lines import BLANK, card, paragraphs, shortened, text
from p2p.kit.screen.state import ScreenState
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


def _earlier(label: str, cups: Sequence[Passed | Cup], view: PassingView, width: int) -> Content:
    """As many of the latest rounds' cups as fit."""
    faces = ["".join(map(str, cup.dice)) or "none" for cup in cups if cup.round < view.round]
    story, room = " · ".join(faces), max(width - len(label) - 2, 2)
    return text(f"{label}: {story if len(story) <= room else '…' + story[1 - room :]}", QUIET)


def _cups(view: PassingView, state: ScreenState, width: int) -> list[Content]:
    goal = text(f"Exactly {view.rules.dice} alike wins", STRONG)
    if view.left is None or view.right is None:
        return [goal, text("Cups move clockwise")]
    sender, receiver = (shortened(view.name(seat), 10) for seat in (view.right, view.left))
    lines = [text(f"{receiver} ◂ you ◂ {sender}")]
    if view.passed and not state.dice_hidden:
        lines.append(text(f"You passed {boxed(view.passed.dice) or 'an empty cup'}"))
    if view.cup and not state.dice_hidden:
        got = boxed(view.cup.dice) or "an empty cup"
        lines.append(text("No usable cup came" if view.cup.void else f"You got {got}", "bold"))
    if state.dice_hidden or not view.received or view.received[0].round == view.round:
        return [goal, *lines]
    earlier: dict[str, Sequence[Passed | Cup]]
    earlier = {"Sent before": view.sent, "Got before": view.received}
    return [*lines, *(_earlier(label, cups, view, width) for label, cups in earlier.items())]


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
    felt=_cups,
    seat=_seat,
    card=_call,
    task=lambda view: "fill the cup" if isinstance(view.prompt, PassPrompt) else "re-roll",
    odds=_odds,
    round_note=lambda view: f" of {view.last_round}",
    when_hidden={
        Passed: "You pass your cup.",
        Cup: "A cup comes to you.",
        Rolled: "The re-roll is done.",
    },
)
