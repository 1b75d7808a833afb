"""The audit gives what the manifest says for each test vector."""

import io
import json
from pathlib import Path

import pytest

from p2p.games import report_of
from p2p.ui.report import findings
from protocol.audit import audit
from protocol.games import GAMES
from protocol.words import WORDS

FOLDER = Path(__file__).with_name("vectors")
MANIFESTS = {
    folder: json.loads((folder / "manifest.json").read_bytes())
    for folder in (FOLDER, *FOLDER.glob("version-*"))
}
CASES = [
    pytest.param(folder, case, id=f"{folder.name}/{case['name']}")
    for folder in sorted(MANIFESTS)
    for case in MANIFESTS[folder]["cases"]
]


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_the_vector(folder, case):
    found = audit(*(io.BytesIO((folder / name).read_bytes()) for name in case["files"])).to_json()
    for fault in found.get("faults", ()):
        for words in fault.keys() - {"seat", "kind", "step"}:
            del fault[words]
    assert {name: found[name] for name in case["expect"]} == case["expect"]
    if "failure" in case:
        assert case["message"] in found["message"]
    if "frame" in case:
        assert (f"(frame {case['frame']}," if case["frame"] else "byte 0)") in found["message"]


def test_the_manifests_list_every_file_and_the_fingerprints_words():
    for folder, manifest in MANIFESTS.items():
        listed = {name for case in manifest["cases"] for name in case["files"]}
        assert listed == {path.name for path in folder.glob("*.rec")}
    assert tuple(MANIFESTS[FOLDER]["words"]) == WORDS


@pytest.mark.parametrize("folders", [(".", "version-1"), ("version-2",), ("version-3",)])
def test_each_version_has_a_vector_for_every_kind_of_fault(folders):
    cases = [case for name in folders for case in MANIFESTS[FOLDER / name]["cases"]]
    kinds = {fault["kind"] for case in cases for fault in case["expect"].get("faults", ())}
    assert kinds == set(findings.GROUNDS).union(*(report_of(game).grounds for game in GAMES))
