"""What an evening keeps for ever. A seat is known by its signing key."""

from typing import Annotated, Literal, TypeAlias, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from protocol.crypto import signatures
from protocol.crypto.hashes import digest, labelled
from protocol.encoding import PER_SEAT, Bytes32, Decoder, Signature, StepNumber, Wire, encode
from protocol.errors import BadText, Malformed
from protocol.log.messages import Block, Entry
from protocol.provenance import MAX_PRESENT, Card, Deal
from protocol.table import Short, SignedTable
from protocol.text import check_name
from protocol.validity import check_signed_table

ID_BYTES = 16

_Wins = Annotated[int, Meta(ge=0, lt=1_000_000)]


class Carried(Wire, frozen=True):
    """One name's wins from games of release 0.1.0, which knew no evenings."""

    name: Short
    match: _Wins
    evening: _Wins


class Outset(Wire, frozen=True):
    """What an evening starts from. Only a resumed match of version 1 carries anything over."""

    signed: SignedTable
    carried: Annotated[tuple[Carried, ...], PER_SEAT] = ()

    @property
    def id(self) -> bytes:
        return digest("evening", self.signed.table.id, encode(self.carried))


def check_outset(outset: Outset) -> None:
    check_signed_table(outset.signed)
    if outset.carried and outset.signed.table.version > 1:
        raise Malformed("the evening starts with wins from nowhere")
    try:
        for carried in outset.carried:
            check_name(carried.name)
    except BadText as error:
        raise Malformed(str(error)) from None


class Said(Wire, frozen=True):
    """Whatever one seat signs for an evening."""

    signer: Bytes32
    signature: Signature


S = TypeVar("S", bound=Said)


def _signed_bytes(evening: bytes, said: Said) -> bytes:
    return labelled("said", evening, encode(replace(said, signature=b"")))


def signed(evening: bytes, said: S, key: signatures.SigningKey) -> S:
    return replace(said, signature=key.sign(_signed_bytes(evening, said)))


def is_authentic(evening: bytes, said: Said) -> bool:
    return signatures.verify(said.signer, said.signature, _signed_bytes(evening, said))


ANY_EVENING = b""


class Badge(Said, frozen=True, tag=70):
    """Who a guest says that it is. It is signed for `ANY_EVENING`, before the guest knows which."""

    name: Short
    link_key: Bytes32
    owner: Bytes32 | None  # of a bot: the one seat that can let it in


class Admission(Said, frozen=True, tag=71):
    """The signer lets a guest in. If that is a bot, the signer runs it and answers for it."""

    badge: Badge


class Dealt(Wire, frozen=True, tag=72):
    signed: SignedTable
    deal: Deal | None  # None for a table that release 0.2.0 made


class GaveUp(Said, frozen=True, tag=73):
    """The signer stopped waiting for a game at this step."""

    table: Bytes32
    step: StepNumber
    missing: Annotated[tuple[Bytes32, ...], PER_SEAT]


class StoodDown(Said, frozen=True, tag=74):
    """The signer will carry the match on from this game into no further one."""

    table: Bytes32
    # It has carried it into none at all, so the others can make a majority without counting it.
    is_waived: bool


class Fork(Wire, frozen=True, tag=75):
    """Two final blocks for one step of a game."""

    table: Bytes32
    one: Block
    other: Block


class OldEntry(Wire, frozen=True, tag=76):
    """From the log of an evening that release 0.2.0 began: it let a guest in, or excused a game."""

    signer: Bytes32
    step: StepNumber
    parent: Bytes32
    entry: Entry


Stance: TypeAlias = Literal["yes", "present", "no"]


class Vouch(Said, frozen=True, tag=78):
    """On whether `seat` is the person who had the key `was`: a seat's, or a lasting one."""

    seat: Bytes32
    was: Bytes32
    stance: Stance  # `present` only raises the question, or joins those who are asked
    present: Annotated[tuple[Bytes32, ...], Meta(max_length=MAX_PRESENT)]


Fact: TypeAlias = Card | Vouch | Admission | Dealt | GaveUp | StoodDown | Fork | OldEntry

read_fact: Decoder[Fact] = Decoder(Fact)


def id_of(fact: Fact) -> bytes:
    """Facts that come to the same thing share an id, and only the first of them is kept."""
    match fact:
        case Card():
            subject: object = ("card", fact.signer, fact.person)
        case Vouch():
            subject = ("vouch", fact.signer, fact.seat, fact.was, fact.stance, fact.present)
        case Admission(badge=badge):
            subject = ("admission", badge.signer, badge.name, badge.link_key, badge.owner)
        case Dealt():
            subject = ("dealt", fact.signed.table.id)
        case GaveUp():
            subject = ("gave-up", fact.signer, fact.table, fact.step, fact.missing)
        case StoodDown():
            subject = ("stood-down", fact.signer, fact.table, fact.is_waived)
        case Fork():
            subject = ("fork", fact.table)
        case OldEntry():
            subject = ("old-entry", fact.signer, fact.entry.body)
    return digest("fact", subject)[:ID_BYTES]
