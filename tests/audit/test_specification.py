"""Checks the vectors of every version with a verifier that knows only docs/protocol.md."""

import json
import re
from pathlib import Path

import pytest

from tests.audit.verifier import log as verifier
from tests.audit.verifier.values import Invalid

HERE = Path(__file__).parent
FOLDER = HERE / "vectors"
WORDS = json.loads((FOLDER / "manifest.json").read_bytes())["words"]
CASES = [
    (path.parent / case["files"][0], case)
    for path in (FOLDER / "manifest.json", *sorted(FOLDER.glob("version-*/manifest.json")))
    for case in json.loads(path.read_bytes())["cases"]
    if len(case["files"]) == 1
]
# The verifier checks neither the range of a rule nor the frame of an unfinished game.
BEYOND_IT = ("unknown-value", "no-last-block")


def cases(wanted):
    chosen = [(path, case) for path, case in CASES if wanted(case)]
    return [pytest.param(*each, id=f"{each[0].parent.name}/{each[1]['name']}") for each in chosen]


@pytest.mark.parametrize(("path", "case"), cases(lambda case: "failure" not in case))
def test_the_page_gives_the_expected_verdict(path, case):
    check(path, case)


def check(path, case):
    log, expected = verifier.Log(path.read_bytes()), case["expect"]
    found = log.verdict(WORDS)
    if "owing" not in expected:  # the cases that 0.1.0 and 0.2.0 came with
        del found["owing"]
    assert found == {name: expected[name] for name in found}
    assert expected["rules"].items() <= log.rules.items()
    for ours, theirs in zip(log.game.calls, expected["calls"], strict=True):
        assert ours.items() <= theirs.items()


@pytest.mark.parametrize(
    ("path", "case"), cases(lambda case: "failure" in case and case["name"] not in BEYOND_IT)
)
def test_the_page_finds_the_damage(path, case):
    with pytest.raises((AssertionError, Invalid, ValueError)):
        verifier.Log(path.read_bytes())


# The vector that refutes it: the versions, and the lines of the verifier that it would change.
MISREADINGS = {
    "clear-move-of-four-bytes": (
        *((2, 3), "liars_dice", "self.legal(decode(move, [4, bytes(3)])[1])"),
        'self.legal(m if len(m := decode(move, [4, bytes])[1]) == 3 else b"\\0\\0\\0")',
    ),
    "palifico-outlasts-a-lapsed-call": (
        *((2, 3), "liars_dice", "if len(verdicts) > 1:\n"),
        "if len(verdicts) > 1:\n            self.dropped = None\n",
    ),
    "palifico-comes-once-for-a-seat": ((2, 3), "liars_dice", "loser not in self.had_palifico", "1"),
    "palifico-bid-changes-face": ((2, 3), "liars_dice", " and keeps_face", ""),
    "halved-wild-is-no-lower-face": ((2, 3), "liars_dice", " or 7 in (new[1], old[1])", ""),
    "removed-seat-loses-its-last-die-and-its-share": (
        *((2, 3), "liars_dice", "if self.counts[s]}"),
        'if self.gone.get(s, "  ")[1] != "lost"}',
    ),
    "removed-seat-with-dice-left-keeps-its-share": (
        *((2, 3), "liars_dice", "if self.counts[s]}", "if s in self.players}"),
    ),
    "mover-gives-the-empty-move": (
        *((1, 2, 3), "liars_dice", "if seat != self.turn and not (self.overlaps and move):"),
        "if not move or (seat != self.turn and not self.overlaps):",
    ),
    "losers-will-keeps-the-hands": ((3,), "underground", " - self.wills.keys()", ""),
    "denial-and-round-limit-count-from-the-new-deal": (
        *((3,), "underground", "set(self.players), []", "set(self.players), self.rounds"),
    ),
    "two-resign-together": ((3,), "log", "len(players & fitting.keys()) == 1", "True"),
    "will-of-a-seat-that-stays-does-not-stand": ((3,), "log", "if is_leaving and ", "if "),
    "will-with-too-few-holders-does-not-stand": (
        *((3,), "log", "== sorted(players - {signer})", "!= []"),
    ),
    "forger-gone-before-the-last-deal-taints-nothing": (
        *((3,), "log", "may_taint = game.dealt", "pass"),
    ),
}


@pytest.mark.parametrize(
    ("name", "version"), [(name, n) for name, (each, *_) in MISREADINGS.items() for n in each]
)
def test_a_wrong_reading_fails_its_vector(name, version, monkeypatch):
    _, module, right, wrong = MISREADINGS[name]
    source, misread = (HERE / "verifier" / f"{module}.py").read_text("utf-8"), {}
    assert source.count(right) == 1
    exec(source.replace(right, wrong), misread)
    kind = module.title().replace("_", "")
    monkeypatch.setattr(verifier, kind, misread[kind])
    (vector,) = (
        c for c in CASES if (c[0].parent.name, c[1]["name"]) == (f"version-{version}", name)
    )
    with pytest.raises((AssertionError, ValueError)):
        check(*vector)


def test_the_verifier_uses_none_of_our_code():
    source = "".join(path.read_text("utf-8") for path in (HERE / "verifier").glob("*.py"))
    assert not re.search(r"(from|import) (protocol|p2p|tests(?!\.audit\.verifier))\b", source)
