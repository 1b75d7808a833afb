"""How soon, and in how much memory, `undercup audit` refuses junk."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from protocol.limits import MAX_MESSAGE_BYTES
from protocol.record import MAX_RECORD_BYTES
from tests.audit import samples
from tests.audit.script import framed, payloads_of

MOST_SECONDS = 2
MOST_MEGABYTES = 500
GIGABYTE = 1024**3


def _cases():
    """What it is, how it starts, and the size to which zeros pad it. Those take no disk space."""
    record = samples.smallest().record()
    start = payloads_of(record)[:2]
    block = b"\x96\x04\x00\xc4\x20" + bytes(32)
    many = (MAX_MESSAGE_BYTES - 64) // 4
    hollow = block + b"\x90\xdd" + many.to_bytes(4, "big") + b"\x93\x00\x00\x90" * many + b"\x90"
    return (
        ("3 GiB of zeros", b"", 3 * GIGABYTE),
        ("a record, then 3 GiB of zeros", record, 3 * GIGABYTE),
        ("a file over the size limit", record, MAX_RECORD_BYTES + 1),
        ("a frame that claims 4 GiB", framed(start) + b"\xff" * 4, 3 * GIGABYTE),
        ("two million nested arrays", framed([*start, b"\x91" * MAX_MESSAGE_BYTES]), 0),
        (
            "an array that claims 4 billion items",
            framed([*start, block + b"\xdd" + b"\xff" * 4]),
            0,
        ),
        ("a block with half a million certificates", framed([*start, hollow]), 0),
    )


def _audit(path):
    """Exit status, seconds and peak megabytes of the whole command, start-up included."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "p2p", "audit", str(path)]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return os.waitstatus_to_exitcode(status), time.perf_counter() - began, peak / 1e6


def measure() -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "junk.rec"
        path.write_bytes(samples.smallest().record())
        _, usual, peak = _audit(path)
        lines = [f"Auditing a small sound record: {usual:.2f} s, {peak:.0f} MB"]
        for what, start, size in _cases():
            path.write_bytes(start)
            os.truncate(path, max(size, len(start)))
            status, seconds, peak = _audit(path)
            is_met = status == 2 and seconds < MOST_SECONDS and peak < MOST_MEGABYTES
            lines.append(
                f"Refusing {what}: {seconds:.2f} s ({seconds / usual:.1f}× the sound record), "
                f"{peak:.0f} MB; status 2 within {MOST_SECONDS} s and {MOST_MEGABYTES} MB: "
                f"{'met' if is_met else 'MISSED'}"
            )
    return lines


if __name__ == "__main__":
    print(*measure(), sep="\n")
