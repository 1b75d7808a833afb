"""What one player knows of a game of Underground Movement."""

from p2p.ui.view import TableView
from protocol import events
from protocol.events import Event
from protocol.games.underground.events import Cup, Passed, Rolled
from protocol.games.underground.options import UndergroundRules
from protocol.games.underground.rules import together
from protocol.ring import left_of, right_of


class PassingView(TableView):
    rules: UndergroundRules

    def _new_round(self, event: events.Round) -> None:
        super()._new_round(event)
        self.passed: Passed | None = None
        self.cup: Cup | None = None

    def _apply(self, event: Event) -> None:
        super()._apply(event)
        match event:
            case Passed():
                self.passed, self.dice = event, event.kept
            case Cup():
                self.cup = event
                self.dice = together(self.passed.kept if self.passed else self.dice, event.dice)
            case Rolled():
                self.dice = event.dice

    @property
    def left(self) -> int | None:
        """The seat that gets your cup."""
        return left_of(self.seat, self.players) if self.seat in self.players else None

    @property
    def right(self) -> int | None:
        """The seat whose cup you get."""
        return right_of(self.seat, self.players) if self.seat in self.players else None
