"""The lines that offer a pass or a re-roll, each with what it risks."""

from textual.content import Content

from p2p.games.underground.screen.drafts import PassDraft, RerollDraft
from p2p.games.underground.view import PassingView
from p2p.kit.screen.colours import BAD, GOOD, QUIET, STRONG
from p2p.kit.screen.dice import boxed
from p2p.kit.screen.lines import button, note, shortened, text
from p2p.kit.screen.state import ScreenState
from p2p.phrases import dice_count
from protocol.games.underground.rules import is_win

_NAME_WIDTH = 12
_CHANGING = "← → or a click accuses someone else, or nobody. 1 to 6 picks dice to roll."


def _passing(view: PassingView, draft: PassDraft) -> list[Content]:
    to = shortened(view.name(draft.to), _NAME_WIDTH)
    empty, everything = draft.ready and not draft.picked, draft.ready and not draft.kept
    if not draft.ready:
        send = button("Enter", f"Pass to {to}", QUIET)
    elif empty or everything:
        what = "an empty cup" if empty else "all your dice"
        send = button("Enter", f"CHEAT: pass {what} to {to}", BAD)
    else:
        wins = is_win(view.rules, draft.kept)
        outcome = note("and WIN", GOOD) if wins else note(f"and keep {boxed(draft.kept)}")
        send = button("Enter", f"Pass {boxed(draft.picked)} to {to}", STRONG, outcome)
    if len(draft.hand) > 1:
        most = "" if draft.may_pass_all else f", at most {draft.limit}"
        advice = f"Pick dice for the cup{most}: press a face, 1 to 6, or click."
    else:
        advice = f"With {dice_count(len(draft.hand))} you cannot help cheating."
    empty_risk = note(f"{to} sees it, and can put you out", BAD if empty else QUIET)
    all_risk = note("you are out if anyone accuses you", BAD if everything else QUIET)
    if not draft.may_pass_all:
        all_risk = note("not within this round's limit")
    return [
        text(advice),
        send,
        button("e", "Cheat with an empty cup:", note=empty_risk),
        button("a", "Cheat by passing all:", note=all_risk),
    ]


def _rerolling(view: PassingView, draft: RerollDraft) -> list[Content]:
    roll = f"Re-roll {boxed(draft.picked)}" if draft.picked else "Re-roll nothing"
    passer = shortened(view.name(view.cup.sender), _NAME_WIDTH) if view.cup else "its passer"
    accused = "" if draft.accused is None else shortened(view.name(draft.accused), _NAME_WIDTH)
    call = {None: "", "empty-cup": "and call the empty cup", "no-dice": f"and accuse {accused}"}
    lines = [
        text(_CHANGING if accused else "Pick dice to roll again: press a face, 1 to 6, or click."),
        button("Enter", roll, STRONG, note(call[draft.call], BAD)),
    ]
    if draft.empty_cup:
        label = f"[{'x' if draft.call == 'empty-cup' else ' '}] Call the empty cup:"
        risk = note(f"safe, and {passer} is out. Or keep quiet.")
        lines.append(button("e", label, note=risk))
    if draft.suspects:
        label = f"[{'x' if accused else ' '}] Accuse {accused or 'someone'} of passing all:"
        lines.append(button("a", label, note=note("right: they are out; wrong: you")))
    return lines


def draw_controls(view: PassingView, state: ScreenState, width: int) -> list[Content]:
    if isinstance(draft := state.open_draft, PassDraft):
        return _passing(view, draft)
    return _rerolling(view, draft) if isinstance(draft, RerollDraft) else []
