"""What every event means, in plain sentences. The plain and full-screen tables both use them.

The results hold players' names and chat, so they are text and never markup.
"""

from collections.abc import Iterable

from p2p.frontend import Cheat, Lobby, Note, Roster, Scores
from p2p.phrases import (
    bid_words,
    counted,
    dice_count,
    dice_words,
    duration,
    face_words,
    listed,
    sentence,
)
from p2p.ui.view import TableView
from protocol import events
from protocol.events import Event
from protocol.games import GAMES
from protocol.games.liars_dice.events import BidMade, Showdown
from protocol.games.underground.events import CallSettled, Cup, Passed, Rolled
from protocol.options import HouseRules

CALL_NAMES = {
    "bluff": "bluff",
    "spot-on": "spot on",
    "empty-cup": "empty cup",
    "no-dice": "no dice",
}
# Short enough to stand beside a seat.
OUT_LABELS = {
    "no-dice-left": "no dice left",
    "lost-call": "lost a call",
    "resigned": "resigned",
    "absent": "voted out as absent",
    "fault": "broke the protocol",
}

EMPTY_CUP_RISK = "An empty cup is a cheat: its receiver may call it, and then you are out."
PASS_ALL_RISK = "Passing all your dice is a cheat: if anyone accuses you this round, you are out."
EMPTY_CUP_CALL = "Calling the empty cup is safe and puts its passer out. You may also keep quiet."
ACCUSE_RISK = "Accusing says that they kept no dice in this pass. Right: they are out. Wrong: you."
BLUFF_RISK = "Bluff says there are fewer than the bid. Right: the bidder loses a die. Wrong: you."
SPOT_ON_RISK = "Spot on says the bid is exact. Right: the bidder loses a die. Wrong: you."


def describe(event: Event, view: TableView) -> list[str]:
    """The lines that tell of `event`, which `view` has just applied.

    There are none for `Prompt`, `Turn` and `Step`: each front end has its own way to show those.
    """
    match event:
        case Lobby():
            return _lobby(event)
        case Roster():
            return _roster(event, view)
        case Note():
            return [sentence(event.message)]
        case Scores():
            return scores(event) + ["The next game starts by itself."] * (not event.match_over)
        case Cheat():
            return [f"{view.name(event.seat)} will cheat: {event.kind}."]
        case events.Start():
            return _start(event, view)
        case events.Round():
            return [_round(event, view)]
        case events.Recap():
            return [line for earlier in event.events for line in describe(earlier, view)]
        case events.Closed(why="timed-out"):
            return ["Your time ran out, so a safe move was made for you."]
        case BidMade():
            return [f"{_does(view, event.seat, 'bid')} {bid_words(event.amount, event.face)}."]
        case Showdown():
            return [showdown_call(event, view), _hands(event.dice, view), verdict(event, view)]
        case Passed():
            cup = dice_words(event.dice) if event.dice else "an empty cup"
            kept = dice_words(event.kept) if event.kept else "nothing"
            return [f"You pass {cup} to {view.name(event.to)} and keep {kept}."]
        case Cup():
            return [_cup(event, view)]
        case Rolled():
            return [f"Your dice after the re-roll: {dice_words(event.dice)}."]
        case CallSettled():
            return [_call(event, view)]
        case events.Lapsed():
            return [_lapsed(event, view)]
        case events.Waiting():
            return [waiting(view)]
        case events.Out():
            return [f"{_does(view, event.seat, 'are', 'is')} out: {OUT_LABELS[event.reason]}."]
        case events.Fault():
            return [
                f"Caught by signed evidence at step {event.step}: "
                f"{view.name(event.seat)} {sentence(event.detail)}"
            ]
        case events.Chat():
            return [f"{_does(view, event.seat, 'say')}: {event.text}"]
        case events.Error():
            return [refusal(event.message)]
        case events.End():
            hands = [_hands(event.hands, view, "Last hands")] if any(event.hands) else []
            return [outcome(event, view), *hands, *result(event, view)]
    return []


def refusal(reason: str) -> str:
    return f"Refused: {sentence(reason)}"


