"""The keys that work at any time: as many as fit on the bottom line, and a sheet of them all."""

from typing import NamedTuple

from textual.content import Content

from p2p.kit.screen.colours import QUIET
from p2p.kit.screen.lines import BLANK, button
from p2p.ui.screen.state import TableState


class Key(NamedTuple):
    name: str
    label: str  # on the bottom line, if it has a place there
    meaning: str


def _keys(state: TableState) -> list[Key]:
    """Those that apply now, the most wanted first."""
    view, evening = state.view, state.view.evening
    is_seated, is_on = state.has_seat and evening.has_begun, view.is_under_way
    has_rules = bool(view.start or view.roster or evening.between)
    has_hints = state.has_seat and view.has_hints
    hide = "show" if state.dice_hidden else "hide"
    stand_in = "Take your seat back" if evening.has_stand_in else "Let a bot play your seat"
    ends = "End" if evening.rest and evening.rest.name == evening.you else "Vote to end"
    keys = (
        (Key("?", "rules", "Show the rules"), has_rules),
        (Key("z", "vouch", "Vouch for a friend on a new machine"), is_seated and evening.strangers),
        (Key("i", "hint", "Ask the coach for a hint"), has_hints),
        (
            Key("w", "scores" * (not has_hints), "Show the scores, and who pays whom"),
            evening.has_begun,
        ),
        (Key("p", "break", "Take a break: every clock stops"), is_seated and not evening.rest),
        (Key("u", "back", f"{ends} the break"), is_seated and evening.rest),
        (Key("t", "talk" * (not has_hints), "Talk to the table"), state.may_talk),
        (Key("h", hide, f"{hide.capitalize()} your dice"), view.playing),
        (Key("o", "odds", "Show or hide the odds"), is_on),
        (Key("v", "calls", "See earlier calls again"), state.calls or state.has_missed_calls),
        (Key("a", "", "Replay the game, with each call explained"), state.game_to_open),
        (Key("i", "", "Have the coach review your moves"), state.may_review),
        (Key("e", "", "Save the game's record and web page"), state.game_just_ended),
        (Key("k", "", stand_in), is_seated and (view.playing or evening.has_stand_in)),
        (Key("f", "", "Skip to the end of this game"), state.may_skip),
        (
            Key("y", "copy" * (not evening.has_begun), "Copy the join line, for a friend"),
            evening.invitation,
        ),
        (
            Key("$", "", "Sign that somebody has paid you"),
            is_seated and not view.has_only_your_bots,
        ),
        (Key("j", "", f"Turn the bell {'off' if state.has_bell else 'on'}"), state.has_seat),
        (Key("PageUp", "", "Scroll the log back"), evening.has_begun),
    )
    return [key for key, applies in keys if applies]


def draw_keys(state: TableState, width: int, height: int) -> list[Content]:
    last = [button("m", "more", QUIET), button("q", "quit", QUIET)]
    shown = [button(key.name, key.label, QUIET) for key in _keys(state) if key.label]
    while shown and Content(" ").join((*shown, *last)).cell_length > width:
        shown.pop()
    roomy = Content("  ").join((*shown, *last))
    return [roomy if roomy.cell_length <= width else Content(" ").join((*shown, *last))]


def draw_all_keys(state: TableState) -> list[Content]:
    keys = (*_keys(state), Key("q", "", "Quit"))
    return [BLANK, *(button(key.name, key.meaning).pad_left(2) for key in keys)]
