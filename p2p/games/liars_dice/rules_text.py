"""The rules of Liar's Dice and Dudo in words, under any mix of the house rules."""

from collections.abc import Iterator

from p2p.games.liars_dice.view import bid_words
from p2p.kit.interface import Section
from p2p.phrases import dice_count, face_words
from protocol.games.liars_dice.options import DUDO, LiarsDiceRules
from protocol.games.liars_dice.rules import PALIFICO_PLAYERS
from protocol.limits import MAX_SEATS

PALIFICO = "no face is wild, and every bid keeps the opening bid's face"


def call_name(game: str, call: str) -> str:
    names = {"bluff": "dudo", "spot-on": "calza"} if game == DUDO else {"spot-on": "spot on"}
    return names.get(call, call)


def bluff_rule(rules: LiarsDiceRules) -> str:
    name = call_name(rules.game, "bluff").capitalize()
    return (
        f"{name} says there are fewer than the bid. Right: the bidder loses a die. Wrong: you do."
    )


def spot_on_rule(rules: LiarsDiceRules) -> str:
    name = call_name(rules.game, "spot-on").capitalize()
    if not rules.spot_on:
        return f"{name} is switched off at this table."
    right = "you win a die back" if rules.calza else "the bidder loses a die"
    return f"{name} says the bid is exact. Right: {right}. Wrong: you lose one."


def _wild_rules(rules: LiarsDiceRules) -> Iterator[str]:
    if rules.wild:
        wilds = face_words(rules.wild)
        yield f"{wilds.capitalize()} are wild: each also counts as the bid's face."
        if rules.half_wilds:
            yield f"A bid on {wilds} needs only half the amount, rounded up."


def primer(rules: LiarsDiceRules) -> list[str]:
    when = "at any time" if rules.out_of_turn else "on your turn"
    return [
        "Everyone rolls in secret, and sees only their own dice.",
        "A bid of 3 fours claims that the whole table holds at least three fours.",
        *_wild_rules(rules),
        f"Bid higher, or if you doubt the last bid, call {call_name(rules.game, 'bluff')} {when}.",
        "Then the cups are lifted, and whoever was wrong loses a die.",
        *[spot_on_rule(rules)] * (rules.spot_on and rules.calza),
        "The last player with dice wins.",
    ]


def _bids_on_wilds(rules: LiarsDiceRules) -> Iterator[str]:
    if wild := rules.halved_face:
        other = 4 if wild != 4 else 5
        yield (
            f"So {bid_words(3, wild)} may follow {bid_words(5, other)}. After a bid on "
            f"{face_words(wild)}, raise the amount, or name another face at twice the amount plus "
            f"one: {bid_words(7, other)} after {bid_words(3, wild)}."
        )
    if rules.wild and not rules.wild_opening:
        yield f"A round may not open on {face_words(rules.wild)}."


def _next_round(rules: LiarsDiceRules) -> Iterator[str]:
    if rules.opener == "loser":
        yield "The loser of the die opens the next round, or if out, the player to their left."
    else:
        yield "Of bidder and caller, the one who lost no die opens the next round."
    if rules.spot_on and rules.calza:
        yield (
            f"A right {call_name(rules.game, 'spot-on')} costs nobody a die, and its caller opens "
            f"the next round. Nobody ever holds more than {dice_count(rules.dice)}."
        )
    if rules.palifico:
        yield (
            f"Palifico: the first time that a player drops to one die, if {PALIFICO_PLAYERS} or "
            f"more are still in, the next round may open on any face. In it {PALIFICO}."
        )


def sections(rules: LiarsDiceRules) -> Iterator[Section]:
    bluff = call_name(rules.game, "bluff")
    yield (
        "The aim",
        [
            f"Be the last player with dice. {rules.fewest_seats} to {MAX_SEATS} players start with "
            f"{dice_count(rules.dice)} each, which only their owner sees."
        ],
    )
    who_calls = "Only the player on turn calls"
    if rules.out_of_turn:
        who_calls = f"Anyone may call {bluff} at any time. Any other move waits for your turn"
    yield (
        "A round",
        [
            "Everyone rolls. One player opens with a bid, and the turn moves left.",
            "A bid is an amount and a face. 3 fours claims that all the dice on the table show at "
            "least three fours. The amount cannot be more than the number of dice.",
            "On your turn, raise or call. A raise names a higher face with the same amount, or a "
            "higher amount.",
            *(list(_wild_rules(rules)) or ["No face is wild."]),
            *_bids_on_wilds(rules),
            bluff_rule(rules),
            spot_on_rule(rules),
            f"{who_calls}. A call lifts every cup. A player with no dice is out.",
        ],
    )
    at_once = [
        f"A {bluff} called out of turn beats whatever the player on turn does at the same time. "
        "Of several such calls, the first to the left of that player counts."
    ]
    yield (
        "Rulings",
        [
            "A higher amount may name a lower face."
            if rules.lower_face
            else "At this table no raise may name a lower face"
            + (", except to or from the wild one." if rules.halved_face else "."),
            "A call needs a bid, made by someone else. It belongs to the bid that you were looking "
            "at: if that has been raised meanwhile, the call is refused.",
            *(at_once if rules.out_of_turn else []),
            *_next_round(rules),
            "If a player leaves in mid-round, everyone rolls again. A call already made still "
            "stands if the missing dice could not change it.",
        ],
    )
