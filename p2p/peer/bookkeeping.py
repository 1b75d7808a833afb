"""A person's loop: a `SeatLoop` that also keeps their books while they sit at the table."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from typing import TYPE_CHECKING

from p2p.frontend import Command, Leave, Note, Paid, Resign, VouchFor, WentHome
from p2p.net.endpoint import Endpoint, Show
from p2p.net.loop import stop
from p2p.net.mesh import Burst
from p2p.peer.loop import Ending
from p2p.peer.seat_loop import SeatLoop
from p2p.store.database import Store
from p2p.store.home import Home
from protocol.errors import IllegalMove, UndercupError
from protocol.evening.choosing import Stays
from protocol.evening.events import Payment
from protocol.evening.seat import Manner
from protocol.evening.standings import Standings
from protocol.events import Error
from protocol.log.messages import packet_table

if TYPE_CHECKING:
    from p2p.peer.bookkeeper import Bookkeeper

_BEAT_SECONDS = 0.2
_LINGERING_SECONDS = 5.0  # after the evening, at most, for what is still being pooled


class BookkeepingLoop(SeatLoop):
    def __init__(
        self,
        home: Home,
        store: Store,
        endpoint: Endpoint,
        show: Show,
        manner: Manner,
        on_door: Callable[[str], None],
    ) -> None:
        super().__init__(store, endpoint, show, manner, on_door)
        self._home = home
        self._keeper: Bookkeeper | None = None
        self._is_opening, self._why_shut = False, ""
        self._early: list[Command] = []  # that need the books, and came before they were open
        self._goes_home = self._is_hurried = False
        self._last: tuple[Ending, float] | None = None  # and until when we may linger

    async def run(self) -> Ending:
        keeping = asyncio.create_task(self._keep_books())
        try:
            ending = await super().run()
        finally:
            await stop(keeping)
            if self._keeper:
                with self._guarded():
                    self._keeper.close()
        if self._goes_home and self._store.seat.closed and not self.seat.is_in_a_game:
            self._show_receipt()
        return ending

    @property
    def _has_company(self) -> bool:
        seat = self.seat
        return seat.notes.own.signer in seat.pool.cards and len(seat.pool.cards) > 1

    @property
    def _is_dealt(self) -> bool:
        """The books are opened only now, so that they never hold up the first deal."""
        node = self.seat.node
        return node is None or node.start is not None or not self.seat.is_in_a_game

    async def _keep_books(self) -> None:
        while not (self._early or (self._has_company and self._is_dealt)):
            await asyncio.sleep(_BEAT_SECONDS)
        self._is_opening = True
        with self._guarded():
            self._keeper = await asyncio.to_thread(self._open_books)
        self._is_opening = False
        early, self._early = self._early, []
        self._commands += early
        while True:
            self._pool()
            if self._commands or self._last:
                self._turn([])
            await asyncio.sleep(_BEAT_SECONDS)

    def _open_books(self) -> "Bookkeeper":
        from p2p.peer.bookkeeper import Bookkeeper

        return Bookkeeper(self._home, self._store.seat.name, self.seat)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Trouble with an old evening must not cost the player tonight's."""
        try:
            yield
        except UndercupError as problem:
            keeper, self._keeper = self._keeper, None
            self._why_shut = f"the books are shut for tonight, because {problem}"
            self._show(Note(f"Warning: {self._why_shut}."))
            if keeper:
                with suppress(UndercupError):
                    keeper.close()

    def _turn(self, packets: Burst) -> None:
        if self._keeper and not self._result.done():
            pool = self.seat.pool
            theirs = [
                (link, table, packet)
                for link, packet in packets
                if (table := packet_table(packet)) and table != pool.id and table not in pool.games
            ]
            if theirs:
                self._pool(theirs)
        super()._turn(packets)

    def _pool(self, packets: Iterable[tuple[bytes, bytes, bytes]] = ()) -> None:
        if (keeper := self._keeper) is None:
            return
        with self._guarded():
            now = time.monotonic()
            for link, table, packet in packets:
                keeper.reunion.receive(link, table, packet, now)
            send, notes = keeper.take(now)
            for link, packet in send:
                self._mesh.send(link, packet)
            for note in notes if self._stays or self.seat.is_in_a_game else ():
                self._show(Note(note))

    @property
    def _stays(self) -> bool:
        return self.seat.stays is not Stays.FOR_THE_MATCH

    def _obey(self, command: Command, now: float) -> None:
        self._goes_home |= isinstance(command, Resign) and self._stays
        self._is_hurried |= isinstance(command, Leave)
        if isinstance(command, Paid | VouchFor):
            if self.seat.is_in and not (self._keeper or self._why_shut):
                return self._early.append(command)
            self._pool()  # so that the books know of whoever has just come
        if not isinstance(command, Paid):
            return super()._obey(command, now)
        try:
            if self._keeper is None:
                raise IllegalMove(self._why_shut or "the table has not let you in yet")
            self._show(Note(self._keeper.sign(command.name, command.chips)))
        except UndercupError as refusal:
            self._show(Error(None, str(refusal)))
        self._pool()

    def _advance(self, now: float) -> Ending | None:
        if self._last is None and (ending := super()._advance(now)):
            self._last = ending, now + _LINGERING_SECONDS
        if self._last is None:
            return None
        is_busy = self._keeper.is_busy(now) if self._keeper else self._is_opening
        is_busy |= bool(self._early)
        return None if is_busy and now < self._last[1] and not self._is_hurried else self._last[0]

    def _show_receipt(self) -> None:
        from protocol.books.summary import summarise

        seat = self.seat
        pool, me = seat.pool, seat.notes.own.signer
        mine = {key for key in pool.members if pool.heirs.get(key, key) == pool.heirs.get(me, me)}
        summary = summarise(pool, seat.archive.played, {}, {})
        games = [game for game in summary.games if not game.is_practice]
        lines = [line for game in games for line in game.lines if line.voice in mine]
        if not lines:
            return
        own = [line.outcome for line in lines if line.is_own_game]
        names = pool.names | (self._keeper.names() if self._keeper else {})
        payments = tuple(
            Payment(names[payer], names[payee], chips)
            for (payer, payee), chips in Standings(pool, seat.archive.played).debts.items()
            if mine & {payer, payee}
        )
        day = date.fromtimestamp(summary.time or self._store.seat.created).isoformat()
        chips = sum(line.chips for line in lines)
        due = self._keeper.own_dues() if self._keeper else None
        self._show(WentHome(day, len(own), own.count("won"), chips, payments, due))
