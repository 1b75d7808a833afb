"""Records that a release wrote must give the same audit in every later one.

Never change the files in `released/`. A new format adds its own beside them.
"""

import json
from pathlib import Path

import pytest

from protocol.audit import audit
from protocol.games import GAMES
from protocol.limits import PROTOCOL_VERSION


@pytest.mark.parametrize(
    "name",
    [
        *(f"{game}-format-1" for game in ("liars-dice", "underground")),
        *(f"{game}-game-format-3" for game in ("first", "later")),
        *(f"{game}-protocol-{n}" for game in GAMES for n in range(2, PROTOCOL_VERSION + 1)),
    ],
)
def test_a_released_record_gives_the_audit_that_it_gave_then(name):
    sample = Path(__file__).parent / "released" / f"{name}.rec"
    then = json.loads(sample.with_suffix(".json").read_text())
    with sample.open("rb") as record:
        now = audit(record).to_json()
    assert then["calls"] and then.items() <= now.items()
