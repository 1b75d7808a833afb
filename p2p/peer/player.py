"""A seat's run of the program: it ties the evening to its links, and says when the run ends."""

import enum
import math

from msgspec.structs import replace

from p2p.frontend import AddBot, Command, DropBot, Hold, Hurry, Leave, Resign, StartNow
from p2p.net.channel import refusal
from p2p.net.endpoint import Endpoint, Show
from p2p.peer.peer import Ending, Peer
from p2p.store.database import Store
from p2p.store.saved import Outcome
from protocol.evening.commands import obey
from protocol.evening.follower import NodeType
from protocol.evening.people import Place
from protocol.evening.state import Phase
from protocol.evening.wishes import Stays
from protocol.events import Error
from protocol.seat.node import Node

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


class Player(Peer):
    def __init__(
        self, store: Store, endpoint: Endpoint, show: Show, stays: Stays, node_type: NodeType = Node
    ) -> None:
        super().__init__(store, endpoint.mesh, show, stays, node_type)
        self._endpoint = endpoint
        self._stage = Stage.ATTENDING
        self._ending = Ending(False)
        self._leave_by = math.inf  # this and the next are by the seat's own clock
        self._stuck_since: float | None = None
        self._published: tuple[object, ...] = ()
        self._book = store.seat.address_book
        endpoint.objection = self.seat.evening.people.objection
        endpoint.mesh.on_moved = self._note_move

    def _note_move(self) -> None:
        self._book = self._mesh.address_book()

    def _before_sending(self) -> None:
        seat, endpoint = self.seat, self._endpoint
        seat.hosts = endpoint.hosts
        state = (seat.evening.position.step, len(seat.evening.tables))
        if state != self._published:
            self._published = state
            endpoint.follow(seat.links, len(seat.evening.tables), is_in=seat.log.me is not None)

    def _obey(self, command: Command, now: float) -> None:
        seat = self.seat
        match command:
            case Leave():
                self._leave_by = min(self._leave_by, seat.advance(now) + PARTING_SECONDS)
            case Hold():
                seat.advance(now)
                seat.is_held = command.is_held
                seat.touch()
            case StartNow() | AddBot() | DropBot() | Hurry():
                self._show(Error(None, "the game has started, so the lobby is closed"))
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
        is_needed = seat.is_needed_in_game or not seat.has_left
        if self._stage is Stage.PARTING and not is_needed:
            self._stage = Stage.CLOSING
            self._leave_by = min(self._leave_by, seat.now + _LAST_WORDS_SECONDS)
        if self._stage in (Stage.PARTING, Stage.CLOSING) and seat.now >= self._leave_by:
            self._close()
            return self._ending
        return None

    @property
    def _match_is_over(self) -> bool:
        evening, scores = self.seat.evening, self._scores if self._end else None
        if evening.phase is Phase.CHOOSING and not evening.in_match:
            return not self.seat.is_in_a_game
        return scores is not None and scores.match_over

    @property
    def _is_waited_for(self) -> bool:
        """Whether the table should take it that we will be back."""
        seat = self.seat
        is_in_the_match = seat.games.keys(len(seat.evening.tables) - 1) and not self._match_is_over
        return bool(seat.is_in_a_game or is_in_the_match or seat.memos.rest)

    def _reason_to_go(self) -> Ending | None:
        seat, node, end = self.seat, self.seat.node, self._end
        stays = seat.stays is not Stays.FOR_THE_MATCH
        if node and seat.is_in_a_game:
            is_meant = self._stage is Stage.RESIGNING or not stays
            # A resignation that ends the game stays for the result, which may wait for secrets.
            is_out = node.done or (node.ending.resigned and not node.game.is_over)
            if not (is_meant and is_out):
                return None
            self._shelf.remember(seat.games.index, resigned=True)
            return Ending(False, "You have resigned.")
        if seat.attendance.refusal and (seat.log.me is None or not seat.log.me.is_at_fault):
            raise refusal(seat.attendance.refusal)
        if self._stage is Stage.RESIGNING or seat.attendance.refusal:
            return Ending(True)
        if stays or end is None:
            return None
        if end.reason == "abandoned":
            self._shelf.remember(seat.games.index, Outcome((), end.reason, end.result))
            return Ending(False)
        if self._match_is_over or (node and node.signer in node.ending.expelled):
            return Ending(True)
        evening = seat.evening
        if not seat.games.keys(len(evening.tables) - 1):
            return Ending(False, "The next game has started without you.")
        left = [each for each in evening.people.signers if each.place in (Place.MEMBER, Place.AWAY)]
        if len(left) < evening.on_offer.fewest_seats:
            return Ending(True, "Too few players are left to finish the match.")
        return None

    def _has_waited_in_vain(self) -> bool:
        seat = self.seat
        is_between = seat.stays is Stays.FOR_THE_MATCH and self._end and not seat.is_stopped
        if not (is_between and (seat.evening.is_short or seat.log.is_paused(seat.now))):
            self._stuck_since = None
            return False
        self._stuck_since = self._stuck_since or seat.now
        return seat.now >= self._stuck_since + seat.evening.played.grace

    def _part(self, ending: Ending, for_good: bool) -> None:
        seat = self.seat
        self._stage, self._ending = Stage.PARTING, ending
        self._leave_by = min(self._leave_by, seat.now + seat.evening.played.grace + _VOTING_SECONDS)
        seat.leave(for_good)

    def _close(self) -> None:
        """A seat that has only stepped away can be resumed, while anyone is left to return to."""
        seat, people = self.seat, self.seat.evening.people
        others = (people.voice(each.name) for each in people.members)
        is_kept = seat.wishes and seat.wishes.leave and not seat.wishes.leave.for_good
        is_kept = is_kept and any(name != self._store.seat.name for name in others)
        self._store.update_seat(replace(self._store.seat, closed=True, stepped_away=bool(is_kept)))
