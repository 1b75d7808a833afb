"""Where a game comes from: the deal that made its table, and the lasting keys of its players."""

from collections.abc import Collection
from statistics import median_low
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from protocol.crypto import signatures
from protocol.crypto.hashes import digest, labelled
from protocol.crypto.signatures import SigningKey
from protocol.encoding import PER_SEAT, Bytes32, Signature, Wire, encode

MAX_PRESENT = 32  # whom one deal lists; at most 16 of them play

Time = Annotated[int, Meta(ge=0, lt=2**33)]  # seconds since 1970, by somebody's own clock


class Present(Wire, frozen=True):
    key: Bytes32
    owner: Bytes32 | None  # of a bot
    carries: bool  # this is the one game by which this player goes on with the match
    time: Time  # for display alone, and 0 for one who sits out


class Deal(Wire, frozen=True, tag=32):
    """A table's `previous` is this one's id, so whoever signs the table signs this."""

    evening: Bytes32
    after: Bytes32  # the table of the latest game that its players knew of
    extends: Bytes32 | None  # that of the last game of the match which it would go on with
    terms: Bytes32  # that its players said yes to
    present: Annotated[tuple[Present, ...], Meta(max_length=MAX_PRESENT)]

    @property
    def id(self) -> bytes:
        return digest("deal", encode(self))


class Card(Wire, frozen=True, tag=33):
    """Says that a seat's key belongs to a lasting one. Both sign, or anyone could claim either."""

    signer: Bytes32
    person: Bytes32
    time: Time
    by_seat: Signature
    by_person: Signature

    @classmethod
    def made(cls, seat: SigningKey, person: SigningKey, time: int) -> Self:
        card = cls(seat.public, person.public, time, b"", b"")
        return replace(card, by_seat=seat.sign(card._said), by_person=person.sign(card._said))

    @property
    def _said(self) -> bytes:
        return labelled("card", self.signer, self.person, self.time)

    @property
    def is_authentic(self) -> bool:
        return (
            not signatures.is_weak(self.person)
            and signatures.verify(self.signer, self.by_seat, self._said)
            and signatures.verify(self.person, self.by_person, self._said)
        )


class Origin(Wire, frozen=True, tag=34):
    """In a game's record. Anyone can leave it out, and nobody can put a false one in."""

    deal: Deal | None = None  # an evening's first game has none
    cards: Annotated[tuple[Card, ...], PER_SEAT] = ()

    @property
    def time(self) -> int | None:
        """The middle one, so that a clock or two that are wrong do no harm."""
        said = self.deal.present if self.deal else self.cards
        times = [each.time for each in said if each.time]
        return median_low(times) if times else None

    def fits(self, previous: bytes, players: Collection[bytes]) -> bool:
        """With a table's `previous`, and its signing keys."""
        signers = [card.signer for card in self.cards]
        return (
            (self.deal is None or self.deal.id == previous)
            and signers == sorted(set(signers).intersection(players))
            and all(card.is_authentic for card in self.cards)
        )
