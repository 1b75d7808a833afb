"""The processor time of a waiting peer, and the memory of one that plays all evening."""

import re
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.benchmarks.terminal import in_terminal
from tests.harness.processes import BOT, NAMES, Processes, rule_options

WAIT_SECONDS = 20
REMATCHES = 100


@contextmanager
def table_with_a_screen(game, rules, each):
    """Three peers on `--ui json`, and a fourth on the full-screen table."""
    with tempfile.TemporaryDirectory() as folder, Processes(folder) as processes:
        founder = processes.seat(NAMES[0], "open", game, "--seats", 4, *rule_options(*rules), *each)
        for name in NAMES[1:3]:
            processes.join(founder, name, *each)
        lobby = founder.expect("lobby")
        joining = ("join", lobby["code"], "--at", lobby["address"], "--name", NAMES[3], *each)
        with in_terminal(Path(folder, "screen"), *joining, "--ui", "tui") as screen:
            screen.wait_for(re.compile(NAMES[2].encode()))
            yield founder, psutil.Process(screen.process.pid)


def waiting():
    with table_with_a_screen("liars-dice", (), ()) as (founder, on_screen):
        founder.expect("round")
        time.sleep(3)
        peers = {"--ui json": psutil.Process(founder.popen.pid), "--ui tui": on_screen}
        for peer in peers.values():
            peer.cpu_percent()
        time.sleep(WAIT_SECONDS)
        return [
            f"waiting at a table of four, {ui}: {peer.cpu_percent():.1f}% of a core (target 2%)"
            for ui, peer in peers.items()
        ]


def evening():
    # A match that nobody wins in time is one rematch after another over the same links.
    with table_with_a_screen("liars-dice", ("dice=2", "wins=1000"), BOT) as (founder, on_screen):
        sizes = []
        for game in range(1, REMATCHES + 2):
            founder.expect("end", game)
            sizes.append(on_screen.memory_info().rss / 1e6)
    return [
        f"memory with --ui tui: {sizes[0]:.0f} MB after one game, {sizes[-1]:.0f} MB after "
        f"{REMATCHES} rematches, {max(sizes):.0f} MB at most (target 120 MB)"
    ]


def measure():
    return waiting() + evening()
