import pytest

from tests.harness.lan import Lan, why_unavailable
from tests.harness.local import Room


@pytest.fixture
def room():
    return Room()


@pytest.fixture
def lan(tmp_path):
    if reason := why_unavailable():
        pytest.skip(reason)
    with Lan(tmp_path) as lan:
        yield lan


@pytest.fixture
def quick_beats(monkeypatch):
    """Meshes in the test's own process notice silence five times as fast."""
    monkeypatch.setattr("p2p.net.mesh.BEAT_SECONDS", 0.2)
