"""Who we are for one evening."""

from dataclasses import dataclass, field
from functools import cached_property

from protocol.crypto.hashes import derive
from protocol.table import Entrant, Keys, Table


@dataclass(frozen=True)
class Identity:
    name: str
    run_by: str
    first: Keys  # with the game secret of the evening's first table, if we sat at it
    seed: bytes = field(repr=False)  # gives every later game secret, and is never published

    @cached_property
    def entrant(self) -> Entrant:
        return self.first.entrant(self.name, self.run_by)

    def keys_after(self, previous: bytes) -> Keys:
        """For the game that follows the table with this id."""
        secret = derive(self.seed, "next-secret", previous)
        return Keys(self.first.signing_seed, self.first.link_secret, secret)

    def keys_at(self, table: Table, is_first: bool) -> Keys | None:
        """None if we do not play there."""
        if all(each.signing_key != self.entrant.signing_key for each in table.entrants):
            return None
        return self.first if is_first else self.keys_after(table.previous)
