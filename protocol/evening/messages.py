"""What people say in an evening: acts, which go through its log, and memos, which cannot wait."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from protocol.crypto.hashes import digest, labelled
from protocol.encoding import PER_SEAT, Bytes32, Decoder, Index, Signature, StepNumber, Wire, encode
from protocol.limits import MAX_CHAT_LENGTH, MAX_SEATS
from protocol.log.messages import FaultProof, Secret, Will
from protocol.table import Entrant, Settings, Short, SignedTable

MAX_ACTS = 64  # in one Entry

_Count = Annotated[int, Meta(ge=0, lt=1_000_000)]
Proof: TypeAlias = FaultProof | Will | Secret
_Proofs = Annotated[tuple[Proof, ...], Meta(max_length=3 * MAX_SEATS)]


class Carried(Wire, frozen=True):
    """One name's wins from games that were played before there was an evening's log."""

    name: Short
    match: _Count
    evening: _Count


class Outset(Wire, frozen=True):
    """What an evening starts from. Only a resumed match of version 1 carries anything over."""

    signed: SignedTable
    carried: Annotated[tuple[Carried, ...], PER_SEAT] = ()

    @property
    def id(self) -> bytes:
        return digest("evening", self.signed.table.id, encode(self.carried))


class Knock(Wire, frozen=True, tag=40):
    """Someone asks to come in, or back. Any member may put it into an Entry."""

    entrant: Entrant
    step: StepNumber  # how far they had read, so that an old one cannot bring them back
    signature: Signature

    def signed_bytes(self, evening: bytes) -> bytes:
        return labelled("knock", evening, encode(self.entrant), self.step)


class Leave(Wire, frozen=True, tag=41):
    for_good: bool


class Ended(Wire, frozen=True, tag=42):
    """The signer has seen the game's last block. Everyone works out the result for themselves."""

    proofs: _Proofs


class Abandon(Wire, frozen=True, tag=43):
    wanted: bool  # false takes it back


class Supply(Wire, frozen=True, tag=44):
    """Secrets and wills for an earlier game that lacks some."""

    game: _Count
    proofs: _Proofs


class Excuse(Wire, frozen=True, tag=45):
    """The signer would count this game without the secrets that it lacks."""

    game: _Count


class Exclude(Wire, frozen=True, tag=46):
    name: Short


class Propose(Wire, frozen=True, tag=47):
    game: Short
    settings: Settings


class Ready(Wire, frozen=True, tag=48):
    terms: Bytes32  # so that it answers no other offer than the one that its signer saw
    will_key: Bytes32
    secret_hash: Bytes32


class SitOut(Wire, frozen=True, tag=49):
    pass


class Overdue(Wire, frozen=True, tag=50):
    """This person has not answered in time, and their own program has not sat them out."""

    name: Short


class SignTable(Wire, frozen=True, tag=51):
    signature: Signature


class Resting(Wire, frozen=True, tag=52):
    """Whether the signer knows of a break. While most do, no new match is dealt."""

    is_on: bool


Act: TypeAlias = (
    Knock | Leave | Ended | Abandon | Supply | Excuse | Exclude | Propose | Ready | SitOut
) | (Overdue | SignTable | Resting)


class Talk(Wire, frozen=True, tag=60):
    text: Annotated[str, Meta(max_length=MAX_CHAT_LENGTH)]


class AskBreak(Wire, frozen=True, tag=61):
    games: _Count  # dealt so far; a break does not outlast the next deal


class EndBreak(Wire, frozen=True, tag=62):
    asker: Index
    memo: _Count  # the number of the memo that asked for it
    step: StepNumber  # and its step, since a signer's number can pass to somebody else


class StandIn(Wire, frozen=True, tag=63):
    """A bot has taken the signer's seat, or given it back."""

    playing: bool


class GoOn(Wire, frozen=True, tag=64):
    """The signer would go on with these people alone. See `going_on`."""

    parent: Bytes32
    rest: Annotated[tuple[Index, ...], PER_SEAT]
    signature: Signature


Content: TypeAlias = Talk | AskBreak | EndBreak | StandIn | GoOn

read_acts: Decoder[tuple[Act, ...]] = Decoder(Annotated[tuple[Act, ...], Meta(max_length=MAX_ACTS)])
read_content: Decoder[Content] = Decoder(Content)
read_knock: Decoder[Knock] = Decoder(Knock)
