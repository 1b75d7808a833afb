"""Laying out lines of text by terminal cells. Nothing here ever reads a string as markup."""

from collections.abc import Iterable, Sequence

from textual.content import Content
from textual.style import Style

from p2p.kit.screen.colours import KEY, QUIET, STRONG
from protocol.text import is_control

BLANK = Content("")


def text(words: str, style: str = "") -> Content:
    """Textual lets escape, C1 and bidi controls through to the terminal, so they stop here."""
    if not words.isprintable():
        words = "".join("\ufffd" if is_control(each) else each for each in words)
    return Content.styled(words, style) if style else Content(words)


def note(words: str, style: str = QUIET) -> Content:
    return text(words, style)


def row(*parts: Content | str) -> Content:
    return BLANK.join(text(part) if isinstance(part, str) else part for part in parts)


def fitted(line: Content, width: int) -> Content:
    return line.truncate(max(width, 0), ellipsis=True, pad=True)


def centred(line: Content, width: int) -> Content:
    # Content.center pads its result to more than the width.
    return fitted(line.pad_left(max(width - line.cell_length, 0) // 2), width)


def spread(left: Content, right: Content, width: int) -> Content:
    """Both ends of a line. The left one is cut short first."""
    return fitted(left, width - right.cell_length) + right


def wrapped(line: Content, width: int) -> list[Content]:
    return [line] if line.cell_length <= width else line.wrap(max(width, 2))


def paragraphs(lines: Iterable[Content], width: int) -> list[Content]:
    return [part for line in lines for part in wrapped(line, width)]


def hanging(line: str, width: int, indent: int = 2, style: str = "") -> list[Content]:
    """Wraps a line under its own indentation, and `indent` further in."""
    words = line.lstrip(" ")
    margin = len(line) - len(words)
    first, *rest = wrapped(text(words, style), width - margin - indent)
    return [first.pad_left(margin), *(each.pad_left(margin + indent) for each in rest)]


def report(lines: Sequence[str], width: int) -> list[Content]:
    """A report's lines. One that has indented lines under it is a heading."""
    rows = []
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        is_flush = not line.startswith(" ")
        style = STRONG if is_flush and below.startswith(" ") else ""
        rows += hanging(f" {line}", width - 1, 0 if is_flush else 2, style)
    return rows


def beside(blocks: Sequence[Sequence[Content]], gap: int = 1) -> list[Content]:
    """Blocks of equal height, side by side."""
    return [Content(" " * gap).join(parts) for parts in zip(*blocks, strict=True)]


def middle(lines: Sequence[Content], width: int, height: int) -> list[Content]:
    """`lines` in the centre of a box, filled out with spaces."""
    above = [BLANK] * ((height - len(lines)) // 2)
    return [centred(line, width) for line in [*above, *lines, *[BLANK] * height][:height]]


def card(lines: Sequence[Content], width: int, height: int) -> list[Content]:
    """As `middle`, but lines beyond the height are kept, to be scrolled to."""
    return [BLANK] * ((height - len(lines)) // 2) + [centred(line, width) for line in lines]


def shortened(name: str, width: int) -> str:
    return text(name).truncate(width, ellipsis=True).plain


def clickable(line: Content, action: str) -> Content:
    """A click on this does `action`, which is a key's name or a word and a value: `die 3`."""
    return line.stylize(Style.from_meta({"action": action}))


def button(key: str, label: str, style: str = "", note: Content = BLANK) -> Content:
    """Shows a key and what it does. Clicking either is the same as pressing the key."""
    face = row(text(f" {key} ", KEY), " ", text(label, style))
    return row(clickable(face, key.lower()), " " if note else "", note)


def buttons(*each: Content) -> Content:
    return Content("   ").join(each)
