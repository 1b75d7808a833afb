"""The menu's forms. Each turns what was filled in into command-line arguments."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.reactive import reactive
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Button, Input, Label

from p2p.bots import LEVELS
from p2p.games import wording_of
from p2p.net.addresses import parse_address
from p2p.net.code import parse_code
from p2p.phrases import sentence
from p2p.ui.screen.lines import clickable, row, text
from p2p.ui.screen.look import CHOSEN, QUIET
from protocol.errors import UndercupError
from protocol.games import DEFAULT_GAME, GAMES, house_rules
from protocol.limits import MAX_SEATS
from protocol.options import HouseRules, Option
from protocol.text import check_name

_GAMES = {game.title: game.name for game in GAMES.values()}


class Choice(Widget, can_focus=True):
    """One of a few words, all in sight."""

    BINDINGS: ClassVar[list[BindingType]] = [("left", "step(-1)"), ("right,space", "step(1)")]
    value: reactive[str] = reactive("")

    def __init__(self, values: Sequence[str], value: str, id: str) -> None:
        super().__init__(id=id)
        self._values = values
        self.set_reactive(Choice.value, value)

    def render(self) -> Content:
        return row(
            *(
                clickable(text(f" {value} ", CHOSEN if value == self.value else QUIET), value)
                for value in self._values
            )
        )

    def action_step(self, step: int) -> None:
        self.value = self._values[(self._values.index(self.value) + step) % len(self._values)]

    def on_click(self, event: events.Click) -> None:
        self.value = event.style.meta.get("action", self.value)


def _field(label: str, control: Widget, hint: str = "") -> Horizontal:
    return Horizontal(
        Label(text(label), classes="label"),
        control,
        Label(text(hint), classes="hint"),
        classes="field",
    )


def _entry(id: str, value: str = "", classes: str = "") -> Input:
    return Input(value, id=id, classes=classes, compact=True)


def _rule_field(game: str, option: Option) -> Horizontal:
    id = f"{game}-{option.name}"
    if isinstance(option.values, range):
        return _field(option.name, _entry(id, option.default, "number"), option.meaning)
    return _field(option.name, Choice(option.values, option.default, id), option.meaning)


class Form(Screen[list[str] | None]):
    """Enter sends it from any field, so the defaults are one key away."""

    AUTO_FOCUS = "Choice, Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("enter", "send"),
        ("escape", "dismiss(None)"),
        ("up", "app.focus_previous"),
        ("down", "app.focus_next"),
    ]
    heading: ClassVar[str]
    verb: ClassVar[str]

    def __init__(self, player: str) -> None:
        super().__init__()
        self._player = player

    @abstractmethod
    def fields(self) -> ComposeResult: ...

    @abstractmethod
    def arguments(self) -> list[str]:
        """Raises `UndercupError`, with the cursor on the field to mend."""

    def compose(self) -> ComposeResult:
        yield Label(self.heading, classes="heading")
        with _Fields():
            yield from self.fields()
        yield Label(id="problem")
        with Horizontal(classes="buttons"):
            yield Button(f"Enter: {self.verb}", action="screen.send", compact=True, id="send")
            yield Button("Esc: back", action="screen.dismiss(None)", compact=True)
            yield Label("↑↓ move   ←→ change", classes="hint")

    def read(self, id: str) -> str:
        """A field's value. The cursor follows, and so stays on the first field that is refused."""
        field = self.query_one(f"#{id}")
        assert isinstance(field, Choice | Input)
        self._last_read = field
        return field.value.strip()

    def read_number(self, id: str, values: range) -> int:
        return int(Option(id, "", values, "").tidy(self.read(id)))

    def name_field(self) -> Horizontal:
        return _field("Your name", _entry("name", self._player))

    def name_argument(self) -> str:
        name = self.read("name")
        check_name(name)
        return f"--name={name}"

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        # With :focus-within in the style sheet, the mark stays on the first field.
        for field in self.query(".field"):
            field.set_class(field is event.widget.parent, "current")

    def on_input_submitted(self) -> None:
        self.action_send()

    def action_send(self) -> None:
        try:
            arguments = self.arguments()
        except UndercupError as error:
            self.query_one("#problem", Label).update(text(f"! {sentence(str(error))}"))
            self._last_read.focus()
        else:
            self.dismiss(arguments)


