"""What every event means, in plain sentences. The plain and full-screen tables both use them.

The results hold players' names and chat, so they are text and never markup.
"""

from p2p.frontend import Cheat, Lobby, Missed, Note, Roster, Scores
from p2p.games import wording_of
from p2p.kit.sentences import does, hands_line, who
from p2p.kit.view import TableView
from p2p.phrases import (
    counted,
    duration,
    listed,
    sentence,
)
from p2p.ui import evening_words
from p2p.ui.rules_text import changes_in_words
from protocol import events
from protocol.events import Event
from protocol.games import GAMES
from protocol.options import HouseRules

LAST_LEFT = "as the last player left"
_OUT_LABELS = {
    "resigned": "resigned",
    "absent": "voted out as absent",
    "fault": "broke the protocol",
}


def describe(event: Event, view: TableView) -> list[str]:
    """The lines that tell of `event`, which `view` has just applied.

    There are none for `Prompt`, `Turn` and `Step`: each front end has its own way to show those.
    """
    if isinstance(event, evening_words.EveningEvent):
        return evening_words.describe(event, view.evening)
    match event:
        case Lobby():
            return _lobby(event)
        case Roster():
            return _roster(event, view)
        case Note():
            return [sentence(event.message)]
        case Scores():
            goes_on = not (event.match_over or view.is_under_way or view.evening.between)
            return evening_words.scores(event) + ["The next game starts by itself."] * goes_on
        case Cheat():
            return [f"{view.name(event.seat)} will cheat: {event.kind}."]
        case events.Start():
            return _start(event, view)
        case events.Recap():
            return [line for earlier in event.events for line in describe(earlier, view)]
        case events.Closed(why="timed-out"):
            return ["Your time ran out, so a safe move was made for you."]
        case events.Lapsed():
            return [_lapsed(event, view)]
        case events.Waiting():
            return [waiting(view)]
        case Missed():
            return [missed(view)] if event.names else []
        case events.Out():
            label = out_label(view.rules.game, event.reason)
            return [f"{does(view, event.seat, 'are', 'is')} out: {label}."]
        case events.Fault():
            return [
                f"Caught by signed evidence at step {event.step}: "
                f"{view.name(event.seat)} {sentence(event.detail)}"
            ]
        case events.Chat():
            return [f"{does(view, event.seat, 'say')}: {event.text}"]
        case events.Error():
            return [refusal(event.message)]
        case events.End():
            hands = [hands_line(event.hands, view, "Last hands")] if any(event.hands) else []
            return [outcome(event, view), *hands, *result(event, view), *clock_moves(view)]
    return wording_of(view.rules.game).describe(event, view)


def primer(view: TableView) -> list[str]:
    game, has_bots = wording_of(view.rules.game), view.start and any(view.start.run_by)
    return [*game.primer(view.rules), *(game.about_bots if has_bots else ())]


def refusal(reason: str) -> str:
    return f"Refused: {sentence(reason)}"


def out_label(game: str, reason: str) -> str:
    """Short enough to stand beside a seat."""
    return _OUT_LABELS.get(reason) or wording_of(game).out_labels[reason]


def clock_moves(view: TableView) -> list[str]:
    rounds = list(map(str, dict.fromkeys(view.clock_rounds)))
    when = f"round{'s' * (len(rounds) > 1)} {listed(rounds)}"
    if len(rounds) > 5:
        when = counted(len(rounds), "round")
    return [f"The clock made {len(view.clock_rounds)} of your moves, in {when}."] * bool(rounds)


def changed_rules(rules: HouseRules) -> str:
    """The house rules that are not at their defaults, as `--rule` takes them."""
    changed = [f"{name}={value}" for name, value in rules.changed]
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
        f"{GAMES[event.game].title}, with {changes_in_words(view.rules)}. "
        f"{len(event.players)} of {event.size} seats taken: {players}."
    ]


def _start(event: events.Start, view: TableView) -> list[str]:
    seats = listed(
        f"{name} (you)" if seat == event.seat else _player(name, run_by)
        for seat, (name, run_by) in enumerate(zip(event.seats, event.run_by, strict=True))
    )
    fingerprint = f"Table fingerprint, the same on every screen: {event.fingerprint}."
    is_left_out = event.seat is None and bool(view.evening.you)
    return [
        f"A game of {GAMES[event.game].title}, with {changes_in_words(view.rules)}.",
        f"In play order: {seats}.",
        *[fingerprint] * (not view.has_only_your_bots),
        *["You are watching this one."] * is_left_out,
    ]


