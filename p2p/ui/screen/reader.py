"""A page of a report, to scroll through."""

from collections.abc import Sequence

from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from p2p.kit.screen.lines import BLANK, report


class Reader(ScrollView, can_focus=False):
    """Paints only the rows in view, since the seat shares this loop and a page may be long."""

    _lines: Sequence[str] = ()
    _rows: Sequence[Content] = ()

    def show(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self.on_resize()
        self.scroll_home(animate=False, immediate=True)

    def on_resize(self) -> None:
        width = self.scrollable_content_region.width
        self._rows = report(self._lines, width) if width else ()
        self.virtual_size = Size(width, len(self._rows))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        at, width = self.scroll_offset.y + y, self.scrollable_content_region.width
        row = self._rows[at] if at < len(self._rows) else BLANK
        padded = row.truncate(width, pad=True)
        return Visual.to_strips(self, padded, width, 1, self.visual_style)[0]
