"""A place in the chain, and what makes a block valid and final there."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from protocol.crypto.hashes import digest
from protocol.errors import Deviation, Malformed
from protocol.limits import MAX_SEATS
from protocol.log.evidence import is_valid_notice
from protocol.log.members import Members
from protocol.log.messages import (
    NO_BALLOT,
    NO_SUBJECT,
    Block,
    Body,
    Entry,
    Kind,
    Notice,
    Posted,
    Signed,
    Statement,
    Will,
    read_body,
)
from protocol.log.signing import UNSIGNED, Keyring, Pen


@lru_cache(maxsize=MAX_SEATS)  # each is wanted several times in its step, and most are alike
def body_hash(body: bytes) -> bytes:
    return digest("entry", body)


def block_hash(table: bytes, block: Block) -> bytes:
    """Leaves out signatures and ballots, so that one content has one hash however it was agreed."""
    entries = [(entry.signer, body_hash(entry.body)) for entry in block.entries]
    return digest("block", table, block.parent, entries)


def entry_statement(step: int, parent: bytes, entry: Entry) -> Statement:
    subject = body_hash(entry.body)
    return Statement(Kind.ENTRY, step, parent, entry.signer, 0, subject, NO_BALLOT, entry.signature)


def statements_in(table: bytes, block: Block) -> Iterator[Statement]:
    """Every signature that a block carries, as the statement that it was made over."""
    step, parent, subject = block.step, block.parent, block_hash(table, block)
    for entry in block.entries:
        yield entry_statement(step, parent, entry)
    groups = [(Kind.VOTE, each.ballot, each.cites, each.votes) for each in block.certificates]
    groups.append((Kind.COMMIT, block.ballot, NO_BALLOT, block.commits))
    for kind, ballot, cites, signed in groups:
        for one in signed:
            yield Statement(kind, step, parent, one.signer, ballot, subject, cites, one.signature)


def signatures_of(statements: Iterable[Statement]) -> tuple[Signed, ...]:
    in_order = sorted(statements, key=lambda statement: statement.signer)
    return tuple(Signed(statement.signer, statement.signature) for statement in in_order)


@dataclass(frozen=True)
class Position:
    """The step that comes next. Step 0's parent is the table id."""

    keyring: Keyring
    step: int
    parent: bytes
    members: Members
    takes_wills: bool = False  # whether a will may be among an Entry's notices

    @property
    def table(self) -> bytes:
        return self.keyring.table

    def statement(
        self, pen: Pen, kind: Kind, ballot: int, subject: bytes = NO_SUBJECT, cites: int = NO_BALLOT
    ) -> Statement:
        fields = (kind, self.step, self.parent, pen.signer, ballot, subject, cites)
        return pen.sign(Statement(*fields, UNSIGNED))

    def post(self, pen: Pen, body: bytes) -> Posted:
        signature = self.statement(pen, Kind.ENTRY, 0, body_hash(body)).signature
        return Posted(self.step, self.parent, Entry(pen.signer, body, signature))

    def is_authentic(self, entry: Entry) -> bool:
        return self.keyring.is_authentic(entry_statement(self.step, self.parent, entry))

    def open(self, entry: Entry) -> Body:
        """An Entry's body, with its notices checked. Raises `Deviation` if they do not hold."""
        unreadable = "signed an Entry that cannot be read"
        try:
            body = read_body(entry.body)
        except Malformed:
            raise Deviation("invalid-entry", unreadable) from None
        if not self.takes_wills and any(isinstance(each, Will) for each in body.notices):
            raise Deviation("invalid-entry", unreadable)
        for notice in body.notices:
            if notice.signer not in self.members.everyone or not self._is_valid(notice):
                raise Deviation("invalid-entry", "signed an Entry with a false notice")
        return body

    def _is_valid(self, notice: Notice | Will) -> bool:
        if isinstance(notice, Will):
            is_at_the_table = all(each.holder < len(self.keyring.keys) for each in notice.pieces)
            return is_at_the_table and self.keyring.is_authentic(notice)
        return is_valid_notice(self.keyring, notice)

    def check_final(self, block: Block) -> None:
        """Raises `Malformed` unless `block` is final here."""
        committers = self._signers(block.commits)
        if block.ballot:
            enough = self.members.is_quorum(committers)
        else:
            enough = committers == self.members.everyone
        if not enough:
            raise Malformed("the block has too few Commits")
        self.check_certified(block, block.ballot)

    def check_certified(self, block: Block, ballot: int) -> None:
        """Raises `Malformed` unless `block` holds `ballot`'s certificate and all that it cites."""
        if (block.step, block.parent) != (self.step, self.parent):
            raise Malformed("the block does not follow the one before")
        authors = self._signers(block.entries)
        for certificate in block.certificates:
            if certificate.ballot != ballot:
                raise Malformed("the block's certificates do not follow each other")
            if not self.members.is_quorum(self._signers(certificate.votes)):
                raise Malformed("a certificate has too few Votes")
            ballot = certificate.cites
        if ballot > 0 or (ballot == 0 and authors != self.members.everyone):
            raise Malformed("a certificate is missing")
        if not all(map(self.keyring.is_authentic, statements_in(self.table, block))):
            raise Malformed("a signature in the block does not match")

    def _signers(self, signed: Sequence[Entry | Signed]) -> set[int]:
        signers = [each.signer for each in signed]
        if any(a >= b for a, b in pairwise(signers)):
            raise Malformed("the block's signers are out of order")
        if not self.members.everyone.issuperset(signers):
            raise Malformed("the block is signed by a seat that is not a member")
        return set(signers)
