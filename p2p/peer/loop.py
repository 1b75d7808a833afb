"""The one loop around an evening's pure seat: take input, save, send, show."""

import asyncio
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass

from p2p.frontend import Command
from p2p.net.endpoint import Show
from p2p.net.mesh import Burst, Mesh
from p2p.store.database import Store, StoreError
from p2p.store.evenings import EveningStorage
from protocol.errors import Malformed
from protocol.evening.events import Scores
from protocol.evening.seat import EveningSeat, Manner
from protocol.evening.storage import Output
from protocol.events import End, Start

# A laptop's monotonic clock may stand still while it sleeps, when the calendar's does not.
_SUSPENDED_SECONDS = 2.0


@dataclass(frozen=True)
class Ending:
    """How a run of the program ends."""

    finished: bool
    why: str = ""  # if the events so far have not said


class EveningLoop(ABC):
    """Follows one evening. A `SeatLoop` takes part in it, and a `SpectatorLoop` looks on."""

    def __init__(self, store: Store, mesh: Mesh, show: Show, manner: Manner) -> None:
        self._store = store
        self._storage = storage = EveningStorage(store)
        self._mesh = mesh
        self._show = show
        try:
            now = time.monotonic()
            self.seat = EveningSeat(storage.outset, storage.identity, storage, manner, now)
        except Malformed as error:
            raise StoreError(f"the game in {store.folder} is damaged: {error}") from None
        self._end: End | None = None  # of the game that was shown last
        self._scores: Scores | None = None  # since then
        self._commands: list[Command] = []
        self._loop = asyncio.get_running_loop()
        self._result: asyncio.Future[Ending] = self._loop.create_future()
        self._alarm: asyncio.TimerHandle | None = None
        self._calendar_lead = time.time() - time.monotonic()

    def submit(self, command: Command) -> None:
        self._commands.append(command)
        self._wake()

    def _wake(self) -> None:
        self._loop.call_soon(self._turn, [])

    async def run(self) -> Ending:
        self._mesh.deliver_to(self._turn)
        self._wake()
        return await self._result

    def _turn(self, packets: Burst) -> None:
        """A callback, because waking a task for each burst would cost more than the burst."""
        if self._result.done():
            return
        try:
            now = time.monotonic()
            for key, packet in packets:
                self.seat.receive(key, packet, now)
            commands, self._commands = self._commands, []
            for command in commands:
                self._obey(command, now)
            output = self.seat.take(now)
            # Most turns only carry a move on its way, which need not wait for the evening.
            is_a_move = output.is_mid_game and bool(packets) and not commands
            self._flush(output, is_a_move)
            if not is_a_move and (ending := self._advance(now)):
                self._result.set_result(ending)
            else:
                self._set_alarm(self.seat.wake_at)
        except Exception as error:
            self._result.set_exception(error)

    def _set_alarm(self, when: float) -> None:
        """The loop's clock is `time.monotonic`. An alarm that is too early does no harm."""
        if self._alarm is None or when < self._alarm.when():
            if self._alarm:
                self._alarm.cancel()
            self._alarm = self._loop.call_at(when, self._on_alarm)

    def _on_alarm(self) -> None:
        self._alarm = None
        lead, self._calendar_lead = self._calendar_lead, time.time() - time.monotonic()
        if self._calendar_lead - lead > _SUSPENDED_SECONDS:
            self.seat.current.note_sleep()
        self._turn([])

    def _flush(self, output: Output, is_a_move: bool) -> None:
        """Saves, and only then sends and shows."""
        self._storage.save(output)
        if not is_a_move:
            self._before_sending()
        for key, packet in output.send:
            self._mesh.send(key, packet)
        for event in output.events:
            if isinstance(event, Start):
                self._end = self._scores = None
            elif isinstance(event, End):
                self._end, self._scores = event, None
            elif isinstance(event, Scores):
                self._scores = event
            self._show(event)

    @property
    def _too_few_are_left(self) -> bool:
        """To finish the match, even if everyone who is away comes back."""
        seat = self.seat
        left = {key for key, where in seat.who.where.items() if where not in ("gone", "barred")}
        if seat.node and (game := seat.current.last):
            left -= {game.table.entrants[each].signing_key for each in seat.node.ending.expelled}
        return len(left) < seat.question.rules.fewest_seats

    def _before_sending(self) -> None:  # noqa: B027
        pass

    @abstractmethod
    def _obey(self, command: Command, now: float) -> None: ...

    @abstractmethod
    def _advance(self, now: float) -> Ending | None:
        """Says how the run ends, if it is time."""
