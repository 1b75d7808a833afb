"""How soon play goes on after a crash, and what a long evening does to a peer's memory."""

import tempfile
import time
from statistics import median

import psutil

from protocol.games import GAMES
from tests.harness.processes import Processes, wait_until

TRIES = 5
GRACE = 2
TARGET_SECONDS = 10
GAMES_IN_AN_EVENING = 100
WARM_UP_GAMES = 10


def seconds_without_the_founder(processes, game):
    """From its SIGKILL until both others have voted it out, and so can play on."""
    founder, *others = processes.table(game, 3, f"grace={GRACE}", each=())
    for seat in (founder, *others):
        seat.expect("round")
    founder.kill()
    killed = time.perf_counter()
    for seat in others:
        seat.autoplay()
    for seat in others:
        seat.expect("out", reason="absent")
    return time.perf_counter() - killed


def seconds_to_resume(processes, game):
    """From typing `resume` until the others hear the seat again."""
    founder, *others = processes.table(game, 3, each=())
    founder.expect("round")
    founder.kill()
    typed = time.perf_counter()
    back = processes.resume("Ann")
    back.expect("start")
    back.send({"move": "say", "text": "back"})
    for seat in others:
        seat.expect("chat")
    return time.perf_counter() - typed


def megabytes_through_an_evening(processes):
    seat, _ = processes.table("liars-dice", 2, "dice=1", "wins=1000")
    for games in (WARM_UP_GAMES, GAMES_IN_AN_EVENING):
        wait_until(lambda games=games: len(seat.all("end")) >= games, f"{games} games", 600)
        yield psutil.Process(seat.popen.pid).memory_info().rss / 1e6


def _tries(scenario, game):
    for _ in range(TRIES):
        with tempfile.TemporaryDirectory() as folder, Processes(folder) as processes:
            yield scenario(processes, game)


def measure() -> list[str]:
    lines = []
    for game in GAMES:
        lost = list(_tries(seconds_without_the_founder, game))
        back = list(_tries(seconds_to_resume, game))
        lines += [
            f"{game}, founder killed with grace={GRACE}: play goes on after {median(lost):.1f} s "
            f"(slowest of {TRIES}: {max(lost):.1f} s; target {TARGET_SECONDS} s)",
            f"{game}, from `resume` to being heard by the table: {median(back):.1f} s "
            f"(slowest of {TRIES}: {max(back):.1f} s)",
        ]
    with tempfile.TemporaryDirectory() as folder, Processes(folder) as processes:
        early, late = megabytes_through_an_evening(processes)
    return [
        *lines,
        f"a JSON seat's memory: {early:.1f} MB after {WARM_UP_GAMES} games and {late:.1f} MB after "
        f"{GAMES_IN_AN_EVENING} ({late / early:.2f}×)",
    ]
