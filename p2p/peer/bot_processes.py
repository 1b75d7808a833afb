"""A player's own bots: a process each, so that no process holds two seats' secrets.

Orders go down a bot's standard input, where other users cannot read the table's code as they
could on a command line. The end of that input stops the bot, however its owner died.
"""

import asyncio
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterable
from typing import IO, TypeAlias, TypeVar

import msgspec

from p2p.net.messages import Warrant
from protocol.errors import UndercupError
from protocol.text import name_key

_NAMES = (
    "Pip", "Moss", "Juno", "Rook", "Tansy", "Bram", "Wren", "Otto", "Sable",
    "Fig", "Nyx", "Clove", "Dash", "Edda", "Grit", "Hob", "Ivo",
)  # fmt: skip
_POLL_SECONDS = 0.02
_WATCH_SECONDS = 0.5

T = TypeVar("T")


class BotFailed(UndercupError):
    """One of our own bots has stopped with an error."""


class Orders(msgspec.Struct, frozen=True):
    """The first line that a bot reads. With `game` it opens a table, with `code` it joins one,
    and with neither it resumes."""

    folder: str
    name: str
    level: str
    pace: float
    bind: str
    code: str = ""
    at: str = ""
    run_by: str = ""
    game: str = ""
    settings: tuple[tuple[str, str], ...] = ()
    seats: int = 0
    cheat: str = ""  # in a demo: the kind, and the name of the bot that does it
    cheater: str = ""
    discovers: bool = False
    in_demo: bool = False  # which nobody resumes
    warrant: Warrant | None = None  # by which its owner's door knows it


class GoHome(msgspec.Struct, frozen=True, tag="go-home"):
    """Resign from any game, and leave the table."""


class Wait(msgspec.Struct, frozen=True, tag="wait"):
    """Make no move and stop every clock, until told otherwise."""

    is_held: bool


class SkipPauses(msgspec.Struct, frozen=True, tag="skip-pauses"):
    """For the rest of this game."""

    table: str


LaterOrder: TypeAlias = GoHome | Wait | SkipPauses


def bot_names(count: int, *taken: str) -> tuple[str, ...]:
    return tuple(name for name in _NAMES if name_key(name) not in map(name_key, taken))[:count]


class _Bot:
    def __init__(self, orders: Orders) -> None:
        self.name = orders.name
        # A file, since its words would spoil a full-screen table, and a full pipe would stall it.
        self.errors: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            # It finds the same modules as we did, and none in the working directory.
            [sys.executable, "-P", "-m", "p2p.bot_process"],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE if orders.game else subprocess.DEVNULL,
            stderr=self.errors,
            bufsize=0,
            # Ctrl-C is for the owner alone.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.tell(orders)

    def tell(self, order: Orders | LaterOrder) -> None:
        with contextlib.suppress(OSError):  # it has stopped, which `BotProcesses.failure` reports
            assert self.process.stdin is not None
            self.process.stdin.write(msgspec.json.encode(order) + b"\n")

    def complaint(self) -> BotFailed:
        self.errors.seek(0)
        said = self.errors.read().decode(errors="replace").strip()
        return BotFailed(f"the bot {self.name} stopped: {said or 'it was ended from outside'}")

    def kill(self) -> None:
        """Everything that it has said is on disk, so there is no gentler way worth waiting for."""
        with self.process, self.errors:
            self.process.kill()


class BotProcesses:
    def __init__(self) -> None:
        self._bots: list[_Bot] = []

    def start(self, orders: Iterable[Orders]) -> None:
        try:
            for each in orders:
                for old in [bot for bot in self._bots if bot.name == each.name]:
                    self._bots.remove(old)
                    old.kill()
                self._bots.append(_Bot(each))
        except OSError as error:
            raise BotFailed(f"a bot cannot be started: {error.strerror}") from None

    async def first_line(self) -> bytes:
        """What the first bot prints, which is its `Lobby` if it opens the table."""
        founder = self._bots[0]
        assert founder.process.stdout is not None
        line: bytes = await asyncio.to_thread(founder.process.stdout.readline)
        if not line:
            raise founder.complaint()
        return line

    def send_home(self, name: str | None = None) -> None:
        self.tell(GoHome(), name)

    def tell(self, order: LaterOrder, name: str | None = None) -> None:
        """One bot, or all of them."""
        for bot in self._bots:
            if name in (None, bot.name):
                bot.tell(order)

    async def failure(self) -> BotFailed:
        """Waits until a bot stops with an error."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            for bot in self._bots:
                if bot.process.poll():
                    complaint = bot.complaint()
                    self._bots.remove(bot)
                    bot.kill()
                    return complaint

    async def unless_one_fails(self, work: Awaitable[T]) -> T:
        """Waits for `work`, which might wait for ever on a bot that has stopped."""
        failures: list[BotFailed] = []

        async def interrupt() -> None:
            failures.append(await self.failure())
            limit.reschedule(0)

        try:
            async with asyncio.timeout(None) as limit:
                watching = asyncio.create_task(interrupt())
                try:
                    return await work
                finally:
                    watching.cancel()
        except TimeoutError:
            if not failures:
                raise
            raise failures[0] from None

    async def until_gone(self, deadline: Callable[[], float]) -> None:
        while time.monotonic() < deadline():
            if all(bot.process.poll() is not None for bot in self._bots):
                return
            await asyncio.sleep(_POLL_SECONDS)

    def stop(self) -> None:
        while self._bots:
            self._bots.pop().kill()
