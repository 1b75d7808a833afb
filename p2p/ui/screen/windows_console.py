"""Reads a Windows console through `Keyboard`.

Textual's own reader decodes each read by itself, and dies in silence when the two halves of an
emoji come in different ones. No key works after that, not even Ctrl-C.
"""

import sys
import time
from ctypes import byref, wintypes

from textual.events import Event

from p2p.ui.screen.keyboard import Keyboard

assert sys.platform == "win32"

from textual.drivers import win32  # noqa: E402

_KEY, _RESIZE = 1, 4  # kinds of input record
_RECORDS = 1024
_WAIT_MILLISECONDS = 50


class ConsoleReader(win32.EventMonitor):
    def run(self) -> None:
        keyboard, console = Keyboard("utf-16-le"), win32.GetStdHandle(win32.STD_INPUT_HANDLE)
        records = (win32.INPUT_RECORD * _RECORDS)()
        while not self.exit_event.is_set():
            count, typed = wintypes.DWORD(0), ""
            if win32.wait_for_handles([console], _WAIT_MILLISECONDS) is not None:
                win32.KERNEL32.ReadConsoleInputW(console, byref(records), _RECORDS, byref(count))
            for record in records[: count.value]:
                if record.EventType == _KEY and record.Event.KeyEvent.bKeyDown:
                    typed += record.Event.KeyEvent.uChar.UnicodeChar
                elif record.EventType == _RESIZE:
                    size = record.Event.WindowBufferSizeEvent.dwSize
                    self.on_size_change(size.X, size.Y)
            # A bare Shift or Alt comes as a NUL.
            data = typed.replace("\0", "").encode("utf-16-le", "surrogatepass")
            for message in keyboard.feed(data, time.monotonic()):
                if isinstance(message, Event):
                    self.process_event(message)
