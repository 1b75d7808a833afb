"""A bid, from the command to every peer's event, against four bare signed exchanges."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from tests.benchmarks.driver import SETTLE_SECONDS, BiddingTable, Group, best_of

SAMPLES = 300
WARM_UP = 10


def bare(seats, count):
    with Group() as group:
        for _ in range(seats):
            group.start(sys.executable, "-m", "tests.benchmarks.bare_exchange")
        everyone = [json.loads(line) for _, line in group.until_everyone_says(b"[")]
        for process in group.processes:
            group.send(process, everyone)
        seconds = []
        for _ in range(WARM_UP + count):
            time.sleep(SETTLE_SECONDS * seats)
            started = time.perf_counter()
            for process in group.processes:
                group.send(process, "go")
            group.until_everyone_says(b"done")
            seconds.append(time.perf_counter() - started)
    return seconds[WARM_UP:]


def real(seats, count, *rules):
    with (
        tempfile.TemporaryDirectory() as folder,
        BiddingTable(Path(folder), seats, rules=rules) as table,
    ):
        return table.bids(WARM_UP + count)[WARM_UP:]


def one_sync():
    """The median, for a page that is written over in the journals' folder."""
    seconds = []
    with tempfile.TemporaryFile(buffering=0) as file:
        for _ in range(100):
            os.pwrite(file.fileno(), os.urandom(4096), 0)
            seconds.append(best_of(1, lambda: os.fsync(file.fileno())))
    return median(seconds)


def p99(seconds):
    return quantiles(seconds, n=100)[-1]


def measure(sizes=(4, 8, 16)):
    for seats in sizes:
        before = bare(seats, SAMPLES // 2)
        sealed, sync = real(seats, SAMPLES), one_sync()
        clear = real(seats, SAMPLES // 3, "out-of-turn=off")
        yardstick = before + bare(seats, SAMPLES // 2)
        rows = (("median", median, sealed), ("p99", p99, sealed), ("unsealed", median, clear))
        for name, of, ours in rows:
            yield (
                f"{seats:2} seats, {name:8}: {of(ours) * 1000:6.1f} ms against "
                f"{of(yardstick) * 1000:6.1f} ms = {of(ours) / of(yardstick):.2f}x"
            )
        yield f"{seats:2} seats, one sync: {sync * 1000:6.2f} ms"
    yield "target: a median of 1.25x at most; the goal beyond is 0.6x"
