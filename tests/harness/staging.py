"""A front end with a pipe or a terminal for input, a clock to set, and events to order."""

import asyncio
import contextlib
import io
import os
import time

from p2p.frontend import Between, Say
from protocol import events
from protocol.evening.events import Standing
from protocol.games import house_rules
from protocol.games.liars_dice.events import BiddingRound, BidPrompt

NAMES = ("Ann", "Bob", "Cy")


def start(game="liars-dice", seat=0, names=NAMES, bots=False, **rules):
    settings = dict(house_rules(game, {k: str(v) for k, v in rules.items()}).settings)
    run_by = ("", *[names[0] * bots] * (len(names) - 1))
    return events.Start("ab" * 32, game, seat, names, "oak fig elm yew", settings, run_by)


def between(*states, game="liars-dice", names=NAMES, you="Ann", offer=1, proposer="", **rules):
    """Whoever is given no state is choosing. Pip is a bot of Ann's."""
    states += ("choosing",) * (len(names) - len(states))
    pairs = zip(names, states, strict=True)
    players = tuple(Standing(name, state, "Ann" * (name == "Pip")) for name, state in pairs)
    seconds = (
        120.0 if any(each.name == you and each.state == "choosing" for each in players) else None
    )
    return Between(game, start(game, **rules).rules, players, you, offer, proposer, seconds)


def dealt(dice=(1, 4, 4, 5, 6), counts=(5, 5, 5), opener=1):
    return BiddingRound(1, dice, counts, opener)


def bid_prompt(prompt_id, bid, turn=True):
    moves = ("bid", "bluff", "spot-on") if turn else ("bluff",)
    return BidPrompt(prompt_id, 1, turn, moves, (1, 4, 4, 5, 6), bid, 15)


class Clock:
    """Real time, as the input thread stamps it, moved by `ahead` seconds."""

    ahead = 0.0

    def __call__(self):
        return time.monotonic() + self.ahead


class Input(io.TextIOWrapper):
    terminal = False

    def isatty(self):
        return self.terminal


class Stage:
    def __init__(self, make, terminal, encoding):
        reading, self._writing = os.pipe()
        self.stdin = Input(io.BufferedReader(io.FileIO(reading)), encoding=encoding)
        self.stdin.terminal = terminal
        self._stdout = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
        self._told = 0
        self.commands = []
        self.front = make(True, self.stdin, self._stdout)

    def show(self, *shown):
        """Shows events, and returns the lines that have not been returned before."""
        for event in shown:
            self.front.show(event)
        lines = self._stdout.buffer.getvalue().decode(self._stdout.encoding).splitlines()
        fresh, self._told = lines[self._told :], len(lines)
        return fresh

    def write(self, data):
        os.write(self._writing, data)

    def end_input(self):
        if self._writing is not None:
            os.close(self._writing)
            self._writing = None

    async def submitted(self, count):
        async with asyncio.timeout(60):
            while len(self.commands) < count or (count < 0 and Say("done") not in self.commands):
                await asyncio.sleep(0.002)
        return self.commands

    async def type(self, line):
        """What a line of plain mode submits, and what it prints."""
        self.commands.clear()
        self.write(f"{line}\nsay done\n".encode())
        return (await self.submitted(-1))[:-1], " ".join(self.show())


@contextlib.asynccontextmanager
async def staged(make, terminal=False, encoding="utf-8"):
    stage = Stage(make, terminal, encoding)
    running = asyncio.create_task(stage.front.run(stage.commands.append))
    await asyncio.sleep(0)
    try:
        yield stage
    finally:
        stage.front.close()
        await asyncio.wait_for(running, 60)
        stage.end_input()


def in_loop(test):
    """Runs an `async def` test that takes no fixtures."""

    def run():
        asyncio.run(test())

    return run
