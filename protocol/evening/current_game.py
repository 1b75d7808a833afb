"""Which game a seat is at, if any: taking one up, following it to its end, and leaving it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from protocol.evening.archive import Archive
from protocol.evening.attendance import Attendance
from protocol.evening.events import Missed
from protocol.evening.facts import Fact, GaveUp
from protocol.evening.give_ups import GiveUps
from protocol.evening.giving_up import GivingUp
from protocol.evening.identity import Identity
from protocol.evening.notes import NoteBoard
from protocol.evening.patience import Patience
from protocol.evening.pool import DealtGame, Pool
from protocol.evening.results import signed_until
from protocol.evening.sitting import NodeType, Sitting
from protocol.evening.storage import Outbox
from protocol.events import Event


@dataclass(frozen=True)
class _Parts:
    sitting: Sitting
    patience: Patience
    giving_up: GivingUp


class CurrentGame:
    def __init__(
        self,
        identity: Identity | None,
        pool: Pool,
        notes: NoteBoard,
        who: Attendance,
        archive: Archive,
        outbox: Outbox,
        publish: Callable[[Fact], None],
        node_type: NodeType,
    ) -> None:
        self.last: DealtGame | None = None  # that we took up, whether or not we are still at it
        self._identity = identity
        self._pool = pool
        self._notes = notes
        self._who = who
        self._archive = archive
        self._outbox = outbox
        self._publish = publish
        self._node_type = node_type
        self._parts: _Parts | None = None
        self._events: list[Event] = []

    @property
    def sitting(self) -> Sitting | None:
        """It stays a little after the game's end, for those who lack that."""
        return self._parts.sitting if self._parts else None

    @property
    def is_on(self) -> bool:
        return self._parts is not None and self._parts.sitting.is_on

    @property
    def players(self) -> Collection[bytes]:
        return self.last.keys.values() if self.last and self.is_on else ()

    @property
    def missed(self) -> Missed:
        return self._parts.patience.missed if self._parts and self.is_on else Missed(())

    @property
    def votes_to_give_up(self) -> list[GaveUp]:
        return self._parts.giving_up.votes if self._parts and self.is_on else []

    def take_up(self, game: DealtGame, secret: bytes | None, now: float) -> None:
        """With our `secret` we enter it, which is saved before we sign anything in it."""
        self._close(now)
        self._archive.stop()
        keys = self._identity.keys(secret) if self._identity and secret else None
        known = self._archive.played.get(game.id)
        has_ended = known is not None and known.result.has_ended
        self._archive.keep(game, secret=secret, played=known if has_ended else None)
        sitting = Sitting(game, keys, self._node_type, self._outbox, now)
        table = (self._pool, self._notes, self._who)
        giving_up = GivingUp(game, sitting.node, self._identity, *table, self._publish)
        self.last, self._parts = game, _Parts(sitting, Patience(game, *table), giving_up)
        if sitting.node.game.position.step:
            giving_up.witness.note_sleep()
        if has_ended:
            sitting.node.finish((), now)

    def note_sleep(self) -> None:
        if self._parts:
            self._parts.sitting.node.note_sleep()
            self._parts.giving_up.witness.note_sleep()

    def agree_to_play_on(self) -> bool:
        """Returns whether the table had asked."""
        if self._parts and self.missed.names:
            self._parts.patience.agree()
        return bool(self.missed.names)

    def give_up(self, now: float, alone: bool) -> bool:
        """Votes to, or does so at once if we go `alone`. Returns whether there was cause."""
        parts = self._parts
        if not (parts and self.is_on and parts.giving_up.is_possible):
            return False
        if alone and not parts.sitting.node.is_paused:
            return False
        parts.giving_up.vote(now)
        if alone:
            self._abandon(parts.sitting)
        return True

    def review(self, is_stopped: bool, now: float, clock: float) -> None:
        if (parts := self._parts) is None:
            return
        sitting, node = parts.sitting, parts.sitting.node
        node.stop_clocks(is_stopped, now)
        if is_stopped:
            parts.giving_up.witness.note_break(now)
        if sitting.is_on:
            parts.patience.review(node, now, clock)
            game = sitting.game
            give_ups = GiveUps(self._pool, game, signed_until(node.game))
            is_void = game.id in self._pool.forked or bool(give_ups.named)
            if parts.giving_up.is_time_to_leave(now) or is_void:
                if node.game.is_over:
                    node.finish((), now)
                else:
                    self._abandon(sitting)
        elif node.done:
            self._close(now)

    def _abandon(self, sitting: Sitting) -> None:
        sitting.node.abandon()
        self._archive.keep(sitting.game, is_left=sitting.is_ours)

    def _close(self, now: float) -> None:
        if sitting := self.sitting:
            if sitting.is_on and sitting.node.game.is_over:
                sitting.node.finish((), now)
            elif sitting.is_on:  # we only watched it, and have been dealt into another
                sitting.node.abandon()
            self._events += sitting.flush(every_row=True)
            self._archive.keep(sitting.game, played=sitting.played())
        self._parts = None

    def settle(self) -> None:
        """Once it is over for us, it counts, and so does any evidence that comes later."""
        sitting = self.sitting
        if sitting and not sitting.is_on:
            self._events += sitting.flush(every_row=True)
            self._archive.keep(sitting.game, played=sitting.played())
        is_playing = sitting is not None and sitting.is_ours and sitting.is_on
        self._notes.change(playing=sitting.game.id if sitting and is_playing else None)

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events + self._parts.sitting.flush() if self._parts else events
