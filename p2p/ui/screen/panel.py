"""The one kind of widget on the table: a rectangle that a function fills with lines."""

from collections.abc import Callable

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from p2p.kit.screen.lines import BLANK
from p2p.ui.screen.state import TableState

Draw = Callable[[TableState, int, int], list[Content]]


class Acted(Message):
    """The mouse did something that has the same meaning as a key."""

    def __init__(self, action: str, event: events.MouseEvent) -> None:
        super().__init__()
        self.action = action
        self.time = event.time


class Panel(Widget):
    def __init__(self, state: TableState, draw: Draw, id: str, wheel: str = "") -> None:
        super().__init__(id=id)
        self._state = state
        self._draw = draw
        self._wheel = wheel
        self._content = BLANK

    def redraw(self) -> None:
        """Paints only if something is different."""
        width, height = self.size
        if not width or not height:
            self._content = BLANK
            return
        lines = self._draw(self._state, width, height)[:height]
        content = Content("\n").join(line.truncate(width, ellipsis=True) for line in lines)
        if not content.is_same(self._content):
            self._content = content
            self.refresh()

    def render(self) -> Content:
        return self._content

    def on_resize(self) -> None:
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        # Not on release: by then another button may lie under the pointer.
        if event.button == 1 and (action := event.style.meta.get("action")):
            self.post_message(Acted(action, event))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.post_message(Acted(f"{self._wheel}up", event))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.post_message(Acted(f"{self._wheel}down", event))
