"""What one player knows of a game of Underground Movement."""

from p2p.games.underground.tally import cup_words, implied
from p2p.kit.view import TableView
from protocol import events
from protocol.events import Event
from protocol.games.underground.events import CallSettled, Cup, Passed, Rolled
from protocol.games.underground.options import UndergroundRules
from protocol.games.underground.rules import last_round, together
from protocol.ring import left_of, right_of


class PassingView(TableView):
    rules: UndergroundRules

    first_round = 1  # of the latest deal
    calls: tuple[CallSettled, ...] = ()  # of the whole game
    sent: tuple[Passed, ...] = ()  # this and the next: since the latest deal
    received: tuple[Cup, ...] = ()

    def _new_round(self, event: events.Round) -> None:
        super()._new_round(event)
        self.passed: Passed | None = None
        self.cup: Cup | None = None

    def _apply(self, event: Event) -> None:
        if isinstance(event, events.Recap) and event.earlier:
            self._recall(event.earlier)
        super()._apply(event)
        match event:
            case CallSettled() if event not in self.calls:
                self.calls += (event,)
            case Passed():
                self.passed, self.dice = event, event.kept
                self.sent = (*(old for old in self.sent if old.round < event.round), event)
            case Cup():
                self.cup = event
                self.received = (*(old for old in self.received if old.round < event.round), event)
                self.dice = together(self.passed.kept if self.passed else self.dice, event.dice)
            case Rolled():
                self.dice = event.dice
            case events.NewDeal():
                self.first_round, self.sent, self.received = event.round, (), ()
                self.passed = self.cup = None

    def _recall(self, earlier: tuple[Event, ...]) -> None:
        self.calls = tuple(each for each in earlier if isinstance(each, CallSettled))
        cups = [e for e in earlier if isinstance(e, Passed | Cup) and e.round >= self.first_round]
        self.sent = tuple(each for each in cups if isinstance(each, Passed))
        self.received = tuple(each for each in cups if isinstance(each, Cup))

    @property
    def last_round(self) -> int:
        """After which the game is a draw."""
        return last_round(self.rules, self.first_round)

    @property
    def count(self) -> str:
        """What the cups imply about the latest one's sender, once that could matter."""
        if not self.cup or self.cup.void or self.cup.round == self.first_round:
            return ""
        sender = self.name(self.cup.sender)
        return implied(self.rules, sender, self.sent, self.received, self.first_round)

    def round_so_far(self) -> list[str]:
        lines = []
        for own in self.sent:
            line = f"Round {own.round}: you passed {cup_words(own.dice)} to {self.name(own.to)}"
            for cup in (cup for cup in self.received if cup.round == own.round):
                dice = "no usable cup" if cup.void else cup_words(cup.dice)
                line += f", and got {dice} from {self.name(cup.sender)}"
            lines.append(f"{line}.")
        return [*lines, self.count] if self.count else lines

    @property
    def left(self) -> int | None:
        """The seat that gets your cup."""
        return left_of(self.seat, self.players) if self.seat in self.players else None

    @property
    def right(self) -> int | None:
        """The seat whose cup you get."""
        return right_of(self.seat, self.players) if self.seat in self.players else None
