"""The table: who plays what. Everyone signs it, and its hash names the game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from protocol.crypto import private, signatures
from protocol.crypto.hashes import derive, digest, labelled
from protocol.crypto.signatures import SigningKey
from protocol.encoding import PER_SEAT, Bytes32, Signature, Wire, encode
from protocol.errors import BadText, Malformed
from protocol.limits import PROTOCOL_VERSION
from protocol.options import HouseRules
from protocol.text import check_name, name_key

Short = Annotated[str, msgspec.Meta(max_length=64)]
Settings = Annotated[tuple[tuple[Short, Short], ...], msgspec.Meta(max_length=32)]


class Entrant(Wire, frozen=True):
    """One place at the table. Its index there is its `signer` number; seating is drawn later."""

    name: Short
    run_by: Short  # for a bot, the name of the entrant whose machine runs it; otherwise empty
    signing_key: Bytes32
    link_key: Bytes32
    will_key: Bytes32
    secret_hash: Bytes32


class Table(Wire, frozen=True):
    version: int
    game: Short
    settings: Settings
    entrants: Annotated[tuple[Entrant, ...], PER_SEAT]
    # Games that this evening has dealt before this one, and the last one's id.
    number: Annotated[int, msgspec.Meta(ge=0, lt=1_000_000)]
    previous: Bytes32

    @property
    def id(self) -> bytes:
        return digest("table", encode(self))


class SignedTable(Wire, frozen=True):
    table: Table
    signatures: Annotated[tuple[Signature, ...], PER_SEAT]


def secret_hash(signing_key: bytes, game_secret: bytes) -> bytes:
    return digest("game-secret", signing_key, game_secret)


def will_private_key(game_secret: bytes) -> bytes:
    """Publishing a game secret thus opens the pieces of wills that were left with its owner."""
    return derive(game_secret, "will-key")


@dataclass(frozen=True)
class Keys:
    """One seat's private values: three independent draws of 32 random bytes."""

    signing_seed: bytes = field(repr=False)
    link_secret: bytes = field(repr=False)  # X25519, as CURVE uses it
    game_secret: bytes = field(repr=False)  # new for every game, and may be published

    def entrant(self, name: str, run_by: str = "") -> Entrant:
        signing_key = SigningKey(self.signing_seed).public
        return Entrant(
            name,
            run_by,
            signing_key,
            private.public_key(self.link_secret),
            private.public_key(will_private_key(self.game_secret)),
            secret_hash(signing_key, self.game_secret),
        )

    def signer_at(self, table: Table) -> int:
        key = SigningKey(self.signing_seed).public
        mine = key, secret_hash(key, self.game_secret)
        for signer, entrant in enumerate(table.entrants):
            if (entrant.signing_key, entrant.secret_hash) == mine:
                return signer
        raise Malformed("these keys belong to no seat at this table")

    def sign_table(self, table: Table) -> bytes:
        return SigningKey(self.signing_seed).sign(labelled("join", table.id))


def new_table(
    rules: HouseRules, entrants: Sequence[Entrant], previous: Table | None = None
) -> Table:
    number, previous_id = (previous.number + 1, previous.id) if previous else (0, bytes(32))
    # Only what differs is listed, so that a release with more rules can sit with an older one.
    settings = tuple(sorted(rules.changed))
    return Table(PROTOCOL_VERSION, rules.game, settings, tuple(entrants), number, previous_id)


def check_entrant(entrant: Entrant, others: Sequence[Entrant], allow_copies: bool = False) -> None:
    """Raises `Malformed` unless `entrant` may sit down beside `others`."""
    try:
        check_name(entrant.name)
        if entrant.run_by:
            check_name(entrant.run_by)
    except BadText as error:
        raise Malformed(str(error)) from None
    if any(name_key(other.name) == name_key(entrant.name) for other in others):
        raise Malformed(f"the name {entrant.name} is taken")
    if (
        signatures.is_weak(entrant.signing_key)
        or private.is_weak(entrant.link_key)
        or private.is_weak(entrant.will_key)
    ):
        raise Malformed(f"{entrant.name} offers a weak key")
    everyone = (*others, entrant)
    values = [key for each in everyone for key in (each.signing_key, each.link_key)]
    # Without a founder nothing shows which of two equal offers came first, so refusing copies would
    # let a cheat unseat a rival. A copy is no better than noise: its owner can never open it.
    if not allow_copies:
        values += [value for each in everyone for value in (each.will_key, each.secret_hash)]
    if len(set(values)) < len(values):
        raise Malformed(f"{entrant.name} offers a key or secret that is already at the table")


def signed_by(table: Table, signer: int, signature: bytes) -> bool:
    key = table.entrants[signer].signing_key
    return signatures.verify(key, signature, labelled("join", table.id))
