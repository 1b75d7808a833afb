"""A bid, from the command to every peer's event, against four bare signed exchanges."""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from tests.benchmarks.driver import SETTLE_SECONDS, BiddingTable, Group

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


def real(seats):
    with tempfile.TemporaryDirectory() as folder, BiddingTable(Path(folder), seats) as table:
        return table.bids(WARM_UP + SAMPLES)[WARM_UP:]


def p99(seconds):
    return quantiles(seconds, n=100)[-1]


def measure(sizes=(4, 8, 16)):
    lines = []
    for seats in sizes:
        before, ours, after = bare(seats, SAMPLES // 2), real(seats), bare(seats, SAMPLES // 2)
        lines += [
            f"{seats:2} seats, {name:6}: {of(ours) * 1000:6.1f} ms against "
            f"{of(before + after) * 1000:6.1f} ms = {of(ours) / of(before + after):.2f}x"
            for name, of in (("median", median), ("p99", p99))
        ]
    return [*lines, "target: a median of 2.0x at most; aim for 1.25x"]
