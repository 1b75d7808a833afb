"""What every game's report reads from an audit."""

from collections.abc import Iterable

from p2p.phrases import listed
from protocol.audit.verdict import Audit, Working
from protocol.events import Lapsed, Out, Round


def working_of(audit: Audit) -> Working:
    if audit.working is None:
        raise ValueError("a damaged record has nothing to explain")
    return audit.working


def names(audit: Audit, seats: Iterable[int]) -> str:
    return listed(audit.seats[seat] for seat in seats)


def lapsed_line(audit: Audit, call: Lapsed, call_name: str, why: str) -> str:
    return (
        f"{audit.seats[call.caller]} called {call_name} on {audit.seats[call.accused]}. "
        f"The call lapsed and cost nobody, because {why}."
    )


def out_before(audit: Audit, call: Lapsed) -> list[Out]:
    """Who went out in the round of `call`, before it lapsed."""
    gone: list[Out] = []
    for _, event in working_of(audit).story:
        if event == call:
            break
        if isinstance(event, Round):
            gone = []
        elif isinstance(event, Out):
            gone.append(event)
    return gone


def had_left(audit: Audit, out: Out) -> str:
    how = {
        "resigned": "had resigned",
        "absent": "had been voted out as absent",
        "fault": "had been put out for a protocol fault",
    }
    earlier = "was already out, having lost a call that was settled first"
    return f"{audit.seats[out.seat]} {how.get(out.reason, earlier)}"
