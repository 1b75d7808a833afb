"""Dice, drawn with pips."""

from textual.content import Content

from p2p.kit.screen.lines import text
from protocol.dice import Dice

DIE_WIDTH = 7
DIE_HEIGHT = 5

_PIPS = {
    1: ("     ", "  ●  ", "     "),
    2: ("    ●", "     ", "●    "),
    3: ("    ●", "  ●  ", "●    "),
    4: ("●   ●", "     ", "●   ●"),
    5: ("●   ●", "  ●  ", "●   ●"),
    6: ("●   ●", "●   ●", "●   ●"),
}
CUP = ("╭────────╮", "│        │", "│ hidden │", "│        │", "══╧════════╧══")


def solid_die(face: int, colour: str = "$foreground") -> list[Content]:
    body = [text(f" {pips} ", f"reverse {colour}") for pips in _PIPS[face]]
    return [text("▄" * DIE_WIDTH, colour), *body, text("▀" * DIE_WIDTH, colour)]


def outlined_die(face: int, colour: str, label: str = "") -> list[Content]:
    rows = ["╭─────╮", *(f"│{pips}│" for pips in _PIPS[face]), f"╰{label:─^5}╯"]
    return [text(each, colour) for each in rows]


def small_die(face: int, style: str, marked: bool = False) -> Content:
    """Three cells wide, for when there are too many dice for pips."""
    return text(f"[{face}]" if marked else f" {face} ", style)


def boxed(dice: Dice) -> str:
    """Dice in a sentence, where a bare 2 could be taken for two dice."""
    return "".join(f"[{face}]" for face in dice)


def dice_that_fit(width: int) -> int:
    return (width + 1) // (DIE_WIDTH + 1)
