"""An evening that a release wrote must give the same audit in every later one.

Between them, the samples of format 1 hold all 13 of its acts, a table that went on without a
quorum, a signer number that passed to a guest, and wins carried over from a match of 0.1.0.
Beside each is what its release printed for `audit --evening --json`. A page holds the same records
as the folder of its name.
"""

import json
from pathlib import Path

import pytest

from p2p.cli.sources import judge_sent_evening
from p2p.store.sent import read_sent
from protocol.evening.record import EVENING_VERSION

RELEASED = Path(__file__).with_name("released")
SAMPLES = sorted(path.name for path in RELEASED.iterdir() if path.suffix != ".json")


def test_every_format_has_a_sample():
    assert {f"format-{version}" for version in range(1, EVENING_VERSION + 1)} <= set(SAMPLES)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_released_evening_gives_the_audit_that_it_gave_then(name):
    then = json.loads((RELEASED / name).with_suffix(".json").read_text())
    assert then["verdict"] != "damaged" and then["games"]
    now = json.loads(json.dumps(judge_sent_evening(read_sent(RELEASED / name)).to_json()))
    assert then.items() <= now.items()
