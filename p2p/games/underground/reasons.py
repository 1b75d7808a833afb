"""What speaks for a move, in a line, from what the player can see."""

from p2p.games.underground.tally import implied_briefly, reroll_chance, why_no_win
from p2p.games.underground.view import PassingView
from p2p.phrases import counted, dice_count, face_words
from protocol.dice import Dice
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.rules import is_win, without


def _best_set(dice: Dice) -> str:
    face = max(dice, key=dice.count)
    return counted(dice.count(face), face_words(face, False), face_words(face))


def _passing(view: PassingView, move: Pass) -> str:
    kept = without(view.dice, move.dice)
    if is_win(view.rules, kept):
        return "That wins at once."
    if len(view.dice) < 2:
        return f"With {dice_count(len(view.dice))} there is no honest pass."
    if not move.dice:
        return "It gives nothing away, and bets that your neighbour keeps quiet."
    if not kept:
        return "It starts your hand afresh, and bets that nobody accuses you."
    room = view.rules.dice - len(kept)
    fits = f", and room for {dice_count(room)} from the cup" if room > 0 else ""
    return f"That leaves you {_best_set(kept)}{fits}."


def _rerolling(view: PassingView, move: Reroll) -> str:
    if move.call == "empty-cup":
        return "That call cannot fail, and puts a rival out."
    if move.accused is not None:
        name, count = view.name(move.accused), ""
        if view.cup and view.cup.sender == move.accused:
            count = implied_briefly(view.rules, name, view.sent, view.received, view.first_round)
        return f"{count}." if count else f"It is a gamble that {name} kept nothing."
    if not (obstacle := why_no_win(view.rules, view.dice, move.dice)):
        return f"That wins {reroll_chance(view.rules, view.dice, move.dice)} of the time."
    kept = without(view.dice, move.dice)
    return f"No roll wins now: {obstacle}." + (f" It keeps {_best_set(kept)}." if kept else "")


def reason_for(view: PassingView, move: Pass | Reroll) -> str:
    return _passing(view, move) if isinstance(move, Pass) else _rerolling(view, move)
