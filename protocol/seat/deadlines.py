"""Whom the current step is waiting for, and when that wait is over."""

from collections.abc import Collection
from math import inf

from protocol.engine.game import Game
from protocol.events import Event, Turn, Waiting
from protocol.log.messages import Entry
from protocol.log.presence import Presence
from protocol.seat.prompt import PendingPrompt

# A seat is shown as unreachable after this many G of silence: well before it can be voted out.
SILENT_GAPS = 3
# A bid that its key's pieces have opened needs its maker's Entry only as a fallback. Checking that
# Entry would hold up peers that share a processor, as bots do, while they are showing the bid.
OPENING_PAUSE = 0.004


class StepDeadlines:
    def __init__(self, game: Game, presence: Presence, now: float) -> None:
        self.is_paused = False
        self.is_overdue = False  # some seat is past its time, and not yet voted out
        self.is_stopped = False  # as in a break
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
        self.started = now
        self._is_countdown_new = True
        self._hurried = inf
        self.held_until = -inf  # our own Entry, unless there is cause to sign
        self.urging: Entry | None = None  # the Entry that first gave everyone cause to sign
        self.show_turn_again()

    @property
    def is_timed(self) -> bool:
        return bool(self._choosers and self._game.rules.turn)

    def show_turn_again(self) -> None:
        if self._choosers:
            self._shown_turn = None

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
            return min([self._hurried, *map(self._deadline, self._leader)])
        return -inf

    def _deadline(self, signer: int) -> float:
        members = self._game.position.members
        return self._presence.deadline(signer, members, self._choosers, self._cause(signer))

    def must_sign(self, signer: int, now: float) -> bool:
        return now >= self._cause(signer)

    def is_held(self, now: float) -> bool:
        return now < min(self.held_until, self._hurried)

    def is_late(self, signer: int, now: float) -> bool:
        return now >= self._deadline(signer)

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
        return [Turn(seats, round(max(0, min(pending.deadline, self.started + limit) - now), 1))]

    def waiting(self, signed: Collection[int], now: float) -> list[Event]:
        game, presence = self._game, self._presence
        members = game.position.members
        silences = {signer: presence.silence(signer, now) for signer in members.everyone}
        silent = {s for s, silence in silences.items() if silence > SILENT_GAPS * presence.gap}
        # Only members are sent a step's Entries, so nobody else can tell who is overdue.
        unsigned = members.everyone - set(signed) if presence.me in members.everyone else ()
        overdue = {signer for signer in unsigned if self.is_late(signer, now)}
        if game.is_over:
            silent = overdue = set()
        self.is_overdue = bool(overdue)
        self.is_paused = bool(silent) and not members.is_quorum(members.everyone - silent)
        seats = tuple(sorted(game.seat_of[signer] for signer in silent | overdue))
        is_counting = bool(seats) and not (self.is_paused or self.is_stopped)
        shown = (seats, self.is_paused, bool(seats and game.seating), is_counting)
        # Each step gives a missing seat its whole `grace` again.
        if shown == self._shown_waiting and not (is_counting and self._is_countdown_new):
            return []
        self._shown_waiting, self._is_countdown_new = shown, False
        waited = [silences[s] for s in silent] + [now - self.started for _ in overdue - silent]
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
