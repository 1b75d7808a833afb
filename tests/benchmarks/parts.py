"""Where one of four peers spends its time during a bid. Run as a module, it is such a peer."""

import json
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.benchmarks.driver import BiddingTable

BIDS = 300


def timed_peer():
    from p2p.cli import main
    from p2p.net.mesh import Mesh
    from p2p.net.sockets import Sockets
    from p2p.peer.loop import EveningLoop
    from p2p.store.evenings import EveningStorage
    from protocol.crypto import signatures

    spent = Counter()

    def timed(part, owner, name):
        inner = getattr(owner, name)

        def outer(*arguments):
            cpu, wall = time.thread_time(), time.perf_counter()
            result = inner(*arguments)
            spent[part] += time.thread_time() - cpu
            spent[f"{part}, elapsed"] += time.perf_counter() - wall
            return result

        setattr(owner, name, outer)

    def report(*_):
        totals = {"main thread": time.thread_time(), "all": time.process_time()}
        print(json.dumps({"spent": {**spent, **totals}}), flush=True)

    timed("signatures", signatures, "verify")
    timed("signatures", signatures.SigningKey, "sign")
    timed("journal", EveningStorage, "save")
    timed("send", Mesh, "send")
    timed("read", Sockets, "_read")
    timed("turn", EveningLoop, "_turn")
    signal.signal(signal.SIGUSR1, report)
    main()


def spent_so_far(table):
    time.sleep(0.1)
    table.processes[0].send_signal(signal.SIGUSR1)
    while True:
        lines = table.lines()
        table.notice(lines)
        for _, line in lines:
            if b'"spent"' in line:
                return json.loads(line)["spent"]


def measure():
    program = (sys.executable, "-m", "tests.benchmarks.parts")
    with tempfile.TemporaryDirectory() as home, BiddingTable(Path(home), 4, program) as table:
        table.bids(10)
        before = spent_so_far(table)
        table.bids(BIDS)
        ms = {name: (t - before[name]) * 1000 / BIDS for name, t in spent_so_far(table).items()}
    parts = {
        "signatures": ms["signatures"],
        "journal": ms["journal"],
        "log, game and events": ms["turn"] - ms["signatures"] - ms["journal"] - ms["send"],
        "ZeroMQ and CURVE": ms["send"] + ms["read"] + ms["all"] - ms["main thread"],
        "event loop": ms["main thread"] - ms["turn"] - ms["read"],
    }
    lines = [f"{part}: {spent:.1f} ms of processor time" for part, spent in parts.items()]
    return [*lines, f"journal, with the wait for the disk: {ms['journal, elapsed']:.1f} ms"]


if __name__ == "__main__":
    timed_peer()
