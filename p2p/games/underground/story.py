"""What really happened under the cups, round by round, as far as the secrets tell."""

from dataclasses import dataclass

from p2p.kit.report.facts import working_of
from p2p.phrases import dice_words
from protocol.audit.verdict import Audit
from protocol.dice import Dice
from protocol.engine.replay import PermittedCheat
from protocol.games.underground.history import Passes
from protocol.games.underground.revealed import RevealedHands
from protocol.games.underground.rules import together

PERMITTED = "These are part of the game. They are not faults, and do not change the verdict."


@dataclass(frozen=True)
class SeatRound:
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


def revealed_of(audit: Audit) -> RevealedHands | None:
    revealed = working_of(audit).revealed
    return revealed if isinstance(revealed, RevealedHands) else None


def moves_in(audit: Audit, number: int) -> list[SeatRound]:
    revealed = revealed_of(audit)
    if revealed is None or (passes := revealed.passes_in(number)) is None:
        return []
    return [_move(revealed, passes, seat) for seat in sorted(passes.sealed)]


def _move(revealed: RevealedHands, passes: Passes, seat: int) -> SeatRound:
    played = revealed.played(passes, seat)
    if played is None:
        return SeatRound(seat, passes.receiver(seat), revealed.passed(passes, seat))
    received = played.cup.dice if played.cup else None
    return SeatRound(
        seat,
        played.to,
        played.passed,
        played.held,
        played.kept,
        received,
        played.rerolled,
        played.after_roll,
    )


def pass_words(audit: Audit, move: SeatRound) -> str:
    """To follow the passer's name."""
    to = audit.seats[move.to]
    if move.passed is None:
        return f"passed {to} a cup that cannot be opened"
    return f"passed {dice_words(move.passed) if move.passed else 'an empty cup'} to {to}"


def move_line(audit: Audit, move: SeatRound) -> str:
    name, passed = audit.seats[move.seat], pass_words(audit, move)
    if move.held is None or move.passed is None:
        return f"{name} {passed}, from a hand that is not known."
    parts = [f"{name} held {dice_words(move.held) if move.held else 'no dice'}", passed]
    if move.received is not None:
        parts.append(f"received {dice_words(move.received) if move.received else 'an empty cup'}")
    if move.rerolled and move.after_roll:
        parts.append(f"re-rolled {dice_words(move.rerolled)} to hold {dice_words(move.after_roll)}")
    elif move.last:
        parts.append(f"and was left with {dice_words(move.last)}")
    return f"{', '.join(parts)}."


def cheat_line(audit: Audit, cheat: PermittedCheat) -> str:
    name, neighbour = audit.seats[cheat.seat], audit.seats[cheat.neighbour]
    if cheat.kind == "accomplice":
        return f"{name} kept quiet about {neighbour}'s empty cup, as an accomplice."
    what = f"passed {neighbour} an empty cup" if cheat.kind == "empty-cup" else "kept no dice"
    if cheat.caught_by is None:
        return f"{name} {what}, and was not caught."
    return f"{name} {what}, and was caught by {audit.seats[cheat.caught_by]}."


def no_cheats(audit: Audit) -> str:
    """What an empty list of permitted cheats means."""
    revealed = revealed_of(audit)
    hands = revealed.hands.values() if revealed else ()
    if sum(not hand.forged for hand in hands) == len(audit.seats):
        return "None: nobody passed an empty cup or kept no dice."
    return "None in the hands that can be followed."
