"""A bid and a round of Underground Movement on slow links and slow disks, beside 0.1.0."""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.driver import BiddingTable, Group, Table
from tests.harness.processes import ROOT
from tests.harness.release import unpacked_release

DELAY = SYNC = 0.02
SEATS, BIDS, ROUNDS = 4, 30, 9


class PassingTable(Table):
    def rounds(self, count):
        """The seconds of each, when everyone answers at once and keeps their dice."""
        started = []
        while len(started) <= count:
            for process, line in self.lines():
                event = json.loads(line)
                if event["event"] == "prompt":
                    self.send(process, {"id": event["id"], "move": event["moves"][0], "dice": []})
                elif event["event"] == "round" and process is self.processes[0]:
                    started.append(time.perf_counter())
        return [started[at + 1] - started[at] for at in range(count)]


def timed(source, port):
    program = (sys.executable, Path(__file__).with_name("slow_peer.py"), port, SYNC)
    with tempfile.TemporaryDirectory() as folder:
        seconds = {}
        for name, rules in (("a bid", ()), ("a bid, out-of-turn=off", ("out-of-turn=off",))):
            with BiddingTable(Path(folder, name), SEATS, program, source, rules) as table:
                table.settle = 4 * (DELAY + SYNC)
                seconds[name] = median(table.bids(BIDS))
        with PassingTable(Path(folder), "underground", SEATS, program, source) as table:
            return seconds | {"a round of Underground Movement": median(table.rounds(ROUNDS))}


def measure():
    with Group() as relay, unpacked_release() as release:
        relay.start(sys.executable, "-m", "tests.benchmarks.slow_relay", DELAY)
        port = json.loads(relay.until_everyone_says(b"port")[0][1])["port"]
        now, then = timed(ROOT, port), timed(release, port)
    return [
        f"{name}: {now[name] * 1000:.0f} ms against 0.1.0's {then[name] * 1000:.0f} ms = "
        f"{now[name] / then[name]:.2f}x"
        for name in now
    ]
