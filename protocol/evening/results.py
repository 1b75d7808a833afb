"""What one game comes to: who won, and who pays what."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from protocol.engine.game import Game
from protocol.engine.referee import Departure
from protocol.engine.secrets import Conclusion
from protocol.events import EndReason, Result
from protocol.limits import MAX_STEPS

TO_THE_END = MAX_STEPS
_NEVER_ENTERED = Departure(0, "absent")
_FIRST_TO_SPARE_THEM = 3  # of the protocol


@dataclass(frozen=True)
class GameResult:
    """Everyone is given by their name at that table, in play order."""

    players: tuple[str, ...]  # who entered it, and so have a stake in it
    winners: tuple[str, ...] = ()
    reason: EndReason = "abandoned"  # or `forked`, for a game that has no end either
    result: Result = "unverified"
    owing: tuple[str, ...] = ()
    at_fault: tuple[str, ...] = ()
    stake: int = 0
    forfeits: tuple[str, ...] = ()  # who were missing when most of the table gave the game up
    is_excused: bool = False  # in release 0.2.0 the players could do without a missing secret

    @classmethod
    def of(cls, game: Game, end: Conclusion | None, proven: Iterable[int]) -> Self:
        """`proven` are the signers against whom there is a proof that no block carried."""
        referee = game.referee
        faults = (*referee.faults, *(end.faults if end else ()))
        at_fault = {*(fault.seat for fault in faults), *(game.seat_of[each] for each in proven)}
        entered = [
            seat
            for seat in range(referee.seats)
            if referee.gone.get(seat) != _NEVER_ENTERED or game.table.version < _FIRST_TO_SPARE_THEM
        ]

        def named(seats: Iterable[int]) -> tuple[str, ...]:
            return tuple(game.names[seat] for seat in entered if seat in seats)

        players, stake = named(entered), game.rules.stake
        if not (end and referee.outcome):
            return cls(players, at_fault=named(at_fault), stake=stake)
        winners, reason = referee.outcome
        owing = named(end.owing)
        return cls(players, named(winners), reason, end.result, owing, named(at_fault), stake)

    @property
    def has_ended(self) -> bool:
        return self.reason not in ("abandoned", "forked")

    @property
    def is_pending(self) -> bool:
        return self.has_ended and self.result == "unverified" and not self.is_excused

    @property
    def counts(self) -> bool:
        return self.has_ended and self.result != "tainted" and not self.is_pending

    @property
    def debtors(self) -> tuple[str, ...]:
        return () if self.is_excused else self.owing

    def chips(self) -> Counter[str]:
        chips = Counter[str]()
        if self.counts and self.winners:
            _pay(chips, self.players, self.stake, self.winners)
        # One who stayed and cheated gets no share of anything.
        fined = {*self.at_fault, *self.debtors}
        stayed = [name for name in self.players if name not in (*self.forfeits, *fined)]
        _pay(chips, self.forfeits, self.stake, stayed)
        others = [name for name in self.players if name not in fined]
        _pay(chips, sorted(fined), self.stake * len(self.players), others)
        return chips


def _pay(chips: Counter[str], payers: Sequence[str], each: int, payees: Sequence[str]) -> None:
    """All is pooled before it is divided. Odd chips go to the first in play order, one each."""
    if payees:
        share, odd = divmod(each * len(payers), len(payees))
        chips.subtract(dict.fromkeys(payers, each))
        chips.update({name: share + (place < odd) for place, name in enumerate(payees)})


@dataclass(frozen=True)
class Played:
    """How much of a game a seat holds, and what that much says."""

    steps: int
    head: bytes
    evidence: int  # a bit for each fault proof, will and secret that is held beside the blocks
    result: GameResult
    proven: tuple[str, ...] = ()  # by those proofs alone, which hold on both sides of a fork
    signed_until: tuple[int, ...] = ()


def signed_until(game: Game) -> tuple[int, ...]:
    """By signer, the latest block that holds its Entry. The last block stands for every step."""
    end = game.last_step if game.is_over else None
    return tuple(TO_THE_END if step == end else step for step in game.last_signed)
