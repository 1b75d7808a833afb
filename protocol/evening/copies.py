"""A seat's copy of a game that it is not playing: it serves it, adds to it and judges it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain

from protocol.encoding import encode
from protocol.engine.game import Game
from protocol.engine.secrets import SecretRecovery
from protocol.errors import Malformed
from protocol.evening.facts import Fork
from protocol.evening.results import GameResult, Played, signed_until
from protocol.games import game_at
from protocol.journal import Over, OwnRow, read_row
from protocol.limits import MAX_CHAT_LINES, MAX_SEATS
from protocol.log.board import SHELVES, Board
from protocol.log.chain import block_hash, statements_in
from protocol.log.evidence import contradictions, is_valid_notice
from protocol.log.messages import (
    NO_BALLOT,
    Block,
    ChatLine,
    FaultProof,
    Packet,
    Secret,
    Status,
    Will,
    read_block,
    read_item,
    read_packet,
)
from protocol.log.relay import CATCH_UP_ITEMS, leading
from protocol.table import Table

Evidence = FaultProof | Will | Secret

_KINDS: tuple[type[Evidence], ...] = (FaultProof, Will, Secret)
_LAST_ITEMS = 8  # of a packet, among which its Status is
PROOF_BITS = (1 << MAX_SEATS) - 1


def evidence_bits(board: Board, signers: int) -> int:
    return sum(
        board.count(kind, signer) << (place * MAX_SEATS + signer)
        for place, kind in enumerate(_KINDS)
        for signer in range(signers)
    )


def judged(game: Game, board: Board, evidence: Iterable[Evidence]) -> Played:
    secrets, proven = SecretRecovery(game), []
    for item in evidence:
        secrets.add(item)
        proven += [item.signer] if isinstance(item, FaultProof) else []
    result = GameResult.of(game, secrets.conclude() if game.is_over else None, proven)
    entrants, position = game.table.entrants, game.position
    held = position.step, position.parent, evidence_bits(board, len(entrants))
    names = tuple(entrants[signer].name for signer in sorted(proven))
    return Played(*held, result, names, signed_until(game))


class GameCopy:
    def __init__(self, table: Table, rows: Iterable[bytes]) -> None:
        """The signatures in `rows` were checked when they came."""
        self.new_rows: list[bytes] = []
        self._table = table
        self._id = table.id
        self._board = Board(len(table.entrants))
        self._blocks: list[bytes] = []
        self._evidence: list[Evidence] = []
        for data in rows:
            row = read_row(data)
            if isinstance(row, Block):
                self._blocks.append(data)
            elif not isinstance(row, OwnRow) and self._board.is_next(row):
                self._board.post(row, data)
                self._evidence += [row] if isinstance(row, Evidence) else []

    @property
    def steps(self) -> int:
        return len(self._blocks)

    @property
    def evidence(self) -> int:
        return evidence_bits(self._board, len(self._table.entrants))

    @cached_property
    def game(self) -> Game:
        return self._replayed(self.steps)

    def _replayed(self, steps: int) -> Game:
        game = game_at(self._table)
        for data in self._blocks[:steps]:
            game.apply(read_block(data))
        return game

    def played(self) -> Played:
        return judged(self.game, self._board, self._evidence)

    def holds(self, steps: int, head: bytes) -> bool:
        """Whether a copy that ends so is this one, or the start of it."""
        return steps <= self.steps and (not steps or self._hash_of(steps - 1) == head)

    def _hash_of(self, step: int) -> bytes:
        return block_hash(self._id, read_block(self._blocks[step]))

    def is_fork(self, fork: Fork) -> bool:
        step = fork.one.step
        if step > self.steps or block_hash(self._id, fork.one) == block_hash(self._id, fork.other):
            return False
        game = self._replayed(step)
        try:
            game.position.check_final(fork.one)
            game.position.check_final(fork.other)
        except Malformed:
            return False
        return not game.is_over and any(self._proofs_in(fork))

    def request(self, step: int) -> bytes:
        """A packet that asks for the blocks from `step` on, and for evidence, but not for chat."""
        signers = range(len(self._table.entrants))
        counts = tuple(
            MAX_CHAT_LINES if kind is ChatLine else self._board.count(kind, signer)
            for kind in SHELVES
            for signer in signers
        )
        status = Status(step, bytes(32), b"", NO_BALLOT, counts, (), True)
        return encode(Packet(self._id, (encode(status),)))

    def answer(self, packet: bytes) -> bytes | None:
        """What the sender's Status shows it to lack."""
        if status := status_in(packet):
            blocks = self._blocks[status.step : status.step + CATCH_UP_ITEMS]
            if lacking := leading(chain(blocks, self._board.lacking(status.board)), CATCH_UP_ITEMS):
                return encode(Packet(self._id, tuple(lacking)))
        return None

    def take_block(self, block: Block, data: bytes) -> Fork | None:
        """Adds it if it comes next. Raises `Malformed` unless it fits this copy, or forks it."""
        if block.step < self.steps:
            if block_hash(self._id, block) == self._hash_of(block.step):
                return None
            fork = Fork(self._id, read_block(self._blocks[block.step]), block)
            if not self.is_fork(fork):
                raise Malformed("the block is not of this game")
            return fork
        if self.game.is_over:
            raise Malformed("the block comes after the game's last")
        self.game.position.check_final(block)
        self.game.apply(block)
        self._blocks.append(data)
        self.new_rows += [data, *[encode(Over())] * self.game.is_over]
        return None

    def take_evidence(self, item: Evidence) -> None:
        if not self._board.is_next(item):
            return
        if isinstance(item, FaultProof):
            is_sound = is_valid_notice(self.game.position.keyring, item)
        else:
            is_sound = SecretRecovery(self.game).admits(item)
        if is_sound:
            self.new_rows.append(encode(item))
            self._board.post(item, self.new_rows[-1])
            self._evidence.append(item)

    def take_proofs_from(self, fork: Fork) -> None:
        for proof in self._proofs_in(fork):
            self.take_evidence(proof)

    def _proofs_in(self, fork: Fork) -> Iterator[FaultProof]:
        return contradictions(
            statements_in(self._id, fork.one), statements_in(self._id, fork.other)
        )


def status_in(packet: bytes) -> Status | None:
    with suppress(Malformed):
        for data in reversed(read_packet(packet).items[-_LAST_ITEMS:]):
            if isinstance(item := read_item(data), Status):
                return item
    return None
