"""Drives processes over pipes from one thread, so that timing them costs as little as it can."""

import json
import os
import selectors
import subprocess
import time
from contextlib import ExitStack

from protocol.games import house_rules
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.rules import lowest_bid
from tests.harness.processes import NAMES, PATIENCE, PROGRAM, ROOT, environment, rule_options

SETTLE_SECONDS = 0.002  # for each seat, between bids: the next step's first messages die down


class Group(ExitStack):
    """Processes that speak JSON lines."""

    def __init__(self):
        super().__init__()
        self.processes = []
        self._selector = self.enter_context(selectors.DefaultSelector())
        self._unread = {}

    def start(self, *command, env=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        process = subprocess.Popen([str(word) for word in command], cwd=ROOT, env=env, **pipes)
        self.enter_context(process)
        self.callback(process.kill)
        self._selector.register(process.stdout, selectors.EVENT_READ, process)
        self._unread[process] = b""
        self.processes.append(process)
        return process

    def send(self, process, value):
        process.stdin.write(json.dumps(value).encode() + b"\n")

    def signal(self, number):
        for process in self.processes:
            process.send_signal(number)

    def lines(self):
        """Whatever has been printed next, as (process, line)."""
        ready = self._selector.select(PATIENCE)
        assert ready, "the processes have fallen silent"
        found = []
        for key, _ in ready:
            data = os.read(key.fd, 65536)
            assert data, "a process has ended"
            *lines, self._unread[key.data] = (self._unread[key.data] + data).split(b"\n")
            found += [(key.data, line) for line in lines]
        return found

    def until_everyone_says(self, word):
        """Returns the lines that came meanwhile."""
        waiting, heard = set(self.processes), []
        while waiting:
            lines = self.lines()
            waiting -= {process for process, line in lines if word in line}
            heard += lines
        return heard


class Table(Group):
    """Real seats with ten dice each, and a journal on disk. `source` holds the packages."""

    def __init__(self, folder, game, seats, program=PROGRAM, source=ROOT, rules=()):
        super().__init__()
        self.folder = folder
        self._opening = (game, "--seats", seats, *rule_options("dice=10", "turn=0", *rules))
        self._seats = seats
        self._program = program
        self._source = source

    def __enter__(self):
        super().__enter__()
        self._seat("open", *self._opening)
        lobby = json.loads(self.lines()[0][1])
        for _ in range(self._seats - 1):
            self._seat("join", lobby["code"], "--at", lobby["address"])
        return self

    def _seat(self, *arguments):
        name = NAMES[len(self.processes)]
        env = environment(self.folder / name) | {"PYTHONPATH": str(self._source)}
        self.start(*self._program, *arguments, "--name", name, "--ui", "json", env=env)


class BiddingTable(Table):
    def __init__(self, folder, seats, *arguments, **options):
        super().__init__(folder, "liars-dice", seats, *arguments, **options)
        self.settle = SETTLE_SECONDS * seats
        self._on_turn = None

    def notice(self, lines):
        for process, line in lines:
            if b'"prompt"' in line and (prompt := json.loads(line))["turn"]:
                self._on_turn = process, prompt

    def _next_prompt(self):
        while not self._on_turn:
            self.notice(self.lines())
        turn, self._on_turn = self._on_turn, None
        time.sleep(self.settle)
        return turn

    def bids(self, count, in_a_round=30):
        """Plays on, and returns the seconds from each bid's command to the last seat's event."""
        rules, seconds = house_rules("liars-dice"), []
        while len(seconds) < count:
            process, prompt = self._next_prompt()
            standing = prompt["bid"] and Bid(*prompt["bid"])
            bid = lowest_bid(rules, standing, prompt["total"])
            if bid is None or (bid.amount - 1) * 6 + bid.face > in_a_round:
                self.send(process, {"id": prompt["id"], "move": "bluff"})
                continue
            command = {"id": prompt["id"], "move": "bid", "amount": bid.amount, "face": bid.face}
            started = time.perf_counter()
            self.send(process, command)
            lines = self.until_everyone_says(b'"event": "bid"')
            seconds.append(time.perf_counter() - started)
            self.notice(lines)
        return seconds


def best_of(times, action):
    """The shortest run: noise only ever adds."""
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    return min(seconds)
