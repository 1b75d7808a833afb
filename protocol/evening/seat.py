"""One person's whole evening, or a spectator's: the pure core that a process wraps.

Feed it packets, commands and the time; then `take` what it wants saved, sent and shown.
"""

from collections.abc import Collection

from protocol.crypto.signatures import SigningKey
from protocol.encoding import encode
from protocol.engine.secrets import SecretRecovery
from protocol.errors import Malformed
from protocol.evening import messages
from protocol.evening.breaks import Breaks, Rest
from protocol.evening.clock import AwakeClock
from protocol.evening.events import Queued
from protocol.evening.follower import GameFollower, NodeType
from protocol.evening.identity import Identity
from protocol.evening.ledger import GameResult
from protocol.evening.links import Numbering
from protocol.evening.log import EveningLog
from protocol.evening.messages import Act, Knock, Outset, read_knock
from protocol.evening.news import News
from protocol.evening.people import Objection, Place
from protocol.evening.shelf import EVENING, Output, Shelf
from protocol.evening.state import Evening, Phase
from protocol.evening.wishes import Stays, Wishes
from protocol.events import End, Error, Start
from protocol.limits import MAX_SEATS
from protocol.log.messages import Elapsed, FaultProof, packet_table
from protocol.log.signing import UNSIGNED
from protocol.seat.node import Node
from protocol.seat.parting import Parting

