"""Who signs a step, and how many of them are enough."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Members:
    """Signers, in order. Witnesses are out of the game, and count only to break a tie."""

    players: tuple[int, ...]
    witnesses: tuple[int, ...] = ()

    @cached_property
    def everyone(self) -> frozenset[int]:
        return frozenset(self.players + self.witnesses)

    def is_quorum(self, signers: Iterable[int]) -> bool:
        """Any two quorums share a member, which is what keeps the history single."""
        present = set(signers)
        margin = 2 * len(present.intersection(self.players)) - len(self.players)
        if margin:
            return margin > 0
        return 2 * len(present.intersection(self.witnesses)) > len(self.witnesses)

    def leader(self, step: int, ballot: int) -> int:
        return self.players[(step + ballot) % len(self.players)]