def who(view: TableView, seat: int) -> str:
    return "you" if seat == view.seat else view.name(seat)


def whom(view: TableView, seats: Iterable[int]) -> str:
    return listed(who(view, seat) for seat in seats)


def _does(view: TableView, seat: int, verb: str, third_person: str = "") -> str:
    """`You bid` or `Ann bids`, to open a sentence."""
    if seat == view.seat:
        return f"You {verb}"
    return f"{view.name(seat)} {third_person or verb + 's'}"


def changed_rules(rules: HouseRules) -> str:
    """The house rules that are not at their defaults."""
    defaults = {option.name: option.default for option in GAMES[rules.game].options}
    changed = [f"{name}={value}" for name, value in rules.settings if value != defaults[name]]
    return f"house rules {', '.join(changed)}" if changed else "standard rules"


def _lobby(event: Lobby) -> list[str]:
    others = [address for address in event.addresses if address != event.address]
    return [
        f"The table is open. The others run: undercup join {event.code}",
        f"If that finds nothing: undercup join {event.code} --at {event.address}",
        *([f"This machine also listens on {listed(others)}."] if others else []),
    ]


def _player(name: str, run_by: str) -> str:
    return f"{name} (a bot run by {run_by})" if run_by else name


def _roster(event: Roster, view: TableView) -> list[str]:
    players = listed(
        f"{guest.name} (you)" if guest.name == event.you else _player(guest.name, guest.run_by)
        for guest in event.players
    )
    return [
        f"{GAMES[event.game].title}, {changed_rules(view.rules)}. "
        f"{len(event.players)} of {event.size} seats taken: {players}."
    ]


def _start(event: events.Start, view: TableView) -> list[str]:
    seats = listed(
        f"{name} (you)" if seat == event.seat else _player(name, run_by)
        for seat, (name, run_by) in enumerate(zip(event.seats, event.run_by, strict=True))
    )
    return [
        f"A game of {GAMES[event.game].title}, with {changed_rules(view.rules)}.",
        f"In play order: {seats}.",
        f"Table fingerprint, the same on every screen: {event.fingerprint}.",
    ]


def dice_by_seat(view: TableView) -> str:
    counts = ", ".join(f"{who(view, seat)} {n}" for seat, n in enumerate(view.counts) if n)
    return f"{dice_count(view.total)} on the table: {counts}."


def _round(event: events.Round, view: TableView) -> str:
    parts = [f"Round {event.round}."]
    if event.counts:
        parts.append(dice_by_seat(view))
    elif view.rules.rounds - event.round < 3:
        parts.append(f"With no winner after round {view.rules.rounds}, it is a draw.")
    if event.opener is not None:
        parts.append(f"{_does(view, event.opener, 'open')}.")
    if event.dice or (view.playing and not view.is_liars_dice):
        parts.append(f"Your dice: {dice_words(event.dice)}.")
    return " ".join(parts)


def showdown_call(event: Showdown, view: TableView) -> str:
    owner = "your" if event.bidder == view.seat else f"{view.name(event.bidder)}'s"
    bid = f"{owner} bid of {bid_words(event.amount, event.face)}"
    call = f"bluff on {bid}" if event.call == "bluff" else f"spot on against {bid}"
    return f"{_does(view, event.caller, 'call')} {call}."


def _hands(hands: Iterable[tuple[int, ...]], view: TableView, title: str = "The dice") -> str:
    shown = (f"{who(view, seat)} {dice_words(hand)}" for seat, hand in enumerate(hands) if hand)
    return f"{title}: {'; '.join(shown)}."


def verdict(event: Showdown, view: TableView) -> str:
    """The count, what it means for the call, and who loses a die."""
    found = bid_words(event.count, event.face) if event.count else f"no {face_words(event.face)}"
    wild = view.rules.wild
    if wild is not None and wild != event.face:
        found += f", counting wild {face_words(wild)}"
    right = event.loser == event.bidder
    if event.call == "bluff":
        reason = f"fewer than {event.amount}, so it was a bluff" if right else "the bid was good"
    else:
        reason = "the bid was exact" if right else f"not exactly {event.amount}"
    there = "There is" if event.count == 1 else "There are"
    return f"{there} {found}: {reason}. {_does(view, event.loser, 'lose')} a die."


