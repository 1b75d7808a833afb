"""Whom the current step is waiting for, and when that wait is over."""

from collections.abc import Collection
from math import inf

from protocol.clock import PausableClock
from protocol.engine.game import Game
from protocol.events import Event, Turn, Waiting
from protocol.log.members import Members
from protocol.log.messages import Entry
from protocol.log.presence import Presence
from protocol.seat.prompt import PendingPrompt

# A seat is shown as unreachable after this many G of silence: well before it can be voted out.
SILENT_GAPS = 3


class StepDeadlines:
    def __init__(self, game: Game, presence: Presence, clock: PausableClock, now: float) -> None:
        self.is_paused = False
        self.overdue: set[int] = set()  # signers who are past their time, and not yet voted out
        self.is_stopped = False  # as in a break
        self._spared: Collection[int] = ()
        self._clock = clock
        self._game = game
        self._presence = presence
        self._shown_turn: tuple[int, ...] | None = ()
        self._shown_waiting: tuple[object, ...] = ((), False, False, False)
        self.start_step(now)

    def start_step(self, now: float) -> None:
        game = self._game
        playing = not game.is_over
        self._choosers = [game.signers[seat] for seat in game.referee.choosers if playing]
        self._leader = [game.signers[seat] for seat in game.referee.leaders[:1] if playing]
        self.bystanders = {game.signers[seat] for seat in game.referee.bystanders if playing}
        self.started = self._clock.read(now)
        self._is_countdown_new = True
        self._hurried = inf
        self.urging: Entry | None = None  # the Entry that first gave everyone cause to sign
        self.show_turn_again()

    @property
    def is_timed(self) -> bool:
        return bool(self._choosers and self._game.rules.turn)

    def show_turn_again(self) -> None:
        if self._choosers:
            self._shown_turn = None

    def shift(self, seconds: float) -> None:
        self.started += seconds
        self.show_turn_again()

    def stop(self, is_stopped: bool, now: float) -> None:
        self.is_stopped = is_stopped
        self.show_turn_again()
        self._set_clock(now)

    def spare(self, signers: Collection[int], back: Collection[int], now: float) -> None:
        if not self.overdue.isdisjoint(back):
            self._presence.restart(now)
        self._spared = signers

    def _set_clock(self, now: float) -> None:
        is_sparing = not self.overdue.isdisjoint(self._spared)
        self._clock.pause(self.is_stopped or self.is_paused or is_sparing, now)

    def hurry(self, now: float) -> None:
        self._hurried = min(self._hurried, now)

    def see(self, entry: Entry, move: bytes | None, now: float) -> None:
        if not self.urging and self._game.referee.hurries(self._game.seat_of[entry.signer], move):
            self.urging = entry
            self.hurry(now)

    def _cause(self, signer: int) -> float:
        """When a seat had to sign, whatever its player was thinking."""
        if signer in self._choosers:
            return self._hurried
        if signer in self.bystanders:
            return min([self._hurried, *map(self._limit, self._leader)])
        return -inf

    def _deadline(self, signer: int) -> float:
        members = self._game.position.members
        if self._game.owes_will(signer):  # everyone's dice hang on it, so it has a player's grace
            members = Members((signer,))
        return self._presence.deadline(signer, members, self._choosers, self._cause(signer))

    def _limit(self, signer: int) -> float:
        return inf if signer in self._spared else self._deadline(signer)

    def must_sign(self, signer: int, now: float) -> bool:
        return now >= self._cause(signer)

    def is_late(self, signer: int, now: float) -> bool:
        return now >= self._limit(signer)

    def turn(
        self, signed: Collection[int], pending: PendingPrompt, now: float, is_tick: bool
    ) -> list[Event]:
        seats = tuple(self._game.seat_of[s] for s in self._choosers if s not in signed)
        # Once all have chosen the next question is usually moments away, so that news can wait.
        if seats == self._shown_turn or not (seats or is_tick):
            return []
        self._shown_turn = seats
        limit = self._game.rules.turn
        if not (seats and limit):
            return [Turn(seats, None)]
        left = min(pending.deadline, self.started + limit) - self._clock.read(now)
        return [Turn(seats, round(max(0, left), 1))]

    def waiting(self, signed: Collection[int], now: float) -> list[Event]:
        game, presence = self._game, self._presence
        members = game.position.members
        silences = {signer: presence.silence(signer, now) for signer in members.everyone}
        silent = {s for s, silence in silences.items() if silence > SILENT_GAPS * presence.gap}
        # Only members are sent a step's Entries, so nobody else can tell who is overdue.
        unsigned = members.everyone - set(signed) if presence.me in members.everyone else ()
        overdue = {signer for signer in unsigned if now >= self._deadline(signer)}
        if game.is_over:
            silent = overdue = set()
        self.overdue = overdue
        self.is_paused = bool(silent) and not members.is_quorum(members.everyone - silent)
        was_running = self._clock.is_running
        self._set_clock(now)
        is_running = self._clock.is_running
        if is_running and not was_running:
            self.show_turn_again()
        seats = tuple(sorted(game.seat_of[signer] for signer in silent | overdue))
        is_counting = bool(seats) and is_running
        shown = (seats, self.is_paused, bool(seats and game.seating), is_counting)
        # Each step gives a missing seat its whole `grace` again.
        if shown == self._shown_waiting and not (is_counting and self._is_countdown_new):
            return []
        self._shown_waiting, self._is_countdown_new = shown, False
        waited = [silences[s] for s in silent]
        waited += [self._clock.read(now) - self.started for _ in overdue - silent]
        names = tuple(game.names[seat] for seat in seats)
        longest = round(max(waited, default=0), 1)
        # A witness loses nothing by being dropped, so a missing player's countdown comes first.
        missing = (silent | overdue).intersection(members.players) or silent | overdue
        # One that has signed cannot be late before the next step, so its silence is what counts.
        ends = (
            self._deadline(each) if each in unsigned else presence.deadline(each, members, (), inf)
            for each in missing
        )
        left = round(max(0, min(ends) - now), 1) if is_counting else None
        return [Waiting(seats if game.seating else (), names, self.is_paused, longest, left)]
