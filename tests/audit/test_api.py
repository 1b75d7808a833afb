"""The public Python API, as docs/auditing.md gives it."""

import io
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from protocol.audit import Audit, audit
from tests.audit import samples
from tests.audit.script import Script

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs" / "auditing.md"


def test_the_manuals_example_runs_without_the_network_or_the_screen(tmp_path):
    script = samples.liars_dice()
    (tmp_path / "game.rec").write_bytes(script.record())
    (example,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    program = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{example}\nprint(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    *printed, modules = ran.stdout.decode().splitlines()
    assert printed[0].startswith("clean") and len(printed) == 1 + len(script.audit().calls)
    imported = {name.partition(".")[0] for name in modules.split()}
    assert "protocol" in imported and not imported & {"zmq", "textual", "p2p"}


def test_the_manual_lists_every_field():
    manual = MANUAL.read_text("utf-8")
    assert [each.name for each in fields(Audit) if f"`{each.name}`" not in manual] == ["working"]


def test_a_file_and_bytes_in_memory_give_the_same_audit(tmp_path):
    record, path = samples.underground().record(), tmp_path / "game.rec"
    path.write_bytes(record)
    with path.open("rb") as file:
        assert audit(file) == audit(io.BytesIO(record)) != Audit("clean")
    with pytest.raises(TypeError, match="open file"):
        audit(path)
    with pytest.raises(ValueError, match="no record"):
        audit()


def test_a_record_is_read_as_a_stream():
    record, seen = Script("liars-dice", 3).finish().record(), []
    audit(io.BytesIO(record), progress=seen.append)
    assert seen == sorted(seen) and seen[0] < len(record) / 10 and seen[-1] == len(record)
