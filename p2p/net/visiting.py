"""A way in for a guest who is late, or for a seat that has lost everyone: by any seat's door."""

import asyncio
import contextlib
from itertools import cycle

from p2p.frontend import Note
from p2p.net import finding
from p2p.net.addresses import Address, Bind
from p2p.net.channel import Channel
from p2p.net.endpoint import Endpoint, Show
from p2p.net.errors import BadTable, JoinError, OtherVersion
from p2p.net.lobby import link_through
from p2p.net.mesh import BEAT_SECONDS
from p2p.net.messages import Join, Playing
from protocol.table import Entrant

_LONGEST_REST_SECONDS = 15.0
# A seat that has not got us in by now may be cut off itself, so another is tried.
_VISIT_SECONDS = 20.0


class Visitor:
    def __init__(
        self, endpoint: Endpoint, entrant: Entrant, at: Address | None, bind: Bind, show: Show
    ) -> None:
        self._endpoint = endpoint
        self._entrant = entrant
        self._at = at
        self._bind = bind
        self._show = show

    async def ask_in(self) -> tuple[Channel, Playing]:
        """At the address that was given, or else wherever the table is found."""
        endpoint = self._endpoint
        return await self._ask(
            await finding.find(endpoint.code, self._at, self._bind, endpoint.mesh.key)
        )

    async def _ask(self, channel: Channel) -> tuple[Channel, Playing]:
        assert self._endpoint.mesh.contact
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(channel.close)
            channel.send(Join(self._entrant, self._endpoint.mesh.contact, stays=True))
            playing = await channel.expect(Playing)
            if playing.outset != self._endpoint.outset:
                raise BadTable("another evening is being played under that code")
            on_failure.pop_all()
        return channel, playing

    def keep_in_touch(self, visit: tuple[Channel, Playing] | None = None) -> None:
        """Goes on with `visit`, and makes another whenever one is needed."""
        self._endpoint.start_chore("visit", self._keep_in_touch(visit))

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
                    if isinstance(error, OtherVersion) and not has_warned:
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

    async def _listen(self, channel: Channel) -> None:
        with contextlib.suppress(JoinError):
            while True:
                await channel.receive()
