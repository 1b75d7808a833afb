"""What a player is told on coming back to a game."""

from protocol import events


class Recapper:
    """Boils a replayed game down to what a returning player needs."""

    def __init__(self) -> None:
        self._start: list[events.Event] = []
        self._deal: list[events.Event] = []  # the latest new one, from which the rounds count
        self._round: list[events.Event] = []
        self._story: list[events.Event] = []

    def add(self, told: list[events.Event]) -> None:
        for event in told:
            if isinstance(event, events.Start):
                self._start = [event]
            elif isinstance(event, events.Round):
                self._round = [event]
                self._deal = [e for e in self._story if isinstance(e, events.NewDeal)] or self._deal
                self._story = [each for each in self._story if isinstance(each, events.Out)]
            elif isinstance(event, events.Out | events.NewDeal | events.RoundEvent):
                self._story.append(event)

    def events(self) -> list[events.Event]:
        story = [events.Recap(tuple(self._story))] if self._story else []
        return [*self._start, *self._deal, *self._round, *story]
