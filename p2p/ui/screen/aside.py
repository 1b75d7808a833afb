"""What stands beside the table: the game's own tally and, in a large window, the scores."""

from textual.content import Content

from p2p.kit.screen.colours import FELT, QUIET, STRONG
from p2p.kit.screen.lines import BLANK, paragraphs, text
from p2p.phrases import counted
from p2p.ui.screen.scores import grid, ranked, score_columns
from p2p.ui.screen.state import TableState


def draw_tally(state: TableState, width: int, height: int) -> list[Content]:
    return state.game.tally(state.view, state, width, height)


def _scores(state: TableState, width: int) -> list[Content]:
    view, scores = state.view, state.view.evening.scores

    def named(name: str) -> Content:
        return text(name, STRONG if name == view.evening.you else "")

    lines = [text("This is the first game.", QUIET)]
    if scores:
        lines = grid(ranked(scores), [("", named), *score_columns(scores)], width)
    pot = counted(view.rules.stake * len(view.names), "chip")
    return lines + paragraphs([text(f"In the pot: {pot}")] * bool(view.rules.stake), width)


def draw_aside(state: TableState, width: int, height: int) -> list[Content]:
    def heading(words: str) -> Content:
        return text(f" {words} ".center(width, "─"), FELT)

    above = [heading("Scores"), *_scores(state, width)][: height // 2]
    above += [BLANK, heading(state.game.tally_title(state.view))]
    return [*above, *draw_tally(state, width, height - len(above))]
