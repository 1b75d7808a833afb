"""A spectator's evening: each game's public events, one table after another."""

import asyncio
import time

from p2p.frontend import Command, GiveUp, Leave, Rematch, Resign
from p2p.net.endpoint import Show
from p2p.net.errors import JoinError
from p2p.net.loop import stop
from p2p.net.watching import Spectator
from p2p.peer.peer import Ending, EveningMessage, Game, Peer
from p2p.peer.scores import ScoreSheet
from p2p.store.database import Store
from p2p.store.saved import SavedGame
from protocol.events import Error
from protocol.games import rules_of
from protocol.seat.node import Node
from protocol.table import SignedTable

_TABLES_AHEAD = 64


class Watcher(Peer):
    def __init__(
        self,
        store: Store,
        spectator: Spectator,
        first: SignedTable,
        show: Show,
        stays: bool,
        narrate: bool = False,
    ) -> None:
        """`stays` is whether to wait for a rematch when the match is over."""
        self._store = store
        self._spectator = spectator
        self._stays = stays
        self._narrate = narrate
        self._tables: asyncio.Queue[SignedTable] = asyncio.Queue(_TABLES_AHEAD)
        self._lost: JoinError | None = None
        self._leaving = False
        super().__init__(store, spectator.mesh, show, self._new_game(first))

    def _new_game(self, signed: SignedTable) -> Game:
        index = self._store.add_game(SavedGame(signed, None, time.time()))
        return Game(self._store, index, self._spectator.mesh, Node, self._narrate)

    async def run(self) -> Ending:
        following = asyncio.create_task(self._follow_tables())
        try:
            return await super().run()
        finally:
            await stop(following)

    async def _follow_tables(self) -> None:
        while self._lost is None:
            try:
                await self._tables.put(await self._spectator.next_table())
            except JoinError as error:
                self._lost = error
            self._wake()

    def _on_game_packet(self, key: bytes, table_id: bytes, packet: bytes, now: float) -> None:
        if table_id == self._game.node.table_id:
            self._game.receive(key, packet, now)

    def _on_evening_message(self, key: bytes, message: EveningMessage, now: float) -> None:
        playing = self._game.node.table_id if self._scores is None else None
        if isinstance(message, ScoreSheet) and message.table == playing:
            self._standing.adopt(self._game.table, message)

    def _obey(self, command: Command, now: float) -> None:
        if isinstance(command, Leave | Resign | GiveUp):
            self._leaving = True
        elif not isinstance(command, Rematch):  # we follow into one in any case
            self._show(Error(getattr(command, "prompt_id", None), "a spectator can only watch"))

    def _too_few_are_left(self) -> bool:
        table = self._game.table
        return len(table.entrants) - len(self._game.node.expelled) < rules_of(table).fewest_seats

    def _advance(self, now: float) -> Ending | None:
        over = self._scores is not None and self._scores.match_over
        if self._leaving or (over and not self._stays):
            return Ending(over)
        if self._scores is not None and self._too_few_are_left():
            return Ending(True, "Too few players are left for another game.")
        if self._scores is not None and not self._tables.empty():
            self._begin(self._new_game(self._tables.get_nowait()))
        elif self._lost is not None:
            return Ending(self._scores is not None, "The players have left.")
        return None
