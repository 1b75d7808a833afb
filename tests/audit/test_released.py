"""Records that a release wrote must give the same audit in every later one.

Never change the files in `released/`. A new format adds its own beside them.
"""

import json
from pathlib import Path

import pytest

from protocol.audit import audit
from protocol.record import RECORD_VERSION


@pytest.mark.parametrize("version", range(1, RECORD_VERSION + 1))
@pytest.mark.parametrize("game", ("liars-dice", "underground"))
def test_a_released_record_gives_the_audit_that_it_gave_then(game, version):
    sample = Path(__file__).parent / "released" / f"{game}-format-{version}.rec"
    then = json.loads(sample.with_suffix(".json").read_text())
    with sample.open("rb") as record:
        now = audit(record).to_json()
    assert then["calls"] and then.items() <= now.items()
