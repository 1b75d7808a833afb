"""`undercup books` over 1,000 games against 100, and the first deal with a past to pool."""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.driver import Table
from tests.books.group import Group
from tests.harness.processes import PROGRAM, ROOT, environment

GAMES_AN_EVENING = 10
RUNS = 7


def play_evenings(group, count):
    """Bob goes home after one game of each, so he has the rest to be sent."""
    for _ in range(count):
        night = group.night("Ann", "Bob", "Cy").games(1)
        night.go_home("Bob")
        night.games(GAMES_AN_EVENING).save()


def books(home):
    started = time.perf_counter()
    command = [*PROGRAM, "books", "--json"]
    subprocess.run(command, env=environment(home), cwd=ROOT, capture_output=True, check=True)
    return time.perf_counter() - started


def to_the_first_deal(homes, *without):
    """Without `people` they have new keys, and so nothing to pool."""
    with tempfile.TemporaryDirectory() as folder:
        for name, home in homes.items():
            shutil.copytree(home, Path(folder) / name, ignore=shutil.ignore_patterns(*without))
        started = time.perf_counter()
        with Table(Path(folder), "liars-dice", 2) as table:
            table.until_everyone_says(b'"round"')
            return time.perf_counter() - started


def measure():
    with tempfile.TemporaryDirectory() as folder:
        group, small = Group(Path(folder)), Path(folder) / "small"
        homes = {name: group.home(name).path for name in ("Ann", "Bob")}
        play_evenings(group, 100 // GAMES_AN_EVENING)
        shutil.copytree(homes["Ann"], small)
        play_evenings(group, 900 // GAMES_AN_EVENING)
        deals = [
            (to_the_first_deal(homes), to_the_first_deal(homes, "people")) for _ in range(RUNS)
        ]
        first = books(homes["Ann"]), books(small)
        later = [(books(homes["Ann"]), books(small)) for _ in range(RUNS)]

    def line(what, ours, against):
        return (
            f"{what}: {ours * 1000:.0f} ms against {against * 1000:.0f} ms = {ours / against:.2f}x"
        )

    return [
        line("books, 1,000 games against 100", *map(median, zip(*later, strict=True))),
        "target: 3x at most",
        line("the first run, which reads every record once", *first),
        line("first deal, 900 games to pool against none", *map(median, zip(*deals, strict=True))),
        "target: no delay",
    ]
