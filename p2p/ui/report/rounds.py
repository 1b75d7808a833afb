"""A game cut into rounds, each with its public events and what the secrets add to them."""

from dataclasses import dataclass, field

from p2p.ui.report.findings import working_of
from protocol import events
from protocol.audit import Audit
from protocol.dice import Dice
from protocol.engine.replay import PermittedCheat
from protocol.games.underground.history import Passes
from protocol.games.underground.revealed import RevealedHands
from protocol.games.underground.rules import together


@dataclass(frozen=True)
class Move:
    """One seat's round of Underground Movement. None is unknown, or never happened."""

    seat: int
    to: int
    passed: Dice | None
    held: Dice | None = None
    kept: Dice | None = None
    received: Dice | None = None
    rerolled: Dice | None = None
    after_roll: Dice | None = None

    @property
    def last(self) -> Dice | None:
        """The hand at the end of the round, or where the game or this seat stopped."""
        if self.after_roll is not None or self.kept is None:
            return self.after_roll
        return together(self.kept, self.received or ())


@dataclass
class Round:
    number: int  # 0 for whatever came before the first deal
    counts: tuple[int, ...] = ()
    told: list[events.Event] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    cheats: list[PermittedCheat] = field(default_factory=list)


def rounds_of(audit: Audit) -> list[Round]:
    working = working_of(audit)
    rounds = [Round(0)]
    for _, event in working.story:
        if isinstance(event, events.Round):
            rounds.append(Round(event.round, getattr(event, "counts", ())))
        elif not isinstance(event, events.Start):
            rounds[-1].told.append(event)
    if revealed := working.revealed:
        for passes in revealed.referee.rounds:
            rounds[passes.round].moves = [
                _move(revealed, passes, seat) for seat in sorted(passes.sealed)
            ]
    for cheat in audit.permitted:
        rounds[cheat.round].cheats.append(cheat)
    return rounds if rounds[0].told else rounds[1:]


def _move(revealed: RevealedHands, passes: Passes, seat: int) -> Move:
    played = revealed.played(passes, seat)
    if played is None:
        return Move(seat, passes.receiver(seat), revealed.passed(passes, seat))
    received = played.cup.dice if played.cup else None
    return Move(
        seat,
        played.to,
        played.passed,
        played.held,
        played.kept,
        received,
        played.rerolled,
        played.after_roll,
    )
