"""Textual's terminal driver, changed so that no terminal can stop or crash the seat.

Its own blocks the event loop when output backs up, hangs on exit once the terminal is closed, fails
on input that is not UTF-8, makes keys out of broken sequences, and leaves its signal handlers
behind. This file uses its private names, which is why `pyproject.toml` bounds its version.
"""

import asyncio
import contextlib
import os
import re
import select
import signal
import sys
import threading
import time
from functools import cached_property
from typing import Any

from p2p.ui.screen.keyboard import Keyboard
from p2p.ui.spool import Spool

if sys.platform == "win32":
    from textual.drivers import win32
    from textual.drivers.windows_driver import WindowsDriver as PlatformDriver

    from p2p.ui.screen.windows_console import ConsoleReader

    win32.EventMonitor = ConsoleReader  # type: ignore[misc]
    _TAKEN_SIGNALS: tuple[int, ...] = ()
else:
    from textual.drivers.linux_driver import LinuxDriver as PlatformDriver

    _TAKEN_SIGNALS = (signal.SIGTSTP, signal.SIGCONT)

# In kitty's keyboard mode a bare Shift is a key, and an input method's text comes as numbers.
_KITTY_MODE = re.compile(r"\x1b\[(>[0-9]+|<)u")
_BEHIND = 2**16  # characters of unwritten output, at which drawing stops
_CLOSING_SECONDS = 0.3


class SteadyDriver(PlatformDriver):
    _catching_up: asyncio.Task[None] | None = None

    def __init__(self, *args: Any, **options: Any) -> None:
        self._handlers_before = {each: signal.getsignal(each) for each in _TAKEN_SIGNALS}
        super().__init__(*args, **options)

    @cached_property
    def output(self) -> Spool:
        assert self._file is not None
        return Spool(self._file, on_broken=self._terminal_closed)

    def write(self, data: str) -> None:
        if not _KITTY_MODE.fullmatch(data):
            self.output.write(data)
        if self.output.backlog > _BEHIND:
            self._loop.call_soon_threadsafe(self._stop_drawing)

    def close(self) -> None:
        # So that the shell's screen is back before anything else is printed.
        self.output.wait(_CLOSING_SECONDS)
        super().close()
        for number, handler in self._handlers_before.items():
            signal.signal(number, handler)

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

    if sys.platform != "win32":

        def suspend_application_mode(self) -> None:
            """Unlike `close`, it keeps the handler that will bring the table back."""
            self.stop_application_mode()
            self.output.wait(_CLOSING_SECONDS)
            super().close()

        def resume_application_mode(self) -> None:
            # After a SIGSTOP the terminal is still raw, and Textual would restore that on exit.
            shells_modes = self.attrs_before
            super().resume_application_mode()
            self.attrs_before = shells_modes
            self._loop.call_soon_threadsafe(self._app.call_later, self._app.refresh)

        def run_input_thread(self) -> None:
            keyboard = Keyboard("utf-8")
            # After SIGSTOP and SIGCONT Textual starts a second reader, and never stops the first.
            while not self.exit_event.is_set() and threading.current_thread() is self._key_thread:
                if (data := self._read()) is None:
                    return self._terminal_closed()
                for message in keyboard.feed(data, time.monotonic()):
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
