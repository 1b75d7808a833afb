"""`--ui plain`: new lines only, never redrawn, to suit a screen reader, a pipe or any terminal."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import TextIO

from p2p.frontend import BeReady, Leave, Play, Resign, Roster, Say, Scores, Submit
from p2p.games import plain_of
from p2p.phrases import duration
from p2p.ui import advice, wording
from p2p.ui.line_front_end import LineFrontEnd
from p2p.ui.lines import Line
from p2p.ui.reminders import Reminders
from p2p.ui.typed import Ask, Call, Situation, Typed, Unreadable, parse
from p2p.ui.view import blank_view
from protocol import events
from protocol.engine.referee import Move
from protocol.errors import IllegalMove
from protocol.events import Event

# About as long as it takes to type a call. A newer move is probably not the one called.
FRESH_SECONDS = 1.5
# Input that is there this soon after the program starts was written without seeing the table.
SCRIPT_SECONDS = 0.25
_TICK_SECONDS = 0.5


class PlainFrontEnd(LineFrontEnd):
    def __init__(
        self,
        read_input: bool,
        stdin: TextIO | None = None,
        stdout: TextIO | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__(read_input, stdin, stdout)
        self.stays = self.is_terminal
        self._asks = read_input
        self._clock = clock
        self._view = blank_view(clock)
        self._reminders = Reminders(clock)
        self._prompt_at = 0.0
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

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            self.remind()

    def remind(self) -> None:
        if self._reminders.wait_is_due(self._view):
            self._writer.write(self._waiting())
        self._writer.write(*self._reminders.countdown(self._view))

    def tell(self, event: Event) -> None:
        view = self._view
        first_game, roster, missed = view.start is None, view.roster, view.waiting
        view = self._view = view.after(event)
        lines = wording.describe(event, view)
        match event:
            case events.Waiting():
                if _same_wait(missed, view.waiting):
                    return
                lines = [self._waiting()]
            case Roster() if event == roster:
                return
            case events.Round():
                self._first_round_at = min(self._first_round_at, self._clock())
            case _ if not self._asks:
                pass
            case events.Prompt():
                self._prompt_at, self._answered = self._clock(), None
                lines = self._question(is_new=True)
            case events.Error():
                self._answered = None
                lines += self._question() if event.id is not None else []
            case Roster(founder=True) if roster is None and len(event.players) < event.size:
                lines.append("Type start to begin with fewer, or kick NAME to turn someone away.")
            case events.Start() if first_game and view.playing:
                lines += advice.primer(view)
            case events.Out(seat=view.seat) if (
                event.reason not in ("resigned", "fault") and len(view.players) > 1
            ):
                lines.append("Stay to watch and for the next game, or type resign to go home.")
            case Scores(match_over=True) if self.stays:
                lines.append("Type again for a rematch, or quit.")
        self._reminders.notice(event)
        self._writer.write(*lines)

    def _waiting(self) -> str:
        line = wording.waiting(self._view)
        if self._view.paused and self._asks:
            return f"{line} Type quit to come back later, or give up to stop waiting."
        return line

    def _question(self, is_new: bool = False) -> list[str]:
        view, prompt = self._view, self._view.prompt
        if prompt is None or not prompt.turn or prompt.id == self._answered:
            return []
        # A new prompt comes before the `Turn` that starts its countdown.
        left = view.rules.turn if is_new else view.seconds_left
        clock = f" You have {duration(left)}." if left else ""
        return [advice.question(prompt, view) + clock]

    async def take(self, line: Line, submit: Submit) -> None:
        if line.text is None:
            self._writer.write("That line is too long to be a move.", *self._question())
        elif not line.text.strip():
            self._writer.write(*(self._question() if self.is_terminal else ()))
        elif self.is_terminal or line.at >= max(self._first_round_at, self._script_until):
            self._obey(line.text, line.at, submit)
        else:
            await self.until(lambda: self._is_due(line.text or ""))
            self._obey(line.text, self._clock(), submit)

    def _parse(self, text: str) -> Typed:
        view = self._view
        guests = tuple(guest.name for guest in view.roster.players) if view.roster else ()
        asked = view.prompt.moves if view.prompt else ()
        situation = Situation(
            view.rules.game, view.names or guests, view.dice, asked, self._match_over
        )
        return parse(text, situation)

    @property
    def _match_over(self) -> bool:
        view = self._view
        return view.end is not None and view.scores is not None and view.scores.match_over

    def _is_due(self, text: str) -> bool:
        """Whether the game has reached a line of a script that was piped in before it began."""
        view, prompt = self._view, self._view.prompt
        try:
            typed: Typed | None = self._parse(text)
        except Unreadable:
            return True
        except IllegalMove:
            typed = None  # it may be legal with the dice that are to come
        if isinstance(typed, Say | Resign | Ask):
            return view.round > 0 or typed in (Ask("help"), Ask("rules"))
        if not isinstance(typed, Move | Call | None):
            return True
        if prompt is None or prompt.id == self._answered:
            return view.start is not None and not view.playing
        return prompt.turn or isinstance(typed, Call)

    def _obey(self, text: str, at: float, submit: Submit) -> None:
        try:
            typed = self._parse(text)
            if isinstance(typed, Ask):
                self._writer.write(*advice.answer(typed, self._view))
            elif isinstance(typed, Move | Call):
                play = self._play(typed, at)
                self._answered = play.prompt_id
                submit(play)
            elif isinstance(typed, BeReady) and not self._match_over:
                raise IllegalMove("a rematch is offered when the match is over")
            else:
                submit(Leave() if isinstance(typed, Resign) and self._match_over else typed)
        except Unreadable as hint:
            self._writer.write(str(hint), *self._question())
        except IllegalMove as reason:
            self._writer.write(wording.refusal(str(reason)), *self._question())

    def _play(self, typed: Move | Call, at: float) -> Play:
        view = self._view
        if view.start is None:
            raise IllegalMove("the game has not started")
        if view.end is not None:
            raise IllegalMove("the game is over")
        if not view.playing:
            raise IllegalMove("you are watching, not playing")
        is_fresh = at < self._prompt_at + FRESH_SECONDS * self.is_terminal
        move = plain_of(view.rules.game).aim(typed, view, is_fresh)
        if view.prompt is None:
            raise IllegalMove("it is not your turn")
        return Play(view.prompt.id, move)


def _same_wait(old: events.Waiting | None, new: events.Waiting | None) -> bool:
    if old is None or new is None:
        return old is new
    return (old.seats, old.names, old.paused) == (new.seats, new.names, new.paused)
