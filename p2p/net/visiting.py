"""A way in for a guest who is late, or for a seat that has lost everyone: by any seat's door."""

import asyncio
import contextlib
from itertools import cycle

from p2p.frontend import Note
from p2p.net import finding, handshake
from p2p.net.addresses import Address, Bind
from p2p.net.channel import Channel
from p2p.net.endpoint import Endpoint, Show
from p2p.net.errors import (
    BadTable,
    JoinError,
    NoDiscovery,
    NotFound,
    OtherVersion,
    TableFull,
    TurnedAway,
    Unreachable,
    WrongCode,
)
from p2p.net.lobby import link_through
from p2p.net.mesh import BEAT_SECONDS
from p2p.net.messages import Join, Playing, Warrant
from protocol.evening.identity import badge_for
from protocol.table import Entrant, Keys

_LONGEST_REST_SECONDS = 4.0
_CALL_SECONDS = 3.0
# A seat that has not got us in by now may be cut off itself, so another is tried.
_VISIT_SECONDS = 20.0


class Visitor:
    def __init__(
        self,
        endpoint: Endpoint,
        entrant: Entrant,
        keys: Keys,
        at: Address | None,
        bind: Bind,
        show: Show,
        warrant: Warrant | None = None,
    ) -> None:
        self._endpoint = endpoint
        self._entrant = entrant
        self._badge = badge_for(entrant, keys, warrant.owner if warrant else None)
        self._warrant = warrant
        self._strangers_tried: set[str] = set()
        self._at = at
        self._bind = bind
        self._show = show

    def request(self, stays: bool, is_back: bool = False) -> Join:
        contact = self._endpoint.mesh.contact
        assert contact
        return Join(self._entrant, contact, stays, self._badge, self._warrant, is_back)

    async def ask_in(self) -> tuple[Channel, Playing]:
        """At the address that was given, or else wherever the table is found."""
        endpoint = self._endpoint
        return await self._ask(
            await finding.find(endpoint.code, self._at, self._bind, endpoint.mesh.key)
        )

    async def ask_back_in(self) -> tuple[Channel, Playing]:
        """To a table that we left for good, and that may be long gone. Any old door will do."""
        endpoint = self._endpoint
        doors = [contact.doors for contact in endpoint.mesh.contacts()[1:]]
        knocks = [finding.enter(each, endpoint.code, endpoint.mesh.key) for each in doors]
        if self._at or self._bind.discovers:
            knocks.append(finding.find(endpoint.code, self._at, self._bind, endpoint.mesh.key))
        tasks = [asyncio.create_task(each) for each in knocks]
        channel = None
        failure: JoinError = NotFound(
            "nobody answers at that table any more, so its evening is over"
        )
        try:
            for knock in asyncio.as_completed(tasks):
                try:
                    return await self._ask(channel := await knock)
                except JoinError as error:
                    if not isinstance(error, NotFound | Unreachable | NoDiscovery | WrongCode):
                        failure = error
        finally:
            for task in tasks:
                if not (task.cancel() or task.exception() or task.result() is channel):
                    task.result().close()
        raise failure

    async def _ask(self, channel: Channel) -> tuple[Channel, Playing]:
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(channel.close)
            channel.send(self.request(stays=True, is_back=True))
            playing = await channel.expect(Playing)
            if playing.outset != self._endpoint.outset:
                raise BadTable("another evening is being played under that code")
            on_failure.pop_all()
        return channel, playing

    def keep_in_touch(self, visit: tuple[Channel, Playing] | None = None) -> None:
        """Goes on with `visit`, and makes another whenever one is needed."""
        self._endpoint.start_chore("visit", self._keep_in_touch(visit))
        self._endpoint.start_chore("call", self._call_on_other_sides())

    @property
    def _is_needed(self) -> bool:
        mesh = self._endpoint.mesh
        return not self._endpoint.is_in or len(mesh.silent()) == len(mesh.seats())

    async def _keep_in_touch(self, visit: tuple[Channel, Playing] | None) -> None:
        rest, has_warned = BEAT_SECONDS, False
        for attempt in cycle(range(32)):
            if visit:
                await self._stay(*visit)
                rest = BEAT_SECONDS
            await asyncio.sleep(rest)
            visit = None
            if self._is_needed:
                rest = min(2 * rest, _LONGEST_REST_SECONDS)
                try:
                    visit = await self._try_a_door(attempt)
                except JoinError as error:
                    if isinstance(error, OtherVersion | TurnedAway | TableFull) and not has_warned:
                        has_warned = True
                        self._show(Note(f"Warning: {error}."))

    async def _try_a_door(self, attempt: int) -> tuple[Channel, Playing]:
        endpoint = self._endpoint
        known = endpoint.mesh.contacts()[1:]
        if not known or (attempt % 2 == 0 and (self._at or self._bind.discovers)):
            return await self.ask_in()
        doors = known[attempt // 2 % len(known)].doors
        return await self._ask(await finding.enter(doors, endpoint.code, endpoint.mesh.key))

    async def _stay(self, channel: Channel, playing: Playing) -> None:
        """The seat lets our link in for as long as this channel is open."""
        endpoint = self._endpoint
        link_through(endpoint.mesh, channel, playing.contacts[0])
        endpoint.hosts = (channel.key,)
        listening = asyncio.create_task(self._listen(channel))
        try:
            for _ in range(round(_VISIT_SECONDS / BEAT_SECONDS)):
                done, _ = await asyncio.wait([listening], timeout=BEAT_SECONDS)
                if done or not self._is_needed:
                    return
        finally:
            listening.cancel()
            channel.close()

    async def _call_on_other_sides(self) -> None:
        """After a split, a seat that is up may not know us, and so refuses our link."""
        endpoint = self._endpoint
        while True:
            await asyncio.sleep(_CALL_SECONDS)
            if self._is_needed:
                continue
            silent = endpoint.mesh.silent()
            calls = [
                self._call(c.doors, c.key) for c in endpoint.mesh.contacts() if c.key in silent
            ]
            calls += (
                self._call(doors, tag=tag)
                for tag, doors in endpoint.take_strangers().items()
                if tag not in self._strangers_tried
            )
            await asyncio.gather(*calls)

    async def _call(self, doors: list[Address], key: bytes | None = None, tag: str = "") -> None:
        endpoint, mesh = self._endpoint, self._endpoint.mesh
        with contextlib.suppress(JoinError, TimeoutError):
            channel, banner = await finding.knock(doors, endpoint.code.number, _CALL_SECONDS)
            with contextlib.closing(channel):
                if key and not (banner.key == key and key in mesh.silent()):
                    return
                try:
                    await handshake.prove_code(channel, endpoint.code, mesh.key)
                except WrongCode:  # another table has our number, and is not troubled again
                    self._strangers_tried.add(tag)
                    raise
                async with asyncio.timeout(_CALL_SECONDS):
                    _, playing = await self._ask(channel)
                    link_through(mesh, channel, playing.contacts[0])
                    endpoint.hosts = (channel.key,)
                    await self._listen(channel)

    async def _listen(self, channel: Channel) -> None:
        with contextlib.suppress(JoinError):
            while True:
                await channel.receive()
