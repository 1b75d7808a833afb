"""Your own dice."""

from collections import Counter
from collections.abc import Set

from textual.content import Content

from p2p.kit.screen.colours import ACCENT, QUIET, STRONG
from p2p.kit.screen.dice import CUP, DIE_HEIGHT, dice_that_fit, outlined_die, small_die, solid_die
from p2p.kit.screen.lines import beside, clickable, middle, row, text
from p2p.ui.screen.state import TableState
from protocol.dice import FACES, Dice


def draw_hand(state: TableState, width: int, height: int) -> list[Content]:
    return middle(_hand(state, width, height), width, height)


def _hand(state: TableState, width: int, height: int) -> list[Content]:
    view = state.view
    if state.only_watches:
        return [text("You are watching this game, and can play the next.", QUIET)]
    if view.seat is None:
        return [text("You are watching, and see nobody's dice.", QUIET)]
    if view.seat in view.out:
        return [text("You are out, and watching the rest.", QUIET)]
    if state.dice_hidden:
        # Even the number of dice may be a secret.
        cup = [text(line, QUIET) for line in CUP] if height >= DIE_HEIGHT else [text("Hidden")]
        return [clickable(line, "h") for line in cup]
    if not view.dice:
        return [text("You hold no dice." if view.round else "Rolling…", QUIET)]
    draft = state.open_draft
    picked = draft.places if draft else set()
    if height < DIE_HEIGHT or dice_that_fit(width) < min(len(view.dice), len(FACES)):
        return [row(*_digits(view.dice, picked))]
    if len(view.dice) > dice_that_fit(width):
        return _stacks(view.dice, picked)
    label = draft.picks_for if draft else ""
    dice = (
        outlined_die(face, STRONG, label) if place in picked else solid_die(face)
        for place, face in enumerate(view.dice)
    )
    return beside(
        [[clickable(line, f"die {place}") for line in die] for place, die in enumerate(dice)]
    )


def _digits(dice: Dice, picked: Set[int]) -> list[Content]:
    return [
        clickable(
            small_die(face, ACCENT if place in picked else "", place in picked), f"die {place}"
        )
        for place, face in enumerate(dice)
    ]


def _stacks(dice: Dice, picked: Set[int]) -> list[Content]:
    """One die for each face, and how many there are of it, so that any hand fits."""
    taken = Counter(dice[place] for place in picked)
    stacks = []
    for face, held in Counter(dice).items():
        if taken[face]:
            die = outlined_die(face, STRONG, f"{taken[face]}/{held}")
        else:
            die = [*solid_die(face)[:-1], text(f"{f'×{held}':^7}", "bold")]
        stacks.append([clickable(line, str(face)) for line in die])
    return beside(stacks)
