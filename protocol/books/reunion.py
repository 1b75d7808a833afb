"""How people who meet again pool what they hold of earlier evenings, over tonight's links.

- Each tells each other a `Catalogue`: a fingerprint of every evening that both attended, and the
  receipts that the other may have.
- Receipts that are missing from it are sent.
- An evening whose fingerprints differ is opened on both sides, a few at a time, and its own `Sync`
  and `Archive` do the rest.
- A person on a new machine has none of their evenings, and asks for each one's outset first. The
  giver proves that it played there, and that they did too, unless it has vouched for them.

Whoever sends decides what a link may have, from its own books. Nothing rests on the other's word.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from typing import Annotated, Protocol, TypeAlias

from msgspec import Meta

from protocol.books.attending import Attended
from protocol.books.past_evening import PastEvening
from protocol.books.receipts import MAX_RECEIPTS_A_NIGHT, MAX_RECEIPTS_EACH, Receipt
from protocol.crypto.hashes import digest
from protocol.encoding import Bytes32, Decoder, Wire, encode
from protocol.errors import Malformed
from protocol.evening.facts import ID_BYTES, Outset, check_outset
from protocol.evening.limits import LINK_WORK, Allowance
from protocol.log.messages import Packet, read_packet

BOOKS = digest("books")  # stands for a table's id in the packets that belong to no evening
BEAT_SECONDS = 0.15
_REPEAT_SECONDS = 2.0
_PATIENCE_SECONDS = 4.0  # with an evening that has stopped moving, before others get their turn
_RETRY_SECONDS = 20.0
_OPEN_AT_ONCE = 3
_MOST_EVENINGS = 5000  # in a catalogue, and taken from the table in one night
_MOST_RECEIPTS = 50_000
_MOST_UNPROVEN = 50  # evenings from one friend, after which we ask them for no more
_RECEIPTS_A_PACKET = 50
_AN_OUTSET = 100  # what one costs, against one signature
_A_CATALOGUE = 20


class Catalogue(Wire, frozen=True, tag=91):
    evenings: Annotated[tuple[tuple[Bytes32, Bytes32], ...], Meta(max_length=_MOST_EVENINGS)]
    receipts: bytes  # ids, run together
    takes_new: bool  # evenings that it holds nothing of, so it is worth staying to give them


class Want(Wire, frozen=True, tag=92):
    evening: Bytes32


class Opening(Wire, frozen=True, tag=93):
    outset: Outset
    giver: Attended | None  # or it could read, from our copy, an evening that it never sat at
    taker: Attended | None


_Item: TypeAlias = Catalogue | Want | Opening | Receipt
_read_item: Decoder[_Item] = Decoder(_Item)


@dataclass(frozen=True)
class Share:
    """What one link may be sent."""

    evenings: Collection[bytes]
    keys: Collection[bytes]  # of its person, and of all who shared an evening with them
    own_keys: Collection[bytes]
    has_vouched_for_us: bool  # and so needs no proof that an evening was ours

    def covers(self, receipt: Receipt) -> bool:
        parties = receipt.payee, receipt.payer
        return any(k in self.own_keys for k in parties) or all(k in self.keys for k in parties)


class Shelves(Protocol):
    """The home's past evenings and receipts."""

    fingerprints: dict[bytes, bytes]  # by evening
    receipts: dict[bytes, Receipt]  # by id

    def outset(self, evening: bytes) -> Outset: ...

    def open(self, outset: Outset) -> PastEvening | None:
        """Makes a place for one that is new. None if it cannot be had now."""

    def save(self, past: PastEvening) -> list[tuple[bytes, bytes]]:
        """Returns the packets that may now be sent."""

    def close(self, past: PastEvening) -> None: ...

    def keep(self, receipt: Receipt) -> None: ...


@dataclass
class _Friend:
    share: Share
    evenings: dict[bytes, bytes] | None = None  # this and the next two are from their catalogue
    receipts: set[bytes] = field(default_factory=set)
    takes_new: bool = False
    unproven: set[bytes] = field(default_factory=set)  # evenings that they say were ours
    heard_at: float = -inf
    told: tuple[Catalogue | None, float] = (None, -inf)


@dataclass
class _Open:
    past: PastEvening
    fingerprint: bytes
    moved_at: float


