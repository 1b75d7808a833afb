"""The open tables on the LAN, listed for as long as the join form is open."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias

from textual.content import Content
from textual.widgets import Label

from p2p.kit.screen.colours import QUIET
from p2p.kit.screen.lines import text
from p2p.phrases import standing_alone
from protocol.errors import UndercupError

FindTables: TypeAlias = Callable[[], Awaitable[Sequence[str]]]  # a line for each

_REST_SECONDS = 1.0
_MOST = 8


class NearbyTables(Label):
    def __init__(self, find: FindTables) -> None:
        super().__init__(text("Looking…", QUIET))
        self._find = find

    def on_mount(self) -> None:
        self.run_worker(self._keep_looking())

    async def _keep_looking(self) -> None:
        while True:
            try:
                tables = await self._find()
            except UndercupError as error:
                return self.update(text(standing_alone(str(error)), QUIET))
            lines = [text(standing_alone(table), "bold") for table in tables[:_MOST]]
            advice = (
                "A code is the table's number and three words, which its players will tell you."
            )
            if not tables:
                advice = "None is waiting for players. One that has started still takes its code."
            self.update(Content("\n").join([*lines, text(advice, QUIET)]))
            await asyncio.sleep(_REST_SECONDS)
