"""Standard input and output as lines, on any platform, from a terminal, a pipe or a file."""

import asyncio
import codecs
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TextIO

from protocol.text import is_control

MAX_LINE_BYTES = 64 * 1024
_LINES_AHEAD = 1024
_LINE_END = re.compile(rb"\r\n|\r|\n")


@dataclass(frozen=True)
class Line:
    text: str | None  # None if the line was too long to keep
    at: float  # when it arrived, in monotonic seconds


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Windows PowerShell and Notepad write UTF-16, and say so in the first two bytes."""
    first = next(chunks, b"")
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        decoder = codecs.getincrementaldecoder("utf-16")("replace")
        yield decoder.decode(first).encode()
        yield from (decoder.decode(chunk).encode() for chunk in chunks)
    else:
        yield first
        yield from chunks


def _decode(line: bytes, fallback: str) -> str | None:
    if len(line) > MAX_LINE_BYTES:
        return None
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        return line.decode(fallback, "replace")


def split_lines(chunks: Iterator[bytes], fallback: str = "utf-8") -> Iterator[str | None]:
    """Each line as soon as it ends, or None for one that is too long.

    A line that is not UTF-8 is read in the `fallback` encoding.
    """
    pending, after_return = b"", False
    for chunk in filter(None, _as_utf8(chunks)):
        fresh = chunk.removeprefix(b"\n") if after_return else chunk
        after_return = chunk.endswith(b"\r")
        *whole, pending = _LINE_END.split(pending + fresh)
        pending = pending[: MAX_LINE_BYTES + 1]
        yield from (_decode(line, fallback) for line in whole)
    if pending:
        yield _decode(pending, fallback)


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
        self.is_terminal = self._stream is not None and self._stream.isatty()
        self._lines: asyncio.Queue[Line | None] = asyncio.Queue()
        self._room = threading.Semaphore(_LINES_AHEAD)

    def start(self) -> None:
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, args=(loop,), daemon=True).start()

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # the loop has closed, so nobody wants the rest
            if self._stream is not None:
                for text in split_lines(_chunks(self._stream), self._stream.encoding):
                    line = Line(text, time.monotonic())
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
    """Writes whole lines at once, in whatever characters the output can take."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self._stream: TextIO | None = stream or sys.stdout
        self.on_broken: Callable[[], None] = lambda: None
        self.broken = False

    def write(self, *lines: str) -> None:
        if self._stream is None or self.broken or not lines:
            return
        encoding = self._stream.encoding or "utf-8"
        try:
            self._stream.write("".join(f"{printable(line, encoding)}\n" for line in lines))
            self._stream.flush()
        except OSError:
            self.broken = True
            discard_output(self._stream)
            self.on_broken()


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
