"""What one player knows of the table, folded from the events that they were shown."""

import time
from collections import deque
from collections.abc import Callable

from p2p.frontend import Lobby, Roster, Scores
from protocol import events
from protocol.dice import Dice
from protocol.events import Event
from protocol.games import house_rules
from protocol.games.liars_dice.events import BidMade, Showdown
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.options import LIARS_DICE
from protocol.games.liars_dice.rules import lowest_bid
from protocol.games.underground.events import CallSettled, Cup, Passed, Rolled
from protocol.games.underground.rules import together
from protocol.options import HouseRules
from protocol.ring import left_of, right_of

CHAT_KEPT = 200


class TableView:
    """Holds one game at a time, so that a long evening takes no more memory than a short one."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self.lobby: Lobby | None = None
        self.roster: Roster | None = None
        self.scores: Scores | None = None
        self.chat: deque[tuple[str, str]] = deque(maxlen=CHAT_KEPT)  # name and text
        self._new_game(None)

    def _new_game(self, start: events.Start | None) -> None:
        self.start = start
        # Before the first lobby or game, these are only a stand-in.
        self.rules: HouseRules = (
            house_rules(start.game, start.rules) if start else house_rules(LIARS_DICE)
        )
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
        self.counts: tuple[int, ...] = getattr(event, "counts", ())  # Liar's Dice only
        self.opener = getattr(event, "opener", None)
        self.bids: list[BidMade] = []
        self.showdown: Showdown | None = None
        self.passed: Passed | None = None
        self.cup: Cup | None = None
        self.calls: list[CallSettled | events.Lapsed] = []

    def apply(self, event: Event) -> None:
        match event:
            case Lobby():
                self.lobby = event
            case Roster():
                self.roster = event
                self.rules = house_rules(event.game, event.rules)
            case Scores():
                self.scores = event
            case events.Start():
                self._new_game(event)
            case events.Round():
                self._new_round(event)
            case events.Recap():
                for earlier in event.events:
                    self.apply(earlier)
            case events.Prompt():
                self.prompt, self.dice = event, event.dice
            case events.Closed() if self.prompt and self.prompt.id == event.id:
                self.prompt = None
            case events.Turn():
                self.on_turn = event.seats
                self._deadline = None if event.seconds is None else self._clock() + event.seconds
            case BidMade():
                self.bids.append(event)
            case Showdown():
                self.showdown = event
                self._set_count(event.loser, self.count(event.loser) - 1)
                self.on_turn = ()
            case Passed():
                self.passed, self.dice = event, event.kept
            case Cup():
                self.cup = event
                self.dice = together(self.passed.kept if self.passed else self.dice, event.dice)
            case Rolled():
                self.dice = event.dice
            case CallSettled() | events.Lapsed():
                self.calls.append(event)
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
        self._set_count(event.seat, 0)
        self.on_turn = tuple(seat for seat in self.on_turn if seat != event.seat)
        if event.seat == self.seat:
            self.dice, self.prompt = (), None

    def _set_count(self, seat: int, count: int) -> None:
        self.counts = tuple(
            max(count, 0) if other == seat else old for other, old in enumerate(self.counts)
        )

    def name(self, seat: int) -> str:
        return self.names[seat]

    def count(self, seat: int) -> int:
        """How many dice a seat holds in Liar's Dice, where that is public."""
        return self.counts[seat] if self.counts else 0

    @property
    def is_liars_dice(self) -> bool:
        return self.rules.game == LIARS_DICE

    @property
    def players(self) -> list[int]:
        """The seats that are still in, in play order."""
        return [seat for seat in range(len(self.names)) if seat not in self.out]

    @property
    def playing(self) -> bool:
        """Whether you are still in a game that is under way."""
        return self.seat is not None and self.seat not in self.out and self.end is None

    @property
    def total(self) -> int:
        return sum(self.counts)

    @property
    def standing(self) -> Bid | None:
        return Bid(self.bids[-1].amount, self.bids[-1].face) if self.bids else None

    @property
    def lowest_bid(self) -> Bid | None:
        return lowest_bid(self.rules, self.standing, self.total)

    @property
    def left(self) -> int | None:
        """The seat that gets your cup."""
        return left_of(self.seat, self.players) if self.seat in self.players else None

    @property
    def right(self) -> int | None:
        """The seat whose cup you get."""
        return right_of(self.seat, self.players) if self.seat in self.players else None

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
