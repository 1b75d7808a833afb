"""One call in plain words, with the hashes that it rests on."""

from p2p.games import report_of
from p2p.phrases import counted, dice_words
from p2p.ui.report import findings
from p2p.ui.report.explanation import HASHES_ADVICE, Explanation, Opened
from protocol.audit import Audit
from protocol.errors import BadSetting
from protocol.events import Settled


def numbered_call(audit: Audit, number: int) -> Settled:
    if not 1 <= number <= len(audit.calls):
        has = counted(len(audit.calls), "call") if audit.calls else "no calls"
        allowed = f": --call may be 1 to {len(audit.calls)}" if audit.calls else ""
        raise BadSetting(f"there is no call {number}, since this game has {has}{allowed}")
    return audit.calls[number - 1]


def explain(audit: Audit, call: Settled) -> Explanation:
    return report_of(audit.game).explain(audit, call)


def call_text(audit: Audit, number: int) -> str:
    call = numbered_call(audit, number)
    explanation = explain(audit, call)
    lines = [
        f"Call {number} of {len(audit.calls)}, round {call.round}: "
        f"{findings.call_line(audit, call)}",
        f"The record's verdict is {audit.verdict}. Its fingerprint is {audit.fingerprint}.",
    ]
    for title, section in explanation.sections:
        lines += ["", f"{title}:", *(f"  {_line(each)}" for each in section)]
    lines += ["", f"Check it yourself. {HASHES_ADVICE}"]
    for hashed in explanation.hashes:
        lines += [
            "",
            f"  {hashed.what}",
            f"    hash:  {hashed.digest}",
            f"    input: {hashed.parts}",
            f"    {hashed.command}",
        ]
    return "\n".join(lines)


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
