"""The theme, and the app that both the menu and the table start from."""

import os
from typing import ClassVar, TypeVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.theme import Theme

from p2p.ui.screen.driver import SteadyDriver

Result = TypeVar("Result")

_THEME = Theme(
    name="undercup",
    primary="#8fc7b0",
    secondary="#3f9470",
    accent="#f2c14e",
    success="#7fdc8f",
    error="#ff8272",
    foreground="#f1ede2",
    background="#121615",
    surface="#1f2926",
    panel="#1d4434",
    variables={"foreground-muted": "#9aa59f"},
)


class UndercupApp(App[Result]):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False  # a double click on a die would select the text around it
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+l", "redraw", priority=True)]

    def __init__(self) -> None:
        # Under NO_COLOR Textual paints a theme in greys, unless it uses the terminal's own colours.
        super().__init__(SteadyDriver, ansi_color=True if "NO_COLOR" in os.environ else None)
        self.register_theme(_THEME)
        self.theme = "ansi-dark" if self.no_color else _THEME.name
        self.animation_level = "none"

    def action_redraw(self) -> None:
        self.refresh(layout=True)

    async def drained(self) -> None:
        """Waits until the terminal has taken all that was drawn."""
        if isinstance(self._driver, SteadyDriver):
            await self._driver.output.drained()
