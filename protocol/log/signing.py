"""What each signature covers, and how it is made and checked."""

from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from msgspec.structs import replace

from protocol.crypto import signatures
from protocol.crypto.hashes import labelled
from protocol.log.messages import (
    NO_BALLOT,
    NO_SUBJECT,
    ChatLine,
    Kind,
    Pulse,
    Statement,
    Will,
)

Signable: TypeAlias = Statement | ChatLine | Will | Pulse
S = TypeVar("S", bound=Signable)

UNSIGNED = b""


def signed_bytes(table: bytes, item: Signable) -> bytes:
    match item:
        case Statement(kind, step, parent, signer, ballot, subject, cites):
            fields = (int(kind), step, parent, signer, ballot, subject, cites)
            return labelled("statement", table, *fields)
        case ChatLine(signer, number, step, text):
            return labelled("chat", table, signer, number, step, text)
        case Will(signer, step, pieces):
            parts = [(piece.holder, piece.message) for piece in pieces]
            return labelled("will", table, signer, step, parts)
        case Pulse(signer, life, beat):
            return labelled("pulse", table, signer, life, beat)


def resignation(table: bytes, signer: int) -> Statement:
    """Unsigned. It is tied to no step, so it holds until some block takes it in."""
    return Statement(Kind.RESIGNATION, 0, table, signer, 0, NO_SUBJECT, NO_BALLOT, UNSIGNED)


def _is_well_formed(table: bytes, statement: Statement) -> bool:
    """Fields that a kind does not use have one value, so that a block need not store them."""
    match statement.kind:
        case Kind.VOTE:
            return statement.cites < statement.ballot > 0
        case Kind.COMMIT:
            return statement.cites == NO_BALLOT
        case Kind.ENTRY:
            return statement.cites == NO_BALLOT and statement.ballot == 0
        case Kind.TIMEOUT:
            return statement.cites == NO_BALLOT and statement.subject == NO_SUBJECT
        case Kind.RESIGNATION:
            return replace(statement, signature=UNSIGNED) == resignation(table, statement.signer)


@dataclass(frozen=True)
class Keyring:
    """A table's id, and its public signing keys by signer."""

    table: bytes
    keys: tuple[bytes, ...]

    def is_authentic(self, item: Signable) -> bool:
        if item.signer >= len(self.keys):
            return False
        if isinstance(item, Statement) and not _is_well_formed(self.table, item):
            return False
        message = signed_bytes(self.table, item)
        return signatures.verify(self.keys[item.signer], item.signature, message)


@dataclass(frozen=True)
class Pen:
    """One seat's means to sign at one table."""

    table: bytes
    signer: int
    key: signatures.SigningKey

    def sign(self, item: S) -> S:
        return replace(item, signature=self.key.sign(signed_bytes(self.table, item)))
