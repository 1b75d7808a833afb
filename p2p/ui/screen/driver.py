"""Textual's terminal driver, changed so that no terminal can stop or crash the seat.

Its own blocks the event loop when output backs up, hangs on exit once the terminal is closed, and
fails on input that is not UTF-8.
"""

import asyncio
import codecs
import contextlib
import os
import select
import sys
import threading
from functools import cached_property

from textual import events

from p2p.ui.spool import Spool

if sys.platform == "win32":
    from textual.drivers.windows_driver import WindowsDriver as PlatformDriver
else:
    from textual.drivers.linux_driver import LinuxDriver as PlatformDriver

_BEHIND = 2**16  # characters of unwritten output, at which drawing stops
_CLOSING_SECONDS = 0.3
_MAX_SIDE = 2000  # cells; a report of a larger window is noise, and would take all memory to draw


class SteadyDriver(PlatformDriver):
    _catching_up: asyncio.Task[None] | None = None

    @cached_property
    def output(self) -> Spool:
        assert self._file is not None
        return Spool(self._file, on_broken=self._terminal_closed)

    def write(self, data: str) -> None:
        self.output.write(data)
        if self.output.backlog > _BEHIND:
            self._loop.call_soon_threadsafe(self._stop_drawing)

    def close(self) -> None:
        # So that the shell's screen is back before anything else is printed.
        self.output.wait(_CLOSING_SECONDS)
        super().close()

    def _stop_drawing(self) -> None:
        if self._catching_up is None or self._catching_up.done():
            self._catching_up = asyncio.create_task(self._catch_up())

    async def _catch_up(self) -> None:
        with self._app.batch_update():
            await self.output.drained()
        self._app.refresh(layout=True)

    def _terminal_closed(self) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed already
            self._loop.call_soon_threadsafe(self._app.call_later, self._app.exit)

    if sys.platform != "win32":  # where the console hands over characters, not bytes

        def run_input_thread(self) -> None:
            from textual._xterm_parser import XTermParser

            parser = XTermParser()
            decode = codecs.getincrementaldecoder("utf-8")("replace").decode
            # After SIGSTOP and SIGCONT Textual starts a second reader, and never stops the first.
            while not self.exit_event.is_set() and threading.current_thread() is self._key_thread:
                if (data := self._read()) is None:
                    return self._terminal_closed()
                try:
                    text = decode(data)
                    messages = [*(parser.feed(text) if text else ()), *parser.tick()]
                except Exception:  # it raises all sorts on malformed escape sequences
                    parser, messages = XTermParser(), []
                for message in messages:
                    if not (isinstance(message, events.Resize) and max(message.size) > _MAX_SIDE):
                        self.process_message(message)

        def _read(self) -> bytes | None:
            """What arrives within a moment, or None if the terminal has gone."""
            try:
                if not select.select([self.fileno], [], [], 0.1)[0]:
                    return b""
                return os.read(self.fileno, 4096) or None
            except BlockingIOError:
                return b""
            except OSError:
                return None
