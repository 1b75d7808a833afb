"""The evening in plain sentences: the offer, who is ready, breaks, the scores and the chips."""

from collections.abc import Iterable

from p2p.frontend import Between, Break, Queued, Scores, StoodIn, Strangers, TableTalk, WentHome
from p2p.invocation import command_at_home
from p2p.kit.evening import EveningView
from p2p.phrases import counted, duration, listed
from p2p.ui.rules_text import changes_in_words
from protocol.evening.events import Payment, PlayerState
from protocol.options import HouseRules

STATE_WORDS: dict[PlayerState, str] = {
    "ready": "ready",
    "choosing": "choosing",
    "sitting-out": "sitting out",
    "away": "away",
}
NO_COUNT = (
    "there is no count command any more, because a win is now proved when it is made. If a player "
    "vanishes, the rest get new dice, and a pending win waits only for the missing secret"
)
EveningEvent = Queued | Between | Break | StoodIn | TableTalk | Strangers | WentHome


def describe(event: EveningEvent, evening: EveningView) -> list[str]:
    match event:
        case Queued():
            return ["You have a place at the table, and can play from the next game."]
        case Between():
            return _between(evening)
        case Break():
            return [_break(event, evening)]
        case StoodIn() if event.you:
            return ["A bot is playing your seat." if event.playing else "You have your seat back."]
        case Strangers():
            return []  # the notes tell of them
        case WentHome():
            return receipt(event, evening.you)
        case StoodIn():
            done = "handed their seat to a bot" if event.playing else "taken their seat back"
            return [f"{event.name} has {done}."]
        case TableTalk():
            speaker = "You say" if event.name == evening.you else f"{event.name} says"
            return [f"{speaker}: {event.text}"]


def whose_break(event: Break, evening: EveningView) -> str:
    return "Your break" if event.name == evening.you else f"{event.name}'s break"


def _break(event: Break, evening: EveningView) -> str:
    whose = whose_break(event, evening)
    if not event.seconds:
        return f"{whose} is over, and the clocks run again."
    return f"{whose}: every clock stands still for up to {duration(event.seconds)}."


def _are(names: list[str], evening: EveningView) -> str:
    """`You and Bob are`, to open a sentence."""
    others = [name for name in names if name != evening.you]
    verb = "is" if len(others) == len(names) == 1 else "are"
    return f"{listed(['You'] * (evening.you in names) + others)} {verb}"


def who_is_ready(evening: EveningView, names: Iterable[str]) -> list[str]:
    states, groups = evening.states, {state: list[str]() for state in STATE_WORDS}
    for name in names:
        groups[states[name]].append(name)
    parts = [f"{_are(group, evening)} {STATE_WORDS[s]}." for s, group in groups.items() if group]
    return [" ".join(parts)] if parts else []


def offer(evening: EveningView) -> str:
    rules, between = evening.on_offer, evening.between
    assert rules and between
    who = "You propose" if between.proposer == evening.you else f"{between.proposer} proposes"
    return f"{who if between.proposer else 'Next:'} {rules.title}, with {changes_in_words(rules)}."


def why_short(evening: EveningView, rules: HouseRules) -> str:
    if list(evening.states.values()).count("ready") >= rules.fewest_seats:
        if evening.rest:
            return "No game is dealt until the break is over."
        return "Bots do not play by themselves, so the table waits."
    return f"Too few are ready: {rules.title} takes {rules.fewest_seats} players."


def _between(evening: EveningView) -> list[str]:
    if evening.is_new_offer or evening.before is None:
        lines = [offer(evening), *who_is_ready(evening, evening.states)]
    else:
        # Arrivals and departures come as notes.
        was = {each.name: each.state for each in evening.before.players}
        now = evening.states.items()
        changed = [name for name, state in now if state not in (was.get(name, state), "away")]
        lines = who_is_ready(evening, changed)
    if evening.is_short and evening.on_offer:
        lines.append(why_short(evening, evening.on_offer))
    return lines


def signed(chips: int) -> str:
    return f"{chips:+}" if chips else "0"


def payments(event: Scores) -> list[str]:
    return [f"{each.payer} pays {each.to} {each.chips}" for each in event.payments]


def _own_payments(due: Iterable[Payment], you: str) -> str:
    def who(each: Payment) -> str:
        if each.payer == you:
            return f"you pay {each.to}"
        return f"{each.payer} pays {'you' if each.to == you else each.to}"

    return "; ".join(f"{who(each)} {counted(each.chips, 'chip')}" for each in due)


def receipt(event: WentHome, you: str) -> list[str]:
    games = f"{counted(event.games, 'game')}, of which you won {event.wins}"
    lines = [f"Your receipt for {event.date}: {games}. Chips: {signed(event.chips)}."]
    if event.payments:
        fixed = "Later games among the others do not change that."
        lines.append(f"For tonight, {_own_payments(event.payments, you)}. {fixed}")
    if event.due is not None and {*event.due} != {*event.payments}:
        due = _own_payments(event.due, you) or "you are square with everyone"
        lines.append(f"With every evening and receipt in your books, {due}.")
    if event.due or (event.due is None and event.payments):
        lines.append(f"Whoever is paid signs for it: {command_at_home('paid', 'NAME', 'CHIPS')}")
    return lines


def owing(names: Iterable[str]) -> str:
    debtors = list(names)
    owe = "owes their secret" if len(debtors) == 1 else "owe their secrets"
    return f"{listed(debtors)} {owe}"


def _ranked(names: Iterable[str], counts: Iterable[int]) -> list[tuple[str, int]]:
    return sorted(zip(names, counts, strict=True), key=lambda row: -row[1])


def scores(event: Scores) -> list[str]:
    lines = []
    if event.needed > 1:
        tally = ", ".join(f"{name} {won}" for name, won in _ranked(event.names, event.wins))
        lines.append(f"Match, first to {event.needed} wins: {tally}.")
        if event.champions:
            verb = "takes" if len(event.champions) == 1 else "share"
            lines.append(f"{listed(event.champions)} {verb} the match.")
    pending = dict(zip(event.names, event.unverified, strict=True))
    tally = ", ".join(
        f"{name} {won}" + f" (and {pending[name]} pending)" * bool(pending[name])
        for name, won in _ranked(event.names, event.evening)
    )
    lines.append(f"Games won so far: {tally}.")
    if any(event.chips):
        chips = _ranked(event.names, event.chips)
        lines.append(f"Chips: {', '.join(f'{name} {signed(each)}' for name, each in chips)}.")
        lines.append(f"To settle up: {'; '.join(payments(event))}.")
    if event.owing:
        lines.append(f"{owing(event.owing)}, and cannot play until it is in.")
    return lines
