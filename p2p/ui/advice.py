"""What plain mode says when it asks for a move, and when the player asks a question."""

from collections import Counter

from p2p.phrases import bid_words, dice_count, dice_words, duration, face_words, listed
from p2p.ui import wording
from p2p.ui.rules_text import explain
from p2p.ui.typed import Ask
from p2p.ui.view import TableView
from protocol.events import Prompt
from protocol.games.liars_dice.events import BidPrompt
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.odds import bid_odds
from protocol.games.underground.events import PassPrompt, RerollPrompt
from protocol.games.underground.rules import reroll_odds, without

_LIARS_DICE_HELP = (
    "To bid, type an amount and then a face: 3 4, 3x4 or three fours.",
    wording.BLUFF_RISK,
    wording.SPOT_ON_RISK,
    "bluff 3 4: call bluff, but only if the bid is still 3 fours.",
    "odds: the chance that the bid is true. odds 3 4: the same for any bid.",
)
_UNDERGROUND_HELP = (
    "Name dice by their faces. pass 2 2 5: pass those three. keep 3 3: pass all the others.",
    f"pass nothing: {wording.EMPTY_CUP_RISK}",
    f"pass all: {wording.PASS_ALL_RISK}",
    "reroll 1 6, reroll none or keep 3 3: choose what to roll again.",
    f"call empty cup: {wording.EMPTY_CUP_CALL}",
    f"accuse NAME: {wording.ACCUSE_RISK}",
    "A call alone re-rolls nothing. To do both: reroll 1 6 and accuse Ann.",
    "odds: your chance of winning by a re-roll.",
)
_ANY_TIME_HELP = (
    "dice, table, scores, rules: show those. say TEXT: chat with the table.",
    "quit: leave, and come back with undercup resume. resign: leave for good.",
    "give up: stop waiting for a paused table. again: a rematch, after the match.",
    "In the lobby, for the founder: start, and kick NAME.",
)


def primer(view: TableView) -> list[str]:
    """Enough of the rules for a first game."""
    if view.is_liars_dice:
        when = "at any time" if view.rules.out_of_turn else "on your turn"
        goal = [
            "A bid of 3 4 claims that everyone's dice together show at least 3 fours.",
            f"If you doubt a bid, type bluff {when}. Whoever is wrong loses a die.",
        ]
    else:
        goal = [f"To win, pass and re-roll until you hold exactly {view.rules.dice} dice alike."]
    return [*goal, "Type help for the moves, or rules for the whole game."]


def question(prompt: Prompt, view: TableView) -> str:
    """One line that holds all that is needed to answer, so that nobody has to scroll back."""
    parts = ["Your turn.", f"Your dice: {dice_words(prompt.dice)}."]
    match prompt:
        case BidPrompt():
            parts.append(_ask_bid(prompt, view))
        case PassPrompt():
            parts.append(_ask_pass(prompt, view))
        case RerollPrompt():
            parts.append(_ask_reroll(prompt))
    return " ".join(parts)


def _ask_bid(prompt: BidPrompt, view: TableView) -> str:
    if prompt.bid is None:
        return f"Open with an amount and a face, out of {dice_count(prompt.total)}, such as 1 4."
    calls = listed((wording.CALL_NAMES[move] for move in prompt.moves if move != "bid"), "or")
    lowest = view.lowest_bid
    choice = f"Bid {bid_words(lowest.amount, lowest.face)} or higher, or" if lowest else "You must"
    return (
        f"The bid is {bid_words(*prompt.bid)}, out of {dice_count(prompt.total)}. "
        f"{choice} call {calls}."
    )


def _ask_pass(prompt: PassPrompt, view: TableView) -> str:
    receiver, held = view.name(prompt.to), len(prompt.dice)
    if not held:
        return f"You can only give {receiver} an empty cup: type pass nothing."
    if held == 1:
        return (
            f"Type pass {prompt.dice[0]}, and risk being accused, "
            f"or pass nothing, and risk a call from {receiver}."
        )
    limit = f", at most {prompt.limit}" if prompt.limit < held else ""
    return f"Type pass and the faces to give {receiver}{limit}, such as pass {_odd_die(prompt)}."


