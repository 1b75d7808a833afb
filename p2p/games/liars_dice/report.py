"""Liar's Dice and Dudo in the audit's text and page."""

from p2p.games.liars_dice.coaching import COACHING
from p2p.games.liars_dice.explainer import ShowdownExplainer, gain
from p2p.games.liars_dice.habits import habits
from p2p.games.liars_dice.moments import REPLAYING
from p2p.games.liars_dice.rules_text import PALIFICO, call_name
from p2p.games.liars_dice.view import bid_words
from p2p.games.liars_dice.wording import found_words
from p2p.kit.interface import GameReport
from p2p.kit.report.facts import had_left, lapsed_line, out_before
from p2p.phrases import face_words, listed
from protocol.audit.verdict import Audit
from protocol.events import Lapsed
from protocol.games.liars_dice.events import Showdown
from protocol.games.liars_dice.options import LiarsDiceRules

_DUTIES = {
    "turn": "a move, or a yield to one",
    "move-open": "an Entry for the opening of a move, or for what follows it",
    "showdown": "an Entry for the showdown, where dice are opened",
}


def _call_line(audit: Audit, call: Showdown) -> str:
    cost = gain(audit, call) if call.loser is None else f"{audit.seats[call.loser]} lost a die"
    return (
        f"{audit.seats[call.caller]} called {call_name(audit.game, call.call)} against "
        f"{audit.seats[call.bidder]}'s bid of {bid_words(call.amount, call.face)}. "
        f"The count was {found_words(call)}, so {cost}."
    )


def _lapsed_line(audit: Audit, call: Lapsed) -> str:
    left = listed(had_left(audit, out) for out in out_before(audit, call))
    why = f"{left}, and the dice that stayed unseen could have decided it"
    return lapsed_line(audit, call, call_name(audit.game, call.call), why)


def _how_to_win(rules: LiarsDiceRules) -> str:
    wild = f" {face_words(rules.wild).capitalize()} are wild." if rules.wild else ""
    return (
        "Be the last with dice. Players bid on how many of a face are under all the cups, until "
        f"one calls. The cups are lifted, and whoever was wrong loses a die.{wild}"
    )


REPORT = GameReport(
    duties=_DUTIES,
    how_to_win=_how_to_win,
    call_line=_call_line,
    lapsed_line=_lapsed_line,
    explain=lambda audit, call: ShowdownExplainer(audit, call).explain(),
    templates=__package__,
    replaying=REPLAYING,
    habits=habits,
    coaching=COACHING,
    helpers={"palifico_rule": PALIFICO},
)
