"""The lobby as a guest sees it. A guest checks all that it is asked to sign."""

import asyncio
import contextlib
from collections.abc import Callable

from p2p.net import finding
from p2p.net.addresses import Address, Bind
from p2p.net.channel import Channel, Hangup
from p2p.net.code import Code
from p2p.net.contacts import Contact
from p2p.net.endpoint import Endpoint, Show
from p2p.net.errors import BadTable, FounderLeft, JoinError, NothingListens, Unreachable
from p2p.net.lobby import checked, link_through, roster
from p2p.net.loop import stop
from p2p.net.messages import Agreed, Fetch, Playing, Said, Seating, Warrant
from p2p.net.visiting import Visitor
from protocol.errors import BadSetting, Malformed
from protocol.evening.events import TableTalk
from protocol.games import rules_of
from protocol.table import Entrant, Keys, check_entrant, new_table
from protocol.text import check_name, is_valid_chat
from protocol.validity import check_table, checked_rules

_FETCH_SECONDS = 6.0
_AGAIN_SECONDS = 0.5
_TRIES_AGAIN = 12  # about two minutes, at a door that does not answer


async def join(
    code: Code,
    at: Address | None,
    name: str,
    keys: Keys,
    bind: Bind,
    show: Show,
    run_by: str = "",
    stays: bool = False,
    on_lobby: Callable[[Callable[[str], None]], None] = lambda say: None,
    warrant: Warrant | None = None,
) -> Endpoint:
    """Returns when everyone has signed the table, or raises a `JoinError`. Cancel it to leave.

    A guest who `stays` may be late, and is then handed an endpoint that is not `is_in` yet.
    `on_lobby` is given the means to chat. A bot has a `warrant` from its owner.
    """
    check_name(name)
    entrant = keys.entrant(name, run_by)
    endpoint = Endpoint(keys.link_secret, code, bind, show)
    visitor = Visitor(endpoint, entrant, keys, at, bind, show, warrant)
    async with endpoint.opening():
        channel = await finding.find(code, at, bind, endpoint.mesh.key)
        while True:
            with contextlib.ExitStack() as closing:
                closing.callback(channel.close)
                channel.send(visitor.request(stays))
                visit = _Visit(endpoint, channel, entrant, keys, show, stays)
                on_lobby(visit.say)
                if playing := await visit.until_playing():
                    endpoint.publish(checked(playing), is_in=not visit.is_late)
                    if visit.is_late:
                        closing.pop_all()
                    visitor.keep_in_touch((channel, playing) if visit.is_late else None)
                    return endpoint
            channel = await _find_again(channel.address, endpoint)


async def _find_again(address: Address, endpoint: Endpoint) -> Channel:
    """Either of us may only have slept. A founder that has left refuses the connection."""
    await asyncio.sleep(_AGAIN_SECONDS)
    for _ in range(_TRIES_AGAIN):
        try:
            return await finding.enter([address], endpoint.code, endpoint.mesh.key)
        except NothingListens:
            break
        except Unreachable:
            await asyncio.sleep(2 * _AGAIN_SECONDS)
    raise FounderLeft("the founder left before the game started")


class _Visit:
    def __init__(
        self,
        endpoint: Endpoint,
        channel: Channel,
        entrant: Entrant,
        keys: Keys,
        show: Show,
        stays: bool,
    ) -> None:
        self._endpoint = endpoint
        self._channel = channel
        self._entrant = entrant
        self._keys = keys
        self._show = show
        self._stays = stays
        self._seating: Seating | None = None

    @property
    def is_late(self) -> bool:
        return self._seating is None

    def say(self, text: str) -> None:
        self._channel.send(Said("", text))

    async def until_playing(self) -> Playing | None:
        """None if the connection is lost before the table has started."""
        try:
            while isinstance(message := await self._channel.receive(), Seating | Said):
                if isinstance(message, Seating):
                    self._follow(message)
                else:
                    self._hear(message)
        except Hangup:
            return await self._fetch_from_other_guests()
        if not isinstance(message, Playing):
            raise BadTable("the founder spoke out of turn")
        return message if self.is_late and self._stays else self._accept(message)

    def _hear(self, said: Said) -> None:
        names = [entrant.name for entrant in self._seating.table.entrants] if self._seating else []
        if said.name in names and is_valid_chat(said.text):
            self._show(TableTalk(None, said.text, said.name))

    def _follow(self, seating: Seating) -> None:
        try:
            self._check(seating)
        except (Malformed, BadSetting) as error:
            raise BadTable(f"the table is not fit to play: {error}") from None
        shown = self._seating and roster(self._seating, self._entrant.name)
        self._seating = seating
        self._link(seating)
        if (latest := roster(seating, self._entrant.name)) != shown:
            self._show(latest)
        if seating.sign_now:
            self._channel.send(Agreed(seating.table.id, self._keys.sign_table(seating.table)))

    def _check(self, seating: Seating) -> None:
        table = seating.table
        if self._entrant not in table.entrants[1:]:
            raise Malformed("it has no place for us")
        if table.entrants[0].link_key != self._channel.key:
            raise Malformed("its founder is not the one who proved the code")
        if [each.key for each in seating.contacts] != [each.link_key for each in table.entrants]:
            raise Malformed("its addresses are not those of its seats")
        first, *guests = table.entrants
        if first.run_by or any(each.run_by not in ("", first.name) for each in guests):
            raise Malformed("it has a bot that is not its founder's")
        rules = checked_rules(table.game, table.settings)
        if table != new_table(rules, table.entrants):
            raise Malformed("it is not the first game of an evening, in this version")
        if self._seating and rules_of(self._seating.table) != rules:
            raise Malformed("its rules changed after we joined")
        known = self._seating.table.entrants if self._seating else ()
        if seating.sign_now:
            check_table(table)
        for index, entrant in enumerate(table.entrants):
            if entrant not in known:  # its name is about to be shown
                check_entrant(entrant, table.entrants[:index])

    def _link(self, seating: Seating) -> None:
        """Links are made in the lobby, so that they are up when the game starts."""
        mesh = self._endpoint.mesh
        for gone in set(mesh.seats()) - {contact.key for contact in seating.contacts}:
            mesh.expel(gone)
        link_through(mesh, self._channel, seating.contacts[0])
        for contact in seating.contacts[1:]:
            mesh.admit(contact.key)
            mesh.learn(self._channel.key, contact)

    def _accept(self, playing: Playing) -> Playing:
        if self._seating is None or checked(playing).signed.table != self._seating.table:
            raise BadTable("the table that started is not the one that we signed")
        return playing

    async def _fetch_from_other_guests(self) -> Playing | None:
        """The founder may have died with the signed table given to some of us, who now play."""
        seating = self._seating
        others = seating.contacts if seating and seating.sign_now else ()
        fetches = [
            asyncio.create_task(self._fetch(contact))
            for contact in others
            if contact.key != self._entrant.link_key
        ]
        try:
            for fetch in asyncio.as_completed(fetches):
                with contextlib.suppress(JoinError, TimeoutError):
                    return await fetch
        finally:
            await stop(*fetches)
        return None

    async def _fetch(self, contact: Contact) -> Playing:
        async with asyncio.timeout(_FETCH_SECONDS):
            channel = await finding.enter(
                contact.doors, self._endpoint.code, self._entrant.link_key
            )
            with contextlib.closing(channel):
                channel.send(Fetch())
                return self._accept(await channel.expect(Playing))
