"""What the events of Underground Movement mean, in plain sentences."""

from collections.abc import Callable

from p2p.games.underground import rules_text
from p2p.games.underground.reasons import reason_for
from p2p.games.underground.tally import cup_words
from p2p.games.underground.view import PassingView
from p2p.kit.interface import GameWording
from p2p.kit.sentences import by_clock, does, who
from p2p.kit.view import TableView
from p2p.phrases import counted, dice_words, listed, switch
from protocol import events
from protocol.events import Event
from protocol.games.underground.events import CallSettled, Cup, Passed, Rolled
from protocol.games.underground.options import UndergroundRules

WON_AFTER = {"passed": "passing", "received": "receiving a cup", "rolled": "the re-roll"}
_WHY_DEALT_AGAIN = {
    "absent": "went missing",
    "fault": "broke the protocol",
    "resigned": "resigned, leaving no secret behind",
    "lost-call": "lost a call, leaving no secret behind",
}


def _describe(event: Event, view: PassingView) -> list[str]:
    match event:
        case events.Round():
            return [_round(event, view)]
        case events.NewDeal():
            return [new_deal(event, lambda seat: who(view, seat))]
        case Passed():
            kept = dice_words(event.kept) if event.kept else "nothing"
            cup = f"{cup_words(event.dice)} to {view.name(event.to)}"
            return [f"You pass {cup} and keep {kept}{by_clock(view, view.seat)}."]
        case Cup():
            return [_cup(event, view), *filter(None, [view.count])]
        case Rolled():
            mark = by_clock(view, view.seat)
            return [f"Your dice after the re-roll{mark}: {dice_words(event.dice)}."]
        case CallSettled():
            return [_call(event, view)]
    return []


def _round(event: events.Round, view: PassingView) -> str:
    parts = [f"Round {event.round}."]
    if view.last_round - event.round < 3:
        parts.append(f"With no winner after round {view.last_round}, it is a draw.")
    if event.dice or view.playing:
        parts.append(f"Your dice: {dice_words(event.dice)}.")
    return " ".join(parts)


def new_deal(event: events.NewDeal, name: Callable[[int], str]) -> str:
    """Why everyone gets new dice, and what that changes."""
    names: dict[str, list[str]] = {}
    for seat, reason in zip(event.seats, event.reasons, strict=True):
        names.setdefault(reason, []).append(name(seat))
    causes = (f"{listed(each)} {_WHY_DEALT_AGAIN[reason]}" for reason, each in names.items())
    return (
        f"New deal: {listed(causes)}, so the dice in play could never be checked. "
        f"Everyone still in gets new dice, and round {event.round} is played like round one."
    )


def _cup(event: Cup, view: TableView) -> str:
    sender = view.name(event.sender)
    if event.void:
        return f"No usable cup comes from {sender}. That is not an empty cup, and cannot be called."
    return f"{sender} passes you {cup_words(event.dice)}."


def _call(event: CallSettled, view: TableView) -> str:
    accused = who(view, event.accused)
    if event.call == "empty-cup":
        call = f"{does(view, event.caller, 'call')} an empty cup from {accused}."
    else:
        call = f"{does(view, event.caller, 'accuse')} {accused} of keeping no dice."
    return f"{call} The call {'fails' if event.loser == event.caller else 'succeeds'}."


def _ending(rules: UndergroundRules, reason: str) -> str:
    if reason in WON_AFTER:
        return f"with {rules.dice} alike after {WON_AFTER[reason]}"
    return f"nobody won in {counted(rules.rounds, 'round')}"


def call_name(game: str, call: str) -> str:
    return call.replace("-", " ")


WORDING = GameWording(
    view=PassingView,
    pitch=lambda rules: "Pass dice under cups to collect five alike. Cheating is allowed.",
    tip=rules_text.LIVELIEST,
    primer=rules_text.primer,
    about_bots=rules_text.TELLS,
    reason_for=reason_for,
    rules=rules_text.sections,
    describe=_describe,
    checked="every pass and roll",
    has_story=True,
    out_labels={"lost-call": "lost a call"},
    ending=_ending,
    call_name=call_name,
    rule_labels={"two-seats": "Two players"},
    rule_words={
        "dice": lambda value: f"{value} alike to win",
        "pass-limit": lambda when: f"passes of at most three in {when.replace('-', ' ')}",
        "rounds": lambda value: f"a draw after {counted(int(value), 'round')}",
        "two-seats": switch("two players allowed", "three players or more"),
    },
)
