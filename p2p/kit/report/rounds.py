"""A game cut into rounds, each with its public events."""

from dataclasses import dataclass, field

from p2p.kit.report.facts import working_of
from protocol import events
from protocol.audit import Audit


@dataclass
class ToldRound:
    opening: events.Round  # numbered 0 for whatever came before the first deal
    told: list[events.Event] = field(default_factory=list)


def rounds_of(audit: Audit) -> list[ToldRound]:
    working = working_of(audit)
    rounds = [ToldRound(events.Round(0, ()))]
    for _, event in working.story:
        if isinstance(event, events.Round):
            rounds.append(ToldRound(event))
        elif not isinstance(event, events.Start):
            rounds[-1].told.append(event)
    return rounds if rounds[0].told else rounds[1:]
