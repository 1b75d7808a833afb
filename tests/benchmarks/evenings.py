"""From the last `ready` to the next game at eight seats, early and late in a long evening."""

import json
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from tests.benchmarks.driver import Group
from tests.harness.processes import NAMES, PROGRAM, environment, legal_move, rule_options

SEATS = 8
GAMES = 100
LATE_AFTER = (6, 60)  # games
SAMPLED = 5  # games at each end, since one start varies by more than the target allows


def seated(group, folder):
    def start(name, *command):
        options = ("--name", name, "--ui", "json", "--stay")
        return group.start(*PROGRAM, *command, *options, env=environment(Path(folder, name)))

    start(NAMES[0], "open", "liars-dice", "--seats", SEATS, *rule_options("dice=1", "turn=0"))
    lobby = json.loads(group.lines()[0][1])
    for name in NAMES[1:SEATS]:
        start(name, "join", lobby["code"], "--at", lobby["address"])
    return lobby


def seconds_to_sit_down(lobby, folder, name):
    """From starting a late guest's program to its being asked, and to its scores."""
    with Group() as guest:
        began = time.perf_counter()
        joining = ("join", lobby["code"], "--at", lobby["address"], "--name", name)
        process = guest.start(
            *PROGRAM, *joining, "--ui=json", "--stay", env=environment(Path(folder, name))
        )
        seconds = {}
        while not seconds.keys() >= {"between", "scores"}:
            for _, line in guest.lines():
                seconds.setdefault(json.loads(line)["event"], time.perf_counter() - began)
        guest.send(process, {"move": "resign"})
        process.wait()
    return seconds["between"], seconds["scores"]


def play_until_all_are_asked(group):
    ended, asked = set(), set()
    while len(asked) < SEATS:
        for process, line in group.lines():
            event = json.loads(line)
            if event["event"] == "prompt" and event["turn"]:
                group.send(process, legal_move(event))
            elif event["event"] == "end":
                ended.add(process)
            elif event["event"] == "between" and process in ended:
                asked.add(process)


def seconds_to_start(group):
    """The lines that come meanwhile may hold the first prompt, which is answered."""
    *others, last = group.processes
    for process in others:
        group.send(process, {"move": "ready"})
    while not any(p is last and line.count(b'"ready"') == SEATS - 1 for p, line in group.lines()):
        pass
    began = time.perf_counter()
    group.send(last, {"move": "ready"})
    heard = group.until_everyone_says(b'"event": "start"')
    seconds = time.perf_counter() - began
    for process, line in heard:
        if (event := json.loads(line))["event"] == "prompt" and event["turn"]:
            group.send(process, legal_move(event))
    return seconds


def measure():
    starts, sizes, guests = [], [], {}
    with tempfile.TemporaryDirectory() as folder, Group() as group:
        lobby = seated(group, folder)
        for games in range(1, GAMES + SAMPLED + 1):
            play_until_all_are_asked(group)
            if games in LATE_AFTER:
                times = [seconds_to_sit_down(lobby, folder, f"G{games} {n}") for n in range(3)]
                guests[games] = [median(each) for each in zip(*times, strict=True)]
            sizes.append(max(psutil.Process(p.pid).memory_info().rss for p in group.processes))
            starts.append(seconds_to_start(group))
    first, last = median(starts[:SAMPLED]), median(starts[-SAMPLED:])
    yield (
        f"last ready to start at {SEATS} seats: median {median(starts) * 1000:.0f} ms, "
        f"worst {max(starts) * 1000:.0f} ms (target 1 s)"
    )
    yield (
        f"after {GAMES} games: {last * 1000:.0f} ms against {first * 1000:.0f} ms, "
        f"{last / first:.2f}× (target 1.2×)"
    )
    for games, (asked, scored) in guests.items():
        yield f"a guest after {games} games: asked in {asked:.2f} s, scores in {scored:.2f} s"
    yield f"asked, later against earlier: {guests[60][0] / guests[6][0]:.2f}× (target 1.5×)"
    yield (
        f"memory: {sizes[-1] / 1e6:.1f} MB against {sizes[0] / 1e6:.1f} MB, "
        f"{sizes[-1] / sizes[0]:.2f}× (target 1.2×)"
    )
