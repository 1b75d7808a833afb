"""An audit as lines of text, the verdict first."""

from collections.abc import Iterable, Iterator

from p2p.games import report_of
from p2p.kit.report.facts import working_of
from p2p.ui.report import findings
from p2p.ui.report.stakes import chips_lines
from p2p.ui.wording import changed_rules
from protocol.audit import Audit
from protocol.games import GAMES


def summary(audit: Audit, known: Iterable[str] = ()) -> str:
    """`known` is what the reader's own games say of its players' keys."""
    verdict = findings.verdict_line(audit)
    if audit.working is None:
        return verdict
    lines = [verdict, *findings.outcome(audit)]
    lines += [findings.absence(audit, seat) for seat in audit.absent]
    lines += chips_lines(audit)
    lines += _part("Protocol faults:", _faults(audit))
    rules = audit.working.game.rules
    lines += _part(f"{GAMES[audit.game].title}, with {changed_rules(rules)}:", _table(audit))
    lines += _part("Lasting keys:", known)
    hint = " (--call N explains one)" if audit.calls else ""
    lines += _part(f"Calls{hint}:", findings.call_lines(audit) or ["None."])
    for title, section in report_of(audit.game).sections(audit):
        lines += _part(title, section)
    return "\n".join(lines)


def _part(title: str, lines: Iterable[str]) -> list[str]:
    indented = [f"  {line}" for line in lines]
    return ["", title, *indented] if indented else []


def _faults(audit: Audit) -> Iterator[str]:
    for fault in audit.faults:
        yield findings.fault_line(audit, fault)
        yield f"  {findings.grounds(audit, fault)}"
        for exhibit in working_of(audit).exhibits[fault]:
            yield f"  {findings.exhibit_line(exhibit)}"
            yield f"    signature {exhibit.signature.hex()}"


def _table(audit: Audit) -> Iterator[str]:
    yield f"Fingerprint: {audit.fingerprint or 'none, since the seating was never drawn'}"
    if audit.played:
        yield f"Played: {findings.moment(audit.played)}, by its players' clocks"
    yield f"Table: {audit.table}"
    yield f"Head:  {audit.head}"
    for seat, (name, key) in enumerate(zip(audit.seats, audit.keys, strict=True)):
        run_by = findings.run_by(audit, seat)
        # The name comes last, where no name can pass for the key of another seat.
        yield f"Seat {seat}, key {key}: {name}" + (f" (a bot run by {run_by})" if run_by else "")
        if person := audit.people[seat]:
            yield f"  its lasting key: {person}"
    yield findings.KEYS_ADVICE
