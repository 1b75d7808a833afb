"""What the front ends that read and write lines have in common."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

from p2p.frontend import Between, Leave, Lobby, Queued, Roster, Submit
from p2p.ui.lines import Line, LineReader, LineWriter
from p2p.ui.spool import MAX_BACKLOG
from protocol.events import Error, Event, Start


class LineFrontEnd(ABC):
    """Hands each line of input to `take`, in order, and leaves the table at the end of input."""

    stays = False
    # A spectator has no moves to pipe in, so the end of such input must not end the watching.
    is_spectator = False

    def __init__(
        self, read_input: bool, stdin: TextIO | None = None, stdout: TextIO | None = None
    ) -> None:
        self._reader = LineReader(stdin) if read_input else None
        self._writer = LineWriter(stdout, self.gap_line)
        self._closed = asyncio.Event()
        self._changed = asyncio.Event()
        self._at_table = False

    @abstractmethod
    def tell(self, event: Event) -> None: ...

    @abstractmethod
    async def take(self, line: Line, submit: Submit) -> None: ...

    async def finish(self) -> None:  # noqa: B027
        """Writes any last words, once the table is closed."""

    def gap_line(self, sentence: str) -> str:
        """The line that tells of lost output. It is asked for on another thread."""
        return sentence

    @property
    def is_terminal(self) -> bool:
        return self._reader is not None and self._reader.is_terminal

    def show(self, event: Event) -> None:
        self._at_table |= isinstance(event, Lobby | Roster | Start | Queued | Between)
        self.tell(event)
        self._changed.set()

    def close(self) -> None:
        self._closed.set()

    async def until(self, condition: Callable[[], object]) -> None:
        """Waits for an event that makes `condition` true."""
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    async def run(self, submit: Submit) -> None:
        # With nobody left to read the output, the seat is better left to be resumed.
        loop = asyncio.get_running_loop()

        def leave() -> None:
            with suppress(RuntimeError):  # the loop has closed already
                loop.call_soon_threadsafe(submit, Leave())

        self._writer.on_broken = leave
        if self._writer.broken:
            submit(Leave())
        reading = asyncio.create_task(self._read(submit))
        closing = asyncio.create_task(self._closed.wait())
        try:
            for finished in asyncio.as_completed((reading, closing)):
                await finished
                if self._closed.is_set():
                    break
        finally:
            reading.cancel()
            closing.cancel()
        await self.finish()
        await self._writer.drained()

    async def _read(self, submit: Submit) -> None:
        if self._reader is None:
            return
        self._reader.start()
        # Piped input is there before the table is. Taken at once, its commands would be lost,
        # and its end would hide why a table could not be joined.
        await self.until(lambda: self._at_table or self.is_terminal or self.is_spectator)
        while (line := await self._reader.next_line()) is not None:
            if line.refusal:
                self.tell(Error(None, line.refusal))
            else:
                await self.take(line, submit)
            # The answers to a flood of input must not crowd out what happens at the table.
            await self._writer.drained(MAX_BACKLOG // 2)
        if self.is_terminal or not self.is_spectator:
            submit(Leave())
