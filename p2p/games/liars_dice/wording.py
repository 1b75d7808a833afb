"""What the events of Liar's Dice and Dudo mean, in plain sentences."""

from p2p.games.liars_dice.reasons import reason_for
from p2p.games.liars_dice.rules_text import PALIFICO, call_name, primer, sections
from p2p.games.liars_dice.view import BiddingView, bid_words
from p2p.kit.interface import GameWording
from p2p.kit.sentences import by_clock, does, hands_line, who
from p2p.kit.view import TableView
from p2p.phrases import dice_count, dice_words, face_words, switch
from protocol.events import Event
from protocol.games.liars_dice.events import BiddingRound, BidMade, Showdown
from protocol.games.liars_dice.options import DUDO, LiarsDiceRules


def _describe(event: Event, view: BiddingView) -> list[str]:
    match event:
        case BiddingRound():
            return _round(event, view)
        case BidMade():
            bid = bid_words(event.amount, event.face) + by_clock(view, event.seat)
            return [f"{does(view, event.seat, 'bid')} {bid}."]
        case Showdown():
            hands = hands_line(event.dice, view, "The dice")
            return [showdown_call(event, view), hands, verdict(event, view)]
    return []


def _round(event: BiddingRound, view: BiddingView) -> list[str]:
    counts = ", ".join(f"{who(view, seat)} {n}" for seat, n in enumerate(view.counts) if n)
    yours = f" Your dice: {dice_words(event.dice)}." if event.dice else ""
    return [
        f"Round {event.round}. {dice_count(view.total)} on the table: {counts}. "
        f"{does(view, event.opener, 'open')}.{yours}",
        *[f"Palifico! In this round {PALIFICO}."] * event.palifico,
    ]


def showdown_call(event: Showdown, view: TableView) -> str:
    owner = "your" if event.bidder == view.seat else f"{view.name(event.bidder)}'s"
    bid = f"{owner} bid of {bid_words(event.amount, event.face)}"
    name = call_name(view.rules.game, event.call)
    call = f"{name} on {bid}" if event.call == "bluff" else f"{name} against {bid}"
    return f"{does(view, event.caller, 'call')} {call}{by_clock(view, event.caller)}."


def found_words(event: Showdown) -> str:
    return bid_words(event.count, event.face) if event.count else f"no {face_words(event.face)}"


def counting_wilds(rules: LiarsDiceRules, face: int) -> str:
    return f", counting wild {face_words(rules.wild)}" if rules.wild and rules.wild != face else ""


def verdict(event: Showdown, view: BiddingView) -> str:
    """The count, what it means for the call, and who loses or gains a die."""
    found = found_words(event) + counting_wilds(view.round_rules, event.face)
    right = event.loser != event.caller
    if event.call == "bluff":
        reason = f"fewer than {event.amount}, so it was a bluff" if right else "the bid was good"
    else:
        reason = "the bid was exact" if right else f"not exactly {event.amount}"
    if event.loser is not None:
        cost = f"{does(view, event.loser, 'lose')} a die."
    elif view.regained:
        cost = f"{does(view, event.caller, 'win')} back a die."
    else:
        cost = (
            f"{does(view, event.caller, 'have', 'has')} no die to win back, and nobody loses one."
        )
    there = "There is" if event.count == 1 else "There are"
    return f"{there} {found}: {reason}. {cost}"


def _pitch(rules: LiarsDiceRules) -> str:
    if rules.game == DUDO:
        return "Also sold as Perudo: bids with wild ones, calza and palifico."
    return "Bid on everyone's hidden dice, and call each other's bluffs."


def _own_words(game: str, words: str) -> str:
    return words.replace("spot on", call_name(game, "spot-on")).replace(
        "bluff", call_name(game, "bluff")
    )


WORDING = GameWording(
    view=BiddingView,
    pitch=_pitch,
    primer=primer,
    reason_for=reason_for,
    own_words=_own_words,
    rule_labels={"wild": "Wild face", "calza": "Die back"},
    rules=sections,
    describe=_describe,
    checked="every showdown",
    out_labels={"no-dice-left": "no dice left"},
    call_name=call_name,
    why_lapsed="a cup that could decide it is gone",
    rule_words={
        "dice": lambda value: f"{dice_count(int(value))} each",
        "wild": lambda value: f"{face_words(int(value))} wild" if value != "none" else "no wilds",
        "lower-face": switch("raises to a lower face", "no raise to a lower face"),
        "spot-on": switch("spot on allowed", "no spot on"),
        "out-of-turn": switch("calls out of turn", "no calls out of turn"),
        "half-wilds": switch("half the amount on wilds", "the full amount on wilds"),
        "wild-opening": switch("opening on wilds", "no opening on wilds"),
        "opener": lambda side: f"the {side} opening",
        "calza": switch("a die back for spot on", "no die back for spot on"),
        "palifico": switch("palifico rounds", "no palifico"),
    },
)
