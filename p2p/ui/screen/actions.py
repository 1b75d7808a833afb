"""What each key and click does.

An action is a key's name, or for a click a word and a value, such as `die 3`.
"""

from collections.abc import Callable

from p2p import frontend
from p2p.frontend import BeReady, GiveUp, Leave, Play, Resign, StartNow, Submit, TurnAway
from p2p.kit.screen.draft import FACE_KEYS
from p2p.kit.view import TableView
from p2p.phrases import standing_alone
from p2p.ui.screen.state import Sheet, TableState
from p2p.ui.typed import LAYOUT_HINT
from protocol.engine.referee import Move
from protocol.errors import IllegalMove

_SCROLLS = {"up": -1, "down": 1, "pageup": -8, "pagedown": 8}
_RECALLS = {"left": -1, "←": -1, "right": 1, "→": 1}
# A terminal never says whether it let a program reach the clipboard.
_COPIED = "Copied the join line. If it does not paste, hold Shift (on a Mac, Fn) and drag over it."
_QUIT_KEYS = ("q", "ctrl+c")
_SHEETS: dict[str, Sheet] = {"?": "rules", "w": "scores", "m": "keys"}


class Actions:
    def __init__(
        self,
        state: TableState,
        submit: Submit,
        propose: Callable[[], None],
        look: Callable[[str], bool],
        copy: Callable[[str], None],
    ) -> None:
        self._propose, self._look, self._copy = propose, look, copy
        self._state = state
        self._submit = submit

    @property
    def _view(self) -> TableView:
        return self._state.view

    @property
    def _shows_result(self) -> bool:
        return self._view.end is not None and self._view.evening.between is None

    def do(self, action: str, at: float) -> None:
        """`at` is when the key went down, which may be before the latest events."""
        state = self._state
        state.notice = ""
        if action == "escape":
            state.unsettle()  # over a slow link, Alt+d comes as Escape and then d
        if len(action) == 1 and action.isalpha() and not action.isascii():
            state.notice = LAYOUT_HINT
        elif state.quitting:
            self._answer_quit(action)
        elif action in _QUIT_KEYS:
            self._quit(action)
        elif action == "g" and state.may_play_on:
            self._submit(frontend.PlayOn())
        elif action == "g" and state.may_give_up:
            state.quitting = True
        elif self._look(action) or self._change_display(action) or self._at_any_time(action):
            return
        elif state.card:
            self._on_card(action, at)
        elif state.sheet and not self._view.playing:
            return
        elif self._view.evening.between:
            self._between_games(action, at)
        elif not self._view.evening.has_begun:
            self._in_lobby(action)
        elif state.only_watches and action in ("r", "s"):
            state.next_answer = action
            self._submit(BeReady() if action == "r" else frontend.SitOneOut())
        elif action in state.game.call_keys:
            self._call(state.game.call_keys[action], at)
        elif not state.sheet:
            self._draft(action, at)

    def _on_card(self, action: str, at: float) -> None:
        state = self._state
        if action in ("r", "s", "n", "+") and state.may_play_again:
            state.clear_cards()
            self._between_games(action, at)
        elif action in ("enter", "space", "escape", *state.game.call_keys):
            state.dismiss_card(at)

    def _at_any_time(self, action: str) -> bool:
        state, evening = self._state, self._view.evening
        if not (state.has_seat and evening.has_begun):
            return False
        if action == "p":
            self._submit(frontend.TakeBreak())
        elif action == "u":
            self._submit(frontend.Back())
        elif action == "k" and (self._view.playing or evening.has_stand_in):
            self._submit(frontend.HandOver(not evening.has_stand_in))
        elif action == "f" and state.may_skip:
            state.is_skipping = True
            state.clear_cards()
            self._submit(frontend.Hurry())
        else:
            return False
        state.sheet = "" if state.sheet == "keys" else state.sheet
        return True

    def _between_games(self, action: str, at: float) -> None:
        state, evening = self._state, self._view.evening
        if evening.between is None or not state.has_seat:
            return
        if action == "r":
            try:
                self._submit(evening.acceptance(is_fresh=not state.was_steady(at)))
            except IllegalMove as reason:
                state.notice = standing_alone(str(reason))
        elif action == "s":
            self._submit(frontend.SitOneOut())
        elif action == "n":
            self._propose()
        elif action in ("+", "="):
            state.tell("Starting a bot…")
            self._submit(frontend.AddBot())
        elif action == "-":
            self._submit(frontend.DropBot((state.has_chosen_own_bot and state.chosen_guest) or ""))
        else:
            self._choose_guest(action, [name for name in evening.states if name != evening.you])

    def _quit(self, key: str) -> None:
        is_in = self._view.seat is not None and self._view.is_under_way
        is_in |= key == "q" and self._view.evening.may_go_home
        if is_in and self._state.has_seat and not self._state.resigned:
            self._state.quitting = True
        else:
            self._submit(Leave())

    def _answer_quit(self, action: str) -> None:
        if action in ("l", "ctrl+c") or (action == "q" and self._view.evening.may_go_home):
            self._submit(Leave())
        elif action == "p" and self._view.plays_on_without_you and not self._view.evening.rest:
            self._state.leaves_on_break = True
            self._submit(frontend.TakeBreak())
        elif action == ("h" if self._view.evening.between else "r"):  # there, `r` is for ready
            self._state.resigned = True
            self._submit(Resign())
        elif action == "g" and self._state.may_give_up:
            self._submit(GiveUp())
        elif action not in ("escape", "esc"):
            return
        self._state.quitting = False
        self._state.unsettle()

    def _change_display(self, action: str) -> bool:
        state = self._state
        if action == "h":
            state.dice_hidden = not state.dice_hidden
        elif action == "o":
            state.odds_shown = not state.odds_shown
        elif action == "j":
            state.has_bell = not state.has_bell
            state.tell(f"The bell is {'on' if state.has_bell else 'off'}.")
        elif action == "y" and (invitation := self._view.evening.invitation):
            self._copy(invitation)
            state.tell_at_length(_COPIED)
        elif action in _SHEETS or (state.sheet and action in ("escape", "esc", "enter")):
            wanted: Sheet = _SHEETS.get(action, "")
            state.sheet, state.sheet_scroll = "" if wanted == state.sheet else wanted, 0
        elif action == "v":
            state.recall(-1)
        elif action in _RECALLS and state.is_recalling and not state.sheet:
            state.recall(_RECALLS[action])
        elif action in _SCROLLS and (state.sheet or state.card or self._shows_result):
            state.sheet_scroll += _SCROLLS[action]
        elif action in ("pageup", "pagedown"):
            state.log_scroll -= _SCROLLS[action]
        elif action in ("log up", "log down"):
            state.log_scroll -= _SCROLLS[action.removeprefix("log ")]
        else:
            return False
        return True

    def _in_lobby(self, action: str) -> None:
        state, roster = self._state, self._view.roster
        if roster is None or not roster.founder or not state.read_input:
            return
        if action == "s":
            self._submit(StartNow())
        else:
            self._choose_guest(action, [guest.name for guest in roster.players[1:]])

    def _choose_guest(self, action: str, guests: list[str]) -> None:
        state = self._state
        if action == "x" and state.chosen_guest in guests:
            self._submit(TurnAway(state.chosen_guest))
            state.chosen_guest = None
        elif action == "x":
            state.notice = "First choose whom to turn away, with ↑↓ or a click."
        elif action.startswith("guest ") and action.removeprefix("guest ") in guests:
            state.chosen_guest = action.removeprefix("guest ")
        elif action in ("up", "down"):
            choices = [None, *guests]
            place = choices.index(state.chosen_guest) if state.chosen_guest in guests else 0
            state.chosen_guest = choices[(place + _SCROLLS[action]) % len(choices)]

    def _call(self, move: Move, at: float) -> None:
        state = self._state
        if self._view.playing and state.read_input:
            state.notice = state.game.why_no_call(self._view, state, move, at)
            if not state.notice:
                self._play(move)

    def _play(self, move: Move) -> None:
        if prompt := self._state.prompt:
            self._state.mark_answered(prompt)
            self._submit(Play(prompt.id, move))

    def _draft(self, action: str, at: float) -> None:
        state, draft = self._state, self._state.open_draft
        if draft is None or (state.dice_hidden and draft.picks_for):
            return
        if action != "enter":
            before = draft.move, draft.lacks
            state.notice = draft.edit(action)
            is_picked = action in FACE_KEYS and not state.notice  # though it was the face on offer
            state.draft_touched |= is_picked or (
                action != "escape" and (draft.move, draft.lacks) != before
            )
        elif not state.draft_touched and not state.was_steady(at):
            state.notice = "The table has just moved on. Let go, look, then press Enter again."
        elif draft.lacks:
            state.notice = draft.lacks
        else:
            self._play(draft.move)
