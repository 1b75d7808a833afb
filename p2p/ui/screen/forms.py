"""The forms: the menu's, which give command-line arguments, and the table's, for a proposal."""

from abc import abstractmethod
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import Screen
from textual.widgets import Button, Input, Label

from p2p.bots import LEVELS
from p2p.frontend import Proposal
from p2p.games import wording_of
from p2p.kit.screen.lines import text
from p2p.net.addresses import parse_address
from p2p.net.code import parse_invitation
from p2p.phrases import sentence
from p2p.ui.screen.fields import Choice, Entry, NumberEntry, field
from p2p.ui.screen.nearby import FindTables, NearbyTables
from protocol.errors import UndercupError
from protocol.games import DEFAULT_GAME, GAMES, house_rules
from protocol.limits import MAX_SEATS
from protocol.options import EVERY_TABLE, HouseRules, Option
from protocol.text import check_name

Result = TypeVar("Result")

_USUAL = ("dice", "stake")  # the rules that people change most, which come first
_GAMES = {game.title: game.name for game in GAMES.values()}


def _entry(id: str, value: str = "") -> Entry:
    return Entry(value, id=id, compact=True)


def _rule_field(game: str, option: Option, value: str) -> Horizontal:
    wording, owner = wording_of(game), "table" if option in EVERY_TABLE else game
    label = wording.rule_labels.get(option.name) or option.name.replace("-", " ")
    id, label = f"{owner}-{option.name}", wording.own_words(game, label).capitalize()
    meaning = wording.own_words(game, option.meaning)
    if isinstance(option.values, range):
        return field(label, NumberEntry(option.values, value, id, option.number), meaning)
    return field(label, Choice(option.values, value, id), meaning)


class Form(Screen[Result | None]):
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

    def __init__(self, player: str = "") -> None:
        super().__init__()
        self._player = player

    @abstractmethod
    def fields(self) -> ComposeResult: ...

    @abstractmethod
    def arguments(self) -> Result:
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
        control = self.query_one(f"#{id}")
        assert isinstance(control, Choice | Input)
        self._last_read = control
        return control.value.strip()

    def read_number(self, id: str, values: range) -> int:
        return int(Option(id, "", values, "").tidy(self.read(id)))

    def name_field(self) -> Horizontal:
        return field("Your name", _entry("name", self._player))

    def name_argument(self) -> str:
        name = self.read("name")
        check_name(name)
        return f"--name={name}"

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        # With :focus-within in the style sheet, the mark stays on the first field.
        for each in self.query(".field"):
            each.set_class(each is event.widget.parent, "current")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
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


class _GameForm(Form[Result]):
    """The rules that every table has are asked once, and so outlast a change of game."""

    _from = house_rules(DEFAULT_GAME)

    def game_fields(self) -> ComposeResult:
        yield field("Game", Choice(tuple(_GAMES), self._from.title, "game"))
        yield Label(id="pitch")

    def _rules(self, are_usual: bool) -> ComposeResult:
        for name, game in GAMES.items():
            values = dict((self._from if name == self._from.game else game.rules()).settings)
            own = (each for each in game.own_options if (each.name in _USUAL) == are_usual)
            fields = (_rule_field(name, each, values[each.name]) for each in own)
            yield Vertical(*fields, classes=f"of-{name}")
        for option in EVERY_TABLE:
            if (option.name in _USUAL) == are_usual:
                yield _rule_field(self._from.game, option, dict(self._from.settings)[option.name])

    def usual_rules(self) -> ComposeResult:
        return self._rules(are_usual=True)

    def other_rules(self) -> ComposeResult:
        yield Label("House rules", classes="section")
        yield Label(id="tip")
        yield from self._rules(are_usual=False)

    def on_mount(self) -> None:
        self.watch(self.query_one("#game", Choice), "value", self._show_game)

    def _show_game(self, title: str) -> None:
        chosen = _GAMES[title]
        wording = wording_of(chosen)
        self.query_one("#pitch", Label).update(wording.pitch(house_rules(chosen)))
        self.query_one("#tip", Label).update(wording.tip)
        self.query_one("#tip").display = bool(wording.tip)
        for game in GAMES:
            self.query(f".of-{game}").set(display=game == chosen)

    def read_rules(self) -> HouseRules:
        game, chosen = _GAMES[self.read("game")], {}
        for option in GAMES[game].options:
            owner = "table" if option in EVERY_TABLE else game
            chosen[option.name] = option.tidy(self.read(f"{owner}-{option.name}"))
        return house_rules(game, chosen)