class Reunion:
    def __init__(self, shelves: Shelves) -> None:
        self._known: Mapping[bytes, bytes] = {}
        self._own_keys: Collection[bytes] = ()
        self._shelves = shelves
        self._friends: dict[bytes, _Friend] = {}
        self._open: dict[bytes, _Open] = {}
        self._failed_at: dict[bytes, float] = {}
        self._wanted: dict[bytes, float] = {}
        self._sources: set[tuple[bytes, bytes]] = set()  # links, with evenings that they gave us
        self._signed = Counter[bytes | None]()  # receipts, by person
        self._taken = 0  # receipts, tonight
        self._work = Allowance(LINK_WORK)
        self._send: list[tuple[bytes, bytes]] = []
        self._next_beat = -inf

    def meet(
        self, shares: Mapping[bytes, Share], known: Mapping[bytes, bytes], own: Collection[bytes]
    ) -> None:
        """`shares` is by link, `known` gives each key's person, and `own` are our lasting keys.

        Call it at every change.
        """
        self._known, self._own_keys = known, own
        self._signed = Counter(known.get(each.payee) for each in self._shelves.receipts.values())
        self._friends = {k: self._friends.get(k) or _Friend(each) for k, each in shares.items()}
        for link, share in shares.items():
            self._friends[link].share = share
        self.hurry()

    def hurry(self) -> None:
        self._next_beat = -inf

    def _may_have(self, link: bytes, evening: bytes) -> bool:
        return evening in self._friends[link].share.evenings or (link, evening) in self._sources

    def receive(self, link: bytes, table: bytes, packet: bytes, now: float) -> None:
        if link not in self._friends:
            return
        if table == BOOKS:
            with suppress(Malformed):
                for data in read_packet(packet).items:
                    if self._work.spend(link, now):
                        self._take(link, _read_item(data), now)
        for evening, each in self._open.items():
            if each.past.is_about(table) and self._may_have(link, evening):
                each.past.receive(link, table, packet, now)
                each.moved_at = each.moved_at if table == evening else now

    def _take(self, link: bytes, item: _Item, now: float) -> None:
        friend, shelves = self._friends[link], self._shelves
        match item:
            case Catalogue(evenings, ids, takes_new) if self._work.spend(link, now, _A_CATALOGUE):
                if friend.evenings is None:  # they may have been too late for ours
                    friend.told = None, -inf
                friend.evenings, friend.takes_new, friend.heard_at = dict(evenings), takes_new, now
                ids = ids[: _MOST_RECEIPTS * ID_BYTES]
                friend.receipts = {ids[at : at + ID_BYTES] for at in range(0, len(ids), ID_BYTES)}
            case Want(evening) if evening in shelves.fingerprints and self._may_have(link, evening):
                if self._work.spend(link, now, _AN_OUTSET):
                    self._give(link, shelves.outset(evening), now)
            case Opening(outset) if outset.id in self._wanted:
                if outset.id in (friend.evenings or ()) and self._work.spend(link, now, _AN_OUTSET):
                    check_outset(outset)
                    self._take_opening(link, item, now)
            case Receipt(payee, payer) if payee in self._known and payer in self._known:
                person = self._known[payee]
                has_room = self._signed[person] < MAX_RECEIPTS_EACH
                has_room &= self._taken < MAX_RECEIPTS_A_NIGHT
                if has_room and item.id not in shelves.receipts and item.is_authentic:
                    self._signed[person] += 1
                    self._taken += 1
                    shelves.keep(item)

    def _give(self, link: bytes, outset: Outset, now: float) -> None:
        if outset.id not in self._open and len(self._open) < 2 * _OPEN_AT_ONCE:
            self._take_up(outset, now)
        if each := self._open.get(outset.id):
            both = self._own_keys, self._friends[link].share.own_keys
            proofs = (Attended.by_one_of(keys, each.past.pool) for keys in both)
            self._post(link, Opening(outset, *proofs))

    def _take_opening(self, link: bytes, opening: Opening, now: float) -> None:
        friend, outset = self._friends[link], opening.outset
        del self._wanted[outset.id]
        was_there = opening.giver and opening.giver.holds_for(friend.share.own_keys, outset)
        were_we = opening.taker and opening.taker.holds_for(self._own_keys, outset)
        if not (was_there and (were_we or friend.share.has_vouched_for_us)):
            return friend.unproven.add(outset.id)
        self._sources.add((link, outset.id))
        if outset.id not in self._open:
            self._take_up(outset, now)

    @property
    def unproven(self) -> Iterator[tuple[bytes, bytes]]:
        """Each link, with an evening that it holds as ours and that we would not take."""
        for link, friend in self._friends.items():
            lacking = friend.unproven - self._shelves.fingerprints.keys()
            yield from ((link, evening) for evening in sorted(lacking))

    def _post(self, link: bytes, *items: _Item) -> None:
        if items:
            self._send.append((link, encode(Packet(BOOKS, tuple(map(encode, items))))))

    def _take_up(self, outset: Outset, now: float) -> None:
        if past := self._shelves.open(outset):
            self._open[outset.id] = _Open(past, past.fingerprint, now)
            self._shelves.fingerprints[outset.id] = past.fingerprint
        else:
            self._failed_at[outset.id] = now

    def _takes_new_from(self, friend: _Friend, evening: bytes) -> bool:
        may_prove = evening not in friend.unproven and len(friend.unproven) < _MOST_UNPROVEN
        return may_prove and len(self._sources) < _MOST_EVENINGS

    def _differences(self, now: float) -> Iterator[tuple[bytes, bytes]]:
        """Each evening and link, in an order that both sides share, so they open the same ones.

        Those that we hold come first, so that made-up ones cannot crowd them out.
        """
        ours = self._shelves.fingerprints
        found = (
            (evening, link)
            for link, friend in self._friends.items()
            if now < friend.heard_at + 2 * _REPEAT_SECONDS
            for evening, theirs in (friend.evenings or {}).items()
            if theirs != ours.get(evening)
            and now >= self._failed_at.get(evening, -inf) + _RETRY_SECONDS
            and (
                (evening in ours and self._may_have(link, evening))
                or self._takes_new_from(friend, evening)
            )
        )
        return iter(sorted(found, key=lambda each: (each[0] not in ours, each)))

    def is_busy(self, links: Collection[bytes], now: float) -> bool:
        """Whether staying a moment longer would let anything be pooled with those links."""
        for friend in (friend for link, friend in self._friends.items() if link in links):
            ungiven = self._shelves.fingerprints.keys() & {*friend.share.evenings}
            ungiven -= {*(friend.evenings or ())}
            if (ungiven and (friend.evenings is None or friend.takes_new)) or self._lacking(friend):
                return True
        return any(link in links for _, link in self._differences(now))

    def _receipts_for(self, friend: _Friend) -> dict[bytes, Receipt]:
        held = self._shelves.receipts.items()
        return {made: receipt for made, receipt in held if friend.share.covers(receipt)}

    def _lacking(self, friend: _Friend) -> list[Receipt]:
        return [r for made, r in self._receipts_for(friend).items() if made not in friend.receipts]

    def take(self, now: float) -> list[tuple[bytes, bytes]]:
        """Saves, and returns what is to be sent to each link."""
        for evening, each in self._open.items():
            each.past.work(now)
            sent = self._shelves.save(each.past)
            self._send += (one for one in sent if self._is_allowed(one[0], evening))
        if now >= self._next_beat:
            self._next_beat = now + BEAT_SECONDS
            self._beat(now)
        send, self._send = self._send, []
        return send

    def _is_allowed(self, link: bytes, evening: bytes) -> bool:
        return link in self._friends and self._may_have(link, evening)

    def _beat(self, now: float) -> None:
        shelves = self._shelves
        for evening, each in self._open.items():
            if (latest := each.past.fingerprint) != each.fingerprint:
                each.fingerprint, each.moved_at = latest, now
                shelves.fingerprints[evening] = latest
        differing: dict[bytes, list[bytes]] = {}
        for evening, link in self._differences(now):
            differing.setdefault(evening, []).append(link)
        for evening, each in list(self._open.items()):
            # One who has just been given an outset has yet to say that they differ.
            if now >= each.moved_at + (_PATIENCE_SECONDS if evening in differing else BEAT_SECONDS):
                self._failed_at |= {evening: now} if evening in differing else {}
                shelves.close(self._open.pop(evening).past)
        for evening, links in islice(differing.items(), _OPEN_AT_ONCE):
            self._pool(evening, links, now)
        for link, friend in self._friends.items():
            self._tell(link, friend, now)

    def _pool(self, evening: bytes, links: list[bytes], now: float) -> None:
        # A copy that was cut short may lack the very facts that show who else was there.
        is_held = evening in self._shelves.fingerprints
        known = [link for link in links if is_held and self._may_have(link, evening)]
        if not known:
            if now >= self._wanted.setdefault(evening, now) + _PATIENCE_SECONDS:
                self._failed_at[evening] = now
                del self._wanted[evening]
            for link in links:
                self._post(link, Want(evening))
            return
        is_resting = self._failed_at.get(evening) == now
        if evening not in self._open and len(self._open) < 2 * _OPEN_AT_ONCE and not is_resting:
            self._take_up(self._shelves.outset(evening), now)
        if each := self._open.get(evening):
            each.past.greet(known, now)
            self._send += self._shelves.save(each.past)

    def _tell(self, link: bytes, friend: _Friend, now: float) -> None:
        held = self._shelves.fingerprints.items()
        evenings = [each for each in held if self._may_have(link, each[0])][-_MOST_EVENINGS:]
        ids = b"".join(islice(self._receipts_for(friend), _MOST_RECEIPTS))
        offered = (friend.evenings or {}).keys() - self._shelves.fingerprints.keys()
        takes_new = friend.evenings is None or any(self._takes_new_from(friend, e) for e in offered)
        catalogue, (last, told_at) = Catalogue(tuple(evenings), ids, takes_new), friend.told
        if catalogue != last or now >= told_at + _REPEAT_SECONDS:
            friend.told = catalogue, now
            self._post(link, catalogue)
        if now < friend.heard_at + 2 * _REPEAT_SECONDS:
            lacking = self._lacking(friend)[:_RECEIPTS_A_PACKET]
            friend.receipts.update(each.id for each in lacking)  # until their next catalogue
            self._post(link, *lacking)

    def close(self) -> None:
        while self._open:
            self._shelves.close(self._open.popitem()[1].past)