def _ask_reroll(prompt: RerollPrompt) -> str:
    if prompt.dice:
        parts = [f"Type reroll and the faces, such as reroll {_odd_die(prompt)}, or reroll none."]
    else:
        parts = ["Type reroll none."]
    if prompt.empty_cup:
        parts.append("Add call empty cup to put its passer out, or keep quiet.")
    if prompt.accusable:
        parts.append("Add accuse NAME if they passed all their dice; if not, you are out.")
    return " ".join(parts)


def _odd_die(prompt: Prompt) -> int:
    return min(prompt.dice, key=prompt.dice.count)


def percent(chance: float) -> str:
    """Only what is certain is called 0% or 100%."""
    if 0 < chance < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < chance < 1 else f"{100 * chance:.1f}".removesuffix(".0") + "%"


def _bid_odds(view: TableView, bid: Bid) -> str:
    odds = bid_odds(view.rules, view.dice, view.total, bid)
    return (
        f"With {dice_count(view.total - len(view.dice))} unseen, "
        f"the chance of at least {bid_words(bid.amount, bid.face)} is {percent(odds.at_least)}, "
        f"and of exactly {bid.amount}, {percent(odds.exactly)}."
    )


def _odds(view: TableView, bid: Bid | None) -> str:
    if view.is_liars_dice:
        bid = bid or view.standing
        if bid is None or not 1 <= bid.face <= 6:
            return "Name a bid, with a face from 1 to 6, as in odds 3 4."
        return _bid_odds(view, bid)
    if len(view.dice) != view.rules.dice:
        return f"A re-roll can win only with exactly {view.rules.dice} dice in your hand."
    face, count = Counter(view.dice).most_common(1)[0]
    chance = reroll_odds(view.rules, view.dice, without(view.dice, (face,) * count))
    return f"Keep your {face_words(face)} and re-roll the rest: {percent(chance)} to win at once."


def _table(view: TableView) -> list[str]:
    def seat_words(seat: int) -> str:
        facts = [f"#{seat + 1} {view.name(seat)}" + " (you)" * (seat == view.seat)]
        if seat in view.out:
            facts.append(f"out, {wording.OUT_LABELS[view.out[seat]]}")
        elif view.counts:
            facts.append(dice_count(view.counts[seat]))
        facts += ["choosing"] * (seat in view.on_turn) + ["missed"] * (seat in view.unreachable)
        return ", ".join(facts)

    lines = [f"Round {view.round}. {'; '.join(map(seat_words, range(len(view.names))))}."]
    if view.bids:
        bids = (f"{wording.who(view, b.seat)} {bid_words(b.amount, b.face)}" for b in view.bids)
        lines.append(f"Bids so far: {', '.join(bids)}.")
    if view.seconds_left is not None:
        lines.append(f"{duration(view.seconds_left)} left to choose.")
    return lines


def answer(ask: Ask, view: TableView) -> list[str]:
    if ask.topic == "help":
        return [*(_LIARS_DICE_HELP if view.is_liars_dice else _UNDERGROUND_HELP), *_ANY_TIME_HELP]
    if ask.topic == "scores":
        return wording.scores(view.scores) if view.scores else ["No game has ended yet."]
    if ask.topic == "rules" and (view.start or view.roster):
        return explain(view.rules.game, view.rules).splitlines()
    if view.start is None:
        lobby = wording.describe(view.roster, view) if view.roster else []
        return ["The game has not started.", *lobby]
    if ask.topic == "dice":
        return [f"Your dice: {dice_words(view.dice)}."]
    return [_odds(view, ask.bid)] if ask.topic == "odds" else _table(view)
