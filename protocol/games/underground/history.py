"""The public history of Underground Movement: enough, with one game secret, to replay that hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from protocol.crypto import private
from protocol.crypto.hashes import Binding
from protocol.crypto.sealing import unseal
from protocol.dice import Dice
from protocol.engine.rolling import Roll
from protocol.games.underground.events import CallSettled
from protocol.games.underground.rules import Call
from protocol.games.underground.steps import KEY_BYTES, SealedPass, unpack_dice
from protocol.ring import left_of, right_of


class OpenCup(NamedTuple):
    dice: Dice
    count_key: bytes
    faces_key: bytes


@dataclass
class Passes:
    """One round's cups. The block that sealed them fixed the ring."""

    table: bytes
    round: int
    round_of_deal: int  # 1 if the hands are fresh
    step: int
    limit: int  # the most dice that a cup may hold
    sealed: Mapping[int, SealedPass]
    # By receiver. A seat without one got a public nothing, or showed its cup to be malformed.
    cups: dict[int, bytes] = field(default_factory=dict)

    def receiver(self, passer: int) -> int:
        return left_of(passer, self.sealed)

    def passer(self, receiver: int) -> int:
        return right_of(receiver, self.sealed)

    def binding(self, purpose: str, seat: int) -> Binding:
        return Binding(self.table, purpose, seat, self.step)

    def open_count(self, passer: int, key: bytes) -> int | None:
        count = unseal(self.sealed[passer].count, key, self.binding("count", passer))
        return count[0] if count else None

    def open_pass(self, passer: int, count_key: bytes, faces_key: bytes) -> OpenCup | None:
        """None unless both keys fit, and the count is the faces' and within the limit."""
        faces = unseal(self.sealed[passer].faces, faces_key, self.binding("faces", passer))
        if faces is None or not self.open_count(passer, count_key) == sum(faces) <= self.limit:
            return None
        return OpenCup(unpack_dice(faces), count_key, faces_key)

    def open_cup(self, receiver: int, private_key: bytes) -> OpenCup | None:
        """None if the cup is malformed."""
        passer = self.passer(receiver)
        keys = private.decrypt(self.cups[receiver], private_key, self.binding("cup", passer))
        return self.open_pass(passer, keys[:KEY_BYTES], keys[KEY_BYTES:]) if keys else None


class CountKey(NamedTuple):
    """Offered to open the count of one cup that an accused seat passed or received."""

    way: Literal["passed", "received"]
    passes: Passes
    passer: int
    key: bytes


@dataclass
class Settlement:
    """One call, with the evidence that the audit explains it by."""

    call: Call
    passes: Passes
    sealed_at: int
    commitment: bytes
    call_key: bytes
    answer_key: bytes | None
    denial: bytes | None = None
    denied_at: int | None = None
    shown_key: bytes | None = None
    settled_at: int | None = None
    settled: CallSettled | None = None  # None if it lapsed, or the game ended first

    def denial_binding(self) -> Binding:
        """Bound to the accuser's step and seat, which no other call shares."""
        return Binding(self.passes.table, "denial", self.call.caller, self.sealed_at)

    def rounds_tallied(self, rounds: Sequence[Passes]) -> list[Passes]:
        """Those that a denial accounts for: from the latest deal to this call."""
        since = self.passes.round - self.passes.round_of_deal
        return [passes for passes in rounds if since < passes.round <= self.passes.round]

    def count_keys(self, rounds: Sequence[Passes], private_key: bytes) -> list[CountKey] | None:
        """The keys in the denial, in the order that the cups moved. None if it cannot be read."""
        keys = private.decrypt(self.denial or b"", private_key, self.denial_binding())
        if keys is None:
            return None
        each = (keys[at : at + KEY_BYTES] for at in range(0, len(keys), KEY_BYTES))
        accused, found = self.call.accused, []
        for passes in self.rounds_tallied(rounds):
            found.append(CountKey("passed", passes, accused, next(each)))
            if passes is not self.passes:
                key = next(each)  # a filler, if no cup came
                if accused in passes.cups:
                    found.append(CountKey("received", passes, passes.passer(accused), key))
        return found

    def dice_kept(self, rounds: Sequence[Passes], start: int, private_key: bytes) -> int | None:
        """What the denial proves that the accused kept, or None if it proves nothing."""
        keys = self.count_keys(rounds, private_key)
        if keys is None:
            return None
        held = start
        for way, passes, passer, key in keys:
            count = passes.open_count(passer, key)
            if count is None or (way == "passed" and count > held):
                return None
            held += -count if way == "passed" else count
        return held


class Dealt(NamedTuple):
    roll: Roll


class CupsSent(NamedTuple):
    passes: Passes
    receivers: frozenset[int]  # every seat that was still in, with a cup or without


class Claims(NamedTuple):
    step: int
    silent: frozenset[int]  # the seats that signed that they had nothing to claim


class Denied(NamedTuple):
    step: int
    seat: int


class Rerolled(NamedTuple):
    roll: Roll
    seats: frozenset[int]  # those still in once the calls were settled


Happening: TypeAlias = Dealt | Passes | CupsSent | Claims | Denied | Rerolled