class ProposalForm(_GameForm[Proposal]):
    heading = "Propose the next game"
    verb = "propose"

    def __init__(self, on_offer: HouseRules) -> None:
        super().__init__()
        self._from = on_offer

    def fields(self) -> ComposeResult:
        yield from self.game_fields()
        yield from self.usual_rules()
        yield from self.other_rules()

    def arguments(self) -> Proposal:
        rules = self.read_rules()
        return Proposal(rules.game, dict(rules.changed))


class _SeatsForm(_GameForm[list[str]]):
    @abstractmethod
    def seat_fields(self) -> ComposeResult: ...

    def fields(self) -> ComposeResult:
        yield from self.game_fields()
        yield from self.seat_fields()
        yield field("Bots' level", Choice(LEVELS, "normal", "level"))
        yield self.name_field()
        yield from self.usual_rules()
        yield from self.other_rules()


def _flags(rules: HouseRules) -> list[str]:
    return [f"--rule={name}={value}" for name, value in rules.changed]


class PlayForm(_SeatsForm):
    heading = "Play against bots"
    verb = "play"

    def seat_fields(self) -> ComposeResult:
        yield field(
            "Bots", NumberEntry(range(1, MAX_SEATS), "2", "bots"), "how many play against you"
        )

    def arguments(self) -> list[str]:
        rules = self.read_rules()
        bots = self.read_number("bots", range(rules.fewest_seats - 1, MAX_SEATS))
        level = f"--level={self.read('level')}"
        return ["play", rules.game, f"--bots={bots}", level, self.name_argument(), *_flags(rules)]


class OpenForm(_SeatsForm):
    heading = "Open a table"
    verb = "open"

    def seat_fields(self) -> ComposeResult:
        yield field(
            "Seats", NumberEntry(range(2, MAX_SEATS + 1), "3", "seats"), "you and any bots included"
        )
        yield field("Bots", NumberEntry(range(MAX_SEATS), "0", "bots"), "they run on this machine")

    def arguments(self) -> list[str]:
        rules = self.read_rules()
        seats = self.read_number("seats", range(rules.fewest_seats, MAX_SEATS + 1))
        bots = self.read_number("bots", range(seats))
        with_bots = [f"--bots={bots}", f"--level={self.read('level')}"] if bots else []
        return [
            "open",
            rules.game,
            f"--seats={seats}",
            *with_bots,
            self.name_argument(),
            *_flags(rules),
        ]


class WatchForm(Form[list[str]]):
    heading = "Watch a table"
    verb = "watch"

    def fields(self) -> ComposeResult:
        yield field("Code", _entry("code"), "such as 7-amber-otter-lamp")
        yield field("Address", _entry("address"), "only if the code finds nothing")

    def table_arguments(self) -> list[str]:
        code, pasted = parse_invitation(self.read("code"))
        address = parse_address(typed) if (typed := self.read("address")) else pasted
        return [str(code), f"--at={address}"] if address else [str(code)]

    def arguments(self) -> list[str]:
        return ["watch", *self.table_arguments()]


class JoinForm(WatchForm):
    heading = "Join a table"
    verb = "join"

    def __init__(self, player: str, find_tables: FindTables | None) -> None:
        super().__init__(player)
        self._find_tables = find_tables

    def fields(self) -> ComposeResult:
        yield from super().fields()
        yield self.name_field()
        if self._find_tables:
            yield Label("Tables nearby", classes="section")
            yield NearbyTables(self._find_tables)

    def arguments(self) -> list[str]:
        return ["join", *self.table_arguments(), self.name_argument()]
