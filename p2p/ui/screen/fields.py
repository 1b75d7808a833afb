"""The widgets that a form is filled in with, and the chat line."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.reactive import reactive
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Input, Label, OptionList

from p2p.kit.screen.colours import CHOSEN, QUIET
from p2p.kit.screen.lines import clickable, row, text
from protocol.options import whole_number
from protocol.text import is_control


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


def one_line(pasted: str) -> str:
    return " ".join(filter(None, map(str.strip, pasted.expandtabs(1).splitlines())))


def typed_text(event: events.Key) -> str:
    """Textual would drop the joiners, the wide spaces, and any emoji newer than this Python."""
    return "".join(each for each in event.character or "" if not is_control(each))


class Entry(Input):
    """Takes any character, and all of a paste, where Textual's own keeps only the first line."""

    def on_key(self, event: events.Key) -> None:
        if not event.is_printable and (typed := typed_text(event)):
            event.stop()
            self.replace(typed, *self.selection)

    def on_paste(self, event: events.Paste) -> None:
        event.text = one_line(event.text) if len(event.text.splitlines()) > 1 else event.text


class NumberEntry(Entry):
    BINDINGS: ClassVar[list[BindingType]] = [("left", "step(-1)"), ("right", "step(1)")]

    def __init__(
        self, values: range, value: str, id: str, read: Callable[[str], int | None] = whole_number
    ) -> None:
        super().__init__(value, id=id, compact=True)
        self._values, self._read = values, read

    def action_step(self, step: int) -> None:
        typed = self._read(self.value.strip().lower())
        number = 0 if typed is None else typed + step
        self.value = str(min(max(number, self._values[0]), self._values[-1]))
        self.select_all()


def field(label: str, control: Widget, hint: str = "") -> Horizontal:
    return Horizontal(
        Label(text(label), classes="label"),
        control,
        Label(text(hint), classes="hint"),
        classes="field",
    )


class Choices(OptionList):
    """Shows the cursor in reverse video, which Textual drops from a list's style sheet."""

    def get_visual_style(self, *component_classes: str, partial: bool = False) -> Style:
        style = super().get_visual_style(*component_classes, partial=partial)
        is_cursor = "option-list--option-highlighted" in component_classes
        return style + Style(reverse=True) if is_cursor else style
