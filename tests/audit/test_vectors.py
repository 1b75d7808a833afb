"""The audit gives what the manifest says for each test vector."""

import io
import json
from pathlib import Path

import pytest

from protocol.audit import audit
from protocol.words import WORDS

FOLDER = Path(__file__).with_name("vectors")
MANIFEST = json.loads((FOLDER / "manifest.json").read_text("utf-8"))


@pytest.mark.parametrize("case", MANIFEST["cases"], ids=lambda case: case["name"])
def test_the_vector(case):
    found = audit(*(io.BytesIO((FOLDER / name).read_bytes()) for name in case["files"])).to_json()
    for fault in found.get("faults", ()):
        for words in fault.keys() - {"seat", "kind", "step"}:
            del fault[words]
    assert {name: found[name] for name in case["expect"]} == case["expect"]
    if "failure" in case:
        assert case["message"] in found["message"]
    if "frame" in case:
        assert (f"(frame {case['frame']}," if case["frame"] else "byte 0)") in found["message"]


def test_the_manifest_lists_every_file_and_the_fingerprints_words():
    listed = {name for case in MANIFEST["cases"] for name in case["files"]}
    assert listed == {path.name for path in FOLDER.glob("*.rec")}
    assert tuple(MANIFEST["words"]) == WORDS
