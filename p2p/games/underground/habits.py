"""How each seat passed and called, for the books."""

from collections.abc import Iterator

from p2p.games.underground.story import revealed_of
from p2p.kit.habits import Habit
from protocol.audit import Audit
from protocol.games.underground.events import CallSettled


def habits(audit: Audit) -> Iterator[Habit]:
    """A cup that no secret opens is not counted."""
    for call in audit.calls:
        assert isinstance(call, CallSettled)
        yield Habit(call.caller, "calls won", call.loser != call.caller)
    if revealed := revealed_of(audit):
        for passes in revealed.referee.rounds:
            for seat in passes.sealed:
                if (dice := revealed.passed(passes, seat)) is not None:
                    yield Habit(seat, "cups passed were empty", not dice)
    for cheat in audit.permitted:
        if cheat.kind == "accomplice":
            yield Habit(cheat.seat, "cheats covered for", 1, 0)
        else:
            yield Habit(cheat.seat, "own cheats were caught", cheat.caught_by is not None)
            if cheat.caught_by is not None:
                yield Habit(cheat.caught_by, "cheats caught", 1, 0)
