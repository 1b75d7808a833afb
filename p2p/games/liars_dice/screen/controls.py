"""The lines that offer a bid or a call, each with what it risks."""

from textual.content import Content

from p2p.games.liars_dice.rules_text import call_name
from p2p.games.liars_dice.screen.draft import BidDraft
from p2p.games.liars_dice.view import BiddingView, bid_words
from p2p.kit.screen.colours import CHOSEN, STRONG
from p2p.kit.screen.lines import BLANK, beside, button, clickable, fitted, note, row, text
from p2p.kit.screen.state import ScreenState
from p2p.phrases import standing_alone
from protocol.dice import FACES
from protocol.engine.referee import Move
from protocol.errors import IllegalMove
from protocol.games.liars_dice.events import BidPrompt
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.liars_dice.rules import rank

_GRID_ROWS = 3
_BUTTONS_WIDTH = 36

CALL_KEYS = {"b": Bluff(), "d": Bluff(), "s": SpotOn(), "c": SpotOn()}  # each name's initial


def draw_calls(view: BiddingView, state: ScreenState) -> list[Content]:
    prompt = state.prompt
    if not isinstance(prompt, BidPrompt) or prompt.bid is None:
        return []
    calls = []
    for call, claim in (("bluff", "fewer than"), ("spot-on", "exactly")):
        if call in prompt.moves:
            name, says = call_name(view.rules.game, call), note(f"{claim} {bid_words(*prompt.bid)}")
            calls.append(button(name[0], f"{name.capitalize()}!", "bold", says))
    risk = "Whoever is wrong loses a die."
    if view.rules.calza and "spot-on" in prompt.moves:
        risk = "Wrong loses a die; exact wins one."
    return [*calls, note(risk)] if prompt.turn else [row(*calls, note(f". {risk}"))]


def why_no_call(view: BiddingView, state: ScreenState, call: Move, at: float) -> str:
    if state.prompt and call.__struct_config__.tag in state.prompt.moves:
        changed = "The bid has just changed, so no call was made. Look, then press again."
        return "" if state.was_steady(at) else changed
    try:
        view.check_call(call)
    except IllegalMove as reason:
        return standing_alone(str(reason))
    return "Too late for this bid: a move has been made."


def draw_bidding(view: BiddingView, state: ScreenState, width: int) -> list[Content]:
    draft = state.open_draft
    assert isinstance(draft, BidDraft)
    bid = button("Enter", f"Bid {bid_words(draft.bid.amount, draft.bid.face)}", STRONG)
    calls = draw_calls(view, state) or [
        note("You claim at least that many,"),
        note("among everyone's dice."),
    ]
    buttons = [bid, *calls, BLANK][: _GRID_ROWS + 1]
    grid = _bid_grid(draft, view.round_rules)
    if grid[0].cell_length + _BUTTONS_WIDTH > width:
        return buttons
    keys = fitted(note(" ↑↓ amount   ←→ or 1-6 face"), grid[0].cell_length)
    return beside([[*grid, keys], buttons], gap=2)


def _bid_grid(draft: BidDraft, rules: LiarsDiceRules) -> list[Content]:
    """The legal bids in their order, the highest row on top. A halved face ends its row."""
    cells = {(rank(rules, bid)[0], bid.face): bid for bid in draft.legal}
    heights = sorted({height for height, _ in cells})
    here = heights.index(rank(rules, draft.bid)[0])
    shown = heights[max(min(here - 1, len(heights) - _GRID_ROWS), 0) :][:_GRID_ROWS]
    faces = sorted(FACES, key=lambda face: face == rules.halved_face)
    each = len(f"[{draft.legal[-1]}]")

    def cell(bid: Bid | None) -> Content:
        if bid is None:
            return Content.blank(each)
        face = text(f"[{bid}]", CHOSEN) if bid == draft.bid else text(f" {bid} ")
        return clickable(face.pad_left(each - len(face)), f"bid {bid.amount} {bid.face}")

    rows = [row(*(cell(cells.get((height, face))) for face in faces)) for height in shown]
    return [Content.blank(each * len(faces))] * (_GRID_ROWS - len(rows)) + rows[::-1]