_RECENT_STEPS = 2  # of the log, within which a memo is news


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
        self.identity = identity
        self.stays = stays
        self.games = GameFollower(evening, identity, shelf, node_type)
        self._key = SigningKey(identity.first.signing_seed) if identity else None
        self.log = EveningLog(evening, self._key, self.games.finished, now)
        self.wishes = Wishes(evening, identity, stays) if identity else None
        self.breaks = Breaks()
        self.news = News(evening)
        self.hosts: Collection[bytes] = ()  # link keys of seats that let us in by their door
        self.refusal: Objection | None = None
        self.is_stopped = False
        self.is_held = False  # by our player or owner, in a game that nobody else plays
        self.has_stand_in = False  # as our last memo told it
        self._watch_from = watch_from
        self._numbering = Numbering(())
        self._results: dict[int, GameResult] = {}  # as last told, of games that lack a secret
        self._is_stale = True
        self._ticked = now
        self.log.restore(self.games.output.journal(shelf, EVENING), now)
        self._is_new = bool(identity) and self.log.me is None  # a guest, yet to be let in
        self._has_caught_up = self.log.me is not None
        self._parting: Parting | None = None
        self._come_back(now)

    def _come_back(self, now: float) -> None:
        evening, games = self.evening, self.games
        games.note_new_tables()
        evening.results.changed.clear()
        self._results = {index: evening.results.games[index] for index in evening.results.open}
        self.news.people(None, aloud=False)
        self._read_memos(aloud=False)
        latest = len(evening.tables) - 1
        if games.keys(latest) and not self._was_abandoned(latest):
            games.open(latest, True, now)
        if self.has_stand_in:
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
    def rest(self) -> Rest | None:
        """The break that the table is on."""
        return next(iter(self.breaks.running(len(self.evening.tables))), None)

    @property
    def is_in_a_game(self) -> bool:
        """Whether we sat down to a game whose end we have not seen."""
        return self.node is not None and self.node.signer is not None and not self.node.end

    @property
    def is_needed_in_game(self) -> bool:
        """Whether others may still lack the end of a game that we played."""
        return self.node is not None and self.node.signer is not None and not self.node.done

    def leave(self, for_good: bool) -> None:
        """Takes us out of the quorum. Stay until `has_left`, or the others must wait us out."""
        if self.wishes and not (self.wishes.leave and self.wishes.leave.for_good):
            self.wishes.leave, self.log.replica.ended = messages.Leave(for_good), True
            self.log.replica.next_beat = self.now

    @property
    def has_left(self) -> bool:
        log, replica, people = self.log, self.log.replica, self.evening.people
        if self.wishes is None or self.wishes.leave is None:
            return False
        if log.is_paused(self.now):
            return True
        reports = replica.relay.reports
        staying = [
            signer
            for signer in replica.members.intersection(log.heard(self.now))
            if log.me not in (people.signers[signer], people.owner(people.signers[signer].entrant))
            and not (signer in reports and reports[signer].status.ended)
        ]
        if log.is_member or (self.wishes.unsupplied() and not self.refusal):
            self._parting = None
            return not staying
        self._parting = self._parting or Parting(replica, self.now)
        gone = set(range(MAX_SEATS)) - replica.members
        is_level = log.is_level(self.now) or not staying
        return is_level and self._parting.is_over(replica, gone, self.now)

    def heed_memos(self) -> None:
        self._read_memos(aloud=self._has_caught_up)
        self._stop_clocks(self.now)
        if self._has_caught_up:
            self.news.rest(self.rest, self.now)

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
            self._is_stale |= bool(replica.batch.keep or replica.batch.scratch or not self.log.is_member)
        elif table_id is not None:
            self.games.receive(key, table_id, packet, now)
        elif self.wishes and self.log.is_member and len(self.wishes.knocks) < MAX_SEATS:
            try:
                knock = read_knock(packet)
            except Malformed:
                return
            if knock.entrant.link_key == key and self.evening.admits(knock):
                self.wishes.knocks[key], self._is_stale = knock, True

    def take(self, now: float) -> Output:
        now, replica = self.advance(now), self.log.replica
        if self.node and now >= self.node.wake_at:
            self.node.tick(now)
        self._take_game_events()
        is_beat = now >= replica.next_beat
        if self._is_stale or is_beat:
            self._think(now)
            if is_beat:
                self._beat(now)
            self._tell(now)
            self._is_stale = False
        output = self.games.output
        # Rows wait for the next thing to be sent or shown, since each save costs a sync.
        if (
            replica.relay.has_mail
            or self.news.events
            or output.rows
            or output.tables
            or output.results
        ):
            batch = replica.take()
            self._numbering.signers = self.links
            output.send += self._numbering.addressed(batch.send)
            output.add_rows(EVENING, batch)
            if batch.keep:  # which may rest on the game's last block
                self._take_game_events(every_row=True)
        output.events, self.news.events = self.news.events, []
        self.games.output = Output()
        return output

    def _think(self, now: float) -> None:
        stopped_for = now - self._ticked if self.is_stopped or self.log.is_paused(now) else 0.0
        self._ticked = now
        while True:
            self._has_caught_up |= self.log.is_level(now)
            if self._is_new and self.log.is_member:
                self._is_new = False
                self.news.events.append(Queued())
            self._follow_games(now)
            self.heed_memos()
            if wishes := self.wishes:
                if self.node and self.node.end and self.node.game.is_over:  # more may have come
                    self.games.proofs[self.games.index] = self.node.evidence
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
        if self.evening.phase is Phase.SIGNING and self.rest and not self.wishes.leave:
            return None
        return self.wishes.to_say(self.log.me, self.now)

    def _was_abandoned(self, index: int) -> bool:
        results = self.evening.results.games
        return index < len(results) and results[index].reason == "abandoned"

    def _follow_games(self, now: float) -> None:
        evening, games = self.evening, self.games
        games.note_new_tables()
        self._take_results(now)
        if self.node and games.index < len(evening.results.games) and not self.node.end:
            if self._was_abandoned(games.index):
                self.node.abandon()
            else:
                self.node.finish((), now)
        self._take_game_events()
        latest, is_on = len(evening.tables) - 1, evening.phase in (Phase.PLAYING, Phase.SCORING)
        if is_on and games.index != latest:
            is_forced = self._watch_from is not None and latest >= self._watch_from
            is_live = evening.phase is Phase.PLAYING and self.log.is_level(now) and not self._is_new
            is_wanted = is_live and self.stays is not Stays.FOR_THE_MATCH
            is_shown = bool(games.keys(latest)) or is_forced or is_wanted
            if is_shown or evening.phase is Phase.SCORING:
                games.open(latest, is_shown, now)
                games.ask_also([*self.hosts, *self.links])
                if self.node:
                    self.node.replica.beat(now)
                self._take_game_events()
        elif self.node and self.node.done and not is_on:
            games.close()
        games.ask_also([*self.hosts, *self.links])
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

    def _take_results(self, now: float) -> None:
        results = self.evening.results
        while results.changed:
            index = next(iter(results.changed))
            proofs, result = results.changed.pop(index), results.games[index]
            if not self._was_abandoned(index):
                self.games.add_proofs(index, proofs, now)
                self._take_game_events()
            self.games.output.results[index] = result
            old = self._results.pop(index, None)
            if self._has_caught_up:
                self.news.result(index, old, result)
            if index in results.open:
                self._results[index] = result

    def _take_game_events(self, every_row: bool = False) -> None:
        for event in self.games.take(every_row):
            if self.games.is_shown:
                self.news.events.append(event)
                if isinstance(event, Start):
                    self.news.seats, self.news.match_goes_on = event.seats, False
            if isinstance(event, End):
                self._is_stale = True
                if event.reason != "abandoned":
                    self._on_end()

    def _on_end(self) -> None:
        """The scores are told at once, as our own copy gives them: the log may take a while."""
        node, index, results = self.node, self.games.index, self.evening.results
        assert node
        proofs = node.evidence
        if self.wishes:
            self.wishes.proofs[index] = proofs
        secrets = SecretRecovery(node.game)
        for proof in proofs:
            secrets.add(proof)
        proven = (each.signer for each in proofs if isinstance(each, FaultProof))
        ledger = results.ledger
        if index == len(results.games):
            result = GameResult.of(node.game, secrets.conclude(), proven, self.evening.match)
            ledger, self.games.output.results[index] = ledger.with_also(result), result
        if self.games.is_shown:
            self.news.scores(ledger.scores(), again=True)

    def _read_memos(self, aloud: bool) -> None:
        log, step = self.log, self.evening.position.step
        while log.memos:
            person, memo, content = log.memos.pop(0)
            match content:
                case messages.AskBreak():
                    end = messages.EndBreak(memo.signer, memo.number)
                    self.breaks.ask(person, content, end, self.now)
                case messages.EndBreak():
                    self.breaks.vote(person.name, content)
                case messages.StandIn() if person is log.me:
                    self.has_stand_in = content.playing
            # One who comes late is given the whole evening's memos, and shown the recent ones.
            if aloud and memo.step + _RECENT_STEPS >= step and person.place is not Place.BARRED:
                self.news.memo(person, content, person is log.me)

    def _stop_clocks(self, now: float) -> None:
        evening, log, games = self.evening, self.log, len(self.evening.tables)
        if self.rest and self._has_caught_up:
            self.breaks.adopt(log.replica.turn_starts.values(), games)
        for rest in self.breaks.take_ended(evening.people, games, now):
            log.replica.turn_starts.clear()
            # So that it stays over for us after a restart, whoever has come or gone since.
            if log.me and log.me.name not in self.breaks.voters(rest) and log.write(rest.end):
                self.breaks.vote(log.me.name, rest.end)
        # A bot waits for its owner, whose program may only have been suspended.
        owner = log.me and evening.people.owner(log.me.entrant)
        misses_owner = bool(owner) and evening.people.signer_of(owner) not in log.heard(now)
        self.is_stopped = bool(self.rest) or misses_owner or self.is_held
        if self.node:
            self.node.stop_clocks(self.is_stopped, now)

    def _beat(self, now: float) -> None:
        replica = self.log.replica
        self._numbering.signers = self.links
        replica.sources = {self._numbering.number(key) for key in self.hosts}
        replica.beat(now)
        if rest := self.rest:
            told = Elapsed(self.evening.position.step, int(10 * (now - rest.started)))
            replica.relay.send(replica.members, encode(told))
        self._knock(now)

    def _knock(self, now: float) -> None:
        wishes, log = self.wishes, self.log
        if not (wishes and self.identity and self._key) or log.is_member:
            return
        entrant = self.identity.entrant
        objection = self.evening.people.objection(entrant)
        if objection == "turned-away" or log.is_level(now):
            self.refusal = objection
        if objection or not log.is_level(now) or (wishes.leave and not wishes.unsupplied()):
            return
        knock = Knock(entrant, self.evening.position.step, UNSIGNED)
        knock = Knock(entrant, knock.step, self._key.sign(knock.signed_bytes(self.evening.id)))
        self.games.output.send += ((key, encode(knock)) for key in {*self.hosts, *self.links})

    def _tell(self, now: float) -> None:
        evening, news, me = self.evening, self.news, self.log.me
        self._take_game_events()
        is_in = self._has_caught_up and not self._is_new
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
