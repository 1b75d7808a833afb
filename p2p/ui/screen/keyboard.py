"""Turns what a terminal sends into keys, clicks and pastes, and never into a key nobody pressed.

An arrow is several characters, such as `ESC [ D`. Textual's parser gives up on a sequence that is
slow, long or unknown to it, and delivers the rest as ordinary keys: here, `D` would make a call.
So it is handed whole sequences only, and one that it does not know is dropped.
"""

import codecs
import re
from collections.abc import Iterator

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

# An ESC with nothing after it for this long is the Escape key.
ESCAPE_SECONDS = 0.3
# A letter that follows an ESC this closely was pressed with Alt. A later one is a key of its own.
_ALT_SECONDS = 0.05
# An `O` after Escape may be typed, so it is taken for the tail of an arrow only for this long.
_LATE_SECONDS = 3.0
_LONGEST_SEQUENCE = 32  # that Textual's parser takes
_MAX_SIDE = 2000  # cells; a report of a larger window is noise, and would take all memory to draw

_ESC = "\x1b"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
# `[[` opens a function key of the Linux console, and `[M` a click in the oldest mouse format.
_UNFINISHED = re.compile(r"\x1b(|O[0-9;]*|\[\[|\[M.{0,2}|\[[ -?]*)")


class Keyboard:
    def __init__(self, encoding: str) -> None:
        self._decode = codecs.getincrementaldecoder(encoding)("replace").decode
        self._parser = XTermParser()
        self._sequence = ""  # so far
        self._escape_at = 0.0
        self._is_escape_sent = False  # for the ESC in `_sequence`, whose tail may still come
        self._pasted: list[str] | None = None

    def feed(self, data: bytes, now: float) -> Iterator[Message]:
        """Call it with no data too, now and then, or the Escape key is never told."""
        for character in self._decode(data):
            if self._pasted is not None:
                yield from self._paste(self._pasted, character)
            else:
                yield from self._take(character, now)
        if now >= self._escape_at + ESCAPE_SECONDS:
            yield from self._escape()

    def _paste(self, pasted: list[str], character: str) -> Iterator[Message]:
        pasted.append(character)
        if "".join(pasted[-len(_PASTE_END) :]) == _PASTE_END:
            self._pasted = None
            yield events.Paste("".join(pasted[: -len(_PASTE_END)]).replace("\0", ""))

    def _take(self, character: str, now: float) -> Iterator[Message]:
        if not self._goes_on_with(character, now):
            yield from self._escape()
            self._sequence = ""
        if character == _ESC:
            self._escape_at, self._is_escape_sent = now, False
        whole = self._sequence + character
        self._sequence = whole[: _LONGEST_SEQUENCE + 1] if _UNFINISHED.fullmatch(whole) else ""
        if whole == _PASTE_START:
            self._pasted = []
        elif not self._sequence and len(whole) <= _LONGEST_SEQUENCE:
            yield from self._parsed(whole)

    def _goes_on_with(self, character: str, now: float) -> bool:
        if self._sequence != _ESC:
            return character >= " "  # so that Ctrl-C gets through a sequence that never ends
        limit = _LATE_SECONDS if character == "O" else _ALT_SECONDS
        return character == "[" or (character != _ESC and now < self._escape_at + limit)

    def _escape(self) -> Iterator[Message]:
        if self._sequence == _ESC and not self._is_escape_sent:
            self._is_escape_sent = True
            yield events.Key("escape", _ESC)

    def _parsed(self, whole: str) -> list[Message]:
        try:
            messages = list(self._parser.feed(whole))
            if self._parser._timeout_time is not None:  # it waits for more, so it knows no such key
                self._parser._timeout_time, messages = 0, []
                list(self._parser.tick())
        except Exception:  # it raises all sorts on malformed sequences
            self._parser, messages = XTermParser(), []
        return [
            each
            for each in messages
            if not (isinstance(each, events.Resize) and max(each.size) > _MAX_SIDE)
        ]
