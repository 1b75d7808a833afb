"""The sentences that the text and the page share. They hold names, so they are never markup."""

import time
from collections.abc import Iterator
from itertools import count

from p2p.games import report_of, wording_of
from p2p.kit.report.facts import names, working_of
from p2p.phrases import counted, standing_alone
from p2p.ui.wording import LAST_LEFT, draw
from protocol.audit.exhibits import Exhibit
from protocol.audit.verdict import Audit
from protocol.events import Fault, Lapsed, Settled
from protocol.log.messages import Kind, Will

KEYS_ADVICE = (
    "Anyone can make up a record under these names. The fingerprint is a quick check; to be "
    "sure, compare the keys with a copy that you trust."
)

GROUNDS = {
    "double-sign": "An honest program never signs both of these.",
    "invalid-entry": "This Entry does not fit the blocks before it.",
    "illegal-move": "This Entry opens a sealed move that the rules did not allow.",
    "false-opening": "The key in this Entry does not give what its signer had published.",
    "false-dice": "This Entry does not match the roll that its signer was bound to.",
    "weak-key": "The key in this Entry is one of the few that X25519 cannot use.",
    "false-will": "Its holders' secrets cannot open this will to its signer's secret.",
    "false-key": "The table that it signed holds the key, and the hash of the secret.",
}
DUTIES = {
    "seating-seal": "a sealed share for the seating",
    "seating-open": "the opening of a share for the seating",
    "roll-seal": "a sealed roll",
    "roll-open": "the opening of a share of the roll",
}


def run_by(audit: Audit, seat: int) -> str:
    game = working_of(audit).game
    return game.table.entrants[game.signers[seat]].run_by


def headline(audit: Audit) -> str:
    """What the verdict means for this game."""
    match audit.verdict:
        case "damaged":
            return f"{standing_alone(audit.message)} Nobody is blamed."
        case "faults":
            at_fault = sorted({fault.seat for fault in audit.faults})
            return f"Signed evidence shows that {names(audit, at_fault)} broke the protocol."
        case "unfinished":
            return "The record is sound as far as it goes, but the game did not end in it."
        case "unverified":
            return "The game ended and no fault shows, but not every hand could be checked."
    conclusion = working_of(audit).conclusion
    is_partial = conclusion and 0 < len(conclusion.last_dice) != len(conclusion.hands)
    checked = wording_of(audit.game).checked + " that the result rests on" * bool(is_partial)
    return f"The game ended, every signature holds, and {checked} checks out."


def verdict_line(audit: Audit) -> str:
    return f"Verdict: {audit.verdict}. {headline(audit)}"


def outcome(audit: Audit) -> list[str]:
    """How the game ended, and everything that qualifies that."""
    lines = []
    if audit.winners:
        verb = "won" if len(audit.winners) == 1 else "shared the win"
        how = {"last-seat": LAST_LEFT, **report_of(audit.game).won_by}[audit.reason or ""]
        lines.append(f"{names(audit, audit.winners)} {verb}, {how}.")
    elif audit.reason == "last-seat":
        lines.append("A draw: nobody was left.")
    elif audit.reason:
        lines.append(draw(working_of(audit).game.rules, audit.reason))
    if audit.result == "tainted":
        lines.append("The game is tainted by forged dice, so it does not count.")
    if audit.fork is not None:
        lines.append(
            f"The copies fork at step {audit.fork}: they hold different final blocks for it. "
            "Neither side stands, so the game has no result and is told only up to there."
        )
    if audit.unverified:
        lines.append(
            f"No secret came from {names(audit, audit.unverified)}, so those dice are unchecked. "
            "To supply it, audit this record together with that player's own copy, written by "
            "`undercup export --with-secret`."
        )
    if owed := audit.owed:
        duties = {**DUTIES, **report_of(audit.game).duties}
        what = duties[owed.phase] if owed.what == "entry" else "a Commit to its block"
        lines.append(f"The game stopped in step {owed.step}.")
        if owed.seats:
            lines[-1] += (
                f" {names(audit, owed.seats)} owed {what}. That is only what had reached the "
                "maker of this record, and is no fault: another player's copy may hold more."
            )
    return lines


def absence(audit: Audit, seat: int) -> str:
    step = working_of(audit).game.referee.gone[seat].step
    return (
        f"{audit.seats[seat]} was voted out as absent in step {step}. That is no fault: silence "
        "proves nothing, since a lost connection looks the same."
    )


def call_line(audit: Audit, call: Settled | Lapsed) -> str:
    if isinstance(call, Settled):
        return report_of(audit.game).call_line(audit, call)
    return report_of(audit.game).lapsed_line(audit, call)


def every_call(audit: Audit) -> Iterator[tuple[int | None, Settled | Lapsed]]:
    """In order, each with its number. One that lapsed has none."""
    numbers = count(1)
    for _, event in working_of(audit).story:
        if isinstance(event, Settled | Lapsed):
            yield next(numbers) if isinstance(event, Settled) else None, event


def call_lines(audit: Audit) -> list[str]:
    return [
        f"{f'{number}.' if number else '- '} Round {call.round}: {call_line(audit, call)}"
        for number, call in every_call(audit)
    ]


def fault_line(audit: Audit, fault: Fault) -> str:
    return f"{audit.seats[fault.seat]} {fault.detail} ({fault.kind}, step {fault.step})."


def grounds(audit: Audit, fault: Fault) -> str:
    """Why the exhibits prove the fault."""
    return GROUNDS.get(fault.kind) or report_of(audit.game).grounds[fault.kind]


def exhibit_line(exhibit: Exhibit) -> str:
    if isinstance(exhibit, Will):
        return f"Will made in step {exhibit.step}, in {counted(len(exhibit.pieces), 'piece')}"
    subject = exhibit.subject.hex()
    if exhibit.kind == Kind.ENTRY:
        return f"Entry for step {exhibit.step}, with the hash {subject}"
    cites = f", citing ballot {exhibit.cites}" if exhibit.kind == Kind.VOTE else ""
    return (
        f"{exhibit.kind.name.title()} in ballot {exhibit.ballot} of step {exhibit.step}{cites}, "
        f"for the block {subject}"
    )


def moment(seconds: float) -> str:
    when = time.localtime(seconds)
    return time.strftime(f"%A {when.tm_mday} %B %Y, %H:%M %Z", when)
