"""What each key and click does.

An action is a key's name, or for a click a word and a value, such as `die 3`.
"""

from p2p.frontend import GiveUp, Leave, Play, Rematch, Resign, StartNow, Submit, TurnAway
from p2p.phrases import dice_count, face_words
from p2p.ui.screen.drafts import BidDraft, DiceDraft, PassDraft, RerollDraft
from p2p.ui.screen.state import TableState
from protocol.dice import FACES
from protocol.engine.referee import Move
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn

_FACE_KEYS = {str(face): face for face in FACES}
_CALL_KEYS: dict[str, tuple[str, Move]] = {"b": ("bluff", Bluff()), "s": ("spot-on", SpotOn())}
_SCROLLS = {"up": -1, "down": 1, "pageup": -8, "pagedown": 8}
_SIDEWAYS = {"left": -1, "right": 1}
_QUIT_KEYS = ("q", "ctrl+c")


class Actions:
    def __init__(self, state: TableState, submit: Submit) -> None:
        self._state = state
        self._view = state.view
        self._submit = submit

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
            if action in ("enter", "space", "escape", "b"):
                state.dismiss_card(at)
        elif self._view.start is None:
            self._in_lobby(action)
        elif action == "r" and state.may_rematch:
            state.wants_rematch = True
            self._submit(Rematch())
        elif action in _CALL_KEYS and self._view.is_liars_dice:
            self._call(*_CALL_KEYS[action], at)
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

    def _call(self, kind: str, move: Move, at: float) -> None:
        state, prompt = self._state, self._state.prompt
        if prompt is None or kind not in prompt.moves:
            state.notice = self._why_no_call(kind)
        elif state.was_steady(at):
            self._play(move)
        else:
            state.notice = "The bid has just changed, so no call was made. Look, then press again."

    def _why_no_call(self, kind: str) -> str:
        view = self._view
        if not view.playing or not self._state.read_input:
            return ""
        if not view.bids:
            return "There is no bid to call yet."
        if view.bids[-1].seat == view.seat:
            return "You cannot call your own bid."
        if kind == "spot-on" and not view.rules.spot_on:
            return "Spot on is switched off at this table."
        if view.seat not in view.on_turn and (kind == "spot-on" or not view.rules.out_of_turn):
            return "That call must wait for your turn."
        return "Too late for this bid: a move has been made."

    def _play(self, move: Move) -> None:
        if prompt := self._state.prompt:
            self._state.mark_answered(prompt)
            self._submit(Play(prompt.id, move))

    def _draft(self, action: str, at: float) -> None:
        state, draft = self._state, self._state.open_draft
        if draft is None or (state.dice_hidden and isinstance(draft, DiceDraft)):
            return
        if action != "enter":
            if isinstance(draft, BidDraft):
                self._edit_bid(draft, action)
            else:
                self._edit_dice(draft, action)
            state.draft_touched = True
        elif not state.draft_touched and not state.was_steady(at):
            state.notice = "The table has just moved on. Look, then press Enter again."
        elif isinstance(draft, PassDraft) and not draft.ready:
            state.notice = "First pick a die for the cup: press its number, or click it."
        else:
            self._play(draft.bid if isinstance(draft, BidDraft) else draft.move)

    def _edit_bid(self, draft: BidDraft, action: str) -> None:
        match action.split():
            case ["left" | "right"]:
                draft.step(_SIDEWAYS[action])
            case ["up" | "down"]:
                draft.change_amount(-_SCROLLS[action])
            case ["bid", amount, face]:
                draft.choose(Bid(int(amount), int(face)))
            case [key] if key in _FACE_KEYS:
                draft.choose_face(_FACE_KEYS[key])

    def _edit_dice(self, draft: PassDraft | RerollDraft, action: str) -> None:
        allowed = True
        match action.split(), draft:
            case [key], _ if key in _FACE_KEYS and _FACE_KEYS[key] not in draft.hand:
                self._state.notice = f"You hold no {face_words(_FACE_KEYS[key])}."
            case [key], _ if key in _FACE_KEYS:
                allowed = draft.pick_face(_FACE_KEYS[key])
            case ["die", place], _:
                allowed = draft.toggle(int(place))
            case ["backspace" | "escape"], _:
                draft.places.clear()
            case ["e"], PassDraft() as cup:
                cup.places.clear()
                cup.means_empty = not cup.means_empty or not cup.hand
                return
            case ["a"], PassDraft() as cup:
                if allowed := cup.may_pass_all:
                    cup.places = set(range(len(cup.hand))) if cup.kept else set()
            case ["e"], RerollDraft() as reroll:
                reroll.toggle_empty_cup_call()
            case ["a" | "left" | "right"], RerollDraft() as reroll:
                reroll.step_suspect(_SIDEWAYS.get(action, 1))
            case ["seat", seat], RerollDraft() as reroll:
                reroll.accuse(None if reroll.accused == int(seat) else int(seat))
        if isinstance(draft, PassDraft):
            draft.means_empty = not draft.hand
        if not allowed:
            self._state.notice = f"At most {dice_count(draft.limit)} may be passed in this round."
