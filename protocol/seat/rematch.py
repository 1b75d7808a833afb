"""Agreeing on the next game's table, over the links of the last one, with no host.

Each seat signs an answer: the public halves of a new game secret, or a refusal. All repeat every
answer that they hold. A seat with an offer from everyone still in the running signs that table.

After its first signature a seat's choice of members only shrinks, and it starts only the last
table that it signed, or one that a member of that table has started. So honest seats that sign the
same tables start the same one. A seat drops another only if its own clock has shown that one late,
or nearly so: nobody can have a rival left out by asking.
"""

from collections.abc import Iterable
from typing import Annotated, TypeAlias

import msgspec
from msgspec.structs import replace

from protocol.crypto import signatures
from protocol.crypto.hashes import labelled
from protocol.crypto.signatures import SigningKey
from protocol.encoding import PER_SEAT, Bytes32, Decoder, Index, Signature, Wire, encode
from protocol.errors import Malformed
from protocol.games import rules_of
from protocol.limits import MAX_SEATS
from protocol.table import Entrant, Keys, SignedTable, Table, check_entrant, new_table, signed_by
from protocol.validity import check_signed_table

REPEAT_EVERY = 0.25
# How long a packet lets us tell others that its sender is there.
_VOUCH_FOR = 1.0
# A seat that is heard but signs nothing may be waiting out a silent one, or have just restarted.
_SIGNING_ALLOWANCE = 5.0
# A seat that came this close to being late for us may have been late for another.
_CLOSE_CALL = 2.0


class Offer(Wire, frozen=True):
    will_key: Bytes32
    secret_hash: Bytes32


class Answer(Wire, frozen=True):
    """A signer is an index into the previous table. Two different answers count as a refusal."""

    signer: Index
    offer: Offer | None
    signature: Signature


_Answers = Annotated[tuple[Answer, ...], msgspec.Meta(max_length=2 * MAX_SEATS)]
_Signers = Annotated[tuple[Index, ...], PER_SEAT]


class Gossip(Wire, frozen=True, tag="rematch"):
    """All that the sender holds."""

    previous: Bytes32
    answers: _Answers
    hearing: _Signers
    members: _Signers  # of the table that it signed last
    signatures: Annotated[tuple[tuple[Index, Signature], ...], PER_SEAT]


class Started(Wire, frozen=True, tag="started"):
    """The reply to `Gossip` from a seat that is playing the next game."""

    signed: SignedTable


Message: TypeAlias = Gossip | Started


class _Remembered(Wire, frozen=True):
    answers: _Answers
    members: _Signers


