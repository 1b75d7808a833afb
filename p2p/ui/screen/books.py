"""The books in the menu: the sums, then an evening's games, then a game's calls."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Button, Label, OptionList

from p2p.kit.screen.lines import text
from p2p.store.home import Home
from p2p.ui.books import words
from p2p.ui.books.book import Book, day_in_words
from p2p.ui.past_game import CannotLookBack, KeptGame, Pulse, off_the_loop
from p2p.ui.screen.fields import Choices
from p2p.ui.screen.reader import Reader
from p2p.ui.screen.replay import ReplayScreen


class LineList(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss(None)")]
    AUTO_FOCUS = "OptionList"

    def __init__(self, heading: str, lines: Sequence[str], choose: Callable[[int], object]) -> None:
        super().__init__()
        self._heading, self._lines, self._choose = heading, lines, choose

    def compose(self) -> ComposeResult:
        yield Label(self._heading, classes="heading")
        yield Choices(*map(text, self._lines), id="games")
        yield Button("Esc: back", action="screen.dismiss(None)", compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self._choose(event.option_index)


class BooksScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape", "dismiss(None)"),
        Binding("pageup", "scroll(-1)", priority=True),
        Binding("pagedown", "scroll(1)", priority=True),
    ]
    AUTO_FOCUS = "OptionList"

    def __init__(self, home: Home) -> None:
        super().__init__()
        self._home = home
        self._book: Book | None = None

    def compose(self) -> ComposeResult:
        yield Label(
            "The books: PgUp and PgDn scroll, and Enter opens an evening", classes="heading"
        )
        yield Reader()
        yield Choices(id="evenings")
        yield Button("Esc: back", action="screen.dismiss(None)", compact=True)

    def on_mount(self) -> None:
        self.query_one(Reader).show(["Adding up…"])
        self.run_worker(self._load())

    async def _load(self) -> None:
        def add_habits(pulse: Pulse) -> None:
            book.add_habits(pulse)

        try:
            book = self._book = await off_the_loop(lambda _: Book(self._home))
            evenings = self.query_one(Choices)
            evenings.add_options(
                text(words.evening_line(book, e)) for e in book.ledger.evenings[::-1]
            )
            evenings.highlighted = 0 if book.ledger.evenings else None
            self._show(book)
            await off_the_loop(add_habits)
            self._show(book)
        except CannotLookBack as problem:
            self.query_one(Reader).show([str(problem)])

    def _show(self, book: Book) -> None:
        warnings = [f"Warning: {problem}" for problem in book.problems]
        self.query_one(Reader).show([*warnings, *words.summary(book, with_evenings=False)])

    def action_scroll(self, pages: int) -> None:
        reader = self.query_one(Reader)
        reader.scroll_relative(y=pages * (reader.size.height - 1), animate=False)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        book = self._book
        assert book
        evening = book.ledger.evenings[-1 - event.option_index]

        def replay(place: int) -> None:
            table = evening.games[place].table
            self.app.push_screen(ReplayScreen(KeptGame(book.folder_of(table), table.hex()).open))

        lines = [f"{n}. {words.game_line(game)}" for n, game in enumerate(evening.games, 1)]
        heading = (
            f"The evening of {day_in_words(evening.time)}: Enter replays a game, with its calls"
        )
        self.app.push_screen(LineList(heading, lines, replay))
