"""What each key and click does.

An action is a key's name, or for a click a word and a value, such as `die 3`.
"""

from p2p.frontend import BeReady, GiveUp, Leave, Play, Resign, StartNow, Submit, TurnAway
from p2p.ui.screen.state import TableState
from p2p.ui.view import TableView
from protocol.engine.referee import Move

_SCROLLS = {"up": -1, "down": 1, "pageup": -8, "pagedown": 8}
_QUIT_KEYS = ("q", "ctrl+c")


class Actions:
    def __init__(self, state: TableState, submit: Submit) -> None:
        self._state = state
        self._submit = submit

    @property
    def _view(self) -> TableView:
        return self._state.view

    def do(self, action: str, at: float) -> None:
        """`at` is when the player did it, which may be before the latest events."""
        state = self._state
        state.notice = ""
        if state.quitting:
            self._answer_quit(action)
        elif action in _QUIT_KEYS or (action == "g" and self._view.paused and state.has_seat):
            self._quit()
        elif self._change_display(action):
            return
        elif state.card:
            if action in ("enter", "space", "escape", *state.game.call_keys):
                state.dismiss_card(at)
        elif self._view.start is None:
            self._in_lobby(action)
        elif action == "r" and state.may_rematch:
            state.wants_rematch = True
            self._submit(BeReady())
        elif action in state.game.call_keys:
            self._call(state.game.call_keys[action], at)
        elif not state.rules_shown:
            self._draft(action, at)

    def _quit(self) -> None:
        if self._state.has_seat and self._view.end is None and not self._state.resigned:
            self._state.quitting = True
        else:
            self._submit(Leave())

    def _answer_quit(self, action: str) -> None:
        if action in ("l", "ctrl+c"):
            self._submit(Leave())
        elif action == "r":
            self._state.resigned = True
            self._submit(Resign())
        elif action == "g" and self._view.paused:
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
        elif action == "?" or (state.rules_shown and action in ("escape", "esc", "enter")):
            state.rules_shown, state.sheet_scroll = not state.rules_shown, 0
        elif action == "v" and state.last_call and not state.card:
            state.show_card(state.last_call)
        elif action in _SCROLLS and (state.rules_shown or state.card or self._view.end):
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
        guests = [guest.name for guest in roster.players[1:]]
        if action == "s":
            self._submit(StartNow())
        elif action == "x" and state.chosen_guest in guests:
            self._submit(TurnAway(state.chosen_guest))
            state.chosen_guest = None
        elif action == "x":
            state.notice = "First choose whom to turn away, with ↑↓ or a click."
        elif action.startswith("guest "):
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
            state.notice = draft.edit(action)
            state.draft_touched = True
        elif not state.draft_touched and not state.was_steady(at):
            state.notice = "The table has just moved on. Look, then press Enter again."
        elif draft.lacks:
            state.notice = draft.lacks
        else:
            self._play(draft.move)
