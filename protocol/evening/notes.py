"""What each seat says of itself for now, and the latest of its chat.

A note is replaced whole, and each signer's latest stands. So nothing here grows, and seats that
disagree for a moment agree again as soon as they have the same notes.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta
from msgspec.structs import replace

from protocol.crypto.hashes import digest
from protocol.encoding import Bytes32, Decoder, Signature, Wire, encode
from protocol.evening import limits
from protocol.evening.facts import ID_BYTES, Said, is_authentic, signed
from protocol.evening.identity import Identity
from protocol.limits import MAX_CHAT_LENGTH
from protocol.log.messages import Counter
from protocol.provenance import MAX_PRESENT, Time
from protocol.table import Settings, Short
from protocol.text import is_valid_chat

Reply: TypeAlias = Literal["choosing", "ready", "sitting-out"]
Place: TypeAlias = Literal["here", "away", "gone"]

_Keys = Annotated[tuple[Bytes32, ...], Meta(max_length=limits.MAX_PEOPLE)]
_Ids = Annotated[tuple[Bytes32, ...], Meta(max_length=limits.MAX_PEOPLE)]
MOST_ENDED = 3 * MAX_PRESENT


class Answer(Wire, frozen=True):
    terms: Bytes32  # so that it answers no other question than the one that its signer saw
    reply: Reply
    carries: bool = False
    time: Time = 0
    skips: _Keys = ()  # who hold the deal up, by our clock


class Offer(Wire, frozen=True):
    after: Bytes32
    game: Short
    settings: Settings
    # The offers that its maker had seen. Nobody can name a later one, so none is beyond beating.
    beats: _Ids


class TableSignature(Wire, frozen=True):
    table: Bytes32
    signature: Signature


class Rests(Wire, frozen=True):
    """About the breaks since one deal. A break is known by its asker and their count."""

    since: Bytes32
    asked: Counter = 0
    ended: Annotated[tuple[tuple[Bytes32, Counter], ...], Meta(max_length=MOST_ENDED)] = ()


class Stamped(Said, frozen=True):
    life: Counter  # rises with each restart
    count: Counter

    @property
    def stamp(self) -> tuple[int, int, bytes]:
        """The signature decides between two that a cheat has stamped alike."""
        return self.life, self.count, self.signature


class SeatNote(Stamped, frozen=True, tag=80):
    place: Place = "here"
    draw: Counter = 0  # of the secret for its next game, which the next two fields commit to
    will_key: Bytes32 = bytes(32)
    secret_hash: Bytes32 = bytes(32)
    playing: Bytes32 | None = None
    answer: Answer | None = None
    offer: Offer | None = None
    signs: TableSignature | None = None
    rests: Rests | None = None
    without: _Keys = ()  # whom it no longer waits for
    goes_on: bool = False  # its player would stop waiting for those who are missing
    plays_on: _Keys = ()  # whom its player would let the game vote out
    shuns: _Keys = ()  # whom it would turn away
    is_attended: bool = False  # by a person at a terminal
    has_stand_in: bool = False


class Talk(Stamped, frozen=True, tag=81):
    text: Annotated[str, Meta(max_length=MAX_CHAT_LENGTH)]


_read_note: Decoder[SeatNote] = Decoder(SeatNote)


def id_of_passing(data: bytes) -> bytes:
    return digest("passing", data)[:ID_BYTES]


class NoteBoard:
    def __init__(self, evening: bytes, identity: Identity | None, saved: Iterable[bytes]) -> None:
        """A spectator has a note too, which it never signs."""
        self.items: dict[bytes, bytes] = {}  # the notes and the chat, encoded, by id
        self._evening = evening
        self._identity = identity
        self._notes: dict[bytes, SeatNote] = {}
        self._chat: dict[bytes, list[Talk]] = {}
        self._unread: list[Talk] = []
        self._notes_heard = limits.Allowance(limits.NOTES_HEARD)
        self._chat_heard = limits.Allowance(limits.CHAT_HEARD)
        self._lines = 0
        for data in saved:
            self._pin(_read_note(data), data)
        old = self.of(identity.key if identity else bytes(32))
        self.own = replace(old, life=old.life + 1, count=0)

    def of(self, key: bytes) -> SeatNote:
        return self._notes.get(key) or SeatNote(key, b"", 0, 0)

    def latest(self, key: bytes) -> SeatNote:
        """Ours may have changed since we signed it."""
        return self.own if key == self.own.signer else self.of(key)

    def __iter__(self) -> Iterator[SeatNote]:
        return map(
            self.latest, self._notes | ({self.own.signer: self.own} if self._identity else {})
        )

    def change(self, **fields: object) -> None:
        """Of our own note."""
        self.own = replace(self.own, **fields)

    def sign(self) -> bytes | None:
        """Our note, encoded, if it has changed."""
        if self._identity is None or self.own == self._notes.get(self.own.signer):
            return None
        self.own = signed(
            self._evening, replace(self.own, count=self.own.count + 1), self._identity.pen
        )
        return self._pin(self.own, encode(self.own))

    def say(self, text: str) -> bytes:
        assert self._identity
        self._lines += 1
        talk = Talk(self.own.signer, b"", self.own.life, self._lines, text)
        talk = signed(self._evening, talk, self._identity.pen)
        return self._pin_chat(talk, encode(talk))

    def take(self, item: SeatNote | Talk, data: bytes, now: float) -> bool:
        """Of a member. Returns whether it is new."""
        if isinstance(item, SeatNote):
            # One of ours that is later than our own was lost in a power cut, and is out of date.
            is_new = item.stamp > self.of(item.signer).stamp and item.signer != self.own.signer
            allowance = self._notes_heard
        else:
            kept = self._chat.get(item.signer, [])
            is_recent = len(kept) < limits.CHAT_KEPT or item.stamp > kept[0].stamp
            is_new = is_recent and item not in kept and is_valid_chat(item.text)
            allowance = self._chat_heard
        if not (is_new and is_authentic(self._evening, item) and allowance.spend(item.signer, now)):
            return False
        if isinstance(item, SeatNote):
            self._pin(item, data)
        else:
            self._pin_chat(item, data)
        return True

    def _pin(self, note: SeatNote, data: bytes) -> bytes:
        if old := self._notes.get(note.signer):
            del self.items[id_of_passing(encode(old))]
        self._notes[note.signer], self.items[id_of_passing(data)] = note, data
        return data

    def _pin_chat(self, talk: Talk, data: bytes) -> bytes:
        kept = self._chat.setdefault(talk.signer, [])
        kept.append(talk)
        kept.sort(key=lambda each: each.stamp)
        self.items[id_of_passing(data)] = data
        if len(kept) > limits.CHAT_KEPT:
            del self.items[id_of_passing(encode(kept.pop(0)))]
        self._unread.append(talk)
        return data

    def take_chat(self) -> list[Talk]:
        unread, self._unread = self._unread, []
        return unread

    def rows(self) -> list[bytes]:
        return list(map(encode, self._notes.values()))
