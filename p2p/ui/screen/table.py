"""The full-screen table, as a front end."""

import time
from collections.abc import Callable

from p2p.frontend import Submit
from p2p.invocation import command_at_home
from p2p.ui import leaving, wording
from p2p.ui.lines import LineWriter
from p2p.ui.past_game import Shelf
from p2p.ui.screen.app import TableApp
from p2p.ui.screen.state import TableState
from protocol.errors import UndercupError
from protocol.events import Event


class ScreenFailed(UndercupError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"the full-screen table failed ({reason}). An unfinished game is saved: "
            f"`{command_at_home('resume', '--ui', 'plain')}` takes your seat again"
        )


class ScreenFrontEnd:
    def __init__(
        self,
        read_input: bool,
        clock: Callable[[], float] = time.monotonic,
        bell: bool = True,
        shelf: Shelf | None = None,
    ) -> None:
        self.stays = self.is_attended = read_input
        self.state = TableState(read_input, clock, bell, shelf)
        self.app: TableApp | None = None
        self._closed = False
        self._failure: Exception | None = None

    def show(self, event: Event) -> None:
        """Only notes the event. It is drawn later, in the app's own task."""
        try:
            self.state.apply(event)
        except Exception as error:
            # The seat must finish saving and sending its batch, so `run` reports this instead.
            self._failure = error
            self.close()
        else:
            if self.app:
                self.app.state_changed()

    async def run(self, submit: Submit) -> None:
        if not self._closed:
            self.app = TableApp(self.state, submit)
            await self.app.run_async()
            await self.app.drained()
        if self._failure:
            raise ScreenFailed(repr(self._failure)) from self._failure
        if self.app and self.app.return_code:
            raise ScreenFailed("see above")
        await self._print_result()

    def close(self) -> None:
        self._closed = True
        if self.app:
            self.app.finish()

    async def _print_result(self) -> None:
        """The full screen vanishes with the program, and a bot's seat leaves at once."""
        view, writer = self.state.view, LineWriter()
        # A pending result may have been settled since.
        is_settled = view.evening.scores is not None and not view.evening.scores.owing
        is_stale = is_settled and view.end and view.end.owing
        if view.end and not is_stale:
            writer.write(*wording.describe(view.end, view))
        balance = leaving.balance(view, self.state.resigned)
        if scores := view.evening.scores:
            writer.write(*["Before this game:"] * bool(balance), *wording.describe(scores, view))
        writer.write(*balance)
        if receipt := view.evening.receipt:
            writer.write(*wording.describe(receipt, view))
        writer.write(*self.state.shelf.way_back(view))
        await writer.drained()
