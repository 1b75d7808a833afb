"""One person's whole evening, or a spectator's: the pure core that a process wraps.

Feed it packets, commands and the time; then `take` what it wants saved, sent and shown. A packet
of the game that is on goes straight to that game's node. All else happens in `_think`, which runs
a few times a second and whenever something has changed.
"""

import enum
from collections.abc import Callable, Collection
from dataclasses import dataclass
from math import inf

from protocol.clock import PausableClock
from protocol.errors import IllegalMove, Malformed
from protocol.evening import limits, watching
from protocol.evening.announcer import Announcer
from protocol.evening.archive import Archive
from protocol.evening.attendance import Attendance
from protocol.evening.breaks import Breaks
from protocol.evening.choosing import Chooser, Stays
from protocol.evening.clock import AwakeClock
from protocol.evening.copies import status_in
from protocol.evening.current_game import CurrentGame
from protocol.evening.dealing import answer_to, draft, question_now, replies_to
from protocol.evening.door import Door
from protocol.evening.events import Queued
from protocol.evening.facts import Fact, Outset, read_fact
from protocol.evening.give_ups import GiveUps
from protocol.evening.identity import Identity
from protocol.evening.notes import NoteBoard, Reply
from protocol.evening.pool import Pool
from protocol.evening.scorekeeper import Scorekeeper
from protocol.evening.sitting import NodeType
from protocol.evening.standings import Standings
from protocol.evening.storage import Outbox, Output, Storage
from protocol.evening.sync import BEAT_SECONDS, Sync
from protocol.evening.vouching import Vouching
from protocol.events import End, Error
from protocol.journal import Batch
from protocol.log.messages import packet_table
from protocol.seat.node import Node

_GREETING_SECONDS = 3.0
_PARTING_SECONDS = 3.0  # for the others to show that they have all that we have


class State(enum.Enum):
    """Each holds only if none above it does."""

    LEAVING = enum.auto()  # our note says so, and we stay until the others have it
    PLAYING = enum.auto()  # a game that we entered has not ended for us
    WATCHING = enum.auto()  # others play, and we follow their game
    CATCHING_UP = enum.auto()  # we are not let in yet, or have the latest game still to check
    CHOOSING = enum.auto()  # the next game is being agreed


@dataclass(frozen=True)
class Manner:
    """How a seat is played."""

    stays: Stays
    calendar: Callable[[], float]  # for the dates of games
    is_attended: bool = False  # by a person at a terminal
    is_a_program: bool = False  # a bot plays a person's seat from the start
    node_type: NodeType = Node
    watch_from: bytes | None = None  # the table of the first game that a spectator is shown


