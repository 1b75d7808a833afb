"""An audit as lines of text, the verdict first."""

from collections.abc import Iterable, Iterator

from p2p.phrases import dice_words
from p2p.ui.report import findings
from p2p.ui.report.rounds import Move, rounds_of
from p2p.ui.wording import changed_rules
from protocol.audit import Audit
from protocol.events import Lapsed
from protocol.games import GAMES
from protocol.games.liars_dice.events import Showdown
from protocol.games.underground.events import CallSettled


def summary(audit: Audit) -> str:
    verdict = f"Verdict: {audit.verdict}. {findings.headline(audit)}"
    if audit.working is None:
        return verdict
    lines = [verdict, *findings.outcome(audit)]
    lines += [findings.absence(audit, seat) for seat in audit.absent]
    lines += _part("Protocol faults:", _faults(audit))
    rules = audit.working.game.rules
    lines += _part(f"{GAMES[audit.game].title}, with {changed_rules(rules)}:", _table(audit))
    hint = " (--call N explains one)" if audit.calls else ""
    lines += _part(f"Calls{hint}:", list(_calls(audit)) or ["None."])
    if audit.working.revealed and audit.working.revealed.hands:
        lines += _part("What really happened:", _story(audit))
        cheats = [f"Round {c.round}: {findings.cheat_line(audit, c)}" for c in audit.permitted]
        lines += _part(
            f"Permitted cheats. {findings.PERMITTED}", cheats or [findings.no_cheats(audit)]
        )
    return "\n".join(lines)


def _part(title: str, lines: Iterable[str]) -> list[str]:
    indented = [f"  {line}" for line in lines]
    return ["", title, *indented] if indented else []


def _faults(audit: Audit) -> Iterator[str]:
    for fault in audit.faults:
        yield findings.fault_line(audit, fault)
        yield f"  {findings.grounds(fault)}"
        for exhibit in findings.working_of(audit).exhibits[fault]:
            yield f"  {findings.exhibit_line(exhibit)}"
            yield f"    signature {exhibit.signature.hex()}"


def _table(audit: Audit) -> Iterator[str]:
    yield f"Fingerprint: {audit.fingerprint or 'none, since the seating was never drawn'}"
    yield f"Table: {audit.table}"
    yield f"Head:  {audit.head}"
    for seat, (name, key) in enumerate(zip(audit.seats, audit.keys, strict=True)):
        run_by = findings.run_by(audit, seat)
        # The name comes last, where no name can pass for the key of another seat.
        yield f"Seat {seat}, key {key}: {name}" + (f" (a bot run by {run_by})" if run_by else "")
    yield findings.KEYS_ADVICE


def _calls(audit: Audit) -> Iterator[str]:
    number = 0
    for _, event in findings.working_of(audit).story:
        if isinstance(event, Showdown | CallSettled):
            number += 1
            yield f"{number}. Round {event.round}: {findings.call_line(audit, event)}"
        elif isinstance(event, Lapsed):
            yield f"-  Round {event.round}: {findings.call_line(audit, event)}"


def _story(audit: Audit) -> Iterator[str]:
    for each in rounds_of(audit):
        if each.moves:
            yield f"Round {each.number}"
            yield from (f"  {_move(audit, move)}" for move in each.moves)


def _move(audit: Audit, move: Move) -> str:
    name, to = audit.seats[move.seat], audit.seats[move.to]
    if move.passed is None:
        return f"{name} passed {to} a cup that cannot be opened, from a hand that is not known."
    passed = f"passed {dice_words(move.passed) if move.passed else 'an empty cup'} to {to}"
    if move.held is None:
        return f"{name} {passed}, from a hand that is not known."
    parts = [f"{name} held {dice_words(move.held) if move.held else 'no dice'}", passed]
    if move.received is not None:
        parts.append(f"received {dice_words(move.received) if move.received else 'an empty cup'}")
    if move.rerolled and move.after_roll:
        parts.append(f"re-rolled {dice_words(move.rerolled)} to hold {dice_words(move.after_roll)}")
    elif move.last:
        parts.append(f"and was left with {dice_words(move.last)}")
    return f"{', '.join(parts)}."
