"""Liar's Dice and Dudo in plain mode."""

from p2p.games.liars_dice.rules_text import bluff_rule, call_name, spot_on_rule
from p2p.games.liars_dice.typed import read_move
from p2p.games.liars_dice.view import BiddingView, bid_words
from p2p.kit.interface import GamePlain
from p2p.kit.typed import Call
from p2p.phrases import dice_count, face_words, listed, percent
from protocol.dice import FACES
from protocol.engine.referee import Move
from protocol.errors import IllegalMove
from protocol.games.liars_dice.events import BidPrompt
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.odds import bid_odds
from protocol.games.liars_dice.rules import lowest_raises


def _help(view: BiddingView) -> list[str]:
    rules = view.rules
    bluff = call_name(rules.game, "bluff")
    return [
        "To bid, type an amount and then a face: 3 4, 3x4 or three fours.",
        *["Ones are also aces or pacos: 2 aces."] * (rules.wild == 1),
        bluff_rule(rules),
        spot_on_rule(rules),
        f"{bluff} 3 4: call {bluff}, but only if the bid is still 3 fours.",
        "odds: the chance that the bid is true. odds 3 4: the same for any bid.",
    ]


def _question(prompt: BidPrompt, view: BiddingView) -> str:
    rules, among = view.round_rules, f"out of {dice_count(prompt.total)}"
    if prompt.bid is None:
        return f"Open with an amount and a face, {among}, such as 1 {5 if rules.wild == 4 else 4}."
    calls = listed((call_name(rules.game, move) for move in prompt.moves if move != "bid"), "or")
    raises = lowest_raises(rules, Bid(*prompt.bid), prompt.total)
    plain = [(bid.amount, bid.face) for bid in raises if bid.face != rules.halved_face]
    halved = [(bid.amount, bid.face) for bid in raises if bid.face == rules.halved_face]
    lowest = listed((bid_words(*bid) for bid in sorted(plain)[:1] + halved), "or")
    higher = f"more {face_words(prompt.bid[1])}" if view.palifico else "higher"
    choice = f"Bid {lowest} or {higher}, or" if raises else "You must"
    return f"The bid is {bid_words(*prompt.bid)}, {among}. {choice} call {calls}."


def _aim(typed: Bid | Call, view: BiddingView, is_fresh: bool) -> Move:
    """A call is meant for the bid that was on screen, and must land on no other."""
    if isinstance(typed, Bid):
        return typed
    if view.prompt is None:
        view.check_call(typed.move)
    elif bid := view.standing:
        now = bid_words(bid.amount, bid.face)
        if typed.on is not None and typed.on != bid:
            raise IllegalMove(f"the bid is {now}, not the one that you named")
        if typed.on is None and is_fresh:
            raise IllegalMove(f"the bid has only just become {now}; to call that, type it again")
    return typed.move


def odds_words(view: BiddingView, bid: Bid | None) -> str:
    bid = bid or view.standing
    if bid is None or bid.face not in FACES:
        return "Name a bid, with a face from 1 to 6, as in odds 3 4."
    odds = bid_odds(view.round_rules, view.dice, view.total, bid)
    return (
        f"With {dice_count(view.total - len(view.dice))} unseen, "
        f"the chance of at least {bid_words(bid.amount, bid.face)} is {percent(odds.at_least)}, "
        f"and of exactly {bid.amount}, {percent(odds.exactly)}."
    )


PLAIN = GamePlain(_help, _question, read_move, _aim, odds_words)
