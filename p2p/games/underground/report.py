"""Underground Movement in the audit's text and page."""

from collections.abc import Iterator

from p2p.games.underground import ring, story
from p2p.games.underground.coaching import COACHING
from p2p.games.underground.explainer import AccusationExplainer
from p2p.games.underground.habits import habits
from p2p.games.underground.moments import REPLAYING
from p2p.games.underground.wording import WON_AFTER, call_name, new_deal
from p2p.kit.interface import GameReport, Section
from p2p.kit.report.facts import had_left, lapsed_line, names, out_before
from p2p.kit.report.rounds import rounds_of
from p2p.phrases import counted, listed
from protocol.audit.verdict import Audit
from protocol.events import Lapsed, NewDeal
from protocol.games.underground.events import CallSettled
from protocol.games.underground.options import UndergroundRules
from protocol.limits import MAX_SEATS

_DUTIES = {
    "pass": "a sealed pass",
    "cup": "a cup",
    "claim": "a claim, or word that there is none",
    "reroll": "a sealed re-roll and call",
    "reroll-open": "the opening of a re-roll and call",
    "show-cup": "an Entry for the showing of an empty cup",
    "answer": "an Entry for the answer to an accusation",
    "verdict": "an Entry for the accuser's verdict",
    "claim-rolled": "a claim, or word that there is none",
}
_GROUNDS = {
    "malformed-cup": "Its receiver showed the key to this Entry's cup, which opens no legal pass.",
    "false-complaint": "The key in this Entry opens the message, and the message is in order.",
    "false-win": "This Entry holds the claim, and a secret that gives no winning hand.",
    "hidden-win": "Its signer's secret gives a winning hand here, and this Entry claims nothing.",
    "forge-cup": "Its signer's own secret gives the hand, and this Entry does not fit that hand.",
    "deny-guilt": "This Entry holds the denial, and the cups' sealed counts do not bear it out.",
}


def _call_line(audit: Audit, call: CallSettled) -> str:
    return (
        f"{audit.seats[call.caller]} called {call_name(audit.game, call.call)} on "
        f"{audit.seats[call.accused]}, and {audit.seats[call.loser]} lost the call and was out."
    )


def _lapsed_line(audit: Audit, call: Lapsed) -> str:
    parties = (out for out in out_before(audit, call) if out.seat in (call.caller, call.accused))
    why = listed(had_left(audit, out) for out in parties)
    return lapsed_line(audit, call, call_name(audit.game, call.call), why)


def _new_deal(audit: Audit, event: NewDeal) -> str:
    return new_deal(event, audit.seats.__getitem__)


def _sections(audit: Audit) -> Iterator[Section]:
    if (revealed := story.revealed_of(audit)) and revealed.hands:
        lines = []
        for each in rounds_of(audit):
            told = [story.move_line(audit, m) for m in story.moves_in(audit, each.opening.round)]
            told += (_new_deal(audit, event) for event in each.told if isinstance(event, NewDeal))
            lines += [f"Round {each.opening.round}", *(f"  {line}" for line in told)] * bool(told)
        yield "What really happened:", lines
        cheats = [f"Round {c.round}: {story.cheat_line(audit, c)}" for c in audit.permitted]
        yield f"Permitted cheats. {story.PERMITTED}", cheats or [story.no_cheats(audit)]


def _who_cheated(audit: Audit) -> list[str]:
    lines = []
    for seat, name in enumerate(audit.seats):
        own = [cheat for cheat in audit.permitted if cheat.seat == seat]
        cheats = [cheat for cheat in own if cheat.kind != "accomplice"]
        covered = sorted({cheat.neighbour for cheat in own if cheat.kind == "accomplice"})
        deeds = [f"covered for {names(audit, covered)}"] * bool(covered)
        if cheats:
            was = "was" if any(cheat.caught_by is not None for cheat in cheats) else "was never"
            rounds = counted(len({cheat.round for cheat in cheats}), "round")
            deeds += [f"cheated in {rounds}", f"{was} caught"]
        lines += [f"{name} {listed(deeds)}."] * bool(deeds)
    return lines or [story.no_cheats(audit)]


def _story(audit: Audit) -> Iterator[Section]:
    if not ((revealed := story.revealed_of(audit)) and revealed.hands):
        return
    yield "Who cheated", _who_cheated(audit)
    for each in rounds_of(audit):
        number = each.opening.round
        moves = story.moves_in(audit, number)
        lines = [f"{audit.seats[m.seat]} {story.pass_words(audit, m)}." for m in moves]
        lines += [story.cheat_line(audit, c) for c in audit.permitted if c.round == number]
        for call in each.told:
            if isinstance(call, CallSettled):
                truth = AccusationExplainer(audit, call).explain().afterwards
                lines.append(" ".join((_call_line(audit, call), *truth)))
            elif isinstance(call, Lapsed):
                lines.append(_lapsed_line(audit, call))
            elif isinstance(call, NewDeal):
                lines.append(_new_deal(audit, call))
        if lines:
            yield f"Round {number}", lines


def _how_to_win(rules: UndergroundRules) -> str:
    return (
        f"Hold exactly {rules.dice} dice, all alike, or be the last one in. Each round, everyone "
        "passes dice to the left under a cup, and re-rolls. Passing none or all is a cheat that "
        "others may call, and whoever loses a call is out."
    )


REPORT = GameReport(
    duties=_DUTIES,
    how_to_win=_how_to_win,
    call_line=_call_line,
    lapsed_line=_lapsed_line,
    explain=lambda audit, call: AccusationExplainer(audit, call).explain(),
    grounds=_GROUNDS,
    won_by={reason: f"with all dice alike after {when}" for reason, when in WON_AFTER.items()},
    sections=_sections,
    story=_story,
    templates=__package__,
    replaying=REPLAYING,
    habits=habits,
    coaching=COACHING,
    helpers={
        "story": story,
        "new_deal": _new_deal,
        "ring": ring.ring,
        "radius": ring.RADIUS,
        "most_seats": MAX_SEATS,
    },
)
