"""A spectator's run of the program: each game's public events, and the scores."""

import asyncio
import time
from functools import partial

from p2p.frontend import Command, GiveUp, Leave, Resign
from p2p.net.endpoint import Show
from p2p.net.loop import stop
from p2p.net.watching import Spectator
from p2p.peer.loop import Ending, EveningLoop
from p2p.store.database import Store
from protocol.evening.choosing import Stays
from protocol.evening.seat import Manner
from protocol.events import Error
from protocol.seat.node import Node


class SpectatorLoop(EveningLoop):
    def __init__(
        self,
        store: Store,
        spectator: Spectator,
        show: Show,
        stays: bool,
        first_game: bytes,
        narrate: bool = False,
    ) -> None:
        """`stays` is whether to go on watching when the match is over."""
        manner = Manner(
            Stays.AND_IS_ASKED if stays else Stays.FOR_THE_MATCH,
            time.time,
            node_type=partial(Node, narrate=narrate),
            watch_from=first_game,
        )
        super().__init__(store, spectator.mesh, show, manner)
        self._spectator = spectator
        self._stays = stays
        self._leaving = False
        self._losing = asyncio.create_task(spectator.until_lost())
        self._losing.add_done_callback(lambda _: self._wake())
        self._before_sending()

    async def run(self) -> Ending:
        try:
            return await super().run()
        finally:
            await stop(self._losing)

    def _before_sending(self) -> None:
        self.seat.come_in_by(self._spectator.hosts)

    def _obey(self, command: Command, now: float) -> None:
        if isinstance(command, Leave | Resign | GiveUp):
            self._leaving = True
        else:
            self._show(Error(getattr(command, "prompt_id", None), "a spectator can only watch"))

    def _advance(self, now: float) -> Ending | None:
        scores = self._scores if self._end else None
        is_over = scores is not None and scores.match_over
        if self._leaving or (is_over and not self._stays):
            return Ending(is_over)
        if self._end and not self._stays:
            if self._end.reason == "abandoned":
                return Ending(False)
            if scores and self._too_few_are_left:
                return Ending(True, "Too few players are left for another game.")
        if self._losing.done():
            return Ending(scores is not None, "The players have left.")
        return None
