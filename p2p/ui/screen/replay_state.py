"""Where the full-screen replay is, and what each key does to that."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from p2p.ui.past_game import Pulse
from p2p.ui.replay import Replay, Scene
from p2p.ui.screen.log_entries import LogEntry
from p2p.ui.screen.state import TableState
from protocol.events import Event

Slow: TypeAlias = Callable[[Pulse], Any]

PACE = 1.2  # seconds for a plain move; one with more to take in gets three times that
TRAVEL_SECONDS = 0.6
_CLOSING_KEYS = ("q", "escape", "backspace")
_PASTING = "Long lines are broken here, so copy a command from the saved page, or from: "


class ReplayState:
    def __init__(
        self,
        clock: Callable[[], float],
        start: Callable[[Slow, Callable[[Any], None]], None],
        viewer: int | None = None,
        pace: float | None = None,
    ) -> None:
        """`start` runs slow work off the loop, and hands its result to the second argument."""
        self.table = TableState(False, clock)  # which the table's own drawings read
        self.replay: Replay | None = None
        self.scene: Scene | None = None
        self.step = 0
        self.viewer = viewer
        self.page: Sequence[str] | None = None  # covers the table
        self.is_explaining = False  # whether that page is about a call
        self.news, self.has_failed = "", False
        self.is_playing = self.is_unattended = pace is not None
        self.is_closed = False
        self.travelled = 1.0
        self._clock, self._start = clock, start
        self._pace = PACE if pace is None else pace
        self._shown_at = clock()
        self._asked: set[int] = set()  # the seats whose moves the coach has been given

    def begin(self, replay: Replay) -> None:
        self.replay, self.news = replay, ""
        self._look_as(replay, self.viewer)

    def fail(self, problem: str) -> None:
        self.news, self.has_failed = problem, True
        self.is_closed = self.is_unattended

    @property
    def is_moving(self) -> bool:
        return self.replay is not None and (self.is_playing or self.travelled < 1)

    def tick(self) -> bool:
        """Returns whether there is anything new to draw."""
        if self.replay is None or self.scene is None:
            return False
        since, was = self._clock() - self._shown_at, (self.step, self.travelled)
        self.travelled = max(self.travelled, min(since / TRAVEL_SECONDS, 1))
        moment = self.scene.moment
        is_brief = (
            len(moment.public) == 1 and moment.moves and not self.replay.call_number(self.step)
        )
        if self.is_playing and since >= self._pace * (1 if is_brief else 3):
            if self.step == self.replay.last:
                self.is_playing, self.is_closed = False, self.is_unattended
                return True
            self._go(self.replay, self.step + 1)
        return was != (self.step, self.travelled)

    def _go(self, replay: Replay, step: int) -> None:
        is_onward, self.step = step == self.step + 1, step
        self.scene = scene = replay.scene(step, self.viewer)
        is_arriving = is_onward and any(cup.has_arrived for cup in scene.moment.cups)
        self.travelled, self._shown_at = 0 if is_arriving else 1, self._clock()
        self._ask_the_coach(replay)
        self.table.view = scene.view
        self.table.log.clear()
        told = (*scene.earlier, *scene.told)
        self.table.log.extend(LogEntry(event or Event(), line) for event, line in told)

    def _jump(self, replay: Replay, marks: Sequence[int], forward: bool, what: str) -> None:
        step = replay.beyond(marks, self.step, forward)
        if step is None:
            self.news = f"There is no {'later' if forward else 'earlier'} {what}."
        else:
            self._go(replay, step)

    def _look_as(self, replay: Replay, seat: int | None) -> None:
        self.viewer = seat
        self._go(replay, self.step)

    def _ask_the_coach(self, replay: Replay) -> None:
        seat = self.viewer
        is_wanted = self.scene and seat in self.scene.moment.moves
        if seat is not None and is_wanted and seat not in self._asked:
            self._asked.add(seat)
            self._start(lambda pulse: replay.review(seat, pulse), lambda _: None)

    def _next_viewer(self, replay: Replay) -> int | None:
        """Your own seat first, then round the table, and then every cup again."""
        seats, first = len(replay.game.audit.seats), replay.game.own_seat or 0
        if self.viewer is None:
            return first
        following = (self.viewer + 1) % seats
        return None if following == first else following

    def _open(self, waiting: str, work: Callable[[Pulse], Sequence[str]]) -> None:
        def show(lines: Sequence[str]) -> None:
            if self.page is meanwhile:
                self.page = lines

        self.page = meanwhile = [waiting]
        self._start(work, show)

    def _explain(self, replay: Replay) -> None:
        game, number = replay.game, replay.call_number(self.step)
        self.is_explaining = bool(number)
        if number:
            pasting = _PASTING + game.audit_command("--call", str(number))
            self.page = [*game.explanation(number), "", *game.proof(number), "", pasting]
        elif self.step == 0:
            self._open("One moment…", lambda _: game.summary())
        elif self.scene:
            self.page = replay.words(self.scene, self.viewer)

    def _review(self, replay: Replay) -> None:
        seat = replay.game.own_seat if self.viewer is None else self.viewer
        if not replay.game.can_be_reviewed:
            self.news = "The coach reviews a game once it has ended."
        elif seat is None:
            self.news = "First choose a player, with p."
        else:
            work = partial(replay.game.review, seat=seat, lessons_first=True)
            self._open("The coach is going through the moves…", work)

    def _save(self, replay: Replay) -> None:
        self.news = "Saving…"
        self._start(lambda _: replay.game.save(), partial(setattr, self, "news"))

    def press(self, key: str) -> None:
        replay, was_playing = self.replay, self.is_playing
        if replay is None:
            self.is_closed = key in _CLOSING_KEYS
            self.is_unattended &= not self.is_closed
            return
        self.news, self.has_failed, self.is_unattended = "", False, False
        self.is_playing &= key in ("p", "a")
        if key == "e":
            self._save(replay)
        elif self.page is not None:
            self._on_a_page(replay, key)
        elif key in _CLOSING_KEYS:
            self.is_closed = True
        elif key == "space" and not was_playing:
            self.is_playing = True
            self._go(replay, 0 if self.step == replay.last else self.step + 1)
        else:
            self._at_the_table(replay, key)

    def _on_a_page(self, replay: Replay, key: str) -> None:
        if key in (*_CLOSING_KEYS, "enter"):
            self.page, self.is_explaining = None, False
        elif key in ("left", "right") and self.is_explaining:
            self._jump(replay, replay.calls, key == "right", "call")
            self._explain(replay)

    def _at_the_table(self, replay: Replay, key: str) -> None:
        match key:
            case "left" | "right":
                self._jump(replay, range(replay.last + 1), key == "right", "move")
            case "up" | "down" | "pageup" | "pagedown":
                self._jump(replay, (0, *replay.rounds, replay.last), "down" in key, "round")
            case "n" | "b":
                self._jump(replay, replay.highlights, key == "n", "call or cheat")
            case "home" | "end":
                self._go(replay, replay.last * (key == "end"))
            case "p" | "a":
                self._look_as(replay, self._next_viewer(replay) if key == "p" else None)
            case "enter":
                self._explain(replay)
            case "i":
                self._review(replay)
