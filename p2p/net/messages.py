"""What is said at a door. `Banner`, `Pake`, `Confirm` and a `Refusal` of these are in the clear."""

from typing import Annotated, Literal, TypeAlias

import msgspec

from p2p.net.contacts import Contact, Contacts
from protocol.encoding import Bytes32, Decoder, Signature, Wire
from protocol.evening.facts import Badge, Outset
from protocol.limits import MAX_CHAT_LENGTH, MAX_SEATS
from protocol.table import Entrant, Short, Table

_Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_SEATS)]
Reason: TypeAlias = Literal[
    "wrong-code",
    "too-many-guesses",
    "full",
    "started",
    "name-taken",
    "bad-keys",
    "not-founder",
    "turned-away",
]


class Vacancy(Wire, frozen=True):
    game: Annotated[str, msgspec.Meta(max_length=64)]
    taken: _Count
    size: _Count


class Banner(Wire, frozen=True, tag="sign"):
    """What a door tells any caller, and all that a stranger learns."""

    number: Annotated[int, msgspec.Meta(ge=0)]
    key: Bytes32
    vacancy: Vacancy | None  # only at a founder whose game has not started


class Pake(Wire, frozen=True, tag="pake"):
    key: Bytes32  # the sender's link key
    element: Annotated[bytes, msgspec.Meta(min_length=33, max_length=33)]


class Confirm(Wire, frozen=True, tag="confirm"):
    proof: Bytes32


class Refusal(Wire, frozen=True, tag="refusal"):
    """A reason and no text, so that nobody else writes on our screen."""

    reason: Reason


class Ping(Wire, frozen=True, tag="ping"):
    pass


class Warrant(Wire, frozen=True):
    """What a seat gives its own bots, so that nobody else can come in as one of them."""

    owner: Bytes32
    ticket: Bytes32


class Join(Wire, frozen=True, tag="join"):
    entrant: Entrant
    contact: Contact
    stays: bool = False  # for the evening, and so will wait for the next game
    badge: Badge | None = None  # by which a seat lets in a guest who is late
    warrant: Warrant | None = None
    is_back: bool = False  # some seat has let it in before


class Watch(Wire, frozen=True, tag="watch"):
    pass


class Fetch(Wire, frozen=True, tag="fetch"):
    """Asks for the first table and nothing else."""


class Welcome(Wire, frozen=True, tag="welcome"):
    """The answer to `Watch`. A seat with no room for spectators still says where others are."""

    admitted: bool
    started: bool
    contacts: Annotated[Contacts, msgspec.Meta(min_length=1)]  # the sender's first


class Seating(Wire, frozen=True, tag="seating"):
    """The lobby: the table as it would be if it started now."""

    table: Table
    size: _Count
    contacts: Contacts
    sign_now: bool


class Agreed(Wire, frozen=True, tag="agreed"):
    table_id: Bytes32
    signature: Signature


class Said(Wire, frozen=True, tag="said"):
    """Chat in the first lobby. It goes through the founder, who fills in the name."""

    name: Short
    text: Annotated[str, msgspec.Meta(max_length=MAX_CHAT_LENGTH)]


class Playing(Wire, frozen=True, tag="playing"):
    outset: Outset
    contacts: Annotated[Contacts, msgspec.Meta(min_length=1)]  # the sender's first
    latest: Bytes32 | None = None  # the table of the game to watch, if that is not the first


Request: TypeAlias = Join | Watch | Fetch
Message: TypeAlias = (
    Banner | Pake | Confirm | Refusal | Ping | Request | Welcome | Seating | Agreed | Said | Playing
)
decode_message: Decoder[Message] = Decoder(Message)
