"""`--ui plain`: new lines only, never redrawn, to suit a screen reader, a pipe or any terminal."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable
from typing import TextIO

from p2p import frontend
from p2p.frontend import BeReady, Between, Command, Play, Proposal, Roster, Say, Submit
from p2p.games import blank_view, plain_of
from p2p.kit.typed import Ask, Call, Situation
from p2p.kit.typed.words import Unreadable
from p2p.phrases import duration
from p2p.ui import advice, leaving, wording
from p2p.ui.line_front_end import LineFrontEnd
from p2p.ui.lines import Line
from p2p.ui.past_game import Shelf
from p2p.ui.plain_past import PlainPast
from p2p.ui.reminders import Reminders
from p2p.ui.typed import Bell, Look, Typed, parse
from p2p.ui.typed.evening import keeping_the_tables_rules
from protocol import events
from protocol.engine.referee import Move
from protocol.errors import IllegalMove
from protocol.events import Event

# About as long as it takes to type a call. A newer move is probably not the one called.
FRESH_SECONDS = 1.5
# Input that is there this soon after the program starts was written without seeing the table.
SCRIPT_SECONDS = 0.25
_TICK_SECONDS = 0.5
_HISTORY_KEPT = 60  # lines
_ANSWERS = BeReady | frontend.SitOneOut | Proposal


class PlainFrontEnd(LineFrontEnd):
    def __init__(
        self,
        read_input: bool,
        stdin: TextIO | None = None,
        stdout: TextIO | None = None,
        clock: Callable[[], float] = time.monotonic,
        bell: bool = True,
        shelf: Shelf | None = None,
    ) -> None:
        super().__init__(read_input, stdin, stdout)
        self.stays = self.is_attended = self.is_terminal
        self._asks = read_input
        self._clock = clock
        self._view = blank_view(clock)
        self._reminders = Reminders(clock)
        self._bell = bell
        self._shelf = shelf or Shelf()
        self._looks = PlainPast(self._shelf, self._write_and_ask)
        self._history: deque[str] = deque(maxlen=_HISTORY_KEPT)
        self._last_told: list[str] = []
        self._games_explained: set[str] = set()
        self._prompt_at = self._offer_at = 0.0
        self._sent: Move | None = None
        self._has_resigned = self._has_offered_home = False
        self._has_answered_offer = False  # and neither a game nor another offer has come since
        self._answered: int | None = None  # a prompt whose answer is on its way to the table
        self._first_round_at = math.inf
        self._script_until = 0.0

    async def run(self, submit: Submit) -> None:
        self._script_until = self._clock() + SCRIPT_SECONDS
        ticking = asyncio.create_task(self._tick())
        try:
            await super().run(submit)
        finally:
            ticking.cancel()

    async def finish(self) -> None:
        await self._looks.finished()
        self._writer.write(*leaving.balance(self._view, self._has_resigned))
        self._writer.write(*self._shelf.way_back(self._view))

    def _write_and_ask(self, lines: list[str]) -> None:
        is_open = self._asks and not self._closed.is_set()
        self._writer.write(*lines, *(self._question() if is_open else ()))

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            self.remind()

    def remind(self) -> None:
        if self._reminders.wait_is_due(self._view):
            self._writer.write(self._waiting())
        self._writer.write(*self._reminders.countdown(self._view))

    def tell(self, event: Event) -> None:
        old = self._view
        roster, missed = old.roster, old.waiting
        view = self._view = old.after(event)
        if isinstance(event, Roster) and event == roster:
            return
        if isinstance(event, events.Waiting) and _same_wait(missed, view.waiting):
            return
        self._keep_track(event)
        self._reminders.notice(event)
        for earlier, then in view.retold(event) if isinstance(event, events.Recap) else ():
            self._history += wording.describe(earlier, then)
        lines = wording.describe(event, view)
        if isinstance(event, events.Waiting):
            lines = [self._waiting()]
        elif lines and not isinstance(event, events.Error):
            self._last_told = lines
            self._history += lines
        if self._asks and view.evening.you:
            lines = [*lines, *self._advice(event, is_first=roster is None)]
        self._writer.write(*lines)

    def _keep_track(self, event: Event) -> None:
        now, evening = self._clock(), self._view.evening
        match event:
            case events.Round() | frontend.Queued() | Between():
                self._first_round_at = min(self._first_round_at, now)
            case events.Prompt():
                self._prompt_at, self._answered = now, None
            case events.Error():
                self._answered, self._has_answered_offer = None, False
            case events.Start():
                self._has_answered_offer = self._has_offered_home = False
            case events.End():
                self._looks.game_ended(self._view)
        if isinstance(event, Between) and evening.is_new_offer and evening.is_asked:
            self._offer_at, self._has_answered_offer = now, False

    def _advice(self, event: Event, is_first: bool) -> list[str]:
        """What to type now. `is_first` is whether no roster has come before."""
        view, evening = self._view, self._view.evening
        match event:
            case events.Prompt():
                return self._ringing(self._question(is_new=True))
            case events.Closed(why="answered") if self._sent and event.id == self._answered:
                return list(filter(None, [plain_of(view.rules.game).confirm(self._sent, view)]))
            case events.Error() if event.id is not None or evening.between:
                return self._question()
            case Roster(founder=True) if is_first and len(event.players) < event.size:
                return ["Type start to begin with fewer, or kick NAME to turn someone away."]
            case events.Start() if view.playing and event.game not in self._games_explained:
                self._games_explained.add(event.game)
                return advice.primer(view)
            case events.Out(seat=view.seat) if (
                event.reason not in ("resigned", "fault") and len(view.players) > 1
            ):
                if view.may_skip:
                    return ["Watch the rest, or type skip to go to the end."]
                return ["Stay to watch and for the next game, or type resign to go home."]
            case events.End() if self.stays and self._shelf.folder:
                return [advice.after_a_game(view)]
            case Between() if evening.is_new_offer or evening.is_short or self._is_back():
                return self._ringing(self._question())
            case frontend.Missed() if view.is_asked_to_play_on:
                return self._ringing(["Type yes to play on. To wait for them, do nothing."])
            case frontend.Break() if event.seconds:
                if event.name == evening.you:
                    return ["Type back to end it. You may quit, and resume before it ends."]
                return ["Type back to vote to end it."]
            case frontend.StoodIn(you=True):
                return ["Type take back to play again."] if event.playing else self._question()
            case frontend.Break():
                return self._question()
        return []

    def _is_back(self) -> bool:
        """Whether we are asked anew about an offer that stood while we were away."""
        evening = self._view.evening
        was = {each.name: each.state for each in evening.before.players} if evening.before else {}
        return evening.is_asked and was.get(evening.you) != "choosing"

    def _ringing(self, question: list[str]) -> list[str]:
        if question and self._bell and self.is_terminal:
            self._writer.ring()
        return question

    def _waiting(self) -> str:
        view, line = self._view, wording.waiting(self._view)
        if not (self._asks and view.evening.you and view.waiting) or view.evening.rest:
            return line
        if not view.paused:
            return f"{line} Type break to stop the clock for them."
        if view.is_under_way or not self.stays:
            return f"{line} Type quit to come back later, or give up to stop waiting."
        return f"{line} Type quit to come back later, or go on to do without them."

    def _question(self, is_new: bool = False) -> list[str]:
        view, prompt = self._view, self._view.prompt
        if view.evening.between:
            return [] if self._looks.is_telling else advice.offer_question(view)
        if not (prompt and prompt.turn) or prompt.id == self._answered or view.evening.has_stand_in:
            return []
        # A new prompt comes before the `Turn` that starts its countdown.
        left = view.rules.turn if is_new else view.seconds_left
        clock = f" You have {duration(left)}." if left and not view.evening.rest else ""
        return [advice.question(prompt, view) + clock]

    async def take(self, line: Line, submit: Submit) -> None:
        if line.text is None:
            self._writer.write("That line is too long to be a move.", *self._question())
        elif not line.text.strip():
            self._writer.write(*(self._question() if self.is_terminal else ()))
        elif (
            self.is_terminal
            or self.is_spectator
            or line.at >= max(self._first_round_at, self._script_until)
        ):
            self._obey(line.text, line.at, submit)
        else:
            await self.until(lambda: self._is_due(line.text or ""))
            self._obey(line.text, self._clock(), submit)
        if not self.is_terminal:  # a script's answers come in its order, and are not piled up
            await asyncio.shield(self._looks.finished())

    def _parse(self, text: str) -> Typed:
        view = self._view
        guests = tuple(guest.name for guest in view.roster.players) if view.roster else ()
        asked = view.prompt.moves if view.prompt else ()
        names = tuple(view.evening.states) or view.names or guests
        situation = Situation(
            view.rules.game,
            names,
            view.dice,
            asked,
            match_over=self._match_over,
            is_asked_to_play_on=view.is_asked_to_play_on,
            has_onlookers=self.stays and view.is_under_way,
            no_move=advice.no_move(view),
        )
        return parse(text, situation)

    @property
    def _match_over(self) -> bool:
        view = self._view
        return bool(view.evening.between or (view.scores and view.scores.match_over))

    def _is_due(self, text: str) -> bool:
        """Whether the table has reached a line of a script that was piped in before it began."""
        view, prompt = self._view, self._view.prompt
        # The next game may be another one, so until it is dealt a move cannot even be read.
        awaits_game = self._has_answered_offer or (self.stays and view.start is None)
        try:
            typed: Typed | None = self._parse(text)
        except Unreadable:
            return not awaits_game or not view.evening.has_begun
        except IllegalMove:
            typed = None  # it may be legal with the dice that are to come
        if isinstance(typed, _ANSWERS) and self.stays:
            return view.evening.between is not None and not self._has_answered_offer
        if isinstance(typed, frontend.Leave | frontend.StartNow | frontend.TurnAway | Bell):
            return True
        if isinstance(typed, Look) and typed.needs_an_end:
            return view.end is not None
        if isinstance(typed, Say) and self.stays:
            return True
        if not isinstance(typed, Move | Call | None) and typed != Look("hint"):
            has_begun = self._first_round_at < math.inf
            return has_begun or typed in (Ask("help"), Ask("rules"), frontend.GiveUp())
        if prompt is None or prompt.id == self._answered:
            return not awaits_game and view.start is not None and not view.playing
        return prompt.turn or isinstance(typed, Call)

    def _obey(self, text: str, at: float, submit: Submit) -> None:
        try:
            match typed := self._parse(text):
                case Ask("repeat"):
                    self._writer.write(*self._last_told, *self._question())
                case Ask("history"):
                    self._writer.write(*(self._history or ["Nothing has happened yet."]))
                case Ask():
                    self._writer.write(*advice.answer(typed, self._view))
                case Look():
                    self._looks.ask(typed, self._view)
                case Bell():
                    self._bell = typed.is_on
                    self._writer.write(f"The bell is {'on' if typed.is_on else 'off'}.")
                case frontend.Leave() if self._should_offer_home:
                    self._has_offered_home = True
                    self._writer.write(
                        "Done for tonight? Type go home, for a receipt of whom you pay. "
                        "To step away and keep your place, type quit again."
                    )
                case Move() | Call():
                    play = self._play(typed, at)
                    self._answered, self._sent = play.prompt_id, play.move
                    submit(play)
                case _:
                    submit(self._completed(typed, at))
        except Unreadable as hint:
            self._writer.write(str(hint), *self._question())
        except IllegalMove as reason:
            self._writer.write(wording.refusal(str(reason)), *self._question())

    @property
    def _should_offer_home(self) -> bool:
        evening = self._view.evening
        has_to_settle = evening.may_go_home and evening.has_payments and not evening.rest
        return self.is_terminal and has_to_settle and not self._has_offered_home

    def _completed(self, command: Command, at: float) -> Command:
        """`command` as it is meant at this table. Says what the table itself will not."""
        view, evening = self._view, self._view.evening
        between = evening.between
        match command:
            case BeReady() if between:
                command = evening.acceptance(at < self._offer_at + FRESH_SECONDS * self.is_terminal)
            case BeReady() | frontend.SitOneOut() if self.stays and view.is_under_way:
                answer = "are ready for" if isinstance(command, BeReady) else "will sit out"
                self._writer.write(f"You {answer} the next game.")
            case Proposal():
                command = keeping_the_tables_rules(command, view.current_rules)
            case frontend.Hurry() if not view.may_skip:
                raise IllegalMove("you can skip to the end once you are out, against your own bots")
            case frontend.Leave() if evening.rest and view.playing:
                self._writer.write(f"The break lasts {duration(evening.rest_left)} more, at most.")
            case frontend.Leave() if view.plays_on_without_you:
                self._writer.write(
                    f"The table waits {duration(view.rules.grace)} for you, and may then vote you "
                    "out of this game. To be away for longer, type break before quit."
                )
        self._has_resigned |= isinstance(command, frontend.Resign)
        self._has_answered_offer |= bool(between) and isinstance(command, _ANSWERS)
        return command

    def _play(self, typed: Move | Call, at: float) -> Play:
        view = self._view
        if view.start is None:
            raise IllegalMove("the game has not started")
        if view.end is not None:
            raise IllegalMove("the game is over")
        if not view.playing:
            raise IllegalMove("you are watching, not playing")
        if view.evening.has_stand_in:
            raise IllegalMove("a bot is playing your seat; type take back first")
        is_fresh = at < self._prompt_at + FRESH_SECONDS * self.is_terminal
        move = plain_of(view.rules.game).aim(typed, view, is_fresh)
        if view.prompt is None:
            raise IllegalMove("it is not your turn")
        return Play(view.prompt.id, move)


def _same_wait(old: events.Waiting | None, new: events.Waiting | None) -> bool:
    if old is None or new is None:
        return old is new
    return (old.seats, old.names, old.paused) == (new.seats, new.names, new.paused)
