"""A release, taken from the git history."""

import io
import subprocess
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.harness.processes import ROOT

RELEASES = {"0.1.0": "6124ba3", "0.2.0": "4ee7be1"}
PACKAGES = ("p2p", "protocol")


@contextmanager
def unpacked_release(version="0.1.0"):
    """A folder that holds its packages."""
    archive = subprocess.check_output(["git", "archive", RELEASES[version], *PACKAGES], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        yield Path(folder)
