"""What each event adds to the table's log."""

from collections.abc import Iterator
from dataclasses import dataclass

from p2p.frontend import Between, Lobby, Roster, Scores
from p2p.games import screen_of
from p2p.kit.view import TableView
from p2p.phrases import listed
from p2p.ui import evening_words, wording
from protocol import events
from protocol.events import Event


@dataclass(frozen=True)
class LogEntry:
    event: Event
    words: str
    when_hidden: str = ""  # in place of words that show your dice
    is_heading: bool = False


def entries_for(event: Event, view: TableView) -> Iterator[LogEntry]:
    match event:
        case events.Recap():
            for earlier in event.events:
                yield from entries_for(earlier, view)
            return
        case Lobby() | Roster() | Scores():
            return
        case Between():
            evening = view.evening
            is_news = event.proposer and evening.is_new_offer
            lines = [evening_words.offer(evening)] if is_news else []
        case events.Round():
            yield LogEntry(event, f"Round {event.round}", is_heading=True)
            lines = wording.describe(event, view)[1:]
        case events.Start():
            lines = wording.describe(event, view)[:1]
        case events.Settled():
            call, *rest = wording.describe(event, view)
            lines = [call, *rest[-1:]]
        case events.Waiting() if view.waiting:
            lines = [f"No word from {listed(event.names or map(view.name, event.seats))}."]
        case events.End():
            lines = [wording.outcome(event, view)]
        case _:
            lines = wording.describe(event, view)
    when_hidden = screen_of(view.rules.game).when_hidden
    is_refusal = isinstance(event, events.Error)
    hidden = "A move was refused." if is_refusal else when_hidden.get(type(event), "")
    yield from (LogEntry(event, line, hidden) for line in lines)
