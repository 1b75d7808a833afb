"""A seat's run of the program: it ties the evening to its links, and says when the run ends."""

import enum
import math
from collections.abc import Callable

from msgspec.structs import replace

from p2p.frontend import AddBot, Command, DropBot, Hold, Hurry, Leave, Paid, Resign, StartNow
from p2p.net.channel import refusal
from p2p.net.endpoint import Endpoint, Show
from p2p.peer.loop import Ending, EveningLoop
from p2p.store.database import Store
from protocol.evening.choosing import Stays
from protocol.evening.commands import obey
from protocol.evening.door import Objection
from protocol.evening.facts import Badge
from protocol.evening.seat import Manner, State
from protocol.events import Error

# A player who is in a hurry to leave stays this long for the others' sake.
PARTING_SECONDS = 1.5
# Beyond `grace`: for the others to vote out a seat that is missing, and then let us go.
_VOTING_SECONDS = 10.0
# A peer that writes to a closed link loses what it had not yet read from it.
_LAST_WORDS_SECONDS = 0.3


class Stage(enum.Enum):
    ATTENDING = enum.auto()
    RESIGNING = enum.auto()  # until the game has ended, or gone on without us
    PARTING = enum.auto()  # until the others no longer need us
    CLOSING = enum.auto()  # our last packets are on their way


