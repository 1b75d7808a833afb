"""The table's keys for looking back and for the coach, which all need slow work."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import App

from p2p.kit.view import TableView
from p2p.ui.past_game import CannotLookBack, KeptGame, Pulse, Shelf, hint_for, off_the_loop
from p2p.ui.screen.bars import draw_status
from p2p.ui.screen.replay import ReplayScreen
from p2p.ui.screen.state import TableState


class PastKeys:
    def __init__(self, app: App[Any], state: TableState, changed: Callable[[], None]) -> None:
        self._app, self._state, self._changed = app, state, changed

    @property
    def _shelf(self) -> Shelf:
        return self._state.shelf

    def do(self, action: str) -> bool:
        """Whether `action` was one of these keys."""
        state = self._state
        if action == "a" and state.game_to_open:
            self._open(state.game_to_open)
        elif action == "v" and state.has_missed_calls and not (state.calls or state.card):
            self._open(state.view)
        elif action == "e" and (game := self._shelf.game(state.game_just_ended)):
            state.tell("Saving…")
            self._start(lambda pulse: game.open(pulse).save(), state.tell_at_length)
        elif action == "i" and state.may_review:
            self._open(state.game_just_ended, first_key="i")
        elif action == "i" and state.view.playing and state.has_seat:
            self._hint()
        else:
            return False
        state.sheet = "" if state.sheet == "keys" else state.sheet
        return True

    def _open(self, view: TableView | None, first_key: str = "") -> None:
        def closed(_: object) -> None:
            state.is_looking_back = False
            state.read_afresh()
            self._changed()

        state = self._state
        if game := self._shelf.game(view):
            state.is_looking_back = True
            replay = ReplayScreen(
                game.open, lambda width: draw_status(state, width, 1)[0], first_key
            )
            self._app.push_screen(replay, closed)

    def _hint(self) -> None:
        def tell(hint: str) -> None:
            if state.view.prompt is prompt:
                state.tell_at_length(hint)

        state, prompt = self._state, self._state.view.prompt
        try:
            self._start(hint_for(state.view), tell)
        except CannotLookBack as problem:
            state.notice = str(problem)
        else:
            state.tell("Asking the coach…")

    def fetch_story(self) -> None:
        def story(game: KeptGame, pulse: Pulse) -> list[str]:
            lines = game.open(pulse).who_cheated()
            return [*lines, "", "Press a to replay every pass, with the cups lifted."] * bool(lines)

        state = self._state
        view, state.story_is_due = state.story_is_due, None
        if view and (game := self._shelf.game(view)):
            self._start(partial(story, game), lambda lines: state.show_story(lines, view))

    def _start(self, work: Callable[[Pulse], Any], then: Callable[[Any], None]) -> None:
        async def run() -> None:
            try:
                then(await off_the_loop(work))
            except CannotLookBack as problem:
                self._state.notice = str(problem)
            self._changed()

        self._app.run_worker(run())
