"""One seat's copy of the log: it takes in packets, and says what to save and send."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Protocol

from protocol.clock import PausableClock
from protocol.encoding import encode
from protocol.errors import Malformed
from protocol.limits import MAX_SEATS
from protocol.log.agreement import Agreement
from protocol.log.board import Board
from protocol.log.chain import Position, entry_statement, statements_in
from protocol.log.evidence import contradictions, is_valid_notice
from protocol.log.messages import (
    Block,
    BoardItem,
    Certified,
    Elapsed,
    Entry,
    FaultProof,
    Item,
    KeyPiece,
    Kind,
    Posted,
    Proposal,
    Pulse,
    Statement,
    Status,
    StepItem,
    WholeKey,
    read_block,
    read_item,
    read_packet,
)
from protocol.log.presence import Presence
from protocol.log.relay import Relay
from protocol.log.signing import UNSIGNED, Pen

# From one peer: an Entry and a Commit of its own, and of each seat that it relays for.
MOST_EARLY = 2 * MAX_SEATS
BEATS_PER_GAP = 3
_FIRST_COMMIT = (Kind.COMMIT, 0)


@dataclass
class Rows:
    """To be saved in one transaction: append `keep`, delete all scratch rows if `clear_scratch`,
    and then append `scratch`."""

    keep: list[bytes] = field(default_factory=list)
    clear_scratch: bool = False
    scratch: list[bytes] = field(default_factory=list)


class Pieces(Protocol):
    """Whoever gathers the keys that travel beside the log."""

    def take(self, item: KeyPiece | WholeKey, sender: int) -> None: ...

    def release(self, entries: Mapping[int, Entry]) -> None: ...


class Listener(Protocol):
    """The game, as far as the log needs one."""

    def on_block(self, block: Block, now: float) -> Position: ...

    def on_entry(self, entry: Entry, now: float) -> None: ...

    def admits(self, item: BoardItem) -> bool:
        """Whether a will, a secret or a line of chat is authentic and belongs here."""

    def on_posted(self, item: BoardItem) -> None: ...


def _anchor(item: StepItem) -> Posted | Statement | Block:
    return item.block if isinstance(item, Proposal | Certified) else item


def _statements(table: bytes, item: StepItem | Block) -> list[Statement]:
    match item:
        case Posted():
            return [entry_statement(item.step, item.parent, item.entry)]
        case Statement():
            return [item]
        case Proposal():
            return [item.vote]
        case Certified():
            return list(statements_in(table, item.block))
        case Block():
            return list(statements_in(table, item))


class Replica:
    def __init__(
        self,
        position: Position,
        pen: Pen | None,
        presence: Presence,
        listener: Listener,
        board: Board,
    ) -> None:
        self.pen = pen
        self.me = pen.signer if pen else None
        self.presence = presence
        self.agreement = Agreement(position)
        self.board = board
        self.relay = Relay(position.table, self.me, self.board)
        self.batch = Rows()
        self.has_said = False  # whether `batch` holds words of ours that we must not forget
        self.life = 0
        self.is_closed = False  # the last block is final: a sole winner could sign more alone
        self.ended = False  # as our Status tells it
        self.next_beat = 0.0
        self.sources: Collection[int] = ()  # peers who are no signers, and whom we ask all the same
        self.clock = PausableClock()  # of the table's countdowns
        self.turn_starts: dict[int, float] = {}  # of this step, by each member's account
        self.pieces: Pieces | None = None
        self._listener = listener
        self._early: dict[int, dict[bytes, StepItem]] = {}
        self._pulses: dict[int, tuple[int, int]] = {}
        self._beats = 0

    @property
    def position(self) -> Position:
        return self.agreement.position

    @property
    def members(self) -> frozenset[int]:
        return self.agreement.position.members.everyone

    @property
    def _signers(self) -> range:
        return range(len(self.position.keyring.keys))

    def audience(self, now: float) -> list[int]:
        return [*self.members, *self.relay.followers(self.members, now)]

    def receive(self, sender: int, data: bytes, now: float) -> None:
        try:
            packet = read_packet(data)
        except Malformed:
            return
        if packet.table != self.position.table or sender == self.me:
            return
        if is_signer := sender in self._signers:
            self.presence.hear(sender, now, directly=True)
        was_behind, status = False, None
        for item_data in filterfalse(self.relay.is_repeat, packet.items):
            try:
                item = read_item(item_data)
            except Malformed:
                continue
            if isinstance(item, Status):
                status = item
            elif is_signer or sender in self.sources:
                step = self.position.step
                self._take(item, item_data, sender, now)
                was_behind |= isinstance(item, Block) and self.position.step > step
        if status:  # one for a packet, because each may be answered with many blocks
            self._take_status(status, sender, now)
        if was_behind and len(packet.items) > 1:
            self.ask(sender, now)

    def ask(self, peer: int, now: float) -> None:
        """For whatever it has that we lack."""
        self.relay.send([peer], self._status(now))

    def _take(self, item: Item, data: bytes, sender: int, now: float) -> None:
        match item:
            case Statement(kind=Kind.RESIGNATION):
                self._take_board_item(item, data, sender)
            case Posted() | Statement() | Proposal() | Certified():
                self._take_step_item(item, data, sender, now)
            case KeyPiece() | WholeKey() if self.pieces and sender in self.members:
                self.pieces.take(item, sender)
            case Block():
                self._take_block(item, data, now)
            case Pulse():
                self._take_pulse(item, data, sender, now)
            case Elapsed(step=self.position.step) if sender in self.members:
                self.turn_starts[sender] = self.clock.read(now) - item.tenths / 10
            case Status() | Elapsed() | KeyPiece() | WholeKey():
                pass
            case _:
                self._take_board_item(item, data, sender)

    def _take_status(self, status: Status, sender: int, now: float) -> None:
        self.relay.answer(sender, status, self.agreement, now)
        if self.me not in self.members and sender in self._signers:
            # Hearsay will do for a spectator, who decides nothing by it.
            for signer in status.hears:
                self.presence.hear(signer, now, directly=False)

    def _take_step_item(self, item: StepItem, data: bytes, sender: int, now: float) -> None:
        anchor, position = _anchor(item), self.position
        if anchor.step < position.step:
            self._compare_with_history(anchor.step, item)
        elif self.is_closed:
            return
        elif anchor.step == position.step + 1 and isinstance(item, Posted | Statement):
            early = self._early.setdefault(sender, {})
            if len(early) < MOST_EARLY:
                early[data] = item
        elif anchor.step == position.step:
            if self._accept(item, data, now, trusted=False) and not isinstance(item, Certified):
                said = item.vote if isinstance(item, Proposal) else item
                author = said.entry.signer if isinstance(said, Posted) else said.signer
                self.relay.forward(position.members.everyone, data, author, sender)
            self._settle(now)

    def _accept(self, item: StepItem, data: bytes, now: float, trusted: bool) -> bool:
        agreement, ballot = self.agreement, self.agreement.ballot
        if not agreement.accept(item, now, trusted):
            return False
        self.batch.scratch.append(data)
        if not isinstance(item, Certified):
            self.relay.hold(data)
        if isinstance(item, Posted):
            self._listener.on_entry(item.entry, now)
        if agreement.ballot != ballot:
            self.presence.restart(now)
        return True

    def _settle(self, now: float) -> None:
        while self.agreement.proofs:
            self.offer(self.agreement.proofs.pop())
        if block := self.agreement.final:
            self.close_step(block, encode(block), now)

    def _take_block(self, block: Block, data: bytes, now: float) -> None:
        if block.step < self.position.step:
            if data != self.relay.history[block.step]:
                self._compare_with_history(block.step, block)
            return
        if self.is_closed:
            return
        try:
            self.position.check_final(block)
        except Malformed:
            return
        self.agreement.compare(statements_in(self.position.table, block))
        self.agreement.final = block
        self._settle(now)

    def _compare_with_history(self, step: int, item: StepItem | Block) -> None:
        """A late message changes nothing, but may contradict one in the final block."""
        table = self.position.table
        final = statements_in(table, read_block(self.relay.history[step]))
        # One try for each signer: the message's signatures have not been checked yet.
        proofs = {proof.signer: proof for proof in contradictions(final, _statements(table, item))}
        for proof in proofs.values():
            self.offer(proof)

    def close_step(self, block: Block, data: bytes, now: float) -> None:
        self.batch.keep.append(data)
        self.batch.scratch.clear()
        self.batch.clear_scratch = True
        if self.me in self.members:
            self.relay.send(self.relay.followers(self.members, now), data)
        self.follow(block, data, now)
        early, self._early = self._early, {}
        for sender, items in early.items():
            for item_data, item in items.items():
                self._take_step_item(item, item_data, sender, now)

    def follow(self, block: Block, data: bytes, now: float) -> None:
        """Moves past a block that is final."""
        self.relay.close_step(data)
        self.turn_starts = {}
        self.agreement = Agreement(self._listener.on_block(block, now))
        self.presence.restart(now)

    def restore(self, item: StepItem, data: bytes, now: float) -> None:
        """Takes back one saved message of the current step."""
        if not self._accept(item, data, now, trusted=True):
            raise Malformed("a saved message does not fit its step")

    def _take_pulse(self, pulse: Pulse, data: bytes, sender: int, now: float) -> None:
        count = (pulse.life, pulse.beat)
        is_new = count > self._pulses.get(pulse.signer, (0, 0)) and pulse.signer != self.me
        if is_new and self.position.keyring.is_authentic(pulse):
            self._pulses[pulse.signer] = count
            self.presence.hear(pulse.signer, now, directly=False)
            self.relay.forward(self.members, data, pulse.signer, sender)

    def _is_wanted(self, item: BoardItem) -> bool:
        if not self.board.is_next(item):
            return False
        if isinstance(item, Statement | FaultProof):
            return is_valid_notice(self.position.keyring, item)
        return self._listener.admits(item)

    def _take_board_item(self, item: BoardItem, data: bytes, sender: int) -> None:
        if self._is_wanted(item):
            self._save(item, data)
            self.relay.forward(self.relay.reports, data, item.signer, sender)

    def offer(self, item: BoardItem) -> None:
        """Puts something of our own making or finding on the board, and tells everyone."""
        if self._is_wanted(item):
            data = encode(item)
            self._save(item, data)
            self.has_said = True
            self.relay.send(self.members | self.relay.reports.keys(), data)

    def _save(self, item: BoardItem, data: bytes) -> None:
        self.batch.keep.append(data)
        self.pin(item, data)

    def pin(self, item: BoardItem, data: bytes) -> None:
        self.board.post(item, data)
        self._listener.on_posted(item)

    def publish(self, item: StepItem, now: float, is_forced: bool = False) -> None:
        """Accepts and sends a message that we have just signed.

        It `is_forced` if, having forgotten it, we could only sign the very same again.
        """
        self.has_said |= not is_forced
        data = encode(item)
        if not self._accept(item, data, now, trusted=True):
            raise AssertionError("our own message does not fit its step")
        self.relay.send(self.members, data)
        self._settle(now)

    def speak(self, now: float, is_late: Callable[[int], bool] | None) -> bool:
        """Signs the next Vote, Commit or Timeout, if one is due."""
        if self.pen is None or self.me not in self.members:
            return False
        clock = self.presence.clock(now)
        item = self.agreement.next_message(self.pen, clock, self.board.is_proven, is_late)
        if (
            self.pieces
            and isinstance(item, Statement)
            and (item.kind, item.ballot) == _FIRST_COMMIT
        ):
            self.pieces.release(self.agreement.entries)
        if item:
            self.publish(item, now)
        return item is not None

    def beat(self, now: float) -> None:
        """Tells the others how far we are."""
        self.next_beat = now + self.presence.gap / BEATS_PER_GAP
        members = self.members
        peers = members if self.me in members else (*self._signers, *self.sources)
        self.relay.send({*peers, *self.relay.followers(members, now)}, self._status(now))
        if self.pen and self.me in members and not self.ended and self._has_broken_link(now):
            self._beats += 1
            pulse = self.pen.sign(Pulse(self.pen.signer, self.life, self._beats, UNSIGNED))
            self.relay.send(members, encode(pulse))

    def _status(self, now: float) -> bytes:
        return self.relay.status(self.agreement, self.presence.neighbours(now), self.ended)

    def _has_broken_link(self, now: float) -> bool:
        hear_us = {p for p, report in self.relay.reports.items() if self.me in report.status.hears}
        return not self.members <= {self.me, *hear_us.intersection(self.presence.neighbours(now))}

    def take(self) -> Rows:
        rows, self.batch, self.has_said = self.batch, Rows(), False
        return rows
