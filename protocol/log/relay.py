"""Who is sent what. Links lose messages, so each peer says how far it is and is sent the rest."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from protocol.encoding import encode
from protocol.limits import MAX_MESSAGE_BYTES
from protocol.log.agreement import Agreement
from protocol.log.board import Board
from protocol.log.messages import MAX_PACKET_ITEMS, NO_BALLOT, Certified, Packet, Status

ID_BYTES = 16
CATCH_UP_ITEMS = 64  # in answer to one Status; the peer asks again as soon as it has them
FOLLOWER_SECONDS = 10.0
_PACKET_BYTES = MAX_MESSAGE_BYTES // 2


class Report(NamedTuple):
    status: Status
    when: float


def leading(items: Iterable[bytes], most: int) -> list[bytes]:
    """The leading items that fit one packet. A single large one always does."""
    taken: list[bytes] = []
    size = 0
    for item in items:
        size += len(item)
        if taken and (len(taken) == most or size > _PACKET_BYTES):
            break
        taken.append(item)
    return taken


class Relay:
    def __init__(self, table: bytes, me: int | None, board: Board) -> None:
        self.history: list[bytes] = []  # every final block, encoded
        self.reports: dict[int, Report] = {}
        self._table = table
        self.me = me
        self._board = board
        self._held: dict[bytes, bytes] = {}  # this step's messages and ids, causes before effects
        self._held_before: dict[bytes, bytes] = {}
        self._public: bytes | None = None  # the one message of this step that spectators get too
        self._outbox: dict[int, list[bytes]] = {}

    def hold(self, data: bytes) -> None:
        self._held[data] = hashlib.sha256(data).digest()[:ID_BYTES]

    def is_repeat(self, data: bytes) -> bool:
        return data in self._held or data in self._held_before

    def close_step(self, block: bytes) -> None:
        self.history.append(block)
        self._held_before, self._held, self._public = self._held, {}, None

    def make_public(self, data: bytes, members: frozenset[int], now: float) -> None:
        self._public = data
        if self.me in members:
            self.send(self.followers(members, now), data)

    @property
    def has_mail(self) -> bool:
        return bool(self._outbox)

    def send(self, receivers: Iterable[int], data: bytes) -> None:
        for receiver in receivers:
            if receiver != self.me:
                self._outbox.setdefault(receiver, []).append(data)

    def forward(self, receivers: Iterable[int], data: bytes, author: int, sender: int) -> None:
        """Passes a message on at once to those who say that they cannot hear its author."""
        for receiver in receivers:
            report = self.reports.get(receiver)
            # A peer that has just started hears nobody yet, and would be sent everything by all.
            hears = report.status.hears if report else ()
            if hears and author not in hears and receiver not in (author, sender):
                self.send((receiver,), data)

    def followers(self, members: frozenset[int], now: float) -> list[int]:
        """Spectators and former members who are still listening."""
        for peer in [p for p, r in self.reports.items() if now - r.when > FOLLOWER_SECONDS]:
            if peer not in members:
                del self.reports[peer]
        return [peer for peer in self.reports if peer not in members]

    def status(self, agreement: Agreement, hears: Iterable[int], ended: bool) -> bytes:
        position = agreement.position
        return encode(
            Status(
                position.step,
                position.parent,
                b"".join(self._held.values()),
                max(agreement.certified, default=NO_BALLOT),
                self._board.counts,
                tuple(hears),
                ended,
            )
        )

    def answer(self, peer: int, status: Status, agreement: Agreement, now: float) -> None:
        self.reports[peer] = Report(status, now)
        lacking = chain(self._lacking(peer, status, agreement), self._board.lacking(status.board))
        for data in leading(lacking, CATCH_UP_ITEMS):
            self.send((peer,), data)

    def _lacking(self, peer: int, status: Status, agreement: Agreement) -> Iterator[bytes]:
        if status.step < len(self.history):
            yield from self.history[status.step : status.step + CATCH_UP_ITEMS]
            return
        position = agreement.position
        if status.parent != position.parent:
            return
        held = {status.held[at : at + ID_BYTES] for at in range(0, len(status.held), ID_BYTES)}
        unseen = (data for data, item_id in self._held.items() if item_id not in held)
        if peer not in position.members.everyone:
            yield from (data for data in unseen if data == self._public)
            return
        yield from unseen
        best = max(agreement.certified, default=0)
        if best > max(status.certified, 0):
            yield encode(Certified(agreement.certified[best].block))

    def is_level(self, peer: int, step: int) -> bool:
        """Whether a peer has said that it needs nothing more from us, up to `step`."""
        if peer not in self.reports:
            return False
        status = self.reports[peer].status
        return status.step >= step and (status.ended or not any(self._board.lacking(status.board)))

    def packets(self) -> list[tuple[int, bytes]]:
        """Empties the outbox. Seats come before spectators, because play waits on them."""
        packets = []
        for receiver in sorted(self._outbox):
            items = self._outbox.pop(receiver)
            while items:
                taken = leading(items, MAX_PACKET_ITEMS)
                packets.append((receiver, encode(Packet(self._table, tuple(taken)))))
                del items[: len(taken)]
        return packets
