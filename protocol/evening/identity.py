"""Who we are for one evening."""

from dataclasses import dataclass, field
from functools import cached_property

from protocol.crypto.hashes import derive
from protocol.crypto.signatures import SigningKey
from protocol.evening.facts import ANY_EVENING, Badge, signed
from protocol.provenance import Card
from protocol.table import Entrant, Keys, Table


def badge_for(entrant: Entrant, keys: Keys, owner: bytes | None = None) -> Badge:
    badge = Badge(entrant.signing_key, b"", entrant.name, entrant.link_key, owner)
    return signed(ANY_EVENING, badge, SigningKey(keys.signing_seed))


@dataclass(frozen=True)
class Identity:
    name: str
    run_by: str
    first: Keys  # with the game secret of the evening's first table, if we sat at it
    seed: bytes = field(repr=False)  # gives every later game secret, and is never published
    card: Card | None = None  # a bot has none

    @cached_property
    def pen(self) -> SigningKey:
        return SigningKey(self.first.signing_seed)

    @cached_property
    def entrant(self) -> Entrant:
        return self.first.entrant(self.name, self.run_by)

    @property
    def key(self) -> bytes:
        return self.pen.public

    def keys(self, game_secret: bytes) -> Keys:
        return Keys(self.first.signing_seed, self.first.link_secret, game_secret)

    def secret(self, draw: int) -> bytes:
        """By a count of our own. Two tables can follow one game, and must not share a secret."""
        return derive(self.seed, "drawn-secret", draw)

    def old_secret(self, table: Table) -> bytes:
        """For a table that we signed under release 0.2.0, and learn of only now."""
        return derive(self.seed, "next-secret", table.previous)
