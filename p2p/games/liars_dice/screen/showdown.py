"""A call: everyone's dice, those that count, and who loses or gains one."""

from textual.content import Content

from p2p.games.liars_dice import wording
from p2p.games.liars_dice.view import BiddingView, bid_words
from p2p.kit.screen.colours import ACCENT, BAD, CHOSEN, FELT, GOOD, QUIET, STRONG
from p2p.kit.screen.dice import DIE_WIDTH, outlined_die, small_die, solid_die
from p2p.kit.screen.lines import BLANK, beside, card, fitted, row, shortened, text, wrapped
from protocol.games.liars_dice.events import Showdown
from protocol.games.liars_dice.rules import count_face, counts_for

_GAP = 2


def draw_showdown(event: Showdown, view: BiddingView, width: int, height: int) -> list[Content]:
    call = wrapped(text(wording.showdown_call(event, view), "bold"), width)
    style = BAD if event.loser == view.seat else STRONG
    verdict = wrapped(text(wording.verdict(event, view), style), width)
    seats = [seat for seat, hand in enumerate(event.dice) if hand]
    words = [*call, *verdict, BLANK]
    hands = _grid([_with_pips(event, view, seat) for seat in seats], width)
    if len(words) + len(hands) > height or any(line.cell_length > width for line in hands):
        rows = [[_in_digits(event, view, seat)] for seat in seats]
        hands = _grid(rows, width if len(words) + len(rows) > height else 0)
    return card([*words, *hands], width, height)


def _grid(blocks: list[list[Content]], width: int) -> list[Content]:
    """As many blocks abreast as fit in `width`, and at least one."""
    each = max((line.cell_length for block in blocks for line in block), default=0)
    abreast = max((width + _GAP) // (each + _GAP), 1)
    padded = [[fitted(line, each) for line in block] for block in blocks]
    return [
        line
        for first in range(0, len(blocks), abreast)
        for line in beside(padded[first : first + abreast], _GAP)
    ]


def _name(event: Showdown, view: BiddingView, seat: int, width: int) -> Content:
    name = shortened("You" if seat == view.seat else view.name(seat), width)
    return text(name, BAD if seat == event.loser else "bold")


def _with_pips(event: Showdown, view: BiddingView, seat: int) -> list[Content]:
    hand = event.dice[seat]
    dice = [
        solid_die(die, ACCENT)
        if counts_for(view.round_rules, die, event.face)
        else outlined_die(die, QUIET)
        for die in hand
    ]
    found = count_face(view.round_rules, [hand], event.face)
    cost = text(", loses a die", BAD) if seat == event.loser else BLANK
    if seat == event.gainer and view.regained:
        cost = text(", wins a die", GOOD)
    title = row(
        _name(event, view, seat, 12),
        text(f": {bid_words(found, event.face)}", QUIET),
        cost,
    )
    rule = "─" * (len(hand) * (DIE_WIDTH + 1) - title.cell_length - 5)
    return [row(text("┌ ", FELT), title, text(f" {rule}┐", FELT)), *beside(dice)]


def _in_digits(event: Showdown, view: BiddingView, seat: int) -> Content:
    most = max(map(len, event.dice))
    name_width = 14 if most <= 7 else 8
    dice = (
        small_die(die, CHOSEN, marked=True)
        if counts_for(view.round_rules, die, event.face)
        else small_die(die, QUIET)
        for die in event.dice[seat]
    )
    return row(fitted(_name(event, view, seat, name_width), name_width + 1), *dice)
