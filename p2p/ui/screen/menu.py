"""The menu of bare `undercup`. It shows past games, or chooses a command for its caller."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center
from textual.content import Content
from textual.widgets import Label, OptionList
from textual.widgets.option_list import Option

from p2p.kit.screen.dice import solid_die
from p2p.kit.screen.lines import beside, row, text
from p2p.phrases import counted
from p2p.store.home import Home
from p2p.ui.past_game import KeptGame
from p2p.ui.screen.base_app import UndercupApp
from p2p.ui.screen.books import BooksScreen, LineList
from p2p.ui.screen.fields import Choices
from p2p.ui.screen.forms import Form, JoinForm, OpenForm, PlayForm, WatchForm
from p2p.ui.screen.nearby import FindTables
from p2p.ui.screen.replay import ReplayScreen

_FORMS: dict[str, Callable[[str], Form[list[str]]]] = {
    "play": PlayForm,
    "open": OpenForm,
    "watch": WatchForm,
}


@dataclass(frozen=True)
class SavedGame:
    table: str  # as `resume` and `audit` take it
    summary: str  # one line
    folder: Path  # of its store
    is_in_play: bool = True  # among those to resume: or else only its evening goes on


def choose(
    name: str,
    unfinished: Sequence[SavedGame] = (),
    past: Sequence[SavedGame] = (),
    find_tables: FindTables | None = None,
    home: Home | None = None,
) -> list[str] | None:
    """The command-line arguments for what the player chose, or None if they quit."""
    return MenuApp(name, unfinished, past, find_tables, home).run()


def _listing(
    heading: str, games: Sequence[SavedGame], choose: Callable[[SavedGame], object]
) -> LineList:
    return LineList(heading, [game.summary for game in games], lambda place: choose(games[place]))


class MenuApp(UndercupApp[list[str]]):
    CSS_PATH = ["menu.tcss", "forms.tcss"]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        ("q,escape", "quit_from_home"),
    ]

    def __init__(
        self,
        name: str,
        unfinished: Sequence[SavedGame],
        past: Sequence[SavedGame],
        find_tables: FindTables | None = None,
        home: Home | None = None,
    ) -> None:
        super().__init__()
        self._find_tables, self._home = find_tables, home
        self._player, self._unfinished, self._past = name, unfinished, past

    def compose(self) -> ComposeResult:
        dice = beside([solid_die(face) for face in (1, 3, 5, 2, 6)])
        yield Label(Content("\n").join(dice), id="dice")
        yield Label("U N D E R C U P", id="title")
        yield Label("Dice games among friends, with no host to trust", classes="motto")
        in_play = sum(game.is_in_play for game in self._unfinished)
        unfinished = counted(in_play, "unfinished game") if in_play else "nothing to finish"
        if self._unfinished and not in_play:
            unfinished = "your place at tonight's table"
        past = counted(len(self._past), "game")
        with Center():
            yield Choices(
                _entry("play", "Play against bots", "the quickest way to learn"),
                _entry("open", "Open a table", "for friends on this network"),
                _entry("join", "Join a table", "with a code from a friend"),
                _entry("watch", "Watch a table", "without taking a seat"),
                _entry("resume", "Resume", unfinished, disabled=not self._unfinished),
                _entry("past", "Past games", f"{past} to look into", disabled=not self._past),
                _entry("books", "The books", "and who owes whom", disabled=not self._past),
                _entry("quit", "Quit", ""),
                id="home",
            )
        yield Label("↑↓ and Enter, or click", classes="motto")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_id in _FORMS:
            self.push_screen(_FORMS[event.option_id](self._player), self._chosen)
        elif event.option_id == "join":
            self.push_screen(JoinForm(self._player, self._find_tables), self._chosen)
        elif event.option_id == "resume":
            self.push_screen(_listing("Resume a game", self._unfinished, self._resume))
        elif event.option_id == "past":
            heading = "Past games: Enter replays one"
            self.push_screen(_listing(heading, self._past, self._look_back))
        elif event.option_id == "books":
            self.push_screen(BooksScreen(self._home or Home()))
        else:
            self.exit()

    def action_quit_from_home(self) -> None:
        if len(self.screen_stack) == 1:
            self.exit()

    def _resume(self, game: SavedGame) -> None:
        self.exit(["resume", game.table])

    def _look_back(self, game: SavedGame) -> None:
        self.push_screen(ReplayScreen(KeptGame(game.folder, game.table).open))

    def _chosen(self, arguments: list[str] | None) -> None:
        if arguments:
            self.exit(arguments)


def _entry(id: str, label: str, note: str, disabled: bool = False) -> Option:
    return Option(row(text(f" {label:<20}", "bold"), note), id=id, disabled=disabled)
