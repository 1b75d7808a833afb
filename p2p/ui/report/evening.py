"""An evening's audit, told to people: as text, or as a page."""

from collections.abc import Iterator, Mapping

from p2p.phrases import counted, listed, sentence
from p2p.store.home import SHORT_ID
from p2p.ui.report.stakes import signed
from protocol.audit.evening_verdict import EveningAudit, JudgedGame
from protocol.evening.events import Scores


def headline(audit: EveningAudit) -> list[str]:
    if audit.verdict == "damaged":
        problems = (f"Problem: {sentence(each)}" for each in audit.problems)
        return [*problems, *["The scores leave out what could not be checked."] * bool(audit.games)]
    lines = {
        "clean": f"All of the evening checks out: {counted(len(audit.games), 'game')}, and the "
        "links between them.",
        "faults": f"Signed evidence shows that {listed(audit.at_fault)} broke the protocol.",
        "unfinished": "The records are sound, but a game did not end in them.",
        "unverified": "No fault shows, but not every hand could be checked.",
    }
    return [lines[audit.verdict]]


def remarks(audit: EveningAudit) -> Iterator[str]:
    if audit.scores.owing:
        yield f"No secret came from {listed(audit.scores.owing)}, who must pay as if at fault."
    for names in audit.went_on:
        yield f"{listed(names)} chose to go on without a quorum. Others may have played on too."


def outcome(game: JudgedGame) -> str:
    result = game.result
    if result and result.reason == "forked":
        return "forked, so it counts for nobody"
    if result and result.forfeits:
        return f"given up, and forfeited by {listed(result.forfeits)}"
    if result is None or result.reason == "abandoned":
        return "missing" if not game.files else "given up" if result else "no result"
    told = f"won by {listed(result.winners)}" if result.winners else "a draw"
    if result.result == "tainted":
        return "tainted, so it does not count"
    if result.result == "unverified":
        return f"{told}, {'pending' if result.is_pending else 'counted by agreement'}"
    return told


def chips_of(game: JudgedGame) -> Mapping[str, int]:
    return game.result.chips() if game.result else {}


def standings(scores: Scores) -> list[tuple[str, int, int, int]]:
    """Name, wins, pending wins and chips, the best first."""
    rows = zip(scores.names, scores.evening, scores.unverified, scores.chips, strict=True)
    return sorted(rows, key=lambda row: (-row[1], -row[3]))


def payment_lines(scores: Scores) -> list[str]:
    return [
        f"{each.payer} pays {each.to} {counted(each.chips, 'chip')}." for each in scores.payments
    ]


def summary(audit: EveningAudit) -> str:
    lines = [f"Verdict: {audit.verdict}", *headline(audit), *remarks(audit)]
    if not audit.games:
        return "\n".join(lines)
    lines += ["", "Games:"]
    for number, game in enumerate(audit.games, 1):
        verdict = f" ({game.verdict})" if game.files else ""
        lines.append(f"{number:3}. {game.table[:SHORT_ID]}  {game.title}: {outcome(game)}{verdict}")
    lines += ["", "Scores:"]
    for name, wins, pending, chips in standings(audit.scores):
        waiting = f" and {pending} pending" if pending else ""
        lines.append(f"  {name}: {counted(wins, 'win')}{waiting}; chips {signed(chips)}")
    if payments := payment_lines(audit.scores):
        lines += ["", "To settle up:", *(f"  {line}" for line in payments)]
    return "\n".join(lines)
