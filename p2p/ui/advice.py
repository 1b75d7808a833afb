"""What plain mode says when it asks for a move, and when the player asks a question."""

from p2p.games import plain_of, wording_of
from p2p.phrases import dice_words, duration
from p2p.ui import wording
from p2p.ui.rules_text import explain
from p2p.ui.typed import Ask
from p2p.ui.view import TableView
from protocol.events import Prompt

_ANY_TIME_HELP = (
    "dice, table, scores, rules: show those. say TEXT: chat with the table.",
    "quit: leave, and come back with undercup resume. resign: leave for good.",
    "give up: stop waiting for a paused table. again: a rematch, after the match.",
    "In the lobby, for the founder: start, and kick NAME.",
)


def primer(view: TableView) -> list[str]:
    return [
        *wording_of(view.rules.game).primer(view.rules),
        "Type help for the moves, or rules for the whole game.",
    ]


def question(prompt: Prompt, view: TableView) -> str:
    """One line that holds all that is needed to answer, so that nobody has to scroll back."""
    asked = plain_of(view.rules.game).question(prompt, view)
    return f"Your turn. Your dice: {dice_words(prompt.dice)}. {asked}"


def _table(view: TableView) -> list[str]:
    def seat_words(seat: int) -> str:
        facts = [f"#{seat + 1} {view.name(seat)}" + " (you)" * (seat == view.seat)]
        if seat in view.out:
            facts.append(f"out, {wording.out_label(view.rules.game, view.out[seat])}")
        elif held := view.holding(seat):
            facts.append(held)
        facts += ["choosing"] * (seat in view.on_turn) + ["missed"] * (seat in view.unreachable)
        return ", ".join(facts)

    lines = [f"Round {view.round}. {'; '.join(map(seat_words, range(len(view.names))))}."]
    lines += view.round_so_far()
    if view.seconds_left is not None:
        lines.append(f"{duration(view.seconds_left)} left to choose.")
    return lines


def answer(ask: Ask, view: TableView) -> list[str]:
    game = plain_of(view.rules.game)
    if ask.topic == "help":
        return [*game.help(view), *_ANY_TIME_HELP]
    if ask.topic == "scores":
        return wording.scores(view.scores) if view.scores else ["No game has ended yet."]
    if ask.topic == "rules" and (view.start or view.roster):
        return explain(view.rules.game, view.rules).splitlines()
    if view.start is None:
        lobby = wording.describe(view.roster, view) if view.roster else []
        return ["The game has not started.", *lobby]
    if ask.topic == "dice":
        return [f"Your dice: {dice_words(view.dice)}."]
    return [game.odds(view, ask.about)] if ask.topic == "odds" else _table(view)
