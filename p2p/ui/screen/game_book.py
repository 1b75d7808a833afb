"""A saved game on a screen of its own: a list of its calls, and a page for each.

The table and the menu both open it.
"""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen
from textual.widgets import OptionList, Static

from p2p.invocation import command_at_home
from p2p.kit.screen.colours import ACCENT, BAD, QUIET, STRONG
from p2p.kit.screen.lines import BLANK, button, hanging, text
from p2p.store.home import SHORT_ID
from p2p.ui.past_game import STORY_TITLE, CannotLookBack, KeptGame, OpenGame, Pulse, off_the_loop
from p2p.ui.screen.fields import Choices
from p2p.ui.screen.reader import Reader
from protocol.games import GAMES

_REVIEW = "The coach's review of your moves"
_STATUS_SECONDS = 0.5
_BAR = 30  # cells


class _Page(NamedTuple):
    title: str
    lines: Callable[[Pulse], Sequence[str]]


def _call_page(game: OpenGame, number: int, pulse: Pulse) -> list[str]:
    printed = command_at_home("audit", game.audit.table[:SHORT_ID], "--call", str(number))
    where = "the saved web page" + f", or from: {printed}" * bool(game.you)
    pasting = f"Long lines are broken here, so copy a command from {where}"
    return [*game.explanation(number), "", *game.proof(number), "", pasting]


def _pages(game: OpenGame) -> list[_Page]:
    story = game.story()
    pages = [_Page(STORY_TITLE, lambda pulse: story)] * bool(story)
    pages += [_Page(_REVIEW, partial(game.review, lessons_first=True))] * game.can_be_reviewed
    pages += [
        _Page(line, partial(_call_page, game, number))
        for number, line in enumerate((each for each in game.calls() if each[0] != "-"), 1)
    ]
    whole = _Page("The whole audit: verdict, keys and evidence", lambda pulse: game.summary())
    return pages + [whole] * game.has_ended


class GameBook(Screen[None]):
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,Q,backspace", "back"),
        Binding("e,E", "save"),
        Binding("i,I", "review"),
        Binding("left", "turn(-1)", priority=True),
        Binding("right", "turn(1)", priority=True),
    ]

    def __init__(
        self,
        kept: KeptGame,
        status: Callable[[int], Content] | None = None,
        at_review: bool = False,
    ) -> None:
        """`status` draws a line about the table, which plays on behind this screen."""
        super().__init__()
        self._kept, self._status, self._at_review = kept, status, at_review
        self._game: OpenGame | None = None
        self._pages: list[_Page] = []
        self._open_page: int | None = None

    def compose(self) -> ComposeResult:
        yield Static(text(" Looking back", "bold"), id="book-title")
        yield Static(id="verdict")
        yield Choices(id="pages")
        yield Reader(id="page")
        yield Static(id="news")
        if self._status:
            yield Static(id="behind")
        yield Static(id="book-keys")

    def on_mount(self) -> None:
        self._lay_out()
        self._say("Checking the record…", QUIET)
        self.run_worker(self._load())
        if self._status:
            self.call_after_refresh(self._draw_status)
            self.set_interval(_STATUS_SECONDS, self._draw_status)

    def _draw_status(self) -> None:
        if self._status and self.is_current:
            self.query_one("#behind", Static).update(self._status(self.size.width), layout=False)

    async def _load(self) -> None:
        def load(pulse: Pulse) -> tuple[OpenGame, list[_Page], list[str]]:
            game = self._kept.open(pulse)
            return game, _pages(game), game.verdict()

        try:
            self._game, self._pages, verdict = await off_the_loop(load)
        except CannotLookBack as problem:
            return self._say(str(problem), BAD)
        audit = self._game.audit
        title = f" {GAMES[audit.game].title} · {audit.fingerprint or 'never seated'}"
        self.query_one("#book-title", Static).update(text(title, "bold"))
        if not audit.calls:
            verdict.append("No call was settled.")
        self.query_one("#verdict", Static).update(text(" ".join(verdict)))
        self._list_pages()
        self._say("")
        self._lay_out()
        if self._at_review:
            self.action_review()

    def on_resize(self) -> None:
        self._list_pages()

    def _list_pages(self) -> None:
        choices, width = self.query_one(Choices), self.size.width - 6
        chosen = choices.highlighted or 0
        choices.set_options(
            Content("\n").join(hanging(page.title, width, 3)) for page in self._pages
        )
        choices.highlighted = chosen if self._pages else None

    def _say(self, news: str, style: str = ACCENT) -> None:
        line = self.query_one("#news", Static)
        line.update(text(news, style))
        line.display = bool(news)

    def _lay_out(self) -> None:
        is_reading = self._open_page is not None
        self.set_class(is_reading, "reading")
        self.query_one(Reader if is_reading else Choices).focus()
        keys = [button("Esc", "back", QUIET)]
        if is_reading:
            keys += [button("↑↓", "scroll", QUIET), button("←", "previous", QUIET)]
            keys += [button("→", "next", QUIET)]
        elif self._pages:
            keys.append(button("Enter", "read", STRONG))
        if self._game:
            keys.append(button("e", "save" + " record and web page" * (not is_reading), QUIET))
        self.query_one("#book-keys", Static).update(Content("  ").join(keys) or BLANK)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1 and (action := event.style.meta.get("action")):
            key = {"esc": "escape", "←": "left", "→": "right", "↑↓": "pagedown"}.get(action, action)
            self.app.simulate_key(key)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self._read(event.option_index)

    def _read(self, index: int) -> None:
        async def fill() -> None:
            try:
                lines = await off_the_loop(work)
            except CannotLookBack as problem:
                lines = [str(problem)]
            self._say("")
            reader.show(lines)

        def work(pulse: Pulse) -> Sequence[str]:
            def on_progress(done: int, total: int) -> None:
                pulse()
                loop.call_soon_threadsafe(self._show_progress, index, done, total)

            return self._pages[index].lines(on_progress)

        reader, loop = self.query_one(Reader), asyncio.get_running_loop()
        reader.show([])
        self._open_page = self.query_one(Choices).highlighted = index
        self._say("")
        self._lay_out()
        self.run_worker(fill(), group="page", exclusive=True)

    def _show_progress(self, index: int, done: int, total: int) -> None:
        if self._open_page == index and self.is_current:
            bar = "█" * (_BAR * done // total)
            self._say(f"Reviewing your moves {bar:░<{_BAR}} {done} of {total}", QUIET)

    def action_review(self) -> None:
        titles = [page.title for page in self._pages]
        if _REVIEW in titles:
            self._read(titles.index(_REVIEW))

    def action_turn(self, step: int) -> None:
        if self._open_page is not None and 0 <= self._open_page + step < len(self._pages):
            self._read(self._open_page + step)

    def action_back(self) -> None:
        if self._open_page is None:
            self.dismiss()
        else:
            self.workers.cancel_group(self, "page")
            self._open_page = None
            self._say("")
            self._lay_out()

    def action_save(self) -> None:
        async def save(game: OpenGame) -> None:
            try:
                self._say(await off_the_loop(lambda pulse: game.save()))
            except CannotLookBack as problem:
                self._say(str(problem), BAD)

        if self._game:
            self._say("Saving…", QUIET)
            self.run_worker(save(self._game), group="save")
