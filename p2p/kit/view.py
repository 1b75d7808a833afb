"""What one player knows of the table, folded from the events that they were shown."""

from collections.abc import Callable, Iterator

from p2p.frontend import Between, Lobby, Missed, Roster, Scores
from p2p.kit.evening import EveningView
from protocol import events
from protocol.dice import Dice
from protocol.events import Event
from protocol.games import house_rules
from protocol.options import HouseRules

_PLAY = events.Round | events.RoundEvent | events.Recap | events.Prompt | events.Out


class TableView:
    """One game, which each game's subclass follows in its own way. `after` starts the next."""

    def __init__(
        self,
        rules: HouseRules,
        start: events.Start | None,
        clock: Callable[[], float],
        view_of: Callable[[str], type["TableView"]],
    ) -> None:
        self._view_of = view_of  # the subclass for each game, by its name
        self._clock = clock
        self.lobby: Lobby | None = None
        self.roster: Roster | None = None
        self.evening = EveningView(clock)
        self.scores: Scores | None = None  # once this game has ended
        self.start = start
        self.rules = rules
        self.names: tuple[str, ...] = start.seats if start else ()
        self.seat: int | None = start.seat if start else None
        self.out: dict[int, events.OutReason] = {}
        self.faults: list[events.Fault] = []
        self.end: events.End | None = None
        self.seen: list[Event] = []  # against your own bots alone: the game so far, for a hint
        self.ended_before: TableView | None = None  # the latest earlier game that ended
        self.prompt: events.Prompt | None = None
        # Nothing in the log says whose move was a safe one, so only its own seat knows.
        self.is_by_clock = False  # whether the clock answered the latest prompt
        self.clock_rounds: tuple[int, ...] = ()  # the round of each move that it made
        self.on_turn: tuple[int, ...] = ()  # seats that have yet to choose
        self.waiting: events.Waiting | None = None  # None unless someone is missed
        self.missed: Missed | None = None  # while the table asks whether to play on
        self._plays_on_at: float | None = None
        self._deadline: float | None = None
        self._grace_ends: float | None = None
        self._waiting_since = 0.0
        self._new_round(events.Round(0, ()))

    def _new_round(self, event: events.Round) -> None:
        self.round = event.round
        self.dice: Dice = event.dice  # your hand now

    def after(self, event: Event) -> "TableView":
        """The view with `event` applied: this one, or a new one if the event brings a game."""
        view = self
        match event:
            case events.Start():
                view = self._next(house_rules(event.game, event.rules), event)
            case Roster() | Between() if self.start is None:
                view = self._next(house_rules(event.game, event.rules), None)
                view.waiting, view._grace_ends = self.waiting, self._grace_ends
                view._waiting_since = self._waiting_since
        view.evening.apply(event)
        view._apply(event)
        if isinstance(event, _PLAY) and view.has_only_your_bots:
            view.seen.append(event)
        return view

    def retold(self, recap: events.Recap) -> Iterator[tuple[Event, "TableView"]]:
        """Each event of the rounds before a resume, with a view as it was then."""
        view = self._view_of(self.rules.game)(self.rules, self.start, self._clock, self._view_of)
        for event in recap.earlier:
            view._apply(event)
            yield event, view

    def _next(self, rules: HouseRules, start: events.Start | None) -> "TableView":
        view = self._view_of(rules.game)(rules, start, self._clock, self._view_of)
        view.lobby, view.roster, view.evening = self.lobby, self.roster, self.evening
        view.ended_before, self.ended_before = self.last_ended, None
        return view

    def _apply(self, event: Event) -> None:
        match event:
            case Lobby():
                self.lobby = event
            case Roster():
                self.roster = event
            case Scores() if self.end:
                self.scores = event
            case events.Round():
                self._new_round(event)
            case events.Recap():
                for earlier in event.events:
                    self._apply(earlier)
            case events.Prompt():
                self.prompt, self.dice, self.is_by_clock = event, event.dice, False
            case events.Closed() if self.prompt and self.prompt.id == event.id:
                self.prompt, self.is_by_clock = None, event.why == "timed-out"
                self.clock_rounds += (self.round,) * self.is_by_clock
            case events.Turn():
                self.on_turn = event.seats
                self._deadline = self.evening.deadline(event.seconds)
            case events.Waiting():
                self.waiting = event if event.seats or event.names else None
                self._waiting_since = self._clock() - event.waited
                self._grace_ends = self.evening.deadline(event.seconds)
            case Missed():
                self.missed = event if event.names else None
                self._plays_on_at = self.evening.deadline(event.seconds)
            case events.Out():
                self._leave(event)
            case events.Fault():
                self.faults.append(event)
            case events.End():
                self.end = event
                self.prompt, self.waiting, self.missed, self.on_turn = None, None, None, ()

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
        return self.evening.left_until(self._deadline) if self.on_turn else None

    @property
    def grace_left(self) -> float | None:
        """Until the table goes on without someone whom it misses, if that clock is running."""
        return self.evening.left_until(self._grace_ends) if self.waiting else None

    @property
    def patience_left(self) -> float | None:
        """Until the table plays on without those in `missed`, whatever anyone answers."""
        return self.evening.left_until(self._plays_on_at) if self.missed else None

    @property
    def is_asked_to_play_on(self) -> bool:
        if self.missed is None or self.seat is None:
            return False
        return self.name(self.seat) not in (*self.missed.names, *self.missed.agreed)

    @property
    def is_under_way(self) -> bool:
        return self.start is not None and self.end is None

    @property
    def last_ended(self) -> "TableView | None":
        return self if self.end else self.ended_before

    @property
    def has_only_your_bots(self) -> bool:
        """Whether everyone else in this game is a bot that runs on your machine."""
        if self.start is None or self.seat is None:
            return False
        return self.start.run_by.count(self.name(self.seat)) == len(self.names) - 1

    @property
    def has_hints(self) -> bool:
        return self.playing and self.has_only_your_bots

    @property
    def may_skip(self) -> bool:
        """Whether you are out, and nobody else would miss the rest of the game."""
        return self.is_under_way and not self.playing and self.has_only_your_bots

    @property
    def plays_on_without_you(self) -> bool:
        """Your own bots stop with you, and one other seat alone can vote nobody out."""
        if self.start is None or self.seat is None or not self.playing or self.paused:
            return False
        return sum(owner != self.name(self.seat) for owner in self.start.run_by) > 2

    @property
    def current_rules(self) -> HouseRules:
        """Between games those on offer, and otherwise the game's."""
        return self.evening.on_offer or self.rules
