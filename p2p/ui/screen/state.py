"""Everything that the full-screen table shows: the game, and what the player has opened."""

import math
from collections import deque
from collections.abc import Callable
from copy import copy
from typing import Any, Literal, TypeAlias

from p2p.frontend import Between, Break, Missed, Note, Queued, StoodIn
from p2p.games import blank_view, screen_of, wording_of
from p2p.kit.interface import GameScreen
from p2p.kit.screen.draft import Draft
from p2p.kit.view import TableView
from p2p.ui import wording
from p2p.ui.past_game import Shelf
from p2p.ui.screen.cards import Card, Story
from p2p.ui.screen.log_entries import LogEntry, entries_for
from protocol import events
from protocol.events import Event

# A key that was pressed this soon after the screen changed was meant for what was there before.
GUARD_SECONDS = 0.6
READING_SECONDS = 9.0
FIRST_READING_SECONDS = 30.0
HURRIED_SECONDS = 5.0  # when another card is waiting
LOG_KEPT = 300
CARDS_KEPT = 3

Sheet: TypeAlias = Literal["", "rules", "scores", "keys"]


class TableState:
    def __init__(
        self,
        read_input: bool,
        clock: Callable[[], float],
        bell: bool = True,
        shelf: Shelf | None = None,
    ) -> None:
        self.shelf = shelf or Shelf()
        self.read_input = read_input
        self.has_bell = bell
        self.bell_is_due = False
        self.clock = clock
        self.view = blank_view(clock)
        self.log: deque[LogEntry] = deque(maxlen=LOG_KEPT)
        self.draft: Draft | None = None
        self.card: Card | None = None
        self.calls: list[Card] = []  # this game's, since we came to it
        self.has_missed_calls = False  # whether only the saved game holds its first rounds
        self.is_recalling = False  # whether the card is a call that was asked for again
        self.is_looking_back = False
        self.story_is_due: TableView | None = None
        self._story: Card | None = None  # until the result that it follows is shown
        self._next_cards: deque[Card] = deque(maxlen=CARDS_KEPT)
        self._card_since = 0.0
        self._answered: int | None = None
        self._steady_at = math.inf
        self.changes = 0  # how often what a move would answer has changed
        self.draft_touched = False

        self._notice, self._notice_until = "", 0.0
        self.is_news = False  # whether the notice only tells, and refuses nothing
        self.dice_hidden = False
        self._is_hidden_for_break = False
        self.odds_shown = False
        self.sheet: Sheet = ""  # opened by the player
        self.quitting = False
        self.resigned = False
        self.leaves_on_break = False  # once the break that we have asked for has begun
        self.is_skipping = False
        self.next_answer = ""  # given during a game that we only watch
        self._games_explained: set[str] = set()
        self._result_is_shown = False
        self.chosen_guest: str | None = None
        self.sheet_scroll = 0  # lines from the top
        self.log_scroll = 0  # lines from the bottom

    def apply(self, event: Event) -> None:
        if isinstance(event, events.Start):
            self._leave_game()
        if isinstance(event, events.Round) and not self.view.round:
            self.has_missed_calls = event.round > 1 and self.shelf.folder is not None
        was_asked, awaited = self.view.evening.is_asked, _awaited(self.view)
        self.view = self.view.after(event)
        evening = self.view.evening
        if isinstance(event, events.Recap) and event.earlier:
            self._recall_rounds(event)
        # A wait is told again whenever its countdown changes, and needs only one line.
        if not (isinstance(event, events.Waiting) and _awaited(self.view) == awaited):
            self.log.extend(entries_for(event, self.view))
        if isinstance(event, Break):
            self._cover_dice(is_on_break=event.seconds > 0)
        match event:
            case events.Start() if self.view.playing and self.read_input:
                if event.game not in self._games_explained:
                    self.show_card(Card(event, copy(self.view)))
                self._games_explained.add(event.game)
            case Between():
                self._show_result()
                self.bell_is_due |= evening.is_asked and not was_asked and self.has_seat
                if evening.is_new_offer:
                    self.unsettle()
            case StoodIn(you=True):
                self.unsettle()
            case Queued() | Break() | StoodIn() | Note():
                self.tell(" ".join(wording.describe(event, self.view)))
            case events.Recap():
                self.clear_cards()
            case Missed():
                self.bell_is_due |= self.may_play_on and not event.agreed
            case events.NewDeal():
                self.tell(" ".join(wording.describe(event, self.view)))
            case events.Round() if event.round > 1 and self._is_welcoming:
                self._next_card()  # a resumed game, or one that has moved on
            case events.Settled():
                self.notice = ""
                self.calls.append(Card(event, copy(self.view)))
                if not self.is_skipping:
                    self.show_card(self.calls[-1])
            case events.Prompt():
                self.draft, self._answered = self.game.new_draft(event, self.view), None
                self.bell_is_due |= event.turn and self.prompt is not None
                self.unsettle()
            case events.RoundEvent() | events.Round():
                self.unsettle()
            case events.Closed(why="timed-out") | events.Fault() | events.Error():
                self.notice = " ".join(wording.describe(event, self.view))
                if isinstance(event, events.Error):
                    self._answered, self.leaves_on_break, self.next_answer = None, False, ""
            case events.End():
                self.quitting, self.notice, self.sheet_scroll = False, "", 0
                if wording_of(self.view.rules.game).has_story:
                    self.story_is_due = self.view

    def _recall_rounds(self, recap: events.Recap) -> None:
        """They belong before the round that the log has just begun."""
        latest: list[LogEntry] = []
        while self.log and not isinstance(self.log[-1].event, events.Start):
            latest.insert(0, self.log.pop())
        for event, then in self.view.retold(recap):
            self.log.extend(entries_for(event, then))
            if isinstance(event, events.Settled):
                self.calls.append(Card(event, copy(then)))
        self.log.extend(entry for entry in latest if entry.event not in recap.earlier)

    def _cover_dice(self, is_on_break: bool) -> None:
        """People get up during a break, and walk past each other's screens."""
        if is_on_break and not self.dice_hidden:
            self.dice_hidden = self._is_hidden_for_break = True
        elif self._is_hidden_for_break and not is_on_break:
            self.dice_hidden = self._is_hidden_for_break = False

    def _show_result(self) -> None:
        """Once something else takes its place, the result becomes a card."""
        if self.view.end and not self._result_is_shown:
            self._result_is_shown = True
            self.show_card(Card(self.view.end, copy(self.view)))
        if self._story:
            self.show_card(self._story)
            self._story = None

    def show_story(self, lines: list[str], ended: TableView) -> None:
        self._story = Card(Story(tuple(lines)), ended) if lines else None
        if self._result_is_shown or ended is not self.view:
            self._show_result()

    def _leave_game(self) -> None:
        self._show_result()
        self.calls, self.chosen_guest, self.has_missed_calls = [], None, False
        self._result_is_shown = self.is_skipping = False
        self.notice = self.next_answer = ""
        self.quitting = False

    @property
    def game(self) -> GameScreen[Any]:
        return screen_of(self.view.rules.game)

    @property
    def _is_welcoming(self) -> bool:
        return self.card is not None and isinstance(self.card.event, events.Start)

    @property
    def _shows_story(self) -> bool:
        return self.card is not None and isinstance(self.card.event, Story)

    @property
    def notice(self) -> str:
        return self._notice if self.clock() < self._notice_until else ""

    @notice.setter
    def notice(self, words: str) -> None:
        self._notice, self._notice_until = words, self.clock() + READING_SECONDS
        self.is_news = False

    def tell(self, news: str) -> None:
        self.notice = news
        self.is_news = True

    def tell_at_length(self, news: str) -> None:
        """For an answer that the player asked for. It stays until their next key."""
        self.tell(news)
        self._notice_until = self.clock() + FIRST_READING_SECONDS
        self._card_since = self.clock() - GUARD_SECONDS

    @property
    def prompt(self) -> events.Prompt | None:
        """The prompt that the player can still answer."""
        prompt = self.view.prompt
        is_ours = self.read_input and not self.view.evening.has_stand_in
        return prompt if prompt and is_ours and prompt.id != self._answered else None

    @property
    def open_draft(self) -> Draft | None:
        return self.draft if self.prompt else None

    @property
    def has_seat(self) -> bool:
        """Whether the person at this screen decides for a seat, even one that is out."""
        return self.read_input and bool(self.view.evening.you)

    @property
    def only_watches(self) -> bool:
        """Whether the player has a place at the table, but not in the game that is on."""
        return self.has_seat and self.view.is_under_way and self.view.seat is None

    @property
    def may_play_again(self) -> bool:
        """Whether the result on show is all that one needs to see, to accept the offer."""
        evening = self.view.evening
        if self.card is None or not isinstance(self.card.event, events.End | Story):
            return False
        return evening.on_offer == self.card.view.rules and evening.is_asked and self.has_seat

    @property
    def game_just_ended(self) -> TableView | None:
        """The saved game whose end is on show, though the next may have begun behind it."""
        view = self.card.view if self.card and self.card.view.end else self.view
        return view if view.end and self.shelf.folder else None

    @property
    def game_to_open(self) -> TableView | None:
        """In play, only from a call's card: the game may have its own use for the key."""
        view = self.card.view if self.card else self.view
        is_free = not self._is_welcoming if self.card else not view.playing
        return view if is_free and view.start and self.shelf.folder else None

    @property
    def may_review(self) -> bool:
        return self.game_just_ended is not None and self.game_just_ended.seat is not None

    @property
    def story_is_next(self) -> bool:
        return bool(self._next_cards) and isinstance(self._next_cards[0].event, Story)

    @property
    def may_skip(self) -> bool:
        return self.view.may_skip and self.has_seat and not self.is_skipping

    @property
    def may_give_up(self) -> bool:
        view = self.view
        is_held = view.evening.rest and view.is_under_way and view.rules.stake
        return self.has_seat and (view.paused or self.only_watches) and not is_held

    @property
    def may_play_on(self) -> bool:
        return self.has_seat and self.view.is_asked_to_play_on

    @property
    def has_chosen_own_bot(self) -> bool:
        evening = self.view.evening
        players = evening.between.players if evening.between else ()
        return any(
            each.name == self.chosen_guest and each.run_by == evening.you for each in players
        )

    @property
    def holds_the_game(self) -> bool:
        """Against your own bots alone, nobody minds how long you read."""
        view, evening = self.view, self.view.evening
        looks_back = self.is_looking_back or self.is_recalling or self._shows_story
        if not (self.has_seat and view.has_only_your_bots):
            return False
        if evening.between:
            players = evening.between.players
            return looks_back and all(evening.you in (each.name, each.run_by) for each in players)
        return view.playing and (looks_back or self._is_welcoming or self.sheet == "rules")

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

    def recall(self, step: int) -> None:
        """Shows the last call again or, from a call's card, the one that is `step` away."""
        if self.card in self.calls or (self.card is None and self.calls):
            at = self.calls.index(self.card) + step if self.card else -1
            self.card = self.calls[at % len(self.calls)]
            self.sheet, self.sheet_scroll, self.is_recalling = "", 0, True
            self._card_since = self.clock() - GUARD_SECONDS
            self.unsettle()

    def read_afresh(self) -> None:
        """Back from another screen, whose last key must not count here."""
        self._card_since = self.clock()
        self.unsettle()

    def dismiss_card(self, at: float) -> None:
        if at >= self._card_since + GUARD_SECONDS:
            self._next_card()

    def expire_card(self) -> None:
        is_long = self._is_welcoming or self.is_recalling or self._shows_story
        is_idle = self.view.end and not self._is_welcoming
        if self.is_looking_back or (is_long and (self.holds_the_game or is_idle)):
            return
        while self.card and self.clock() >= self._card_since + self._reading_time():
            self._next_card()

    def _reading_time(self) -> float:
        is_of_last_game = self.card is not None and self.card.view.start is not self.view.start
        if is_of_last_game and self.view.seat is None:
            # Nobody may be at a spectator's keyboard, so it gets the last call and the result.
            is_last = not any(isinstance(each.event, events.Settled) for each in self._next_cards)
            return HURRIED_SECONDS if is_last and not self._shows_story else 0.0
        if self._is_welcoming or self.is_recalling or self._shows_story:
            seconds = FIRST_READING_SECONDS
        else:
            seconds = (
                HURRIED_SECONDS if self._next_cards and not self.story_is_next else READING_SECONDS
            )
        # Reading must leave most of a short turn for the move.
        is_asked = (self.prompt and self.prompt.turn) or self.view.evening.is_asked
        if is_asked and self.view.rules.turn:
            return min(seconds, self.view.rules.turn / 3)
        return seconds

    def _next_card(self) -> None:
        self.card = self._next_cards.popleft() if self._next_cards else None
        self._card_since, self.sheet_scroll, self.is_recalling = self.clock(), 0, False
        self.unsettle()

    def clear_cards(self) -> None:
        self._next_cards.clear()
        self._next_card()


def _awaited(view: TableView) -> object:
    return view.waiting and (view.waiting.seats, view.waiting.names)
