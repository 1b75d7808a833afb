"""The links between seats, addressed by CURVE public key.

Each seat listens on one ROUTER and dials each other seat with one DEALER. Either connection
carries packets both ways, so a pair is linked if one of the two can be dialled. Packets may be
lost or reordered; asking again and relaying are left to the log.

Once a second each seat tells each other where everyone is. A link that falls silent is dialled
afresh, which is the one cure for a restart, a move, a partition and a refusal alike.
ZeroMQ's own heartbeats stay off: with a full queue they can abort the process.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import zmq

from p2p.net.addresses import Address, Bind
from p2p.net.contacts import DIALLED, AddressBook, Contact, Contacts
from p2p.net.errors import CannotListen
from p2p.net.sockets import Socket, Sockets
from protocol.encoding import Decoder, encode
from protocol.errors import Malformed
from protocol.limits import MAX_MESSAGE_BYTES
from protocol.provenance import MAX_PRESENT

Burst: TypeAlias = list[tuple[bytes, bytes]]  # each sender's key, and its packet

BEAT_SECONDS = 1.0
PATIENCE = 3  # silent beats between dials
MAX_BACKLOG = 512  # packets kept until somebody takes them
_MAX_BACKLOG_BYTES = 4 * MAX_MESSAGE_BYTES
_BEATS_BETWEEN_LOOKS = 5
_MAX_DIALLED = 48  # addresses for one peer
_MAX_NEWS = 3  # changed gossip from one peer in a beat, since each change may cost new sockets
_GOSSIP = b"\xc1"  # the one byte that starts no msgpack value

_decode_contacts: Decoder[tuple[Contact, ...]] = Decoder(Contacts)


@dataclass
class _Peer:
    key: bytes
    # One claim for each source, so that a liar cannot push out the truth.
    claims: dict[bytes, Contact] = field(default_factory=dict)
    dealer: Socket | None = None
    dialled: set[Address] = field(default_factory=set)
    route: bytes | None = None  # on our ROUTER, of the latest connection that it used
    # Starts one short, because a first dial is refused if it comes before we are admitted.
    silent_beats: int = PATIENCE - 1
    gossip: bytes = b""
    news_this_beat: int = 0

    def addresses(self) -> list[Address]:
        """Its own word first. Doors pass links on, but more slowly, so they are a second try."""
        sources = sorted(self.claims, key=lambda source: source not in (self.key, DIALLED))
        second_try = self.silent_beats > PATIENCE and self.silent_beats % PATIENCE > 0
        claims = (self.claims[source] for source in sources)
        return [at for claim in claims for at in claim.links + (claim.doors if second_try else [])]


class Mesh:
    """Make it on a running selector loop, and `close` it. It outlives any one game."""

    def __init__(self, link_secret: bytes) -> None:
        self.spectators: set[bytes] = set()
        self.on_moved: Callable[[], None] | None = None  # `address_book` has changed
        self.contact: Contact | None = None  # ours, once we listen
        self._peers: dict[bytes, _Peer] = {}
        self._sockets = Sockets(link_secret, self.admits)
        self.key = self._sockets.key
        self._router = self._sockets.listen(self._from_router)
        self._bind = Bind()
        self._receiver: Callable[[Burst], None] | None = None
        self._burst: Burst = []
        self._burst_bytes = 0
        self._book = b""
        self._beats = 0
        self._loop = asyncio.get_running_loop()
        self._timer = self._loop.call_later(BEAT_SECONDS, self._beat)

    def listen(self, bind: Bind, door_port: int, old_port: int = 0) -> Contact:
        """Listens on `old_port` if it is free, or else on any port. A spectator never does."""
        try:
            try:
                self._router.bind(f"tcp://{bind.host}:{old_port}")
            except zmq.ZMQError:
                self._router.bind(f"tcp://{bind.host}:0")
        except zmq.ZMQError as error:
            raise CannotListen(f"cannot listen on {bind.host}: {error.strerror}") from None
        port = int(self._router.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2])
        self._bind = bind
        self.contact = Contact(self.key, bind.hosts(), door_port, port)
        return self.contact

    def send(self, key: bytes, packet: bytes) -> None:
        """Never blocks. The packet is dropped if there is no link, or its queue is full."""
        peer = self._peers.get(key)
        if peer is None:
            return
        # A route is the newest connection, whereas a DEALER may still hold a dead one.
        if peer.route is not None and self._sockets.send(self._router, packet, peer.route):
            return
        if peer.dealer is not None:
            self._sockets.send(peer.dealer, packet)

    def deliver_to(self, receiver: Callable[[Burst], None]) -> None:
        """Calls `receiver` from the loop with each burst, starting with what is waiting."""
        self._receiver = receiver
        self._loop.call_soon(self._deliver)

    def admits(self, key: bytes) -> bool:
        return key in self._peers

    def admit(self, key: bytes, *, spectator: bool = False) -> None:
        if key != self.key and key not in self._peers:
            self._peers[key] = _Peer(key)
            for peer in self._peers.values():  # some may have said where it is already
                said, peer.gossip = peer.gossip, b""
                if said:
                    self._learn_from(peer, said)
        if spectator:
            self.spectators.add(key)
        else:
            self.spectators.discard(key)

    def expel(self, key: bytes) -> None:
        self.spectators.discard(key)
        peer = self._peers.pop(key, None)
        if peer is not None:
            self._hang_up(peer)
            for other in self._peers.values():
                other.claims.pop(key, None)

    def seats(self) -> list[bytes]:
        """Every admitted key that is not a spectator's."""
        return [key for key in self._peers if key not in self.spectators]

    def silent(self) -> list[bytes]:
        """The seats that have not been heard from lately."""
        return [key for key in self.seats() if self._peers[key].silent_beats >= PATIENCE - 1]

    def learn(self, source: bytes, contact: Contact) -> None:
        """Notes where `source` says that an admitted seat is, and dials there if need be."""
        peer = self._peers.get(contact.key)
        if peer is None or peer.key in self.spectators or peer.claims.get(source) == contact:
            return
        peer.claims[source] = contact
        if source == peer.key and not peer.dialled.issuperset(contact.links):
            self._hang_up(peer)  # it has moved, and the old address would swallow packets
        if peer.dealer is None or peer.silent_beats >= PATIENCE - 1:
            self._dial(peer)

    def contacts(self) -> tuple[Contact, ...]:
        """Ours, then each other seat's: in its own word if we have that."""
        peers = list(self._peers.values())
        if len(peers) >= MAX_PRESENT:  # those who have gone home make way
            peers.sort(key=lambda peer: peer.silent_beats >= PATIENCE)
        heard = (p.claims.get(p.key) or next(iter(p.claims.values()), None) for p in peers)
        return tuple(contact for contact in (self.contact, *heard) if contact)[:MAX_PRESENT]

    def address_book(self) -> bytes:
        """What `endpoint.resume` needs to find the others, and to be found on the old ports."""
        claims = tuple(
            (source, claim)
            for peer in self._peers.values()
            for source, claim in peer.claims.items()
            if source in (peer.key, DIALLED) or peer.key not in peer.claims
        )
        return encode(AddressBook(self.contact, claims))

    def close(self) -> None:
        """Gives what is queued a moment to leave."""
        self._timer.cancel()
        self._receiver = None
        self._peers.clear()
        self._sockets.close()

    def _dial(self, peer: _Peer) -> None:
        for address in peer.addresses():
            if address not in peer.dialled and len(peer.dialled) < _MAX_DIALLED:
                try:
                    peer.dealer = peer.dealer or self._sockets.dial(
                        peer.key, lambda message: self._receive(peer, message)
                    )
                except zmq.ZMQError:  # out of descriptors; a later beat tries again
                    return
                peer.dialled.add(address)
                self._sockets.connect(peer.dealer, address)

    def _hang_up(self, peer: _Peer) -> None:
        if peer.dealer is not None:
            self._sockets.discard(peer.dealer)
        peer.dealer = None
        peer.dialled.clear()

    def _from_router(self, key: bytes, route: bytes, message: bytes) -> None:
        peer = self._peers.get(key)
        if peer is None or peer.route != route:
            for other in self._peers.values():
                if other.route == route:  # its connection is gone, and this caller took the name
                    other.route = None
            if peer is None:
                return
            peer.route = route
            self.send(key, self._gossip())
        self._receive(peer, message)

    def _receive(self, peer: _Peer, message: bytes) -> None:
        peer.silent_beats = 0
        if message[:1] == _GOSSIP:
            self._hear_gossip(peer, message)
        elif message and (self._receiver is not None or self._backlog_has_room()):
            if not self._burst:
                self._loop.call_soon(self._deliver)
            self._burst.append((peer.key, message))
            self._burst_bytes += len(message)

    def _backlog_has_room(self) -> bool:
        return len(self._burst) < MAX_BACKLOG and self._burst_bytes < _MAX_BACKLOG_BYTES

    def _deliver(self) -> None:
        if self._receiver is not None and self._burst:
            burst, self._burst, self._burst_bytes = self._burst, [], 0
            self._receiver(burst)

    def _gossip(self) -> bytes:
        return _GOSSIP + encode(self.contacts())

    def _hear_gossip(self, peer: _Peer, message: bytes) -> None:
        if message == peer.gossip or peer.key in self.spectators:
            return
        peer.news_this_beat += 1
        if peer.news_this_beat > _MAX_NEWS:
            return  # if it is true, it is said again at the next beat
        self._learn_from(peer, message)

    def _learn_from(self, peer: _Peer, message: bytes) -> None:
        try:
            contacts = _decode_contacts(message[1:])
        except Malformed:
            return
        peer.gossip = message
        for contact in {contact.key: contact for contact in contacts}.values():
            self.learn(peer.key, contact)

    def _beat(self) -> None:
        self._timer = self._loop.call_later(BEAT_SECONDS, self._beat)
        moved = self._notice_own_move()
        gossip = self._gossip()
        for peer in self._peers.values():
            # Beats and not seconds, so that a stall of our own does not count against others.
            peer.silent_beats += 1
            peer.news_this_beat = 0
            if moved or peer.silent_beats % PATIENCE == 0:
                peer.route = None
                self._hang_up(peer)
            if moved or peer.silent_beats >= PATIENCE:
                self._dial(peer)
            self.send(peer.key, gossip)
        book = self.address_book()
        if book != self._book and self.on_moved is not None:
            self._book = book
            self.on_moved()

    def _notice_own_move(self) -> bool:
        """Whether we have lost an address, and with it any connection that used it."""
        old = self.contact
        self._beats += 1
        # Listing the interfaces can be slow, so do it when a link has just failed, or rarely.
        failing = any(peer.silent_beats == 1 for peer in self._peers.values())
        if old is None or not (failing or self._beats % _BEATS_BETWEEN_LOOKS == 0):
            return False
        self.contact = Contact(self.key, self._bind.hosts(), old.door_port, old.link_port)
        return not set(old.hosts) <= set(self.contact.hosts)
