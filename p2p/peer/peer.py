"""The one loop around a game's pure node: take input, save, send, show."""

import asyncio
import itertools
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TypeAlias

from msgspec.structs import replace

from p2p.frontend import Command, Scores
from p2p.net.endpoint import Show
from p2p.net.mesh import Burst, Mesh
from p2p.peer.scores import ScoreSheet, Standing
from p2p.store.database import Store, StoreError
from p2p.store.saved import Outcome
from protocol.encoding import Decoder
from protocol.errors import Malformed
from protocol.events import End, Event
from protocol.limits import MAX_SEATS
from protocol.log.messages import packet_table
from protocol.seat.node import Node
from protocol.seat.rematch import Gossip, Started

EveningMessage: TypeAlias = Gossip | Started | ScoreSheet
_decode: Decoder[EveningMessage] = Decoder(EveningMessage)

_LONGEST_SLEEP = 1.0


@dataclass(frozen=True)
class Ending:
    """How a run of the program ends."""

    finished: bool
    why: str = ""  # if the events so far have not said


class Game:
    """A node, with its place in the store and its own numbers for the links."""

    def __init__(
        self, store: Store, index: int, mesh: Mesh, node_type: type[Node], narrate: bool = False
    ) -> None:
        self.index = index
        self.saved = store.game(index)
        self.table = self.saved.signed.table
        self.links = [entrant.link_key for entrant in self.table.entrants]
        self.signers = {key: signer for signer, key in enumerate(self.links)}
        self._store = store
        self._mesh = mesh
        self._onlookers: dict[int, bytes] = {}
        self._onlooker_ids = itertools.count(MAX_SEATS)
        keys = store.seat.keys(self.saved.secret) if self.saved.secret else None
        journal = store.journal(index)
        saved = journal if journal.keep or journal.scratch else None
        try:
            self.node = node_type(self.table, keys, time.monotonic(), saved, narrate)
        except Malformed as error:
            raise StoreError(f"the game in {store.folder} is damaged: {error}") from None

    def knows(self, key: bytes) -> bool:
        return key in self.signers or key in self._onlookers.values()

    def receive(self, key: bytes, packet: bytes, now: float) -> None:
        sender = self.signers.get(key)
        self.node.receive(self._onlooker(key) if sender is None else sender, packet, now)

    def _onlooker(self, key: bytes) -> int:
        for number, known in self._onlookers.items():
            if known == key:
                return number
        self._onlookers = {n: old for n, old in self._onlookers.items() if self._mesh.admits(old)}
        number = next(self._onlooker_ids)
        self._onlookers[number] = key
        return number

    def flush(self, now: float) -> list[Event]:
        """Saves, and only then sends. Returns what is to be shown."""
        if now >= self.node.wake_at:
            self.node.tick(now)
        batch = self.node.take()
        self._store.save(self.index, batch)
        for receiver, packet in batch.send:
            key = self.links[receiver] if receiver < MAX_SEATS else self._onlookers.get(receiver)
            if key is not None:
                self._mesh.send(key, packet)
        return batch.events

    def remember(self, outcome: Outcome | None = None, resigned: bool = False) -> None:
        saved = replace(
            self.saved,
            outcome=self.saved.outcome or outcome,
            resigned=self.saved.resigned or resigned,
        )
        if saved != self.saved:
            self._store.update_game(self.index, saved)
            self.saved = saved


class Peer(ABC):
    """Follows the games of one evening. A `Player` takes part in them, and a `Watcher` looks on."""

    def __init__(self, store: Store, mesh: Mesh, show: Show, game: Game) -> None:
        self._store = store
        self._mesh = mesh
        self._show = show
        self._game = game
        self._scores: Scores | None = None  # once this game has ended
        earlier = map(store.game, range(game.index))
        self._standing = Standing((old.signed.table, old.outcome) for old in earlier if old.outcome)
        self._commands: list[Command] = []
        self._loop = asyncio.get_running_loop()
        self._result: asyncio.Future[Ending] = self._loop.create_future()
        self._alarm: asyncio.TimerHandle | None = None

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
                self._receive(key, packet, now)
            commands, self._commands = self._commands, []
            for command in commands:
                self._obey(command, now)
            self._flush(now)
            if ending := self._advance(now):
                self._result.set_result(ending)
            else:
                self._set_alarm(min(self._wake_at(), now + _LONGEST_SLEEP))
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
        self._turn([])

    def _receive(self, key: bytes, packet: bytes, now: float) -> None:
        table_id = packet_table(packet)
        if table_id is not None:
            return self._on_game_packet(key, table_id, packet, now)
        try:
            message = _decode(packet)
        except Malformed:
            return
        self._on_evening_message(key, message, now)

    def _flush(self, now: float) -> None:
        game = self._game
        for event in game.flush(now):
            if isinstance(event, End):
                self._end(event)
            else:
                self._show(event)

    def _end(self, end: End) -> None:
        outcome = Outcome.of(self._game.node.start, end)
        self._game.remember(outcome)
        self._show(end)
        if end.reason != "abandoned" and self._scores is None:
            self._scores = self._standing.add(self._game.table, outcome)
            self._show(self._scores)

    def _begin(self, game: Game) -> None:
        self._game, self._scores = game, None
        self._wake()

    def _wake_at(self) -> float:
        return self._game.node.wake_at

    @abstractmethod
    def _on_game_packet(self, key: bytes, table_id: bytes, packet: bytes, now: float) -> None: ...

    @abstractmethod
    def _on_evening_message(self, key: bytes, message: EveningMessage, now: float) -> None: ...

    @abstractmethod
    def _obey(self, command: Command, now: float) -> None: ...

    @abstractmethod
    def _advance(self, now: float) -> Ending | None:
        """Goes on to the next game if it is time, or says how the evening ends."""
