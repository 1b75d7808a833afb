"""When a seat stops waiting for a game that has no last block, and whom it then names."""

from collections.abc import Callable, Collection, Iterable

from protocol.evening.attendance import Attendance
from protocol.evening.facts import Fact, GaveUp, signed
from protocol.evening.identity import Identity
from protocol.evening.notes import NoteBoard
from protocol.evening.pool import DealtGame, Pool
from protocol.evening.witness import Witness
from protocol.seat.deadlines import SILENT_GAPS
from protocol.seat.node import Node
from protocol.table import Entrant

# Whoever has left a game may hold more of it than we do. This is time enough to be sent that.
_DESERTED_SECONDS = 2.0


class GivingUp:
    """For one game that we play or watch."""

    def __init__(
        self,
        game: DealtGame,
        node: Node,
        identity: Identity | None,
        pool: Pool,
        notes: NoteBoard,
        who: Attendance,
        publish: Callable[[Fact], None],
    ) -> None:
        self.witness = Witness(game, who, notes.own.signer)
        self._game = game
        self._node = node
        self._identity = identity
        self._pool = pool
        self._notes = notes
        self._who = who
        self._publish = publish
        self._keys = list(game.keys.values())  # by signer
        self._deserted: tuple[int, float] | None = None  # at which step, and since when

    @property
    def _step(self) -> int:
        return self._node.game.position.step

    @property
    def votes(self) -> list[GaveUp]:
        """They lapse when the game moves on."""
        return [each for each in self._pool.give_ups[self._game.id] if each.step == self._step]

    @property
    def is_possible(self) -> bool:
        """Those who only watch cannot tell that a seat is overdue, so a player's vote is cause."""
        node = self._node
        is_one_missing = any(self._who.where[key] == "missing" for key in self._keys)
        has_cause = node.is_stalled or (
            node.signer is None and (is_one_missing or bool(self.votes))
        )
        return has_cause and not node.game.is_over

    def vote(self, now: float) -> None:
        node, presence = self._node, self._node.replica.presence
        members = node.game.position.members.everyone
        silent = [
            key
            for signer, key in enumerate(self._keys)
            if self._who.where[key] != "here"
            or signer in node.overdue
            or (signer in members and presence.silence(signer, now) > SILENT_GAPS * presence.gap)
        ]
        missing = {*silent, *self._moved_on(now)}
        if node.signer in members:  # so we can see whether those who left before us had cause
            blameless = self._accusing(missing)
        else:
            missing |= self.witness.dropped_out.intersection(self._keys)
            blameless = self._sides(self._latest_votes) - self.witness.dropped_out
        self._sign(missing - blameless)

    @property
    def _latest_votes(self) -> list[GaveUp]:
        """Of the players, who may be a block away from us."""
        votes = self._pool.give_ups[self._game.id]
        return [v for v in votes if v.signer in self._keys and abs(v.step - self._step) <= 1]

    def _sides(self, votes: Iterable[GaveUp]) -> set[bytes]:
        """Their signers, with their bots."""
        voices = {self._game.voices[vote.signer] for vote in votes}
        return {key for key in self._keys if self._game.voices[key] in voices}

    def _accusing(self, any_of: Collection[bytes]) -> set[bytes]:
        return self._sides(
            vote for vote in self._latest_votes if {*vote.missing} & {*any_of} - self._sides([vote])
        )

    def _sign(self, missing: Iterable[bytes]) -> None:
        if identity := self._identity:
            named = tuple(sorted(set(missing) - {identity.key}))
            gave_up = GaveUp(identity.key, b"", self._game.id, self._step, named)
            self._publish(signed(self._pool.id, gave_up, identity.pen))

    def _moved_on(self, now: float) -> set[bytes]:
        """The players who say that they will never be in it again, and whom we could ask for it."""
        linked = self._who.neighbours(now)
        return {
            entrant.signing_key
            for entrant in self._game.table.entrants
            if (note := self._notes.of(entrant.signing_key)).life
            and note.signer != self._notes.own.signer
            and note.playing != self._game.id
            and note.secret_hash != entrant.secret_hash
            and (note.signer in linked or note.place != "here")
        }

    def is_time_to_leave(self, now: float) -> bool:
        """After the last block, that is the time to stop waiting for secrets."""
        node, moved_on = self._node, self._moved_on(now)
        accusing = self._accusing(self._keys)
        self.witness.review(self._sides(self._latest_votes), accusing, now)
        if node.signer is None:
            self._bear_witness(accusing, now)
        elif not node.game.is_over and self._all_agree(moved_on):
            return True
        if not self._is_deserted(moved_on, now):
            self._deserted = None
        elif self._deserted is None or self._deserted[0] != self._step:
            self._deserted = self._step, now
        # One who sits out of a deal that came to nothing is wanted for the next.
        is_wanted = self._identity and node.signer is None and not self._step
        wait = 0 if is_wanted else _DESERTED_SECONDS
        if self._deserted is None or now < self._deserted[1] + wait:
            return False
        is_in = node.signer in node.game.position.members.everyone
        if is_in and self._step and not node.game.is_over and not self._own_votes:
            # If we have just been out ourselves, they had cause.
            self._sign(moved_on if self.witness.steady else ())
        return True

    @property
    def _own_votes(self) -> list[GaveUp]:
        """A bot goes by its owner."""
        me = self._notes.own.signer
        return [each for each in self.votes if each.signer == self._game.voices.get(me, me)]

    def _all_agree(self, moved_on: set[bytes]) -> bool:
        if not (self._own_votes and self._node.is_stalled):
            return False
        members = self._node.game.position.members.everyone - self._node.overdue
        people = {self._keys[signer] for signer in members} & self._game.people
        named = {key for each in self._own_votes for key in each.missing}
        asked = {key for key in people - moved_on - named if self._who.where[key] == "here"}
        return asked <= {each.signer for each in self.votes}

    def _is_deserted(self, moved_on: set[bytes], now: float) -> bool:
        node = self._node
        if node.signer is None:
            return not any(self._may_play_on(each, now) for each in self._game.table.entrants)
        if node.game.is_over:
            return any(self._notes.of(key).place != "gone" for key in moved_on)
        left = (signer for signer, key in enumerate(self._keys) if key not in moved_on)
        return not node.game.position.members.is_quorum(left)

    def _may_play_on(self, entrant: Entrant, now: float) -> bool:
        note = self._notes.of(key := entrant.signing_key)
        is_awaited = key in self._who.counted or self.witness.is_within_grace(key, now)
        has_yet_to_enter = note.secret_hash == entrant.secret_hash or not note.life
        return is_awaited and (note.playing == self._game.id or has_yet_to_enter)

    def _bear_witness(self, accusing: set[bytes], now: float) -> None:
        """One who sits out backs a player's give-up unasked, as far as it has seen the same."""
        if self._notes.own.signer not in self._game.people or self._node.game.is_over:
            return
        witness = self.witness
        seen = {
            key
            for key in witness.dropped_out.intersection(self._keys)
            if key in accusing or not witness.is_within_grace(key, now)
        }
        said = {key for vote in self._own_votes for key in vote.missing}
        for vote in self.votes:
            is_believed = vote.signer in self._keys and witness.believes(vote.signer)
            if is_believed and seen.issuperset(vote.missing) and {*vote.missing} - said:
                return self._sign(vote.missing)
