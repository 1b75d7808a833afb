"""What one player knows of the table, folded from the events that they were shown."""

import time
from collections import deque
from collections.abc import Callable

from p2p.frontend import Lobby, Roster, Scores
from p2p.games import wording_of
from protocol import events
from protocol.dice import Dice
from protocol.events import Event
from protocol.games import DEFAULT_GAME, house_rules
from protocol.options import HouseRules

CHAT_KEPT = 200


class TableView:
    """One game, which each game's subclass follows in its own way. `after` starts the next."""

    def __init__(
        self, rules: HouseRules, start: events.Start | None, clock: Callable[[], float]
    ) -> None:
        self._clock = clock
        self.lobby: Lobby | None = None
        self.roster: Roster | None = None
        self.scores: Scores | None = None
        self.chat: deque[tuple[str, str]] = deque(maxlen=CHAT_KEPT)  # name and text
        self.start = start
        self.rules = rules
        self.names: tuple[str, ...] = start.seats if start else ()
        self.seat: int | None = start.seat if start else None
        self.out: dict[int, events.OutReason] = {}
        self.faults: list[events.Fault] = []
        self.end: events.End | None = None
        self.prompt: events.Prompt | None = None
        self.on_turn: tuple[int, ...] = ()  # seats that have yet to choose
        self.waiting: events.Waiting | None = None  # None unless someone is missed
        self._deadline: float | None = None
        self._waiting_since = 0.0
        self._new_round(events.Round(0, ()))

    def _new_round(self, event: events.Round) -> None:
        self.round = event.round
        self.dice: Dice = event.dice  # your hand now

    def after(self, event: Event) -> "TableView":
        """The view with `event` applied: this one, or a new one if the event brings a game."""
        view = self
        if isinstance(event, events.Start) or (isinstance(event, Roster) and self.start is None):
            rules = house_rules(event.game, event.rules)
            start = event if isinstance(event, events.Start) else None
            view = wording_of(event.game).view(rules, start, self._clock)
            view.lobby, view.roster = self.lobby, self.roster
            view.scores, view.chat = self.scores, self.chat
        view._apply(event)
        return view

    def _apply(self, event: Event) -> None:
        match event:
            case Lobby():
                self.lobby = event
            case Roster():
                self.roster = event
            case Scores():
                self.scores = event
            case events.Round():
                self._new_round(event)
            case events.Recap():
                for earlier in event.events:
                    self._apply(earlier)
            case events.Prompt():
                self.prompt, self.dice = event, event.dice
            case events.Closed() if self.prompt and self.prompt.id == event.id:
                self.prompt = None
            case events.Turn():
                self.on_turn = event.seats
                self._deadline = None if event.seconds is None else self._clock() + event.seconds
            case events.Waiting():
                self.waiting = event if event.seats or event.names else None
                self._waiting_since = self._clock() - event.waited
            case events.Out():
                self._leave(event)
            case events.Fault():
                self.faults.append(event)
            case events.Chat():
                self.chat.append((self.name(event.seat), event.text))
            case events.End():
                self.end = event
                self.prompt, self.waiting, self.on_turn = None, None, ()

    def _leave(self, event: events.Out) -> None:
        self.out[event.seat] = event.reason
        self.on_turn = tuple(seat for seat in self.on_turn if seat != event.seat)
        if event.seat == self.seat:
            self.dice, self.prompt = (), None

    def name(self, seat: int) -> str:
        return self.names[seat]

    def holding(self, seat: int) -> str:
        """What everyone knows of a seat's hand, if anything."""
        return ""

    def round_so_far(self) -> list[str]:
        """The round's public moves, for a player who asks."""
        return []

    @property
    def players(self) -> list[int]:
        """The seats that are still in, in play order."""
        return [seat for seat in range(len(self.names)) if seat not in self.out]

    @property
    def playing(self) -> bool:
        """Whether you are still in a game that is under way."""
        return self.seat is not None and self.seat not in self.out and self.end is None

    @property
    def unreachable(self) -> tuple[int, ...]:
        return self.waiting.seats if self.waiting else ()

    @property
    def paused(self) -> bool:
        return self.waiting is not None and self.waiting.paused

    @property
    def waited(self) -> float:
        """Seconds for which the table has missed the seats in `waiting`."""
        return self._clock() - self._waiting_since if self.waiting else 0.0

    @property
    def seconds_left(self) -> float | None:
        """The countdown of the seats on turn, if they have one."""
        if self._deadline is None or not self.on_turn:
            return None
        return max(self._deadline - self._clock(), 0.0)


def blank_view(clock: Callable[[], float] = time.monotonic) -> TableView:
    """Before the first lobby or game, the default game stands in."""
    view: TableView = wording_of(DEFAULT_GAME).view(house_rules(DEFAULT_GAME), None, clock)
    return view
