"""Ties front ends and signals to whatever is going on: first the lobby, then the games."""

import asyncio
import gc
import time
from collections.abc import Callable, Coroutine
from typing import Any

from p2p.frontend import (
    BotsCommand,
    Command,
    FrontEnd,
    GiveUp,
    Leave,
    Note,
    Resign,
    Roster,
    Say,
    StartNow,
    TurnAway,
)
from p2p.net.loop import stop
from p2p.peer import signals
from p2p.peer.loop import Ending, EveningLoop
from protocol.errors import BadText
from protocol.evening.events import Queued, TableTalk
from protocol.events import Error, Event, Start
from protocol.text import check_chat

# After a signal, how long a front end may go on showing the last of the game.
_CLOSING_SECONDS = 1.5


class FrontEndHub:
    """The first front end is the one that a person may be looking at."""

    def __init__(self, *front_ends: FrontEnd) -> None:
        self.stays = all(front_end.stays for front_end in front_ends)
        self.is_attended = any(getattr(each, "is_attended", False) for each in front_ends)
        self.lobby: Callable[[StartNow | TurnAway | Say], None] | None = None  # the founder's
        self.lobby_chat: Callable[[str], None] | None = None  # a guest's
        self.bots: Callable[[BotsCommand], None] | None = None  # once the table has started
        self.on_seated: Callable[[], object] | None = None  # called once, when a table takes us
        self.left_at: float | None = None
        self._front_ends = front_ends
        self._loop: EveningLoop | None = None
        self._work: asyncio.Task[Ending] | None = None
        self._signalled = asyncio.Event()

    def show(self, event: Event) -> None:
        if self.on_seated and isinstance(event, Roster | Queued | Start):
            seated, self.on_seated = self.on_seated, None
            seated()
        if isinstance(event, TableTalk) and event.seat is None and not self.stays:
            # To a program that plays one match, `chat` always comes from a seat.
            event = Note(f"{event.name} says: {event.text}")
        for front_end in self._front_ends:
            front_end.show(event)

    def submit(self, command: Command) -> None:
        if isinstance(command, BotsCommand) and self.bots:
            self.bots(command)
        elif self._loop is not None:
            self._loop.submit(command)
        elif isinstance(command, Leave | Resign | GiveUp):
            if self._work is not None and not self._work.cancelling():
                self._work.cancel()
        elif isinstance(command, Say) and (self.lobby or self.lobby_chat):
            self._chat(command)
        elif not isinstance(command, StartNow | TurnAway):
            self.show(Error(getattr(command, "prompt_id", None), "the game has not started"))
        elif self.lobby is None:
            self.show(Error(None, "only the player who opened the table can do that"))
        else:
            self.lobby(command)
        if isinstance(command, Leave) and self.left_at is None:
            self.left_at = time.monotonic()

    def _chat(self, said: Say) -> None:
        try:
            check_chat(said.text)
        except BadText as error:
            return self.show(Error(None, str(error)))
        if self.lobby:
            self.lobby(said)
        elif self.lobby_chat:
            self.lobby_chat(said.text)

    async def attend(self, loop: EveningLoop) -> Ending:
        gc.set_threshold(20_000)  # start-up is over, and a long evening must not hoard garbage
        self._loop = loop
        return await loop.run()

    async def run(self, work: Callable[[], Coroutine[Any, Any, Ending]]) -> Ending:
        """Runs `work`, which ends by calling `attend`, unless the player leaves before that."""
        loop = asyncio.get_running_loop()
        self._work = asyncio.create_task(work())
        showing = [asyncio.create_task(each.run(self.submit)) for each in self._front_ends]
        for task in showing:
            task.add_done_callback(lambda _: self.submit(Leave()))
        with signals.handled_by(lambda: loop.call_soon_threadsafe(self._leave_now)):
            await asyncio.wait([self._work])
            for front_end in self._front_ends:
                front_end.close()
            await self._until_closed(showing)
        return Ending(False) if self._work.cancelled() else self._work.result()

    async def _until_closed(self, showing: list[asyncio.Task[None]]) -> None:
        async def hurry() -> None:
            await self._signalled.wait()
            await asyncio.sleep(_CLOSING_SECONDS)
            await stop(*showing)

        hurrying = asyncio.create_task(hurry())
        await asyncio.wait(showing)
        await stop(hurrying)
        for task in showing:
            if not task.cancelled():
                task.result()

    def _leave_now(self) -> None:
        self._signalled.set()
        self.submit(Leave())