class _Fields(VerticalScroll, can_focus=False, inherit_bindings=False):
    """Scrolls to follow the cursor, and leaves the arrow keys to the form."""


class _GameForm(Form):
    @abstractmethod
    def seat_fields(self) -> ComposeResult: ...

    def fields(self) -> ComposeResult:
        yield _field("Game", Choice(tuple(_GAMES), GAMES[DEFAULT_GAME].title, "game"))
        yield Label(id="pitch")
        yield from self.seat_fields()
        yield _field("Bots' level", Choice(LEVELS, "normal", "level"))
        yield self.name_field()
        yield Label("House rules", classes="section")
        yield Label(id="tip")
        for game, options in ((each.name, each.options) for each in GAMES.values()):
            yield Vertical(*(_rule_field(game, option) for option in options), id=game)

    def on_mount(self) -> None:
        self.watch(self.query_one("#game", Choice), "value", self._show_game)

    def _show_game(self, title: str) -> None:
        chosen = _GAMES[title]
        wording = wording_of(chosen)
        self.query_one("#pitch", Label).update(wording.pitch(house_rules(chosen)))
        self.query_one("#tip", Label).update(wording.tip)
        self.query_one("#tip").display = bool(wording.tip)
        for game in GAMES:
            self.query_one(f"#{game}").display = game == chosen

    def read_rules(self) -> tuple[HouseRules, list[str]]:
        """The rules, and the arguments for those that were changed."""
        game = _GAMES[self.read("game")]
        changed = {}
        for option in GAMES[game].options:
            value = option.tidy(self.read(f"{game}-{option.name}"))
            if value != option.default:
                changed[option.name] = value
        return house_rules(game, changed), [f"--rule={k}={v}" for k, v in changed.items()]


class PlayForm(_GameForm):
    heading = "Play against bots"
    verb = "play"

    def seat_fields(self) -> ComposeResult:
        yield _field("Bots", _entry("bots", "2", "number"), "how many play against you")

    def arguments(self) -> list[str]:
        rules, changed = self.read_rules()
        bots = self.read_number("bots", range(rules.fewest_seats - 1, MAX_SEATS))
        level = f"--level={self.read('level')}"
        return ["play", rules.game, f"--bots={bots}", level, self.name_argument(), *changed]


class OpenForm(_GameForm):
    heading = "Open a table"
    verb = "open"

    def seat_fields(self) -> ComposeResult:
        yield _field("Seats", _entry("seats", "3", "number"), "you and any bots included")
        yield _field("Bots", _entry("bots", "0", "number"), "they run on this machine")

    def arguments(self) -> list[str]:
        rules, changed = self.read_rules()
        seats = self.read_number("seats", range(rules.fewest_seats, MAX_SEATS + 1))
        bots = self.read_number("bots", range(seats))
        with_bots = [f"--bots={bots}", f"--level={self.read('level')}"] if bots else []
        return ["open", rules.game, f"--seats={seats}", *with_bots, self.name_argument(), *changed]


class WatchForm(Form):
    heading = "Watch a table"
    verb = "watch"

    def fields(self) -> ComposeResult:
        yield _field("Code", _entry("code"), "such as 7-amber-otter-lamp")
        yield _field("Address", _entry("address"), "only if the code finds nothing")

    def table_arguments(self) -> list[str]:
        code = str(parse_code(self.read("code")))
        address = self.read("address")
        return [code, f"--at={parse_address(address)}"] if address else [code]

    def arguments(self) -> list[str]:
        return ["watch", *self.table_arguments()]


class JoinForm(WatchForm):
    heading = "Join a table"
    verb = "join"

    def fields(self) -> ComposeResult:
        yield from super().fields()
        yield self.name_field()

    def arguments(self) -> list[str]:
        return ["join", *self.table_arguments(), self.name_argument()]
