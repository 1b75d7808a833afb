"""Output that never makes its writer wait.

Ctrl-S, a pipe that nobody reads, or a click in a Windows console stops a write for as long as it
likes. A seat that waited for it would stop voting, and be put out of the game.
"""

import asyncio
import codecs
import io
import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import TextIO

MAX_BACKLOG = 2**22  # characters
_POLL_SECONDS = 0.005


class Spool:
    """Writes on a thread. Past `MAX_BACKLOG` the oldest text is dropped.

    `gap` words what stands in its place, given the number of lines. `on_broken` is called, on any
    thread, if the output can take no more.
    """

    def __init__(
        self,
        stream: TextIO,
        gap: Callable[[int], str] = lambda lines: "",
        on_broken: Callable[[], object] = lambda: None,
    ) -> None:
        self.backlog = 0  # characters that are not written yet
        self.broken = False
        self._stream, self._gap, self._on_broken = stream, gap, on_broken
        self.encoding = stream.encoding or "utf-8"
        self._encode = codecs.getincrementalencoder(self.encoding)("backslashreplace").encode
        self._waiting: deque[str] = deque()
        self._dropped_lines = 0
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    def write(self, text: str) -> None:
        try:
            descriptor = self._stream.fileno()
        except io.UnsupportedOperation:  # it is in memory, so it cannot block
            self._stream.write(text)
            return self._stream.flush()
        with self._changed:
            if self.broken or not text:
                return
            self._waiting.append(text)
            self.backlog += len(text)
            while self.backlog > MAX_BACKLOG and len(self._waiting) > 1:
                oldest = self._waiting.popleft()
                self.backlog -= len(oldest)
                self._dropped_lines += oldest.count("\n")
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, args=(descriptor,), daemon=True)
                self._thread.start()
            self._changed.notify_all()

    def wait(self, seconds: float | None = None) -> None:
        """Blocks until all is written, or for this long."""
        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        with self._changed:
            while self.backlog and time.monotonic() < deadline:
                self._changed.wait(0.05)  # in short spells, or Windows would not act on Ctrl-C

    async def drained(self, down_to: int = 0) -> None:
        while self.backlog > down_to:
            await asyncio.sleep(_POLL_SECONDS)

    def _run(self, descriptor: int) -> None:
        try:
            # Unbuffered, and on its own descriptor: stuck here, it holds no lock that exit needs.
            own = os.dup(descriptor)
            try:
                # A file that is opened on a Windows console never closes its descriptor.
                with open(own, "wb", buffering=0, closefd=False) as output:
                    while self._write_some(output):
                        pass
            finally:
                os.close(own)
        except OSError:
            with self._changed:
                self.broken, self.backlog = True, 0
                self._waiting.clear()
                self._changed.notify_all()
            self._on_broken()

    def _write_some(self, output: io.RawIOBase) -> bool:
        """False when the thread has been idle for a while, and should end."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._waiting, 1):
                self._thread = None
                return False
            texts, size = [], 0
            while self._waiting and size < io.DEFAULT_BUFFER_SIZE:
                texts.append(self._waiting.popleft())
                size += len(texts[-1])
            if self._dropped_lines:
                texts.insert(0, self._gap(self._dropped_lines))
                self._dropped_lines = 0
        rest = memoryview(self._encode("".join(texts).replace("\n", os.linesep)))
        while rest:
            if (written := output.write(rest)) is None:  # another program left it non-blocking
                time.sleep(_POLL_SECONDS)
            rest = rest[written:]
        with self._changed:
            self.backlog -= size
            self._changed.notify_all()
        return True
