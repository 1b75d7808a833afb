"""One call in plain words, with the hashes that it rests on."""

import platform
from collections.abc import Iterable
from dataclasses import replace
from math import ceil

from rich.cells import cell_len

from p2p.games import report_of
from p2p.kit.report.explanation import HASHES_ADVICE, Explanation, Opened
from p2p.phrases import counted, dice_words
from p2p.ui.report import findings
from protocol.audit import Audit
from protocol.errors import BadSetting
from protocol.events import Settled

_COLUMNS, _ROWS = 80, 23  # the 24th is the shell's prompt
# Each with the lines that stay: the last bid and its call.
_GOES_AHEAD = (("said", 2), ("committed", 0), ("afterwards", 0), ("opened", 0))


def numbered_call(audit: Audit, number: int) -> Settled:
    if not 1 <= number <= len(audit.calls):
        has = counted(len(audit.calls), "call") if audit.calls else "no calls"
        allowed = f": --call may be 1 to {len(audit.calls)}" if audit.calls else ""
        raise BadSetting(f"there is no call {number}, since this game has {has}{allowed}")
    return audit.calls[number - 1]


def explain(audit: Audit, call: Settled) -> Explanation:
    return report_of(audit.game).explain(audit, call)


def call_heading(audit: Audit, number: int) -> str:
    call = numbered_call(audit, number)
    line = findings.call_line(audit, call)
    return f"Call {number} of {len(audit.calls)}, round {call.round}: {line}"


def explanation_lines(explanation: Explanation) -> list[str]:
    return [
        line
        for title, section in explanation.sections
        for line in (f"{title}:", *(f"  {_line(each)}" for each in section))
    ]


def proof_lines(explanation: Explanation) -> list[str]:
    is_windows = platform.system() == "Windows"
    advice = HASHES_ADVICE.format(shell="PowerShell" if is_windows else "a shell")
    lines = [f"Check it yourself. {advice}"]
    for hashed in explanation.hashes:
        lines += [
            "",
            f"  {hashed.what}",
            f"    hash:  {hashed.digest}",
            f"    input: {hashed.parts}",
            f"    {hashed.powershell_command if is_windows else hashed.posix_command}",
        ]
    return lines


def _rows(lines: Iterable[str]) -> int:
    return sum(max(1, ceil(cell_len(line) / _COLUMNS)) for line in lines)


def _parted(whole: Explanation, rows: int) -> tuple[Explanation, Explanation]:
    """What must go ahead, the least telling first, so that the rest fits in `rows`."""
    ahead, rest = Explanation(), replace(whole)
    for section, kept in _GOES_AHEAD:
        if _rows(explanation_lines(rest)) > rows:
            lines = getattr(whole, section)
            cut = max(0, len(lines) - kept)
            setattr(ahead, section, lines[:cut])
            setattr(rest, section, lines[cut:])
    return ahead, rest


def call_text(audit: Audit, number: int) -> str:
    """The explanation comes last, so that it is what stays on the screen."""
    explanation = explain(audit, numbered_call(audit, number))
    verdict = f"The record's verdict is {audit.verdict}. Its fingerprint is {audit.fingerprint}."
    heading = call_heading(audit, number)
    ahead, rest = _parted(explanation, _ROWS - _rows([heading]))
    parts = (
        proof_lines(explanation),
        [verdict, *explanation_lines(ahead)],
        [heading, *explanation_lines(rest)],
    )
    return "\n\n".join("\n".join(part) for part in parts)


def _line(line: str | Opened) -> str:
    if isinstance(line, str):
        return line
    return f"  {line.name}: {dice_words(line.dice)} (counting: {dice_words(line.counting)})"


def call_json(audit: Audit, number: int) -> dict[str, object]:
    """What `--json` adds for `--call`."""
    explanation = explain(audit, numbered_call(audit, number))
    return {
        "number": number,
        "lines": [_line(each).strip() for _, lines in explanation.sections for each in lines],
        "hashes": [
            {"what": each.what, "input": each.data.hex(), "sha256": each.digest}
            for each in explanation.hashes
        ],
    }