def _cup(event: Cup, view: TableView) -> str:
    sender = view.name(event.sender)
    if event.void:
        return f"No usable cup comes from {sender}. That is not an empty cup, and cannot be called."
    return f"{sender} passes you {dice_words(event.dice) if event.dice else 'an empty cup'}."


def _call(event: CallSettled, view: TableView) -> str:
    accused = who(view, event.accused)
    if event.call == "empty-cup":
        call = f"{_does(view, event.caller, 'call')} an empty cup from {accused}."
    else:
        call = f"{_does(view, event.caller, 'accuse')} {accused} of keeping no dice."
    return f"{call} The call {'fails' if event.loser == event.caller else 'succeeds'}."


def _lapsed(event: events.Lapsed, view: TableView) -> str:
    why = "a cup that could decide it is gone" if view.is_liars_dice else "a party is already out"
    return (
        f"{_does(view, event.caller, 'call')} {CALL_NAMES[event.call]} against "
        f"{who(view, event.accused)}. The call lapses, because {why}."
    )


def waiting(view: TableView) -> str:
    """Whom the table misses, for how long, and what happens next."""
    if view.waiting is None:
        return "The wait is over."
    names = listed(view.waiting.names or map(view.name, view.waiting.seats))
    so_far = f" ({duration(view.waited)} so far)" if view.waited >= 1 else ""
    if view.waiting.paused:
        return (
            f"Paused, waiting for {names}{so_far}. Too few players can be reached to vote "
            "anyone out. Play goes on by itself when they are back."
        )
    return (
        f"Waiting for {names}{so_far}. "
        f"A player who is missed for {duration(view.rules.grace)} is voted out."
    )


def outcome(event: events.End, view: TableView) -> str:
    if event.reason == "abandoned":
        return "You gave up on the paused table. The game is unfinished."
    if not event.winners:
        if event.reason == "round-limit":
            return f"A draw: nobody won in {counted(view.rules.rounds, 'round')}."
        return "A draw: nobody is left."
    if len(event.winners) == 1:
        winners = f"{_does(view, event.winners[0], 'win')} the game"
    else:
        names = ("You" if seat == view.seat else view.name(seat) for seat in event.winners)
        winners = f"{listed(sorted(names, key=lambda name: name != 'You'))} share the win"
    how = {"passed": "passing", "received": "receiving a cup", "rolled": "the re-roll"}
    if event.reason in how:
        return f"{winners}, with {view.rules.dice} alike after {how[event.reason]}."
    return f"{winners}, as the last player left."


def result(event: events.End, view: TableView) -> list[str]:
    """How far the finished game could be checked."""
    if event.reason == "abandoned":
        return []
    if event.result == "tainted":
        return ["Tainted: a player used dice that they did not hold, so this game does not count."]
    if event.result == "unverified":
        names = listed(map(view.name, event.unverified))
        return [f"Unverified: the dice of {names} could not be checked without their secret."]
    checked = "every showdown" if view.is_liars_dice else "every pass and roll"
    return [f"Verified: {checked} checks out."]


def _tally(names: Iterable[str], wins: Iterable[int], marked: Iterable[int]) -> str:
    rows = sorted(zip(names, wins, marked, strict=True), key=lambda row: -row[1])
    return ", ".join(
        f"{name} {won}" + (f" ({unverified} unverified)" if unverified else "")
        for name, won, unverified in rows
    )


def scores(event: Scores) -> list[str]:
    lines = []
    if event.needed > 1:
        tally = _tally(event.names, event.wins, [0] * len(event.names))
        lines.append(f"Match, first to {event.needed} wins: {tally}.")
        if event.champions:
            verb = "takes" if len(event.champions) == 1 else "share"
            lines.append(f"{listed(event.champions)} {verb} the match.")
    lines.append(f"Games won so far: {_tally(event.names, event.evening, event.unverified)}.")
    return lines
