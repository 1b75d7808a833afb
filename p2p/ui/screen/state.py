"""Everything that the full-screen table shows: the game, and what the player has opened."""

import math
from collections import deque
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any

from p2p.frontend import Lobby, Note, Roster
from p2p.games import screen_of
from p2p.games.interface import GameScreen
from p2p.phrases import listed
from p2p.ui import wording
from p2p.ui.screen.draft import Draft
from p2p.ui.view import TableView, blank_view
from protocol import events
from protocol.events import Event

# A key that was pressed this soon after the screen changed was meant for what was there before.
GUARD_SECONDS = 0.6
READING_SECONDS = 9.0
FIRST_READING_SECONDS = 30.0
HURRIED_SECONDS = 5.0  # when another card is waiting
LOG_KEPT = 300
CARDS_KEPT = 3


@dataclass(frozen=True)
class Card:
    """An event that covers the table until it has been read, while play goes on behind it."""

    event: events.Start | events.Settled | events.End
    view: TableView  # as it was then


@dataclass(frozen=True)
class LogEntry:
    event: Event
    words: str
    when_hidden: str = ""  # in place of words that show your dice
    is_heading: bool = False


class TableState:
    def __init__(self, read_input: bool, clock: Callable[[], float]) -> None:
        self.read_input = read_input
        self.clock = clock
        self.view = blank_view(clock)
        self.log: deque[LogEntry] = deque(maxlen=LOG_KEPT)
        self.draft: Draft | None = None
        self.card: Card | None = None
        self.last_call: Card | None = None
        self._next_cards: deque[Card] = deque(maxlen=CARDS_KEPT)
        self._card_since = 0.0
        self._answered: int | None = None
        self._steady_at = math.inf
        self.changes = 0  # how often what a move would answer has changed
        self.draft_touched = False

        self._notice, self._notice_until = "", 0.0
        self.dice_hidden = False
        self.odds_shown = False
        self.rules_shown = False
        self.quitting = False
        self.resigned = False
        self.wants_rematch = False
        self.chosen_guest: str | None = None
        self.sheet_scroll = 0  # lines from the top
        self.log_scroll = 0  # lines from the bottom

    def apply(self, event: Event) -> None:
        if isinstance(event, events.Start):
            self._leave_game()
        first_game = self.view.start is None
        self.view = self.view.after(event)
        self._log(event)
        match event:
            case events.Start() if first_game and self.view.playing and self.read_input:
                self.show_card(Card(event, copy(self.view)))
            case events.Recap():
                self._clear_cards()
            case events.Round() if event.round > 1 and self._is_welcoming:
                self._next_card()  # a resumed game, or one that has moved on
            case events.Settled():
                self.last_call, self.notice = Card(event, copy(self.view)), ""
                self.show_card(self.last_call)
            case events.Prompt():
                self.draft, self._answered = self.game.new_draft(event, self.view), None
                self.unsettle()
            case events.RoundEvent() | events.Round():
                self.unsettle()
            case events.Closed(why="timed-out") | Note() | events.Fault() | events.Error():
                self.notice = " ".join(wording.describe(event, self.view))
                if isinstance(event, events.Error):
                    self._answered, self.wants_rematch = None, False
            case events.End():
                self.quitting, self.notice, self.sheet_scroll = False, "", 0

    def _leave_game(self) -> None:
        view = self.view
        if view.end and not self.wants_rematch:
            self.show_card(Card(view.end, copy(view)))
        view.scores = self.last_call = None
        self.wants_rematch, self.notice = False, ""

    def _log(self, event: Event) -> None:
        match event:
            case events.Recap():
                for earlier in event.events:
                    self._log(earlier)
                return
            case Lobby() | Roster():
                return
            case events.Round():
                self.log.append(LogEntry(event, f"Round {event.round}", is_heading=True))
                lines = wording.describe(event, self.view)[1:]
            case events.Start():
                lines = wording.describe(event, self.view)[:1]
            case events.Settled():
                call, *rest = wording.describe(event, self.view)
                lines = [call, *rest[-1:]]
            case events.Waiting() if self.view.waiting:
                lines = [f"No word from {listed(event.names or map(self.view.name, event.seats))}."]
            case events.End():
                lines = [wording.outcome(event, self.view)]
            case _:
                lines = wording.describe(event, self.view)
        is_refusal = isinstance(event, events.Error)
        hidden = "A move was refused." if is_refusal else self.game.when_hidden.get(type(event), "")
        self.log.extend(LogEntry(event, line, hidden) for line in lines)

    @property
    def game(self) -> GameScreen[Any]:
        return screen_of(self.view.rules.game)

    @property
    def _is_welcoming(self) -> bool:
        return self.card is not None and isinstance(self.card.event, events.Start)

    @property
    def notice(self) -> str:
        return self._notice if self.clock() < self._notice_until else ""

    @notice.setter
    def notice(self, words: str) -> None:
        self._notice, self._notice_until = words, self.clock() + READING_SECONDS

    @property
    def prompt(self) -> events.Prompt | None:
        """The prompt that the player can still answer."""
        prompt = self.view.prompt
        return prompt if prompt and self.read_input and prompt.id != self._answered else None

    @property
    def open_draft(self) -> Draft | None:
        return self.draft if self.prompt else None

    @property
    def has_seat(self) -> bool:
        """Whether the person at this screen decides for a seat, even one that is out."""
        return self.read_input and self.view.seat is not None

    @property
    def may_rematch(self) -> bool:
        scores = self.view.scores
        over = scores is not None and scores.match_over
        return over and self.has_seat and not self.wants_rematch

    @property
    def may_talk(self) -> bool:
        return self.has_seat and not self.quitting

    def mark_answered(self, prompt: events.Prompt) -> None:
        self._answered = prompt.id

    def unsettle(self) -> None:
        """Holds back calls until the change has been drawn, and seen."""
        self.changes += 1
        self.draft_touched = False
        self._steady_at = math.inf

    def drawn(self, changes: int) -> None:
        """The terminal now shows the state as it was after so many `changes`."""
        if changes == self.changes and self._steady_at == math.inf:
            self._steady_at = self.clock() + GUARD_SECONDS

    def was_steady(self, at: float) -> bool:
        return at >= self._steady_at

    def show_card(self, card: Card) -> None:
        self._next_cards.append(card)
        if self.card is None:
            self._next_card()

    def dismiss_card(self, at: float) -> None:
        if at >= self._card_since + GUARD_SECONDS:
            self._next_card()

    def expire_card(self) -> None:
        if self.card and self.clock() >= self._card_since + self._reading_time():
            self._next_card()

    def _reading_time(self) -> float:
        if self._is_welcoming:
            seconds = FIRST_READING_SECONDS
        else:
            seconds = HURRIED_SECONDS if self._next_cards else READING_SECONDS
        # Reading must leave most of a short turn for the move.
        if self.prompt and self.prompt.turn and self.view.rules.turn:
            return min(seconds, self.view.rules.turn / 3)
        return seconds

    def _next_card(self) -> None:
        self.card = self._next_cards.popleft() if self._next_cards else None
        self._card_since, self.sheet_scroll = self.clock(), 0
        self.unsettle()

    def _clear_cards(self) -> None:
        self._next_cards.clear()
        self._next_card()
