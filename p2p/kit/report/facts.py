"""What every game's report reads from an audit."""

from collections.abc import Iterable

from p2p.phrases import listed
from protocol.audit.verdict import Audit, Working
from protocol.events import Lapsed


def working_of(audit: Audit) -> Working:
    if audit.working is None:
        raise ValueError("a damaged record has nothing to explain")
    return audit.working


def names(audit: Audit, seats: Iterable[int]) -> str:
    return listed(audit.seats[seat] for seat in seats)


def lapsed_line(audit: Audit, call: Lapsed, call_name: str) -> str:
    return (
        f"{audit.seats[call.caller]} called {call_name} on {audit.seats[call.accused]}. "
        "The call lapsed and cost nobody, because a player had left."
    )
