"""What each event adds to the table's log."""

from collections.abc import Iterator
from dataclasses import dataclass

from p2p.frontend import Between, Lobby, Missed, Roster, Scores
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
    game = screen_of(view.rules.game)
    match event:
        case events.Recap():
            for each in event.events:
                if each not in event.earlier:
                    yield from entries_for(each, view)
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
        case Missed() if event.agreed or not event.names:
            return
        case _:
            own = game.log_lines(event, view)
            lines = wording.describe(event, view) if own is None else own
    is_refusal = isinstance(event, events.Error)
    hidden = "A move was refused." if is_refusal else game.when_hidden.get(type(event), "")
    yield from (LogEntry(event, line, hidden) for line in lines)