class EveningSeat:
    def __init__(
        self,
        outset: Outset,
        identity: Identity | None,
        storage: Storage,
        manner: Manner,
        now: float,
    ) -> None:
        """Without `identity` it is a spectator. Raises `Malformed` if `storage` is damaged."""
        self.now = now  # by our own clock, which leaves out any sleep
        self.stays = manner.stays
        self._started = now
        self._identity, self._manner = identity, manner
        self._awake, self._clock = AwakeClock(now), PausableClock()
        self._outbox = outbox = Outbox(storage)
        saved = outbox.journal(outset.id)
        self.pool = pool = Pool(outset, lambda fork: self.archive.copy_of(fork.table).is_fork(fork))
        for data in saved.keep:
            pool.add(read_fact(data))
        self.notes = notes = NoteBoard(pool.id, identity, saved.scratch)
        self.archive: Archive = Archive(pool, storage.games(), outbox)
        self.who = who = Attendance(pool, notes, identity.key if identity else None)
        self.breaks = Breaks(notes, who)
        self.announcer = Announcer(pool, notes, who, outbox)
        self._sync = Sync(pool, notes, self.archive, outbox)
        self.vouching = Vouching(identity, pool, who, outbox, self._sync.publish)
        self.door = Door(identity, pool, who, self._sync, self.vouching)
        self.current = CurrentGame(
            identity, pool, notes, who, self.archive, outbox, self._offer, manner.node_type
        )
        table = (pool, notes, self.archive, self._offer, manner.calendar)
        self.chooser = Chooser(identity, manner.stays, *table) if identity else None
        self._hosts: Collection[bytes] = ()
        self._chat, self._commands = map(limits.Allowance, (limits.CHAT_SAID, limits.COMMANDS))
        self._was_in = self.is_in
        self._hears_news = self.is_in and notes.own.life == 1  # or else what comes is history
        self._is_held = self.is_stopped = self._is_dealing = self._has_told = False
        self._is_behind = self._is_checking = self._has_checked_all = False
        self._refusals: list[str] = []
        self._is_stale, self._next_beat, self._left_at = True, now, inf
        self._thought_of = self._notes_saved = -1  # these two are versions of `_sync`
        stand_in, is_attended = manner.is_a_program, manner.is_attended
        notes.change(place="here", plays_on=(), is_attended=is_attended, has_stand_in=stand_in)
        self._resume(now)
        self._scorekeeper = Scorekeeper(pool, self.archive, outbox)
        self._review_people(now)
        self.question = question_now(pool, self.standings, notes, who)

    def _resume(self, now: float) -> None:
        games, kept = self.pool.games, self.archive.kept
        last = self.archive.last_entered
        for table in [table for table in kept if not kept[table].played]:
            self.archive.judge(table)
        if last and not kept[last.id].is_left:
            played = self.archive.played[last.id]
            is_latest = all(games[table].table.number <= last.table.number for table in kept)
            is_given_up = GiveUps(self.pool, last, played.signed_until).named
            if not is_given_up and (is_latest or not played.result.has_ended):
                self.current.take_up(last, kept[last.id].secret, now)

    def _offer(self, fact: Fact) -> None:
        try:
            self._sync.publish(fact)
        except Malformed as refusal:
            self._refusals.append(f"The evening cannot record that: {refusal}.")

    @property
    def state(self) -> State:
        if self.notes.own.place != "here":
            return State.LEAVING
        if self.current.is_on:
            return State.PLAYING if self.is_in_a_game else State.WATCHING
        return State.CATCHING_UP if self._is_behind or not self._knows_the_table else State.CHOOSING

    @property
    def _knows_the_table(self) -> bool:
        is_let_in = self.is_in or self._identity is None
        return self._was_in or (is_let_in and self._sync.has_caught_up)

    @property
    def is_in(self) -> bool:
        return self.notes.own.signer in self.pool.members

    @property
    def node(self) -> Node | None:
        return self.current.sitting.node if self.current.sitting else None

    @property
    def standings(self) -> Standings:
        return self._scorekeeper.standings

    @property
    def is_in_a_game(self) -> bool:
        """Whether we entered a game whose end we have not seen."""
        return self.node is not None and self.node.signer is not None and not self.node.end

    @property
    def is_barred(self) -> bool:
        return self.who.where.get(self.notes.own.signer) == "barred"

    @property
    def wake_at(self) -> float:
        node = self.node
        return min(self._next_beat, node.wake_at if node else inf) + self._awake.asleep

    def leave(self, for_good: bool) -> None:
        """Stay until `has_left`, or the others must wait us out."""
        match = self.question.match
        last = self.current.last if self.is_in_a_game else match.game if match else None
        if for_good and last and self.chooser:
            self.chooser.stand_down(last)
        if self.notes.own.place != "gone":
            self.notes.change(place="gone" if for_good else "away")
        self._left_at, self._is_stale = min(self._left_at, self.now), True

    @property
    def has_left(self) -> bool:
        """Whether the others need nothing more from us, of the evening or of our last game."""
        node, members = self.node, self.pool.members
        if self._is_stale or (node and node.signer is not None and not node.done):
            return False
        staying = set(self.who.neighbours(self.now)).intersection(self.who.counted)
        is_level = self._sync.is_level_with(members[key].link_key for key in staying)
        return self.now >= self._left_at + (0 if is_level else _PARTING_SECONDS)

    def come_in_by(self, hosts: Collection[bytes]) -> None:
        """The link keys of the seats whose doors we have come to."""
        if hosts != self._hosts:
            self._hosts, self._next_beat = hosts, self.now

    def hold(self, is_held: bool) -> None:
        """Stops our clocks, in a game that nobody else plays."""
        self._is_held, self._is_stale = is_held, True

    def say(self, text: str) -> None:
        if not self._chat.spend(b"", self.now):
            raise IllegalMove(
                f"too much chat: at most {limits.CHAT_SAID.each_second} lines a second"
            )
        self._sync.announce(self.notes.say(text))

    def spend_a_command(self) -> None:
        if not self._commands.spend(b"", self.now):
            raise IllegalMove(f"too many commands: at most {limits.COMMANDS.each_second} a second")

    def refuse(self, prompt_id: int | None, message: str) -> None:
        self._outbox.show(Error(prompt_id, message))

    def touch(self) -> None:
        """Something has been asked for that the next `take` must act on."""
        self._is_stale = True

    def advance(self, now: float) -> float:
        """Call it before any command. Returns the time by our own clock."""
        asleep, self.now = self._awake.asleep, self._awake.read(now)
        if self._awake.asleep > asleep:
            self.current.note_sleep()
        return self.now

    def receive(self, link: bytes, packet: bytes, now: float) -> None:
        now, table, sitting = self.advance(now), packet_table(packet), self.current.sitting
        if table is None or link in self.door.dropped:
            return
        if sitting and table == sitting.game.id:
            sitting.receive(link, packet, now)
        elif table == self.pool.id:
            is_stranger = link not in self._sync.links_heard(now, 3 * BEAT_SECONDS)
            hello = self._sync.receive(link, packet, now)
            member = self.pool.members.get(hello.sender or b"") if hello else None
            if hello and member and member.link_key == link:
                self._is_stale |= self.who.hear(member.key, hello.hears, now)
                self.breaks.hear(member.key, hello.rested, now)
            if is_stranger:
                self._greet([link], now)
        else:
            if self.archive.is_awaited(link, table):
                self.archive.take_answer(packet, now)
                self._is_stale = True
            # Two seats may each be asking the other for one game.
            is_request = table in self.archive.played and status_in(packet)
            if is_request and self._sync.may_serve(link, now):
                self.archive.serve(link, table, packet)

    def take(self, now: float) -> Output:
        now, node = self.advance(now), self.node
        if node and now >= node.wake_at:
            node.tick(now)
        events = self.current.take_events()
        self.announcer.game(events, self.stays is Stays.FOR_THE_MATCH)
        is_beat = now >= self._next_beat
        has_news = self._sync.version != self._thought_of
        thinks = self._is_stale or is_beat or has_news or any(isinstance(e, End) for e in events)
        if thinks:
            self._think(now, is_beat)
        if self._sync.has_mail:
            self._sync.flush(self._everyone(now))
        return self._outbox.take(is_mid_game=not (thinks or node is None or node.end))

    def _everyone(self, now: float) -> list[bytes]:
        links = dict.fromkeys((*self.door.links, *self._hosts, *self._sync.links_heard(now)))
        return [link for link in links if link not in self.door.dropped]

    def _greet(self, links: Collection[bytes], now: float) -> None:
        me = self.notes.own.signer if self.is_in else None
        self._sync.greet(links, me, self.who.neighbours(now), self.breaks.account(now), now)

    def _think(self, now: float, is_beat: bool) -> None:
        for fork in self.archive.take_forks():
            self._offer(fork)
        self.vouching.review(self._hears_news)
        self._settle()
        self._review_people(now)
        self._welcome()
        self.current.review(self.is_stopped, now, self._clock.read(now))
        self._settle()
        has_entered = self._enter(now)
        self._follow_others(now)
        self.question = question_now(self.pool, self.standings, self.notes, self.who)
        replies = self._choose(now) if self.state is State.CHOOSING else None
        has_entered |= self._enter(now)
        self._sign_note(is_beat, must_sync=has_entered)
        if self._tell(None if has_entered else replies, now) or is_beat:
            self._beat(now)
        self._hears_news |= self._sync.has_caught_up
        self._is_stale, self._thought_of, self._refusals = False, self._sync.version, []

    def _settle(self) -> None:
        self.current.settle()
        self.announcer.game(self.current.take_events(), self.stays is Stays.FOR_THE_MATCH)
        if self._scorekeeper.refresh() and self._has_checked_all:
            self.announcer.corrections(self.standings)

    def _review_people(self, now: float) -> None:
        who, current = self.who, self.current
        game = current.last if current.last and current.is_on else self.standings.latest
        grace = self.archive.own_rules.grace
        who.review(self.standings.at_fault | self.pool.flooders, grace, now, self._clock.read(now))
        self.door.review(current.players, now)
        self.breaks.review(game.id, self._hears_news, now)
        # A bot waits for its owner, whose program may only have been suspended.
        me = self.pool.members.get(self.notes.own.signer)
        silence = who.silence(me.owner, now, directly=True) if me and me.owner else 0
        misses_owner = silence > min(3, grace / 2)
        self.is_stopped = bool(self.breaks.current) or misses_owner or self._is_held
        self._clock.pause(self.is_stopped or who.is_paused, now)

    def _welcome(self) -> None:
        if self._identity and self._knows_the_table:
            if not self._was_in:
                self._outbox.show(Queued())
            self._was_in = True
            if self._identity.card and self._identity.key not in self.pool.cards:
                self._offer(self._identity.card)

    def _enter(self, now: float) -> bool:
        is_free = self.state not in (State.LEAVING, State.PLAYING)
        entering = self.chooser.game_to_enter(is_free) if self.chooser else None
        if entering:
            self.current.take_up(*entering, now)
            self.who.forget_votes()
            self._settle()
        return bool(entering)

    def _follow_others(self, now: float) -> None:
        """Watches their game if we play none, and checks behind the scenes those that are over."""
        pool, archive, current = self.pool, self.archive, self.current
        in_play = watching.games_in_play(pool, self.notes, self.who, self.standings)
        if first := self._manner.watch_from:
            to_watch = watching.for_a_spectator(first, current.last, in_play, pool, archive)
        else:
            to_watch = [*filter(None, [watching.for_a_sitter(in_play, pool, archive)])]
        may_watch = self._identity is None or self.stays is not Stays.FOR_THE_MATCH
        is_idle = self.state in (State.CATCHING_UP, State.CHOOSING) and self._knows_the_table
        if to_watch and may_watch and is_idle:
            current.take_up(to_watch[0], None, now)
            self.who.forget_votes()
            self._next_beat = now
        live = {*in_play, *(game.id for game in to_watch)}
        live |= {current.sitting.game.id} if current.sitting else set()
        archive.work(live, self._sync.links_heard(now), now)
        self._settle()
        unchecked = archive.unchecked() - live
        # What we saved may be long out of date, so the others get a moment to say so.
        is_expecting = now < self._started + _GREETING_SECONDS and len(self.who.those("here")) > 1
        is_unsure = is_expecting and not (self._hears_news or self._sync.has_caught_up)
        self._is_behind = is_unsure or self._scorekeeper.lacks_the_latest(unchecked)
        self._is_checking = bool(unchecked) or not self._knows_the_table
        self._has_checked_all |= not self._is_checking

    def _choose(self, now: float) -> dict[bytes, Reply]:
        question, chooser, clock = self.question, self.chooser, self._clock.read(now)
        if chooser:
            chooser.consider(question, clock)
            if chooser.take_lost_proposal(question):
                self.refuse(None, "too late: the table had already moved on")
        replies = replies_to(question, self.pool, self.standings, self.notes, self.who)
        is_held = self.breaks.current or self.who.is_paused
        drafted = None if is_held else draft(question, replies, self.pool, self.notes)
        self._is_dealing = drafted is not None
        if chooser:
            chooser.sign(question, replies, drafted, clock)
        return replies

    def _sign_note(self, is_beat: bool, must_sync: bool) -> None:
        """Ours is saved before it is sent. The others' can wait for a beat, as they come again."""
        note = self.notes.sign() if self.is_in else None
        if note:
            self._sync.announce(note)
        is_due = is_beat or self.state is State.LEAVING
        if note or (is_due and self._notes_saved != self._sync.version):
            self._notes_saved = self._sync.version
            # A life that a power cut could undo would be lived twice, and our notes taken as old.
            must_sync |= bool(note) and self.notes.own.count == 1
            self._outbox.save(self.pool.id, Batch([], True, self.notes.rows(), must_sync=must_sync))

    def _beat(self, now: float) -> None:
        self._next_beat, everyone = now + BEAT_SECONDS, self._everyone(now)
        self._greet(everyone, now)
        if sitting := self.current.sitting:
            sitting.draw_on(everyone, now)

    def _tell(self, replies: dict[bytes, Reply] | None, now: float) -> bool:
        """Returns whether anybody has come or gone."""
        announcer, question, is_on = self.announcer, self.question, self.current.is_on
        stays = self.stays is not Stays.FOR_THE_MATCH
        # A seat that plays one match is told nothing after it.
        aloud = self._knows_the_table and (stays or is_on)
        at_fault = self.standings.at_fault | self.pool.flooders
        has_moved = announcer.people(at_fault, self.current.players, aloud and self._has_told)
        announcer.chat(self._hears_news)
        if not self._knows_the_table:
            return has_moved
        self._has_told = True
        announcer.missed(self.current.missed)
        if stays or is_on or question.match:
            announcer.stand_ins()
            announcer.rest(self.breaks, now)
        is_due = self._has_checked_all if announcer.unscored else not self._is_checking
        is_wanted = stays or announcer.unscored or announcer.has_told_scores
        if is_due and is_wanted and self._scorekeeper.has_scores:
            announcer.scores(self._scorekeeper.scores(announcer.unscored or question.scored_after))
        lines = self._tell_of_the_deal(replies, now) if replies is not None and stays else []
        lines += self.vouching.tell()
        source = self.archive.source if self.state is State.CATCHING_UP else None
        lines += announcer.what_is_being_checked(source, now)
        announcer.votes(self.breaks, self.current.votes_to_give_up, lines + self._refusals, aloud)
        clock = self._clock.read(now)
        slow = self.chooser.slow_signers(clock) if self.chooser else []
        is_waiting = self.chooser and replies is not None and (stays or question.match)
        announcer.waiting(slow if is_waiting else None, self.is_stopped, now, clock)
        return has_moved

    def _tell_of_the_deal(self, replies: dict[bytes, Reply], now: float) -> list[str]:
        question, chooser, clock = self.question, self.chooser, self._clock.read(now)
        answers = (answer_to(question, self.notes, key) for key in replies)
        is_one_asked = any(answer and answer.reply == "choosing" for answer in answers)
        lines = self.announcer.what_holds_the_deal(question, replies)
        is_on_its_way = self._is_dealing and not (chooser and chooser.slow_signers(clock))
        if (is_one_asked or lines) if question.match else not is_on_its_way:
            me = self.notes.own.signer
            is_asked = chooser and replies.get(me) == "choosing"
            left = chooser.seconds_left(question, me, clock) if chooser and is_asked else inf
            self.announcer.between(question, replies, left if left < inf else None)
        return lines
