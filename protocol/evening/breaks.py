"""Breaks. They go by memo, because a break is wanted most when a seat is missing from the log.

Only clocks depend on them, so seats that disagree about one for a moment still see one game.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from protocol.evening.messages import AskBreak, EndBreak
from protocol.evening.people import People, Person, Place

BREAK_SECONDS = 600.0
BREAKS_EACH = 3  # from one deal to the next


@dataclass
class Rest:
    asker: Person
    end: EndBreak  # what votes to end it
    games: int
    started: float


@dataclass
class Breaks:
    _asked: list[Rest] = field(default_factory=list)
    _used: Counter[tuple[str, int]] = field(default_factory=Counter)
    _votes: dict[EndBreak, set[str]] = field(default_factory=dict)

    def may_ask(self, name: str, games: int) -> bool:
        return self._used[name, games] < BREAKS_EACH

    def ask(self, asker: Person, asked: AskBreak, end: EndBreak, now: float) -> None:
        if self.may_ask(asker.name, asked.games):
            self._used[asker.name, asked.games] += 1
            self._asked.append(Rest(asker, end, asked.games, now))

    def vote(self, name: str, end: EndBreak) -> None:
        self._votes.setdefault(end, set()).add(name)

    def voters(self, rest: Rest) -> set[str]:
        return self._votes.get(rest.end, set())

    def running(self, games: int) -> list[Rest]:
        return [rest for rest in self._asked if rest.games == games]

    def take_ended(self, people: People, games: int, now: float) -> list[Rest]:
        """Forgets the breaks that are over, and returns those since the last deal."""
        ended = [
            rest
            for rest in self.running(games)
            if now >= rest.started + BREAK_SECONDS
            or rest.asker.name in self.voters(rest)
            or rest.asker.place in (Place.GONE, Place.BARRED)
            or people.is_majority(self.voters(rest))
        ]
        self._asked = [rest for rest in self._asked if rest.games >= games and rest not in ended]
        return ended

    def adopt(self, starts: Iterable[float], games: int) -> None:
        """A seat that came back learns from the others when the break began."""
        for rest in self.running(games)[:1]:
            rest.started = min(rest.started, max(starts, default=rest.started))
