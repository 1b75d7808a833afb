"""How seats come to hold the same facts and notes, over links that lose packets.

- Whatever a seat signs, it sends to everyone at once. Usually that is all.
- A few times a second it also says `Hello`, with a digest of all that it holds.
- A seat whose own digest differs answers with its `Inventory`: the id of each thing that it has.
- It is sent what it lacks, causes before effects, and the other's inventory in return.
- An inventory also says how much of each game is held. The `Archive` fetches those.

So when Ann comes back from another side of a split, she and Bob each learn from the other's first
Hello that they differ, and one exchange later both hold the union.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from math import inf
from typing import Annotated, TypeAlias

from msgspec import Meta

from protocol.crypto.hashes import digest
from protocol.encoding import Bytes32, Decoder, Wire, encode
from protocol.errors import Malformed
from protocol.evening import limits
from protocol.evening.archive import Archive, Holding
from protocol.evening.facts import ID_BYTES, Dealt, Fact, Fork, id_of, read_fact
from protocol.evening.notes import NoteBoard, SeatNote, Talk
from protocol.evening.pool import Pool
from protocol.evening.storage import Outbox
from protocol.journal import Batch
from protocol.log.messages import MAX_PACKET_ITEMS, Counter, Packet, read_packet
from protocol.log.relay import leading

BEAT_SECONDS = 0.4
_SILENT_SECONDS = 5.0  # after which a link is no longer answered unasked
_MOST_GAMES = 8000  # in an inventory, which must fit a packet
# What these cost, against one signature.
_READING_A_GAME = 10
_AN_INVENTORY = 20
_A_FORK = 200


class Hello(Wire, frozen=True, tag=82):
    """Unsigned: the link says who sent it."""

    sender: Bytes32 | None  # None for a spectator
    digest: Bytes32
    hears: Annotated[tuple[Bytes32, ...], Meta(max_length=limits.MAX_PEOPLE)]
    rested: tuple[Bytes32, Counter, Counter] | None  # a break, and the tenths of a second gone


class Inventory(Wire, frozen=True, tag=83):
    facts: bytes  # ids, run together
    passing: bytes  # likewise, of notes and chat
    games: Annotated[tuple[Holding, ...], Meta(max_length=_MOST_GAMES)]
    is_answer: bool


_Item: TypeAlias = Fact | SeatNote | Talk | Hello | Inventory
_read_item: Decoder[_Item] = Decoder(_Item)


@dataclass
class _Link:
    heard_at: float = -inf
    asked_at: float = -inf
    digest: bytes = b""


def _ids(run: bytes) -> set[bytes]:
    return {run[at : at + ID_BYTES] for at in range(0, len(run), ID_BYTES)}


class Sync:
    def __init__(self, pool: Pool, notes: NoteBoard, archive: Archive, outbox: Outbox) -> None:
        self.has_caught_up = False  # some peer has once had nothing more to give us
        self.version = 0  # rises with each fact or note that we take, or game that we hear of
        self._pool = pool
        self._notes = notes
        self._archive = archive
        self._outbox = outbox
        self._links: dict[bytes, _Link] = {}
        self._work = limits.Allowance(limits.LINK_WORK)
        self._mail: dict[bytes, list[bytes]] = {}
        self._news: list[bytes] = []  # for everyone
        self._lasting: tuple[tuple[int, int], bytes] = ((-1, -1), b"")

    @property
    def has_mail(self) -> bool:
        return bool(self._mail or self._news)

    def links_heard(self, now: float, within: float = _SILENT_SECONDS) -> list[bytes]:
        return [key for key, link in self._links.items() if now - link.heard_at <= within]

    def is_level_with(self, links: Iterable[bytes]) -> bool:
        ours = self._digest()
        return all(key in self._links and self._links[key].digest == ours for key in links)

    def may_serve(self, link: bytes, now: float) -> bool:
        return self._work.spend(link, now, _READING_A_GAME)

    def publish(self, fact: Fact, is_ours: bool = True) -> None:
        """One of our own making or finding, or else an imported one. Raises `Malformed` if the
        pool refuses it."""
        if id_of(fact) not in self._pool.facts:
            # Read back first: one that is too long to read would leave us unable to resume.
            self._pool.check(read_fact(encode(fact)), is_ours)
            self._news.append(self._add(fact, must_sync=True))

    def announce(self, data: bytes) -> None:
        """A note or a line of chat that we have just signed."""
        self._news.append(data)

    def _add(self, fact: Fact, must_sync: bool) -> bytes:
        self._pool.add(fact)
        self.version += 1
        data = encode(fact)
        self._outbox.save(self._pool.id, Batch([data], must_sync=must_sync))
        return data

    def receive(self, key: bytes, packet: bytes, now: float) -> Hello | None:
        hello, inventory, before = None, None, self.version
        with suppress(Malformed):
            for data in read_packet(packet).items:
                if not self._work.spend(key, now):
                    break
                match item := _read_item(data):
                    case Hello():
                        hello = item
                    case Inventory():
                        inventory = item
                    case _ if self._take(key, item, data, now):
                        self._pass_to_spectators(data, key, now)
        link = self._links.setdefault(key, _Link())
        if inventory and self._work.spend(key, now, _AN_INVENTORY):
            self._answer(key, inventory, is_moving=self.version > before)
        if hello:
            link.digest = hello.digest
            if hello.digest == self._digest():
                self._catch_up()
                self._archive.hear_of(key, ())
            elif now >= link.asked_at + BEAT_SECONDS / 2 and not inventory:
                link.asked_at = now
                self._send(key, self._inventory(is_answer=False))
        link.heard_at = now
        return hello

    def _catch_up(self) -> None:
        self.version += not self.has_caught_up
        self.has_caught_up = True

    def _take(self, key: bytes, item: Fact | SeatNote | Talk, data: bytes, now: float) -> bool:
        if isinstance(item, SeatNote | Talk):
            is_new = item.signer in self._pool.members and self._notes.take(item, data, now)
            self.version += is_new
            return is_new
        cost = len(item.signed.signatures) if isinstance(item, Dealt) else 1
        cost = _A_FORK if isinstance(item, Fork) else cost
        if id_of(item) in self._pool.facts or not self._work.spend(key, now, cost):
            return False
        try:
            self._pool.check(item)
        except Malformed:
            return False
        self._add(item, must_sync=False)
        return True

    def _pass_to_spectators(self, data: bytes, sender: bytes, now: float) -> None:
        """They have a link to one seat alone."""
        seats = {member.link_key for member in self._pool.members.values()}
        for key in self.links_heard(now):
            if key not in seats and key != sender:
                self._send(key, data)

    def _answer(self, key: bytes, theirs: Inventory, is_moving: bool) -> None:
        self.version += self._archive.hear_of(key, theirs.games)
        facts, passing = _ids(theirs.facts), _ids(theirs.passing)
        lacking = chain(
            (data for each, data in self._pool.facts.items() if each not in facts),
            (data for each, data in self._notes.items.items() if each not in passing),
        )
        self._send(key, *leading(lacking, MAX_PACKET_ITEMS - 1))
        if not theirs.is_answer:
            self._send(key, self._inventory(is_answer=True))
        elif is_moving and not facts <= self._pool.facts.keys():
            self._send(key, self._inventory(is_answer=False))
        else:  # we have all of it, or all that we will take
            self._catch_up()

    def _inventory(self, is_answer: bool) -> bytes:
        ids = (b"".join(self._pool.facts), b"".join(self._notes.items))
        return encode(Inventory(*ids, tuple(self._archive.holdings()[-_MOST_GAMES:]), is_answer))

    def _digest(self) -> bytes:
        state = len(self._pool.facts), self._archive.version
        if self._lasting[0] != state:
            facts, games = sorted(self._pool.facts), self._archive.summary()
            self._lasting = state, digest("lasting", facts, games)
        return digest("held", self._lasting[1], sorted(self._notes.items))

    def greet(
        self,
        links: Iterable[bytes],
        sender: bytes | None,
        hears: Iterable[bytes],
        rested: tuple[bytes, int, int] | None,
        now: float,
    ) -> None:
        self._links = {key: self._links[key] for key in self.links_heard(now)}
        hello = encode(Hello(sender, self._digest(), tuple(hears), rested))
        for key in links:
            self._send(key, hello)

    def _send(self, key: bytes, *items: bytes) -> None:
        self._mail.setdefault(key, []).extend(items)

    def flush(self, everyone: Collection[bytes]) -> None:
        """Our news goes first, since a Hello's digest counts it."""
        mail, news, self._mail, self._news = self._mail, self._news, {}, []
        for key in dict.fromkeys((*mail, *(everyone if news else ()))):
            items = [*(news if key in everyone else ()), *mail.get(key, ())]
            while items:
                taken = leading(items, MAX_PACKET_ITEMS)
                self._outbox.send([(key, encode(Packet(self._pool.id, tuple(taken))))])
                del items[: len(taken)]
