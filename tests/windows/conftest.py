import os

import pytest

from tests.harness.processes import Processes

# On loopback, in the network of their own that `tests/windows/run` makes.
_DISCOVERING = {"UNDERCUP_NO_DISCOVERY": None}


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as started:
        yield started


@pytest.fixture
def windows():
    """The options with which `Processes` starts Windows' Python in place of this one."""
    python = os.environ.get("UNDERCUP_WINDOWS_PYTHON")
    if not python:
        pytest.skip("needs Wine: run tests/windows/run")
    return {"prefix": ("wine", python), "program": ("-m", "p2p"), "env": _DISCOVERING}


@pytest.fixture
def linux():
    return {"env": _DISCOVERING}
