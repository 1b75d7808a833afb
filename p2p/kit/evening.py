"""What one player knows of the evening, which outlives each game's view."""

from collections.abc import Callable

from p2p.frontend import (
    BeReady,
    Between,
    Break,
    Lobby,
    Queued,
    Roster,
    Scores,
    Seated,
    StoodIn,
    Strangers,
    WentHome,
)
from p2p.invocation import command
from protocol.clock import PausableClock
from protocol.errors import IllegalMove
from protocol.evening.events import PlayerState
from protocol.events import Event, Start
from protocol.games import house_rules
from protocol.options import HouseRules


class EveningView:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.you = ""  # empty for a spectator
        self.invitation = ""  # the command that lets a friend in by this seat
        self.has_begun = False  # whether the first lobby is over
        self.scores: Scores | None = None
        self.between: Between | None = None  # None during a game
        self.before: Between | None = None  # what `between` replaced
        self.on_offer: HouseRules | None = None
        self.rest: Break | None = None
        self.stood_in: set[str] = set()  # whose seats bots are playing
        self.strangers: tuple[str, ...] = ()  # who could have your vouch
        self.receipt: WentHome | None = None
        self._answer_by: float | None = None
        self._rest_until = 0.0
        self._is_held = False
        self._table_clock = PausableClock()

    def apply(self, event: Event) -> None:
        self.has_begun |= isinstance(event, Start | Queued | Between | Scores)
        match event:
            case Seated(name, code, address):
                self.you, self.invitation = name, address and command("join", code, "--at", address)
            case Lobby(code, address):
                self.invitation = command("join", code, "--at", address)
            case Roster(you=name):
                self.you = name
            case Start():
                self.between = self.before = self.on_offer = self._answer_by = None
                self.you = self.you if event.seat is None else event.seats[event.seat]
            case Scores():
                self.scores = event
            case Between():
                self.before, self.between, self.you = self.between, event, event.you
                self.on_offer = house_rules(event.game, event.rules)
                self._answer_by = self.deadline(event.seconds)
            case Break():
                self.rest = event if event.seconds else None
                self._rest_until = self._clock() + event.seconds
                self._stop_or_start()
            case Strangers(names):
                self.strangers = names
            case WentHome():
                self.receipt = event
            case StoodIn():
                (self.stood_in.add if event.playing else self.stood_in.discard)(event.name)

    def hold(self, is_held: bool) -> None:
        self._is_held = is_held
        self._stop_or_start()

    def _stop_or_start(self) -> None:
        self._table_clock.pause(bool(self.rest) or self._is_held, self._clock())

    def _table_time(self) -> float:
        """Every countdown runs by this, which stands still during a break."""
        return self._table_clock.read(self._clock())

    def deadline(self, seconds: float | None) -> float | None:
        return None if seconds is None else self._table_time() + seconds

    def left_until(self, deadline: float | None) -> float | None:
        return None if deadline is None else max(deadline - self._table_time(), 0.0)

    @property
    def seconds_to_answer(self) -> float | None:
        return self.left_until(self._answer_by)

    @property
    def rest_left(self) -> float:
        return max(self._rest_until - self._clock(), 0.0)

    @property
    def states(self) -> dict[str, PlayerState]:
        return {each.name: each.state for each in self.between.players} if self.between else {}

    @property
    def is_asked(self) -> bool:
        """Whether the table is waiting for your answer to the offer."""
        return self.states.get(self.you) == "choosing"

    @property
    def is_new_offer(self) -> bool:
        return not (self.before and self.between and self.before.offer == self.between.offer)

    def acceptance(self, is_fresh: bool) -> BeReady:
        """Of the offer on show. `is_fresh` says that it came too lately to have been read."""
        assert self.between
        if is_fresh and self.between.proposer:
            raise IllegalMove("the offer has only just changed; look, then accept it again")
        return BeReady(self.between.offer)

    @property
    def is_short(self) -> bool:
        """Everyone has answered, and no game has come of it."""
        return self.between is not None and "choosing" not in self.states.values()

    @property
    def has_payments(self) -> bool:
        """Whether you have something to settle with another person."""
        payments = self.scores.payments if self.scores else ()
        return any(self.you in (each.payer, each.to) for each in payments)

    @property
    def may_go_home(self) -> bool:
        """Between games, after playing with other people."""
        if not (self.between and self.scores and self.you in self.scores.names):
            return False
        others = (each for each in self.between.players if each.name != self.you)
        return self.has_payments or any(not each.run_by for each in others)

    @property
    def has_stand_in(self) -> bool:
        return self.you in self.stood_in
