"""The lobby as its founder runs it. This is the only time that one seat is special."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from p2p.frontend import Lobby, Note, Say, StartNow, TurnAway
from p2p.net.addresses import Bind, is_loopback
from p2p.net.channel import Channel
from p2p.net.code import Code, new_code
from p2p.net.contacts import Contact
from p2p.net.endpoint import Endpoint, Show
from p2p.net.lobby import roster
from p2p.net.mesh import BEAT_SECONDS
from p2p.net.messages import Agreed, Join, Reason, Refusal, Said, Seating, Vacancy
from protocol.errors import BadSetting, Malformed
from protocol.evening.events import TableTalk
from protocol.evening.facts import Outset
from protocol.events import Error
from protocol.options import HouseRules
from protocol.table import Entrant, Keys, SignedTable, Table, check_entrant, new_table, signed_by
from protocol.text import check_name, is_valid_chat, name_key

SIGNING_SECONDS = 15.0

_NO_NETWORK = (
    "Warning: this machine is on no network, so friends cannot join yet. "
    "The address will change when it is."
)


@dataclass
class _Guest:
    entrant: Entrant
    contact: Contact
    channel: Channel
    signature: bytes = b""  # of the table as it stands


class Founder:
    """`size` counts the founder and its `bots`, whose names and places are kept for them."""

    def __init__(
        self,
        rules: HouseRules,
        size: int,
        name: str,
        keys: Keys,
        bind: Bind,
        show: Show,
        bots: Sequence[str] = (),
        code: Code | None = None,
    ) -> None:
        check_name(name)
        rules.check_seats(size)
        if len(bots) >= size:
            raise BadSetting(f"a table of {size} has room for at most {size - 1} bots")
        self.code = code or new_code()
        self._rules = rules
        self._size = size
        self._keys = keys
        self._entrant = keys.entrant(name)
        self._bind = bind
        self._show = show
        self._awaited_bots = {name_key(bot) for bot in bots}
        self._guests: list[_Guest] = []
        self._start_early = False
        self._endpoint: Endpoint | None = None  # while the lobby is open
        self._signing: asyncio.TimerHandle | None = None
        self._someone_signed = asyncio.Event()

    async def gather(self) -> Endpoint:
        """Opens the table, and returns when everyone has signed it. Cancel it to leave.

        The guests are given the signed table on the loop's next turn, so save it before that.
        """
        endpoint = Endpoint(self._keys.link_secret, self.code, self._bind, self._show)
        async with endpoint.opening() as contact:
            self._endpoint, endpoint.receive_guest = endpoint, self._receive
            following = asyncio.create_task(self._follow_addresses(endpoint, contact))
            try:
                self._show_addresses(contact)
                self._announce()
                endpoint.advertise()
                while not self._is_signed():
                    self._someone_signed.clear()
                    await self._someone_signed.wait()
            finally:
                following.cancel()
                self._endpoint = endpoint.receive_guest = endpoint.door.vacancy = None
                self._stop_signing()
        table = self._table()
        signatures = (self._keys.sign_table(table), *(guest.signature for guest in self._guests))
        endpoint.publish(Outset(SignedTable(table, signatures)))
        for guest in self._guests:
            asyncio.get_running_loop().call_soon(guest.channel.send, endpoint.playing())
        return endpoint

    def _show_addresses(self, contact: Contact) -> None:
        addresses = tuple(map(str, contact.doors))
        self._show(Lobby(str(self.code), addresses[0], addresses))
        if is_loopback(contact.hosts[0]) and not self._bind.is_loopback:
            self._show(Note(_NO_NETWORK))

    async def _follow_addresses(self, endpoint: Endpoint, shown: Contact) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            if endpoint.mesh.contact not in (None, shown):
                shown = endpoint.mesh.contact or shown
                self._show_addresses(shown)

    def handle(self, command: StartNow | TurnAway | Say) -> None:
        """A refused command is shown as an `Error`."""
        if self._endpoint is None:
            self._show(Error(None, "the lobby is not open"))
        elif isinstance(command, Say):
            self._pass_on(self._entrant.name, command.text)
        elif isinstance(command, TurnAway):
            self._turn_away(command.name)
        elif self._taken() < self._rules.fewest_seats:
            fewest = self._rules.fewest_seats
            self._show(Error(None, f"the game needs {fewest} players, and has {self._taken()}"))
        elif self._signing is None:
            self._start_early = True
            self._announce()

    def _pass_on(self, name: str, text: str) -> None:
        if is_valid_chat(text):
            self._show(TableTalk(None, text, name))
            for guest in self._guests:
                guest.channel.send(Said(name, text))

    def _turn_away(self, name: str) -> None:
        wanted = name_key(name)
        for guest in self._guests:
            if name_key(guest.entrant.name) == wanted:
                guest.channel.send(Refusal("turned-away"))
                return self._remove(guest, "was turned away")
        if wanted in self._awaited_bots:
            self._awaited_bots.remove(wanted)
            return self._announce()
        if wanted == name_key(self._entrant.name):
            return self._show(Error(None, "you cannot turn yourself away; leaving ends the table"))
        self._show(Error(None, f"nobody called {name!r:.40} has joined"))

    async def _receive(self, channel: Channel, request: Join) -> None:
        for old in [each for each in self._guests if each.entrant == request.entrant]:
            if channel.key == old.channel.key:
                old.channel.close()
                self._remove(old, "lost the connection")
        if reason := self._objection(channel, request):
            return await channel.refuse(reason)
        guest = _Guest(request.entrant, request.contact, channel)
        self._awaited_bots.discard(name_key(guest.entrant.name))
        self._guests.append(guest)
        self._announce()
        try:
            while True:
                message = await channel.receive()
                if guest not in self._guests or not isinstance(message, Agreed | Said):
                    return
                if isinstance(message, Said):
                    self._pass_on(guest.entrant.name, message.text)
                else:
                    self._take_signature(guest, message)
        finally:
            self._remove(guest, "left")

    def _objection(self, channel: Channel, request: Join) -> Reason | None:
        entrant, seated = request.entrant, self._table().entrants
        name = name_key(entrant.name)
        if entrant.run_by:
            # We answer for our bots' chips, and say so by signing the table.
            is_ours = self._endpoint is not None and self._endpoint.is_our_bot(request)
            if not (is_ours and entrant.run_by == self._entrant.name):
                return "bad-keys"
        if not (entrant.run_by and name in self._awaited_bots):
            if self._start_early:
                return "started"
            if self._taken() >= self._size:
                return "full"
            if name in self._awaited_bots or any(name == name_key(each.name) for each in seated):
                return "name-taken"
        try:
            check_entrant(entrant, seated)
        except Malformed:
            return "bad-keys"
        return None if channel.key == entrant.link_key == request.contact.key else "bad-keys"

    def _remove(self, guest: _Guest, why: str) -> None:
        if self._endpoint is not None and guest in self._guests:
            self._guests.remove(guest)
            self._endpoint.mesh.expel(guest.entrant.link_key)
            self._start_early = False
            self._show(Note(f"{guest.entrant.name} {why}."))
            self._announce()

    def _announce(self) -> None:
        """Tells everyone of a change. If nobody else is awaited, that asks them to sign."""
        endpoint = self._endpoint
        if endpoint is None or endpoint.mesh.contact is None:
            return
        self._stop_signing()
        ready = not self._awaited_bots and (self._start_early or self._taken() == self._size)
        if ready:
            loop = asyncio.get_running_loop()
            self._signing = loop.call_later(SIGNING_SECONDS, self._remove_those_not_signing)
        contacts = (endpoint.mesh.contact, *(guest.contact for guest in self._guests))
        seating = Seating(self._table(), self._size, contacts, ready)
        for guest in self._guests:
            guest.signature = b""
            endpoint.mesh.admit(guest.contact.key)
            endpoint.mesh.learn(guest.contact.key, guest.contact)
            guest.channel.send(seating)
        endpoint.door.vacancy = Vacancy(self._rules.game, self._taken(), self._size)
        self._show(roster(seating, self._entrant.name))

    def _take_signature(self, guest: _Guest, agreed: Agreed) -> None:
        table = self._table()
        if agreed.table_id != table.id:
            return  # for a table that has changed since
        if not signed_by(table, 1 + self._guests.index(guest), agreed.signature):
            guest.channel.send(Refusal("bad-keys"))
            return self._remove(guest, "sent a false signature")
        guest.signature = agreed.signature
        self._someone_signed.set()

    def _is_signed(self) -> bool:
        return self._signing is not None and all(guest.signature for guest in self._guests)

    def _remove_those_not_signing(self) -> None:
        for guest in [guest for guest in self._guests if not guest.signature]:
            guest.channel.send(Refusal("turned-away"))
            self._remove(guest, "did not sign the table")

    def _stop_signing(self) -> None:
        if self._signing is not None:
            self._signing.cancel()
        self._signing = None

    def _taken(self) -> int:
        return 1 + len(self._guests) + len(self._awaited_bots)

    def _table(self) -> Table:
        return new_table(self._rules, [self._entrant, *(guest.entrant for guest in self._guests)])
