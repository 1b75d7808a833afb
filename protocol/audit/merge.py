"""Reads one or more players' records side by side, checking and playing each as it goes."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import BinaryIO, NamedTuple

from protocol.engine.secrets import SecretRecovery
from protocol.errors import Malformed
from protocol.events import Event, Lapsed, Settled
from protocol.games import game_at
from protocol.log.board import Board
from protocol.log.chain import statements_in
from protocol.log.evidence import contradictions, is_valid_notice
from protocol.log.messages import Block, BoardItem, FaultProof, Kind, Statement
from protocol.record import Reader, Unfinished
from protocol.validity import check_signed_table

Progress = Callable[[int], None]  # is told how many bytes have been read

# In a game without secrets, a call is made, opened and settled in three steps at most.
_STEPS_OF_A_CALL = 3


class Told(NamedTuple):
    step: int
    event: Event


class Damaged(Exception):
    """Says what is wrong and where. It proves nothing about any seat."""


class Copy:
    """One player's record, checked as it is read."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        signed = reader.table()
        check_signed_table(signed)
        keys = [entrant.signing_key for entrant in signed.table.entrants]
        if not reader.origin.fits(signed.table.previous, keys):
            raise Malformed("its date or its lasting keys are not those that its players signed")
        self.game = game_at(signed.table)
        self.story: list[Told] = []
        self.items: list[BoardItem] = []
        self.exhibits: dict[int, Block] = {}  # by step: those that a call or a fault may rest on
        self._unfinished: Unfinished | None = None
        self._recent: deque[Block] = deque(maxlen=_STEPS_OF_A_CALL)
        self._board = Board(len(self.game.signers))
        self._secrets = SecretRecovery(self.game)

    def blocks(self) -> Iterator[Block]:
        """Each block, once it has been played."""
        game = self.game
        for content in self.reader.contents():
            if self._unfinished or (game.is_over and isinstance(content, Block | Unfinished)):
                raise Malformed("it goes on after the game has stopped")
            if isinstance(content, Block):
                self._play(content)
                yield content
            elif isinstance(content, Unfinished):
                self._check_unfinished(content)
                self._unfinished = content
            else:
                self._check_item(content)
                self._board.post(content, b"")
                self.items.append(content)
        if not (game.is_over or self._unfinished):
            raise Malformed("its last blocks are missing")

    def _play(self, block: Block) -> None:
        game, members = self.game, self.game.position.members
        game.position.check_final(block)
        events = game.apply(block)
        self.story += [Told(block.step, event) for event in events]
        self._recent.append(block)
        # A game without secrets can run to a gigabyte, and finds its faults at once. One with
        # secrets is short, and its replay can find a fault in any step.
        if game.definition.has_secrets or game.position.members != members:
            self.exhibits[block.step] = block
        if any(isinstance(event, Settled | Lapsed) for event in events):
            self.exhibits.update((each.step, each) for each in self._recent)

    def _check_item(self, item: BoardItem) -> None:
        if not self._board.is_next(item):
            raise Malformed("something is repeated or out of order")
        if isinstance(item, FaultProof):
            is_valid = is_valid_notice(self.game.position.keyring, item)
        else:
            is_valid = self._secrets.admits(item) or self.game.admits_chat(item)
        if not is_valid:
            raise Malformed("a signature or a secret does not match")

    def _check_unfinished(self, unfinished: Unfinished) -> None:
        position = self.game.position
        for kind, said in ((Kind.ENTRY, unfinished.entries), (Kind.COMMIT, unfinished.commits)):
            if len({each.signer for each in said}) < len(said):
                raise Malformed("something is repeated in the last step")
            for each in said:
                expected = (kind, position.step, position.parent)
                if (each.kind, each.step, each.parent) != expected or not (
                    position.keyring.is_authentic(each)
                ):
                    raise Malformed("a signature in the last step does not match")

    def pending(self) -> tuple[Statement, ...]:
        """What had been signed in the step that never became final."""
        return self._unfinished.entries + self._unfinished.commits if self._unfinished else ()


class Merge:
    """Raises `Damaged` unless every stream is a sound record of one and the same game."""

    def __init__(self, streams: Sequence[BinaryIO], progress: Progress | None) -> None:
        self.copies: list[Copy] = []
        self.proofs: list[FaultProof] = []  # made of statements from two copies
        self.fork: Block | None = None  # one side of the first step at which two copies part
        self._readers = [Reader(stream) for stream in streams]
        for reader in self._readers:
            try:
                self.copies.append(Copy(reader))
            except Malformed as error:
                raise self._damage(reader, error) from None
        tables = dict.fromkeys(copy.game.position.table.hex()[:12] for copy in self.copies)
        if len(tables) > 1:
            raise Damaged(
                f"these are records of different games (tables {', '.join(tables)}), "
                "so they cannot be merged"
            )
        unread = {copy: copy.blocks() for copy in self.copies}
        while unread:
            blocks = {copy: self._next(copy, rest) for copy, rest in unread.items()}
            if len(blocks) > 1:
                self._compare(blocks)
            unread = {copy: rest for copy, rest in unread.items() if blocks[copy]}
            if progress:
                progress(sum(reader.bytes_read for reader in self._readers))

    def _damage(self, reader: Reader, error: Malformed) -> Damaged:
        several = len(self._readers) > 1
        which = f"copy {self._readers.index(reader) + 1}" if several else "the record"
        return Damaged(f"{which} cannot be used: {error} ({reader.place})")

    def _next(self, copy: Copy, rest: Iterator[Block]) -> Block | None:
        try:
            return next(rest, None)
        except Malformed as error:
            raise self._damage(copy.reader, error) from None

    def _compare(self, blocks: dict[Copy, Block | None]) -> None:
        table = self.copies[0].game.position.table
        # Equal blocks, which is the usual case, are looked at once.
        sides = {block or copy.pending() for copy, block in blocks.items()}
        if len(sides) == 1:
            return
        said = [tuple(statements_in(table, s)) if isinstance(s, Block) else s for s in sides]
        said.sort(key=lambda statements: [each.signature for each in statements])
        for ones, others in combinations(said, 2):
            self.proofs += contradictions(ones, others)
        heads = {copy.game.position.parent: block for copy, block in blocks.items() if block}
        if len(heads) > 1 and self.fork is None:
            self.fork = next(iter(heads.values()))
