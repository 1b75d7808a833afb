"""A bid, from the command to every peer's event, against four bare signed exchanges."""

import json
import os
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles

from tests.benchmarks.driver import SETTLE_SECONDS, BiddingTable, Group, best_of

TURNS, SAMPLES_A_TURN = 20, 15
WARM_UP, WARM_UP_A_TURN = 10, 2


class BareMesh(Group):
    def __init__(self, seats):
        super().__init__()
        self._seats = seats

    def __enter__(self):
        super().__enter__()
        for _ in range(self._seats):
            self.start(sys.executable, "-m", "tests.benchmarks.bare_exchange")
        everyone = [json.loads(line) for _, line in self.until_everyone_says(b"[")]
        for process in self.processes:
            self.send(process, everyone)
        return self

    def bids(self, count):
        seconds = []
        for _ in range(count):
            time.sleep(SETTLE_SECONDS * self._seats)
            started = time.perf_counter()
            for process in self.processes:
                self.send(process, "go")
            self.until_everyone_says(b"done")
            seconds.append(time.perf_counter() - started)
        return seconds


def in_turns(*groups):
    """Each group's times. A machine's speed drifts, so they take short turns, each alone."""

    def take_turn(group, count):
        group.signal(signal.SIGCONT)
        seconds = group.bids(count)
        group.signal(signal.SIGSTOP)
        return seconds

    times = {group: [] for group in groups}
    with ExitStack() as stack:
        for group in groups:
            take_turn(stack.enter_context(group), WARM_UP)
        for _ in range(TURNS):
            for group in groups:
                times[group] += take_turn(group, WARM_UP_A_TURN + SAMPLES_A_TURN)[WARM_UP_A_TURN:]
    return times.values()


def back_to_back(*groups):
    """Each group's times, from one run after the other's."""
    for group in groups:
        with group:
            yield group.bids(WARM_UP + TURNS * SAMPLES_A_TURN)[WARM_UP:]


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
        with tempfile.TemporaryDirectory() as folder:
            yardstick, sealed, clear = in_turns(
                BareMesh(seats),
                BiddingTable(Path(folder, "sealed"), seats),
                BiddingTable(Path(folder, "clear"), seats, rules=["out-of-turn=off"]),
            )
            bare, whole = back_to_back(BareMesh(seats), BiddingTable(Path(folder, "whole"), seats))
        sync = one_sync()
        rows = (("median", median, sealed), ("p99", p99, sealed), ("unsealed", median, clear))
        for name, of, ours in rows:
            yield (
                f"{seats:2} seats, {name:8}: {of(ours) * 1000:6.1f} ms against "
                f"{of(yardstick) * 1000:6.1f} ms = {of(ours) / of(yardstick):.2f}x"
            )
        yield f"{seats:2} seats, back to back: {median(whole) / median(bare):.2f}x"
        yield f"{seats:2} seats, one sync: {sync * 1000:6.2f} ms"
    yield "target: a median of 1.25x at most; the goal beyond is 0.6x"
