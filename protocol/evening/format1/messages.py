"""The acts that went through an evening's log."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from protocol.crypto.hashes import labelled
from protocol.encoding import Bytes32, Decoder, Signature, StepNumber, Wire, encode
from protocol.limits import MAX_SEATS
from protocol.log.messages import FaultProof, Secret, Will
from protocol.table import Entrant, Settings, Short

MAX_ACTS = 64  # in one Entry

_Count = Annotated[int, Meta(ge=0, lt=1_000_000)]
Proof: TypeAlias = FaultProof | Will | Secret
_Proofs = Annotated[tuple[Proof, ...], Meta(max_length=3 * MAX_SEATS)]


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


read_acts: Decoder[tuple[Act, ...]] = Decoder(Annotated[tuple[Act, ...], Meta(max_length=MAX_ACTS)])
