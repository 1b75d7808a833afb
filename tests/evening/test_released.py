"""An evening that a release wrote must give the same audit in every later one."""

import json

import pytest

from p2p.cli.evening import judge_evening
from protocol.evening.record import EVENING_VERSION
from tests.run.make_samples import EVENINGS


@pytest.mark.parametrize("version", range(1, EVENING_VERSION + 1))
def test_a_released_evening_gives_the_audit_that_it_gave_then(version):
    sample = EVENINGS / f"format-{version}"
    then = json.loads(sample.with_suffix(".json").read_text())
    assert then["verdict"] == "clean" and len(then["games"]) > 1 and then["payments"]
    now = json.loads(json.dumps(judge_evening(sample).to_json()))
    assert then.items() <= now.items()
