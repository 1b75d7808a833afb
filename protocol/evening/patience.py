"""Friends wait for friends: where a person is at a terminal, no clock alone votes another out."""

from collections import defaultdict

from protocol.evening.attendance import Attendance
from protocol.evening.events import Missed
from protocol.evening.notes import NoteBoard
from protocol.evening.pool import DealtGame, Pool
from protocol.evening.standings import is_most
from protocol.seat.node import Node

# For each person in one game, all told, so that coming and going cannot stall it for ever.
WAIT_SECONDS = 600.0
_SILENT_SECONDS = 3.0


class Patience:
    """For one game that we play or watch."""

    def __init__(self, game: DealtGame, pool: Pool, notes: NoteBoard, who: Attendance) -> None:
        self.missed = Missed(())
        self._game = game
        self._pool = pool
        self._notes = notes
        self._who = who
        self._keys = list(game.keys.values())  # by signer
        self._waited: defaultdict[bytes, float] = defaultdict(float)
        self._spared: set[bytes] = set()
        self._asked_about: list[bytes] = []
        self._reviewed_at: float | None = None

    def agree(self) -> None:
        self._notes.change(plays_on=tuple(self._asked_about))

    def review(self, node: Node, now: float, clock: float) -> None:
        """`clock` is the table's, which stands during a break."""
        game, who, members = self._game, self._who, node.game.position.members
        passed, self._reviewed_at = clock - (self._reviewed_at or clock), clock
        for person in self._asked_about:
            self._waited[person] += passed
        people = {game.voices[self._keys[signer]] for signer in members.everyone}
        limit = min(_SILENT_SECONDS, game.rules.grace / 2)
        silent = {
            person
            for person in {game.voices[self._keys[signer]] for signer in members.players}
            # By our own ears, or one liar could say that it hears them.
            if who.silence(person, now, directly=True) > limit
            and who.where[person] not in ("gone", "barred")
        }
        voters = [key for key in people - silent if who.where[key] == "here"]
        spared = {
            person
            for person in silent
            if any(self._notes.latest(key).is_attended for key in voters)
            and not is_most(self._agreeing(voters, person), voters)
            and self._waited[person] < WAIT_SECONDS
        }
        overdue = {game.voices[self._keys[signer]] for signer in node.overdue}
        for person in (self._spared - silent) & overdue:  # who is back, and has a turn afresh
            self._waited[person] += game.rules.turn + game.rules.grace
        node.spare(self._signers_of(spared), self._signers_of(self._spared - silent), now)
        self._spared = spared
        plays_on = tuple(key for key in self._notes.own.plays_on if key in silent)
        self._notes.change(plays_on=plays_on)
        self._asked_about = [] if node.is_paused else sorted(spared & overdue)
        self.missed = self._question(voters)

    def _agreeing(self, voters: list[bytes], person: bytes) -> list[bytes]:
        """A seat that a program plays goes by the clock, as it always has."""
        notes = map(self._notes.latest, voters)
        return [note.signer for note in notes if person in note.plays_on or not note.is_attended]

    def _signers_of(self, people: set[bytes]) -> list[int]:
        """A person's bots are missing with them."""
        return [signer for signer, key in enumerate(self._keys) if self._game.voices[key] in people]

    def _question(self, voters: list[bytes]) -> Missed:
        if not self._asked_about:
            return Missed(())
        names = self._pool.names
        agreed = set(voters).intersection(*(self._agreeing(voters, p) for p in self._asked_about))
        left = WAIT_SECONDS - min(self._waited[person] for person in self._asked_about)
        return Missed(
            tuple(names[key] for key in names if key in self._asked_about),
            tuple(names[key] for key in names if key in agreed),
            round(left, 1),
        )
