"""From `undercup open` to its lobby, against importing the dependencies that it needs."""

import re
import sys
import tempfile
import time
from statistics import median

from tests.benchmarks.driver import Group
from tests.benchmarks.terminal import in_terminal

LIBRARIES = (
    "asyncio, sqlite3, click, ifaddr, msgpack, msgspec, platformdirs, spake2, zmq, "
    "cryptography.hazmat.primitives.asymmetric.ed25519, cryptography.hazmat.primitives.hpke"
)
NEEDED = {"plain": LIBRARIES, "tui": f"{LIBRARIES}, textual.app"}
CODE = re.compile(rb"\d+(-[a-z]{3,}){3}")
RUNS = 11


def to_import(libraries):
    with Group() as group:
        started = time.perf_counter()
        group.start(sys.executable, "-u", "-c", f"import {libraries}; print('imported')")
        group.lines()
        return time.perf_counter() - started


def to_lobby(ui):
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        with in_terminal(home, "open", "liars-dice", "--seats", "3", "--ui", ui) as screen:
            screen.wait_for(CODE)
            return time.perf_counter() - started


def measure():
    lines = []
    for ui, libraries in NEEDED.items():
        pairs = [(to_lobby(ui), to_import(libraries)) for _ in range(RUNS)]
        ours, bare = map(median, zip(*pairs, strict=True))
        lines.append(
            f"--ui {ui}: {ours * 1000:.0f} ms against {bare * 1000:.0f} ms = {ours / bare:.2f}x"
        )
    return [*lines, "target: 2x at most"]
