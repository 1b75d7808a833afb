"""Checks the vectors of both versions with a verifier that knows only docs/protocol.md."""

import json
import re
from pathlib import Path

import pytest

from tests.audit.verifier.log import Log
from tests.audit.verifier.values import Invalid

HERE = Path(__file__).parent
FOLDER = HERE / "vectors"
WORDS = json.loads((FOLDER / "manifest.json").read_bytes())["words"]
CASES = [
    (path.parent / case["files"][0], case)
    for path in sorted(FOLDER.rglob("manifest.json"))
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
    log, expected = Log(path.read_bytes()), case["expect"]
    found = log.verdict(WORDS)
    assert found == {name: expected[name] for name in found}
    assert expected["rules"].items() <= log.rules.items()
    for ours, theirs in zip(log.game.calls, expected["calls"], strict=True):
        assert ours.items() <= theirs.items()


@pytest.mark.parametrize(
    ("path", "case"), cases(lambda case: "failure" in case and case["name"] not in BEYOND_IT)
)
def test_the_page_finds_the_damage(path, case):
    with pytest.raises((AssertionError, Invalid, ValueError)):
        Log(path.read_bytes())


def test_the_verifier_uses_none_of_our_code():
    source = "".join(path.read_text("utf-8") for path in (HERE / "verifier").glob("*.py"))
    assert not re.search(r"(from|import) (protocol|p2p|tests(?!\.audit\.verifier))\b", source)