def _lapsed(event: events.Lapsed, view: TableView) -> str:
    game = wording_of(view.rules.game)
    why = game.why_lapsed
    if event.seat is not None:
        how = "already lost a call" if event.reason == "lost-call" else "left"
        why = f"{who(view, event.seat)} had {how}"
    return (
        f"{does(view, event.caller, 'call')} {game.call_name(view.rules.game, event.call)} against "
        f"{who(view, event.accused)}. The call lapses, because {why}."
    )


def waiting(view: TableView) -> str:
    """Whom the table misses, for how long, and what happens next."""
    if view.waiting is None:
        return "The wait is over."
    names = listed(view.waiting.names or map(view.name, view.waiting.seats))
    so_far = f" ({duration(view.waited)} so far)" if view.waited >= 1 else ""
    is_between = view.evening.has_begun and not view.is_under_way
    if view.waiting.paused:
        need = "agree on the next game" if is_between else "vote anyone out"
        return (
            f"Paused, waiting for {names}{so_far}. Too few players can be reached to {need}. "
            "Play goes on by itself when they are back."
        )
    if view.missed and not view.evening.rest:
        then = "The table is asked whether to play on."
    elif view.evening.rest:
        then = "Nobody is voted out during a break."
    elif (left := view.grace_left) is None:
        then = f"A player who is missed for {duration(view.rules.grace)} can be voted out."
    elif is_between:
        then = f"In {duration(left)} the table goes on without them."
    elif left >= 1:
        then = f"In {duration(left)} they can be voted out."
    else:
        then = "They can be voted out once nobody else is choosing."
    return f"Waiting for {names}{so_far}. {then}"


def missed(view: TableView) -> str:
    """The question about friends who are missing, and how it stands."""
    assert view.missed
    you, agreed = view.evening.you, view.missed.agreed
    names, so_far = (
        listed("you" if name == you else name for name in each)
        for each in (view.missed.names, agreed)
    )
    left = view.patience_left
    limit = f", or for {duration(left)}" if left else ""
    return (
        f"Play on without {names}? The table waits until most say yes{limit}."
        + f" Yes so far: {so_far}." * bool(agreed)
    )


def outcome(event: events.End, view: TableView) -> str:
    if event.reason == "abandoned":
        return "The game was given up, and is unfinished."
    if not event.winners:
        return draw(view.rules, event.reason)
    if len(event.winners) == 1:
        winners = f"{does(view, event.winners[0], 'win')} the game"
    else:
        names = ("You" if seat == view.seat else view.name(seat) for seat in event.winners)
        winners = f"{listed(sorted(names, key=lambda name: name != 'You'))} share the win"
    ending = wording_of(view.rules.game).ending
    how = LAST_LEFT if event.reason == "last-seat" else ending(view.rules, event.reason)
    return f"{winners}, {how}{' (pending)' * (event.result == 'unverified')}."


def draw(rules: HouseRules, reason: str) -> str:
    if reason == "last-seat":
        return "A draw: nobody is left."
    return f"A draw: {wording_of(rules.game).ending(rules, reason)}."


def result(event: events.End, view: TableView) -> list[str]:
    """How far the finished game could be checked."""
    if event.reason == "abandoned":
        return []
    if event.result == "tainted":
        return ["Tainted: a player used dice that they did not hold, so this game does not count."]
    if event.result == "unverified" and not event.owing and view.faults:
        names = listed(map(view.name, event.unverified))
        return [
            f"Unverified: another player's fault keeps the secret of {names} shut, so the game is "
            "pending. It counts when that secret comes in."
        ]
    if event.result == "unverified":
        debtors = evening_words.owing(map(view.name, event.owing or event.unverified))
        return [f"Unverified: {debtors}, so the game is pending. It counts when that comes in."]
    but_for_some = " that the result rests on" * (not all(event.hands))
    return [f"Verified: {wording_of(view.rules.game).checked}{but_for_some} checks out."]
