"""The standing panel: a row of cups for each round, or how the game stands for one who is out."""

from collections import Counter

from textual.content import Content

from p2p.games.underground.tally import implied_briefly
from p2p.games.underground.view import PassingView
from p2p.kit.screen.colours import ACCENT, QUIET
from p2p.kit.screen.dice import boxed
from p2p.kit.screen.lines import fitted, paragraphs, row, shortened, text
from p2p.kit.screen.state import ScreenState
from p2p.kit.sentences import who, whom
from p2p.phrases import dice_count, dice_words
from protocol.games.underground.events import CallSettled, Cup, Passed

_NAME_WIDTH = 8


def verdict(call: CallSettled, view: PassingView, name_width: int = _NAME_WIDTH) -> str:
    caller = "You" if call.caller == view.seat else shortened(view.name(call.caller), name_width)
    accused = shortened(who(view, call.accused), name_width)
    if call.loser == call.caller:
        return f"{caller} wrongly accused {accused}"
    return f"{caller} rightly {'called' if call.call == 'empty-cup' else 'accused'} {accused}"


def _cup(cup: Passed | Cup | None, width: int) -> Content:
    """As dice if they fit, then as stacks or bare faces, and else as their number."""
    if cup is None or not cup.dice:
        words = "" if cup is None else "no cup" if isinstance(cup, Cup) and cup.void else "empty"
        return fitted(text(words, ACCENT), width)
    stacks = "".join(f"[{face}]" + f"×{n}" * (n > 1) for face, n in Counter(cup.dice).items())
    ways = (way for way in (boxed(cup.dice), stacks, dice_words(cup.dice)) if len(way) <= width)
    return fitted(text(next(ways, dice_count(len(cup.dice)))), width)


def _cups(view: PassingView, width: int, height: int) -> list[Content]:
    margin = len(str(view.round)) + 1
    each = max((width - margin - 1) // 2, 1)
    got = {cup.round: cup for cup in view.received}
    rows = [
        row(
            text(f"{own.round:<{margin}}", QUIET),
            _cup(own, each),
            " ",
            _cup(got.get(own.round), each),
        )
        for own in view.sent
    ]
    heading = text(f"{'':{margin}}{'You sent':{each}} You got", QUIET)
    implication = []
    if view.received and (latest := view.received[-1]).round > view.first_round:
        name = shortened(view.name(latest.sender), _NAME_WIDTH)
        words = implied_briefly(view.rules, name, view.sent, view.received, view.first_round)
        implication = paragraphs([text(words, ACCENT)], width) if words else []
    room = max(height - 1 - len(implication), 1)
    return [heading, *(rows[-room:] or [text("No cups yet", QUIET)]), *implication]


def _standing(view: PassingView, width: int, height: int) -> list[Content]:
    still_in = paragraphs([text(f"Still in: {whom(view, view.players)}", "bold")], width)
    calls = (row(text(f"{call.round} ", QUIET), verdict(call, view)) for call in view.calls)
    return [*still_in, *paragraphs(calls, width)[-max(height - len(still_in), 1) :]][:height]


def draw_tally(view: PassingView, state: ScreenState, width: int, height: int) -> list[Content]:
    if not view.playing:
        return _standing(view, width, height)
    if state.dice_hidden:
        return [text("Your cups are hidden", QUIET)]
    return _cups(view, width, height)
