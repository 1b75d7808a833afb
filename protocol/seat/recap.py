"""What a player is told on coming back to a game."""

from collections import deque
from itertools import dropwhile

from protocol import events

# Of the rounds before the current one, so that a long game does not make a huge line of JSON.
MOST_EARLIER = 300


class Recapper:
    """Boils a replayed game down to what a returning player needs."""

    def __init__(self) -> None:
        self._start: list[events.Event] = []
        self._deal: list[events.Event] = []  # the latest new one, from which the rounds count
        self._round: list[events.Event] = []
        self._story: list[events.Event] = []
        self._earlier: deque[events.Event] = deque(maxlen=MOST_EARLIER)
        self._since_round: list[events.Event] = []

    def add(self, told: list[events.Event]) -> None:
        for event in told:
            if isinstance(event, events.Start):
                self._start = [event]
            elif isinstance(event, events.Round):
                self._earlier += (*self._round, *self._since_round)
                self._round, self._since_round = [event], []
                self._deal = [e for e in self._story if isinstance(e, events.NewDeal)] or self._deal
                self._story = [each for each in self._story if isinstance(each, events.Out)]
            elif isinstance(event, events.Out | events.NewDeal | events.RoundEvent):
                self._story.append(event)
                self._since_round.append(event)

    def events(self) -> list[events.Event]:
        earlier = tuple(dropwhile(lambda each: not isinstance(each, events.Round), self._earlier))
        story = [events.Recap(tuple(self._story), earlier)] if self._story or earlier else []
        return [*self._start, *self._deal, *self._round, *story]
