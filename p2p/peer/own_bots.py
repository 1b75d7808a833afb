"""The bots that a seat runs: which they are, and what its player can ask of them."""

import time
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from p2p.frontend import AddBot, DropBot, Note
from p2p.net.addresses import Bind
from p2p.net.endpoint import Show, ticket_of
from p2p.net.messages import Warrant
from p2p.peer.bot_processes import BotProcesses, Orders, bot_names
from p2p.store.database import Store
from p2p.store.home import remove_folder
from p2p.store.saved import OwnBots
from protocol.crypto.signatures import SigningKey
from protocol.errors import BadSetting
from protocol.evening.seat import EveningSeat
from protocol.limits import MAX_SEATS
from protocol.text import name_key

# How long our bots get to take their leave of other people, and how long after Ctrl-C.
_FAREWELL_SECONDS = 8.0
_HURRIED_SECONDS = 1.8


def _keys_of_bots(seat: EveningSeat) -> dict[str, bytes]:
    """By the names that we gave them. The table may show one with a number."""
    members = seat.pool.members.values()
    return {each.name: each.key for each in members if each.owner == seat.notes.own.signer}


class BotKeeper:
    def __init__(self, store: Store, bind: Bind) -> None:
        self.processes = BotProcesses()
        self._store = store
        self._bind = bind
        self._folder = store.folder / "bots"

    @property
    def _bots(self) -> OwnBots:
        return self._store.seat.bots

    def _save(self, names: Iterable[str], levels: dict[str, str] | None = None) -> None:
        bots = replace(self._bots, names=tuple(names), levels=self._bots.levels | (levels or {}))
        self._store.update_seat(replace(self._store.seat, bots=bots))

    def start(self, names: Iterable[str], door: str, code: str) -> None:
        seat, bind = self._store.seat, self._bind
        self.processes.start(
            Orders(
                *(str(self._folder / name.lower()), name),
                *(seat.bots.levels.get(name, seat.bots.level), seat.bots.pace),
                *(bind.host, code, door, seat.name),
                discovers=bind.discovers,
                warrant=Warrant(SigningKey(seat.signing_seed).public, ticket_of(seat.link_secret)),
            )
            for name in names
        )

    def restart(self, seat: EveningSeat, door: str) -> None:
        barred = [n for n, key in _keys_of_bots(seat).items() if seat.who.where[key] == "barred"]
        self.start((n for n in self._bots.names if n not in barred), door, self._store.seat.code)

    def add(self, command: AddBot, seat: EveningSeat, door: str) -> None:
        """One that we dropped comes back under its own keys, and so with its scores."""
        ours, where = _keys_of_bots(seat), seat.who.where
        returning = {key for key in ours.values() if where.get(key) != "barred"}
        taken = (each.name for each in seat.pool.members.values() if each.key not in returning)
        names = bot_names(1, *self._bots.names, *taken)
        on_their_way = [name for name in self._bots.names if ours.get(name) not in seat.who.counted]
        if not names or len(seat.who.counted) + len(on_their_way) >= MAX_SEATS:
            raise BadSetting("the table is full")
        self._save((*self._bots.names, *names), {names[0]: command.level or self._bots.level})
        self.start(names, door, self._store.seat.code)

    def drop(self, command: DropBot, seat: EveningSeat) -> None:
        wanted, keys, shown = command.name, _keys_of_bots(seat), seat.pool.names
        named = [
            name
            for name in self._bots.names
            if name_key(wanted)
            in ("", name_key(name), name_key(shown.get(keys.get(name, b""), "")))
        ]
        if not named:
            raise BadSetting(
                f"you run no bot called {wanted!r:.40}" if wanted else "you run no bot"
            )
        if keys.get(named[-1]) in seat.current.players:
            raise BadSetting(f"{named[-1]} is in this game; drop it when the game is over")
        self._save(name for name in self._bots.names if name != named[-1])
        self.processes.send_home(named[-1])

    async def report_failures(self, show: Show) -> None:
        while True:
            show(Note(f"Warning: {await self.processes.failure()}"))

    async def send_home(self, seat: EveningSeat, hurried_at: Callable[[], float | None]) -> None:
        """We have resigned. Bots that just vanished would keep the other players waiting."""
        game, me = seat.current.last, seat.notes.own.signer
        if game is None or all(game.voices[key] == me for key in game.keys.values()):
            return
        self.processes.send_home()
        limit = time.monotonic() + _FAREWELL_SECONDS

        def deadline() -> float:
            left_at = hurried_at()
            return limit if left_at is None else min(limit, left_at + _HURRIED_SECONDS)

        await self.processes.until_gone(deadline)

    def stop(self) -> None:
        self.processes.stop()
        seat = self._store.seat
        if seat.closed and not seat.stepped_away and seat.bots.names:
            self._save(())
            remove_folder(self._folder)
