"""A bot that plays a person's seat, from when they hand it over until they take it back."""

from p2p.bots.seat import BotSeat
from protocol.evening.events import StoodIn
from protocol.events import Closed, End, Event, Prompt, Recap, Start
from protocol.seat.recap import Recapper


class StandInSeat(BotSeat):
    """Until it is needed it only keeps the round's story, so that it costs nothing."""

    stays = True  # as far as it is concerned

    def __init__(self, level: str, pace: float) -> None:
        super().__init__(level, pace)
        self._is_playing = False
        self._story = Recapper()
        self._open_prompt: Prompt | None = None

    def show(self, event: Event) -> None:
        if isinstance(event, Start):
            self._story = Recapper()
        self._story.add(list(event.events) if isinstance(event, Recap) else [event])
        if isinstance(event, Prompt | Closed | Start | End):
            self._open_prompt = event if isinstance(event, Prompt) else None
        if isinstance(event, StoodIn) and event.you:
            self._is_playing = event.playing
            self._set_prompt(None)
            for earlier in (*self._story.events(), self._open_prompt) if event.playing else ():
                if earlier:
                    super().show(earlier)
        elif self._is_playing:
            super().show(event)