class Rematch:
    """One seat's part in the agreement. `now` is monotonic seconds."""

    def __init__(
        self,
        previous: Table,
        keys: Keys,
        expelled: Iterable[int],
        now: float,
        saved: bytes | None = None,
    ) -> None:
        """`keys` hold the next game's secret. Save it with whatever `take` says to save."""
        self.agreed: SignedTable | None = None
        self.left_out = False  # some seats have gone on to a table without us
        self.wake_at = now
        self._previous = previous
        self._previous_id = previous.id
        self._rules = rules_of(previous)
        self._keys = keys
        self._key = SigningKey(keys.signing_seed)
        self._signer = [each.signing_key for each in previous.entrants].index(self._key.public)
        everyone = range(len(previous.entrants))
        self._gone = set(expelled)  # expelled, or at a table without us
        self._answers: dict[int, list[Answer]] = {}
        self._direct: dict[int, float] = {}
        self._heard = dict.fromkeys(everyone, now)
        self._offered_at: float | None = None  # when the first offer was seen, whoever made it
        self._members: tuple[int, ...] = ()
        self._table: Table | None = None
        self._signatures: dict[int, bytes] = {}
        self._signed_at = now
        self._running = set(everyone)
        self._close_calls: set[int] = set()
        self._unsaved = False
        self._news = False
        if saved is not None:
            remembered: _Remembered = Decoder(_Remembered)(saved)
            for answer in remembered.answers:
                self._accept(answer, now)
            if remembered.members:
                self._sign(remembered.members, now)
        self._advance(now)

    @property
    def offered(self) -> bool:
        return self._offer_of(self._signer) is not None

    @property
    def declined(self) -> bool:
        return self._signer in self._answers and not self.offered

    @property
    def willing(self) -> tuple[int, ...]:
        return tuple(sorted(self._running & self._answers.keys()))

    @property
    def waiting_for(self) -> tuple[int, ...]:
        held = self._signatures if self._table else self._answers
        return tuple(sorted(self._running - {*held, self._signer}))

    @property
    def stuck(self) -> bool:
        """Too few seats are left, unless a silent one comes back."""
        return self.agreed is None and not self._viable(self._running)

    @property
    def hopeless(self) -> bool:
        """Too few seats are left, whoever comes back."""
        return self.agreed is None and not self._viable(self._candidates())

    def offer(self, now: float) -> None:
        if self._signer not in self._answers:
            entrant = self._keys.entrant("")
            self._answer(Offer(entrant.will_key, entrant.secret_hash), now)

    def decline(self, now: float) -> None:
        """Also withdraws an offer, though a table that we have signed may still start."""
        if not self.declined:
            self._answer(None, now)

    def hear(self, sender: int, now: float) -> None:
        """Any packet shows that its sender is there, if only still finishing the last game."""
        if sender in self._heard:
            self._direct[sender] = self._heard[sender] = now

    def receive(self, sender: int, message: Message, now: float) -> None:
        if self.agreed is not None or sender not in self._heard:
            return
        self.hear(sender, now)
        if isinstance(message, Started):
            self._on_started(sender, message.signed)
        elif message.previous == self._previous_id:
            self._on_gossip(message, now)
        self._advance(now)

    def tick(self, now: float) -> None:
        self._advance(now)

    def take(self, now: float) -> tuple[bytes | None, list[tuple[int, bytes]]]:
        """What to save in place of `saved`, if anything, and then what to send to whom."""
        save = encode(_Remembered(self._all_answers(), self._members)) if self._unsaved else None
        due = self._news or now >= self.wake_at
        self._unsaved = self._news = False
        if not due:
            return save, []
        self.wake_at = now + REPEAT_EVERY
        packet = encode(Started(self.agreed) if self.agreed else self._gossip(now))
        return save, [(signer, packet) for signer in self._heard if signer != self._signer]

    def _gossip(self, now: float) -> Gossip:
        hearing = tuple(signer for signer, at in self._direct.items() if now - at < _VOUCH_FOR)
        held = tuple(self._signatures.items())
        return Gossip(self._previous_id, self._all_answers(), hearing, self._members, held)

    def _all_answers(self) -> tuple[Answer, ...]:
        return tuple(answer for answers in self._answers.values() for answer in answers)

    def _signed_bytes(self, signer: int, offer: Offer | None) -> bytes:
        return labelled("rematch", self._previous_id, signer, encode(offer))

    def _answer(self, offer: Offer | None, now: float) -> None:
        signature = self._key.sign(self._signed_bytes(self._signer, offer))
        self._accept(Answer(self._signer, offer, signature), now)
        self._unsaved = True
        self._advance(now)

    def _accept(self, answer: Answer, now: float) -> None:
        held = self._answers.get(answer.signer, [])
        if (
            answer.signer not in self._heard
            or len(held) == 2
            or any(each.offer == answer.offer for each in held)
            or not signatures.verify(
                self._previous.entrants[answer.signer].signing_key,
                answer.signature,
                self._signed_bytes(answer.signer, answer.offer),
            )
        ):
            return
        self._answers[answer.signer] = [*held, answer]
        # Our own answer goes out at once; relaying each other one would flood a large table.
        self._news |= answer.signer == self._signer
        if answer.offer is not None:
            if self._offered_at is None:
                self._offered_at = now
            self._check_offer(answer.signer, answer.offer)

    def _check_offer(self, signer: int, offer: Offer) -> None:
        entrant = self._entrant(signer, offer)
        others = [each for index, each in enumerate(self._previous.entrants) if index != signer]
        try:
            check_entrant(entrant, others, allow_copies=True)
        except Malformed:
            self._gone.add(signer)

    def _offer_of(self, signer: int) -> Offer | None:
        answers = self._answers.get(signer, [])
        return answers[0].offer if len(answers) == 1 else None

    def _entrant(self, signer: int, offer: Offer) -> Entrant:
        return replace(
            self._previous.entrants[signer], will_key=offer.will_key, secret_hash=offer.secret_hash
        )

    def _on_gossip(self, gossip: Gossip, now: float) -> None:
        for answer in gossip.answers:
            self._accept(answer, now)
        for signer in self._heard.keys() & set(gossip.hearing):
            self._heard[signer] = now
        left_out = self._running - set(gossip.members)
        if left_out <= self._close_calls and self._viable(self._running - left_out):
            self._gone |= left_out  # or the two sides of a deadline would each start a game
        self._advance(now)
        if self._table is not None and gossip.members == self._members:
            for signer, signature in gossip.signatures:
                if (
                    signer in self._members
                    and signer not in self._signatures
                    and signed_by(self._table, self._members.index(signer), signature)
                ):
                    self._signatures[signer] = signature

    def _on_started(self, sender: int, signed: SignedTable) -> None:
        table, previous = signed.table, self._previous
        if table.previous != self._previous_id or sender in self._gone:
            return
        signers = {each.signing_key: signer for signer, each in enumerate(previous.entrants)}
        members = {signers.get(each.signing_key) for each in table.entrants}
        if None in members or table != new_table(self._rules, table.entrants, previous):
            return
        try:
            check_signed_table(signed)
        except Malformed:
            return
        if self._signer not in members:
            self._gone.update(member for member in members if member is not None)
            self.left_out = True
        elif sender in self._members or table == self._table:
            self.agreed = signed

    def _candidates(self) -> set[int]:
        refused = {signer for signer in self._answers if self._offer_of(signer) is None}
        return set(self._members or self._heard) - self._gone - refused

    def _viable(self, seats: set[int]) -> bool:
        return len(seats) >= self._rules.fewest_seats and self._signer in seats

    def _late(self, signer: int, now: float) -> bool:
        grace, turn = self._rules.grace, self._rules.turn
        if signer == self._signer or signer in self._signatures:
            return False
        if now - self._heard[signer] >= grace:
            return True
        if self._table is not None:
            return now - self._signed_at >= 2 * grace + _SIGNING_ALLOWANCE
        if signer in self._answers or self._offered_at is None or turn == 0:
            return False
        return now - self._offered_at >= turn + grace

    def _advance(self, now: float) -> None:
        if self.agreed is not None:
            return
        if self._table is not None and len(self._signatures) == len(self._members):
            held = tuple(self._signatures[signer] for signer in self._members)
            self.agreed, self._news = SignedTable(self._table, held), True
            return
        self._running = {signer for signer in self._candidates() if not self._late(signer, now)}
        soon = now + min(_CLOSE_CALL, self._rules.grace / 2)
        self._close_calls.update(signer for signer in self._heard if self._late(signer, soon))
        members = tuple(sorted(self._running))
        if (
            self.offered
            and members != self._members
            and self._viable(self._running)
            and self._running <= self._answers.keys()
        ):
            self._sign(members, now)

    def _sign(self, members: tuple[int, ...], now: float) -> None:
        offers = {signer: self._answers[signer][0].offer for signer in members}
        entrants = [self._entrant(signer, offer) for signer, offer in offers.items() if offer]
        self._table = new_table(self._rules, entrants, self._previous)
        self._members, self._signed_at = members, now
        self._signatures = {self._signer: self._keys.sign_table(self._table)}
        self._unsaved = self._news = True