class SeatLoop(EveningLoop):
    def __init__(
        self,
        store: Store,
        endpoint: Endpoint,
        show: Show,
        manner: Manner,
        on_door: Callable[[str], None] = lambda door: None,
    ) -> None:
        """`on_door` is given our address, now and whenever it changes."""
        super().__init__(store, endpoint.mesh, show, manner)
        self._endpoint = endpoint
        self._stage = Stage.ATTENDING
        self._ending = Ending(False)
        self._leave_by = math.inf  # this and the next are by the seat's own clock
        self._stuck_since: float | None = None
        self._published: tuple[object, ...] = ()
        self._book = store.seat.address_book
        self._on_door, self._shown_door = on_door, ""
        self._note_door()
        endpoint.admit = self._admit
        endpoint.mesh.on_moved = self._note_move

    @property
    def door(self) -> str:
        assert self._mesh.contact
        return str(self._mesh.contact.doors[0])

    def _note_door(self) -> None:
        if self.door != self._shown_door:
            self._shown_door = self.door
            self._on_door(self.door)

    def _note_move(self) -> None:
        self._book = self._mesh.address_book()
        self._note_door()

    def _admit(self, badge: Badge, is_back: bool) -> Objection | None:
        self._wake()
        return self.seat.door.admit(badge, is_back)

    def _before_sending(self) -> None:
        seat = self.seat
        seat.come_in_by(self._endpoint.hosts)
        latest = seat.current.last if seat.current.is_on else None
        state = (seat.door.links, (latest or seat.standings.latest).id, seat.is_in)
        if state != self._published:
            self._published = state
            self._endpoint.follow(*state)

    def _obey(self, command: Command, now: float) -> None:
        seat = self.seat
        match command:
            case Leave():
                self._leave_by = min(self._leave_by, seat.advance(now) + PARTING_SECONDS)
            case Hold():
                seat.advance(now)
                seat.hold(command.is_held)
            case StartNow() | AddBot() | DropBot() | Hurry():
                self._show(Error(None, "the game has started, so the lobby is closed"))
            case Paid():
                self._show(Error(None, "a bot keeps no books"))
            case Resign() if self._stage is Stage.ATTENDING:
                self._stage = Stage.RESIGNING
                obey(seat, command, now)
            case _:
                obey(seat, command, now)

    def _advance(self, now: float) -> Ending | None:
        seat = self.seat
        if self._book != self._store.seat.address_book:
            self._store.update_seat(replace(self._store.seat, address_book=self._book))
        if self._stage is Stage.ATTENDING and self._leave_by < math.inf:
            if self._is_waited_for:
                return Ending(False)
            self._part(Ending(True), for_good=seat.stays is Stays.FOR_THE_MATCH)
        elif self._stage in (Stage.ATTENDING, Stage.RESIGNING):
            if ending := self._reason_to_go():
                self._part(ending, for_good=True)
            elif seat.now >= self._leave_by:
                return Ending(False)
            elif self._has_waited_in_vain():
                return Ending(False, "Too few players can be reached for the match's next game.")
        if self._stage is Stage.PARTING and seat.has_left:
            self._stage = Stage.CLOSING
            self._leave_by = min(self._leave_by, seat.now + _LAST_WORDS_SECONDS)
        if self._stage in (Stage.PARTING, Stage.CLOSING) and seat.now >= self._leave_by:
            self._close()
            return self._ending
        return None

    @property
    def _is_in_a_match(self) -> bool:
        me, matches = self.seat.notes.own.signer, self.seat.standings.open_matches
        return any(me in last.game.keys.values() for last in matches)

    @property
    def _is_waited_for(self) -> bool:
        """Whether the table should take it that we will be back."""
        seat = self.seat
        may_go_on = seat.question.match or seat.stays is Stays.FOR_THE_MATCH
        return bool(seat.is_in_a_game or seat.breaks.current or (may_go_on and self._is_in_a_match))

    def _reason_to_go(self) -> Ending | None:
        seat, node = self.seat, self.seat.node
        stays = seat.stays is not Stays.FOR_THE_MATCH
        if node and seat.is_in_a_game:
            is_meant = self._stage is Stage.RESIGNING or not stays
            # A resignation that ends the game stays for the result, which may wait for secrets.
            is_out = node.done or (node.ending.resigned and not node.game.is_over)
            if not (is_meant and is_out):
                return None
            self._storage.note_resignation(node.table_id)
            return Ending(False, "You have resigned.")
        if seat.is_barred and seat.notes.own.signer not in seat.standings.at_fault:
            raise refusal("turned-away")
        if self._stage is Stage.RESIGNING or seat.is_barred:
            return Ending(True)
        return None if stays else self._end_of_the_match()

    def _end_of_the_match(self) -> Ending | None:
        seat, node, last = self.seat, self.seat.node, self.seat.current.last
        if self._end and self._end.reason == "abandoned":
            return Ending(False)
        if self._scores and (
            self._scores.match_over or (node and node.signer in node.ending.expelled)
        ):
            return Ending(True)
        if last is None and seat.state is State.CHOOSING and not self._is_in_a_match:
            return Ending(True, "No match of yours is on. To be in the next one, add --stay.")
        if not (self._scores and last):
            return None
        if any(game.table.number > last.table.number for game in seat.pool.games.values()):
            return Ending(False, "The next game has started without you.")
        if self._too_few_are_left:
            return Ending(True, "Too few players are left to finish the match.")
        return None

    def _has_waited_in_vain(self) -> bool:
        seat = self.seat
        is_between = seat.stays is Stays.FOR_THE_MATCH and seat.state is State.CHOOSING
        is_stuck = seat.who.is_paused or seat.question.match is None
        if not (is_between and is_stuck) or seat.is_stopped:
            self._stuck_since = None
            return False
        self._stuck_since = self._stuck_since or seat.now
        return seat.now >= self._stuck_since + seat.question.rules.grace

    def _part(self, ending: Ending, for_good: bool) -> None:
        seat = self.seat
        self._stage, self._ending = Stage.PARTING, ending
        self._leave_by = min(self._leave_by, seat.now + seat.question.rules.grace + _VOTING_SECONDS)
        seat.leave(for_good)
        self._wake()

    def _close(self) -> None:
        """A seat that has only stepped away can be resumed, unless it played its own bots alone."""
        own, members = self.seat.notes.own, self.seat.pool.members.values()
        is_kept = own.place == "away" and any(each.voice != own.signer for each in members)
        self._store.update_seat(replace(self._store.seat, closed=True, stepped_away=is_kept))
