"""Standard input and output as lines, on any platform, from a terminal, a pipe or a file."""

import asyncio
import io
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TextIO

from p2p.ui.spool import Spool
from protocol.text import is_control

MAX_LINE_BYTES = 64 * 1024
_LINES_AHEAD = 1024
_LINE_END = re.compile(rb"\r\n|\r|\n")


@dataclass(frozen=True)
class Line:
    text: str | None  # None if the line was too long to keep
    at: float  # when it arrived, in monotonic seconds
    refusal: str = ""  # why its bytes are not text, if they are not


def split_lines(chunks: Iterator[bytes]) -> Iterator[bytes | None]:
    """Each line as soon as it ends, or None for one that is too long."""

    def kept(line: bytes) -> bytes | None:
        return line if len(line) <= MAX_LINE_BYTES else None

    pending, after_return = b"", False
    for chunk in filter(None, chunks):
        fresh = chunk.removeprefix(b"\n") if after_return else chunk
        after_return = chunk.endswith(b"\r")
        *whole, pending = _LINE_END.split(pending + fresh)
        pending = pending[: MAX_LINE_BYTES + 1]
        yield from map(kept, whole)
    if pending:
        yield kept(pending)


def _decoded(raw: bytes | None, encoding: str) -> Line:
    now = time.monotonic()
    if raw is None:
        return Line(None, now)
    with suppress(UnicodeDecodeError):
        if b"\0" not in raw:  # UTF-16 is full of these, and would otherwise pass
            return Line(raw.decode(encoding), now)
    refusal = (
        f"a line of input is not {encoding.removesuffix('-sig').upper()} text. Save a file of "
        "moves as UTF-8, not as UTF-16 or ANSI; in PowerShell, with Out-File -Encoding utf8"
    )
    return Line("", now, refusal)


def _is_terminal(stream: TextIO) -> bool:
    # On Windows NUL claims to be one too, but only a console is something other than a file.
    raw = getattr(stream.buffer, "raw", None)
    is_nul = sys.platform == "win32" and isinstance(raw, io.FileIO) and raw.isatty()
    return stream.isatty() and not is_nul


def _chunks(stream: TextIO) -> Iterator[bytes]:
    # Below the buffer: a thread that blocks while holding its lock aborts Python's exit.
    raw = getattr(stream.buffer, "raw", stream.buffer)
    with suppress(OSError, ValueError):  # a closed or hung-up input has ended
        while (chunk := raw.read(MAX_LINE_BYTES)) != b"":
            if chunk is None:  # another program left this input non-blocking
                time.sleep(0.05)
            else:
                yield chunk


class LineReader:
    """Reads on a thread, because no event loop can wait on a file or a Windows console."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self._stream: TextIO | None = stream or sys.stdin
        self.is_terminal = self._stream is not None and _is_terminal(self._stream)
        self._lines: asyncio.Queue[Line | None] = asyncio.Queue()
        self._room = threading.Semaphore(_LINES_AHEAD)

    def start(self) -> None:
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, args=(loop,), daemon=True).start()

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # the loop has closed, so nobody wants the rest
            if self._stream is not None:
                encoding = self._stream.encoding if self.is_terminal else "utf-8-sig"
                for raw in split_lines(_chunks(self._stream)):
                    line = _decoded(raw, encoding)
                    self._room.acquire()
                    loop.call_soon_threadsafe(self._lines.put_nowait, line)
            loop.call_soon_threadsafe(self._lines.put_nowait, None)

    async def next_line(self) -> Line | None:
        """None at the end of input."""
        # A full queue would never yield, and a flood of input must not starve the table.
        if not self._lines.empty():
            await asyncio.sleep(0)
        line = await self._lines.get()
        self._room.release()
        return line


class LineWriter:
    """Writes whole lines at once, in whatever characters the output can take. It never waits.

    `gap` words the line that stands for those dropped while nobody read the output.
    """

    def __init__(self, stream: TextIO | None = None, gap: Callable[[str], str] = str) -> None:
        self._stream: TextIO | None = stream or sys.stdout
        self.on_broken: Callable[[], object] = lambda: None  # called on another thread
        self._is_terminal = self._stream is not None and self._stream.isatty()
        self._spool: Spool | None = None
        if self._stream is not None:
            self._spool = Spool(
                self._stream,
                lambda count: gap(f"{count} lines were dropped while nobody read them.") + "\n",
                lambda: self.on_broken(),
            )

    @property
    def broken(self) -> bool:
        return self._spool is not None and self._spool.broken

    def write(self, *lines: str) -> None:
        if self._spool is not None:
            encoding = self._spool.encoding
            self._spool.write("".join(f"{printable(line, encoding)}\n" for line in lines))

    def ring(self) -> None:
        """The bell, which only a terminal is sent."""
        if self._spool is not None and self._is_terminal:
            self._spool.write("\a")

    async def drained(self, down_to: int = 0) -> None:
        """Waits until no more than this many characters are left to write."""
        if self._spool is not None:
            await self._spool.drained(down_to)

    def flush(self) -> None:
        """Blocks until all is written, so it is not for a seat."""
        if self._spool is not None:
            self._spool.wait()


def print_whole(text: str) -> None:
    """It survives a closed pipe, so that `| head -1` still gives the command's own status."""
    writer = LineWriter()
    writer.write(*text.split("\n"))
    writer.flush()


def discard_output(stream: TextIO) -> None:
    """Python would otherwise flush it again on exit, print that failure, and change the status."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def printable(line: str, encoding: str) -> str:
    """`line` with no control character, and an escape such as \\u674e for what won't encode."""
    if line.isascii() and line.isprintable():
        return line
    line = "".join(" " if is_control(character) else character for character in line)
    if not "×".encode(encoding, "ignore"):
        line = line.replace("×", "x")
    return line.encode(encoding, "backslashreplace").decode(encoding)
