"""One person's whole evening, or a spectator's: the pure core that a process wraps.

Feed it packets, commands and the time; then `take` what it wants saved, sent and shown.
"""

from collections.abc import Collection

from protocol.crypto.signatures import SigningKey
from protocol.encoding import encode
from protocol.evening import messages
from protocol.evening.attendance import Attendance
from protocol.evening.clock import AwakeClock
from protocol.evening.events import Queued
from protocol.evening.follower import GameFollower, NodeType
from protocol.evening.identity import Identity
from protocol.evening.links import Numbering
from protocol.evening.log import EveningLog
from protocol.evening.memos import MemoReader
from protocol.evening.messages import Act, Outset
from protocol.evening.news import News
from protocol.evening.progress import Progress
from protocol.evening.shelf import EVENING, Output, Shelf
from protocol.evening.state import Evening, Phase
from protocol.evening.wishes import Stays, Wishes
from protocol.events import Error
from protocol.journal import Batch
from protocol.log.messages import Elapsed, packet_table
from protocol.seat.node import Node


class EveningSeat:
    def __init__(
        self,
        outset: Outset,
        identity: Identity | None,
        shelf: Shelf,
        stays: Stays,
        now: float,
        node_type: NodeType = Node,
        watch_from: int | None = None,
    ) -> None:
        """Without `identity` it is a spectator, who is shown the games from `watch_from` on.

        Raises `Malformed` if what is on the shelf is damaged.
        """
        self.clock = AwakeClock(now)
        self.now = now
        self.evening = evening = Evening(outset)
        self.stays = stays
        self.games = GameFollower(evening, identity, shelf, node_type)
        key = SigningKey(identity.first.signing_seed) if identity else None
        self.log = EveningLog(evening, key, self.games.finished, now)
        self.log.restore(self.games.output.journal(shelf, EVENING), now)
        self.wishes = Wishes(evening, identity, stays) if identity else None
        self.attendance = Attendance(self.log, identity, self.wishes)
        self.news = News(evening)
        self.memos = MemoReader(self.log, self.news)
        self.hosts: Collection[bytes] = ()  # link keys of seats that let us in by their door
        self.is_stopped = False  # whether our clocks stand still
        self.is_held = False  # by our player or owner, in a game that nobody else plays
        self._progress = Progress(evening, self.games, self.news, watch_from, now)
        self._numbering = Numbering(())
        self._is_stale = True  # something has happened that `_think` has yet to see
        self._ticked = now
        self.news.people(None, aloud=False)
        self.memos.read(False, now)
        if self.memos.has_stand_in:
            self.log.write(messages.StandIn(False))

    @property
    def node(self) -> Node | None:
        return self.games.node

    @property
    def wake_at(self) -> float:
        waits = [self.log.replica.next_beat, *([self.node.wake_at] if self.node else ())]
        return min(waits) + self.clock.asleep

    @property
    def links(self) -> list[bytes]:
        """The link keys of everyone who has a place, away or not."""
        return [person.entrant.link_key for person in self.evening.people.signers]

    @property
    def is_in_a_game(self) -> bool:
        """Whether we sat down to a game whose end we have not seen."""
        return self.node is not None and self.node.signer is not None and not self.node.end

    @property
    def is_needed_in_game(self) -> bool:
        """Whether others may still lack the end of a game that we played."""
        return self.node is not None and self.node.signer is not None and not self.node.done

    def leave(self, for_good: bool) -> None:
        self.attendance.leave(for_good)

    @property
    def has_left(self) -> bool:
        return self.attendance.has_left(self.now)

    def heed_memos(self) -> None:
        log, people, has_caught_up = self.log, self.evening.people, self.attendance.has_caught_up
        self.memos.read(has_caught_up, self.now)
        self.memos.end_breaks(self.now)
        # A bot waits for its owner, whose program may only have been suspended.
        owner = people.owner(log.me.entrant) if log.me else None
        misses_owner = bool(owner) and people.signer_of(owner) not in log.heard(self.now)
        self.is_stopped = bool(self.memos.rest) or misses_owner or self.is_held
        if self.node:
            self.node.stop_clocks(self.is_stopped, self.now)
        if has_caught_up:
            self.news.rest(self.memos.rest, self.now)

    def advance(self, now: float) -> float:
        """Call it before any command. Returns the time by our own clocks."""
        asleep, self.now = self.clock.asleep, self.clock.read(now)
        if self.node and self.clock.asleep > asleep:
            self.node.note_sleep()
        return self.now

    def touch(self) -> None:
        """Something has been asked for that the next `take` must act on."""
        self._is_stale = True

    def receive(self, key: bytes, packet: bytes, now: float) -> None:
        now, table_id = self.advance(now), packet_table(packet)
        if table_id == self.evening.id:
            self._numbering.signers = self.links
            self.log.presence.advance(self.evening.position.members, now)
            replica = self.log.replica
            replica.receive(self._numbering.number(key), packet, now)
            # Most packets only say that their sender is still there, which can wait for our beat.
            self._is_stale |= bool(
                replica.batch.keep or replica.batch.scratch or not self.log.is_member
            )
        elif table_id is not None:
            self.games.receive(key, table_id, packet, now)
        else:
            self.attendance.take_knock(key, packet)
            self._is_stale = True

    def take(self, now: float) -> Output:
        now, replica = self.advance(now), self.log.replica
        if self.node and now >= self.node.wake_at:
            self.node.tick(now)
        self._progress.take_events()
        is_beat = now >= replica.next_beat
        if self._is_stale or self._progress.has_news or is_beat:
            self._think(now)
            if is_beat:
                self._beat(now)
            self._tell(now)
            self._is_stale = self._progress.has_news = False
        output = self.games.output
        # Rows wait for the next thing to be sent or shown, since each save costs a sync.
        if (
            replica.relay.has_mail
            or self.news.events
            or output.rows
            or output.tables
            or output.results
        ):
            batch = Batch(**vars(replica.take()), send=replica.relay.packets())
            self._numbering.signers = self.links
            output.send += self._numbering.addressed(batch.send)
            output.add_rows(EVENING, batch)
            if batch.keep:  # which may rest on the game's last block
                self._progress.take_events(every_row=True)
        output.events, self.news.events = self.news.events, []
        self.games.output = Output()
        return output

    def _think(self, now: float) -> None:
        stopped_for = now - self._ticked if self.is_stopped or self.log.is_paused(now) else 0.0
        self._ticked = now
        while True:
            self._follow_games(now)
            self.heed_memos()
            if wishes := self.wishes:
                if self.node and self.node.end and self.node.game.is_over:  # more may have come
                    self.games.proofs[self.games.index] = self.node.ending.evidence
                wishes.is_resting = bool(self.memos.rest)
                wishes.run_clocks(stopped_for, now)
                wishes.proofs = wishes.proofs | self.games.proofs
                wishes.once = [act for act in wishes.once if act not in self.log.landed]
                if self.log.me and wishes.take_lost_proposal(self.log.me):
                    self.news.events.append(Error(None, "too late: the table had already moved on"))
            self.log.landed, self.games.proofs, stopped_for = [], {}, 0.0
            if not self.log.act(self._acts, self.is_stopped, now):
                return

    def _acts(self) -> list[Act] | None:
        assert self.wishes and self.log.me
        is_dealing = self.evening.in_match and self.evening.phase is Phase.SIGNING
        holds = is_dealing and self.memos.rest and not self.wishes.leave
        # A cheat can show its break to us alone, and the others would then deal without us.
        if holds and not self.log.goes_on_regardless(self.now):
            return None
        return self.wishes.to_say(self.log.me, self.now)

    def _follow_games(self, now: float) -> None:
        attendance, is_level = self.attendance, self.log.is_level(now)
        attendance.has_caught_up |= is_level
        if attendance.is_new and self.log.is_member:
            attendance.is_new = False
            self.news.events.append(Queued())
        may_watch = is_level and not attendance.is_new and self.stays is not Stays.FOR_THE_MATCH
        self.games.ask_also([*self.hosts, *self.links])
        self._progress.follow(may_watch, attendance.has_caught_up, now)
        self._follow_giving_up()

    def _follow_giving_up(self) -> None:
        """Those who only watch a game have no stake in it, and go by its players."""
        evening, node, wishes = self.evening, self.node, self.wishes
        if wishes is None:
            return
        if node is None or evening.phase is not Phase.PLAYING:
            wishes.gives_up = False
        elif node.signer is None:
            players = {evening.people.voice(entrant.name) for entrant in evening.table.entrants}
            present = players & {person.name for person in evening.people.members}
            by_itself = node.is_paused and present <= evening.gave_up
            wishes.gives_up = by_itself or (wishes.gives_up and bool(evening.gave_up))
        elif not node.is_stalled:
            wishes.gives_up = False

    def _beat(self, now: float) -> None:
        replica = self.log.replica
        self._numbering.signers = self.links
        replica.sources = {self._numbering.number(key) for key in self.hosts}
        replica.beat(now)
        if rest := self.memos.rest:
            told = Elapsed(self.evening.position.step, int(10 * (now - rest.started)))
            replica.relay.send(replica.audience(now), encode(told))
        if knock := self.attendance.knock(now):
            self.games.output.send += ((key, knock) for key in {*self.hosts, *self.links})

    def _tell(self, now: float) -> None:
        evening, news, me = self.evening, self.news, self.log.me
        self._progress.take_events()
        is_in = self.attendance.has_caught_up and not self.attendance.is_new
        stays, is_playing = self.stays is not Stays.FOR_THE_MATCH, self.node and not self.node.end
        # A seat that plays one match is told nothing after it.
        is_listening = stays or is_playing or news.match_goes_on
        news.people(me, aloud=is_in and bool(stays or is_playing))
        # While the rest of us are a quorum, those who went off on their own are merely absent.
        news.parted(self.log.parted if self.log.is_paused(now) else ())
        if not is_in:
            return
        # Our own copy may give scores that the log has yet to catch up with.
        is_ahead = self.node and self.node.end and self.games.index == len(evening.results.games)
        is_settled = not (is_ahead or (self.wishes and self.wishes.unsupplied()))
        if evening.results.ledger.names and is_settled and (stays or news.has_told_scores):
            news.scores(evening.results.ledger.scores())
        if stays and not is_playing:
            news.between(me, self.wishes.seconds_left(me.name, now) if self.wishes and me else None)
        is_waiting = me and is_listening and not (is_playing or (self.wishes and self.wishes.leave))
        news.waiting(self.log.waiting(self.is_stopped, now) if is_waiting else None)
