"""The replay on a screen of its own. The command, the table and the menu all open it."""

import time
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeAlias

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen

from p2p.ui.past_game import CannotLookBack, OpenGame, Pulse, off_the_loop
from p2p.ui.replay import Replay
from p2p.ui.screen.base_app import UndercupApp
from p2p.ui.screen.log import draw_log
from p2p.ui.screen.panel import Acted, Panel
from p2p.ui.screen.reader import Reader
from p2p.ui.screen.replay_panels import draw_caption, draw_keys, draw_stage, draw_title
from p2p.ui.screen.replay_state import ReplayState, Slow
from protocol.errors import UndercupError

Load: TypeAlias = Callable[[Pulse], OpenGame]

_FRAME_SECONDS = 1 / 15
_STATUS_SECONDS = 0.5
_WIDE = 110  # from which the log has room beside the table
_SYMBOLS = {"←": "left", "→": "right", "↑": "up", "↓": "down", "esc": "escape"}
_PAGE_KEYS = {
    "up": "scroll_up",
    "down": "scroll_down",
    "pageup": "page_up",
    "pagedown": "page_down",
    "space": "page_down",
    "home": "scroll_home",
    "end": "scroll_end",
}


class ReplayScreen(Screen[bool]):
    """It is dismissed with whether it had played to the end with no key pressed."""

    CSS_PATH = "replay.tcss"
    AUTO_FOCUS = None

    def __init__(
        self,
        load: Load,
        status: Callable[[int], Content] | None = None,
        first_key: str = "",
        viewer: int | None = None,
        pace: float | None = None,
    ) -> None:
        """`status` draws a line about the table, which plays on behind this screen. With a `pace`
        it plays by itself, and then closes."""
        super().__init__()
        self._load, self._status, self._first_key = load, status, first_key
        self.state = ReplayState(time.monotonic, self._start, viewer, pace)
        self._page_shown: Sequence[str] | None = None

    def compose(self) -> ComposeResult:
        def panel(draw: Callable[[ReplayState, int, int], list[Content]], name: str) -> Panel:
            return Panel(state.table, lambda _, *size: draw(state, *size), f"replay-{name}")

        state, status = self.state, self._status
        yield panel(draw_title, "title")
        with Horizontal(id="replay-stage"):
            yield panel(draw_stage, "table")
            yield Panel(state.table, draw_log, "replay-log")
        yield Reader(id="replay-page")
        yield panel(draw_caption, "caption")
        if status:
            yield panel(lambda _, width, height: [status(width)], "behind")
        yield panel(draw_keys, "keys")

    def on_mount(self) -> None:
        self._frames = self.set_interval(_FRAME_SECONDS, self._tick, pause=True)
        self.state.news = "Checking the record…"
        self._start(lambda pulse: Replay(self._load(pulse)), self._loaded)
        if self._status:
            self.set_interval(_STATUS_SECONDS, self.query_one("#replay-behind", Panel).redraw)
        self._redraw()

    def _loaded(self, replay: Replay) -> None:
        self.state.begin(replay)
        if self._first_key:
            self.state.press(self._first_key)

    def _start(self, work: Slow, then: Callable[[Any], None]) -> None:
        async def run() -> None:
            try:
                then(await off_the_loop(work))
            except CannotLookBack as problem:
                self.state.fail(str(problem))
            self._redraw()

        self.run_worker(run())

    def _tick(self) -> None:
        if self.state.tick():
            self._redraw()

    def on_resize(self) -> None:
        self.set_class(self.size.width >= _WIDE, "wide")

    def _redraw(self) -> None:
        state = self.state
        if state.is_closed:
            self._frames.stop()
            if self.is_current:
                self.dismiss(state.is_unattended)
            return
        (self._frames.resume if state.is_moving else self._frames.pause)()
        self.set_class(state.page is not None, "reading")
        self.set_class(state.page is not None and not state.news, "quiet")
        if state.page is not self._page_shown:
            self._page_shown = state.page
            self.query_one(Reader).show(state.page or ())
        for panel in self.query(Panel):
            panel.redraw()

    def _act(self, key: str) -> None:
        key = _SYMBOLS.get(key, key)
        if self.state.page is not None and key in _PAGE_KEYS:
            getattr(self.query_one(Reader), f"action_{_PAGE_KEYS[key]}")()
        else:
            self.state.press(key)
            self._redraw()

    def on_key(self, event: events.Key) -> None:
        self._act(event.key.lower())
        if self.state.is_closed:
            event.stop()  # or it would also reach the screen under this one

    def on_acted(self, event: Acted) -> None:
        event.stop()
        self._act(event.action)


class ReplayApp(UndercupApp[None]):
    """Shows each game in turn, until somebody takes over and leaves."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(
        self, games: Sequence[Load], viewer: int | None = None, pace: float | None = None
    ) -> None:
        super().__init__()
        self._games, self._viewer, self._pace = list(games), viewer, pace

    def on_mount(self) -> None:
        self._next(True)

    def _next(self, goes_on: bool | None) -> None:
        if not (goes_on and self._games):
            return self.exit()
        screen = ReplayScreen(self._games.pop(0), viewer=self._viewer, pace=self._pace)
        self.push_screen(screen, self._next)


def show_replays(
    games: Sequence[Load], viewer: int | None = None, pace: float | None = None
) -> None:
    (app := ReplayApp(games, viewer, pace)).run()
    if app.return_code:
        raise UndercupError("the full-screen replay failed; `--ui plain` shows it as lines")
