"""One person's copy of the evening's log. It rests until somebody has something to say."""

from collections.abc import Callable, Collection, Sequence
from math import inf

from protocol.crypto.signatures import SigningKey
from protocol.encoding import encode
from protocol.engine.game import Game
from protocol.errors import Deviation, Malformed
from protocol.evening.going_on import going_on_block, is_going_on, sign_going_on
from protocol.evening.messages import Act, Content, GoOn, read_content
from protocol.evening.people import Person
from protocol.evening.state import Evening, Phase
from protocol.events import Waiting
from protocol.journal import Born, Saved
from protocol.limits import MAX_MEMOS, MAX_SEATS
from protocol.log.agreement import Agreement
from protocol.log.board import Board
from protocol.log.chain import Position
from protocol.log.messages import Block, BoardItem, Body, Entry, FaultProof, Item, Memo
from protocol.log.presence import Presence
from protocol.log.replica import Replica
from protocol.log.signing import UNSIGNED, Pen
from protocol.seat.deadlines import SILENT_GAPS
from protocol.seat.restoring import restore


class _EveningReplica(Replica):
    check: Callable[[Block], None]

    def check_final(self, block: Block) -> None:
        self.check(block)

    def _take(self, item: Item, data: bytes, sender: int, now: float) -> None:
        # Any one signer can make such a block, so a newcomer takes it only from its own host.
        is_fork = isinstance(item, Block) and is_going_on(item)
        if not (is_fork and self.me is None and sender not in self.sources):
            super()._take(item, data, sender, now)


class EveningLog:
    def __init__(
        self,
        evening: Evening,
        key: SigningKey | None,
        finished_game: Callable[[], Game | None],
        now: float,
    ) -> None:
        """`finished_game` gives our copy of the latest game, once it has its last block."""
        self.evening = evening
        self.me: Person | None = None
        self.presence = Presence(None, 0, evening.played.grace, now)
        board = Board(MAX_SEATS, (FaultProof, Memo))
        self.replica = _EveningReplica(evening.position, None, self.presence, self, board)
        self.replica.check = self._check_final
        self.memos: list[tuple[Person, Memo, Content]] = []  # new ones, for the caller to take
        self.landed: list[Act] = []  # our own acts that have become final, likewise
        self.parted: tuple[int, ...] = ()  # have gone on without us, by a block for this step
        # To join those signers or, if it is empty, to go on ourselves.
        self._consent: tuple[int, ...] | None = None
        self.key = key
        self._finished_game = finished_game
        self._keys = evening.position.keyring.keys
        self._going_on: dict[int, GoOn] = {}
        self._signed: Sequence[Act] = ()
        self._hurried = inf  # when this step's first Entry was seen
        self._take_place()

    def restore(self, saved: Saved, now: float) -> None:
        restore(self.replica, saved, lambda _: None, [], now)
        if self.key:
            self.replica.life += 1
            self.replica.batch.keep.append(encode(Born()))

    @property
    def is_member(self) -> bool:
        return self.replica.me in self.evening.position.members.everyone

    def is_level(self, now: float) -> bool:
        """Whether some seat has lately said that it is no further on than we are."""
        return any(
            report.status.step <= self.evening.position.step and now - report.when < 1
            for peer, report in self.replica.relay.reports.items()
            if peer in self.replica.members or peer in self.replica.sources
        )

    def heard(self, now: float) -> list[int]:
        """The signers that are in touch, ourselves included."""
        limit = SILENT_GAPS * self.presence.gap
        return [
            signer
            for signer in range(len(self._keys))
            if self.presence.silence(signer, now) <= limit and signer not in self.parted
        ]

    def is_paused(self, now: float) -> bool:
        return not self.evening.position.members.is_quorum(self.heard(now))

    def waiting(self, is_stopped: bool, now: float) -> Waiting:
        missing = sorted(self.replica.members.difference(self.heard(now)))
        names = tuple(self.evening.people.signers[signer].name for signer in missing)
        waited = max((self.presence.silence(signer, now) for signer in missing), default=0)
        paused, left = bool(missing) and self.is_paused(now), None
        if missing and not (paused or is_stopped):
            left = round(max(0, min(map(self._deadline, missing)) - now), 1)
        return Waiting((), names, paused, round(waited, 1), left)

    def break_starts(self, now: float) -> list[float]:
        """When the break began, by each account: none until all who are heard have given one."""
        replica = self.replica
        heard = replica.members.intersection(self.heard(now)) - {replica.me}
        return list(replica.turn_starts.values()) if heard <= replica.turn_starts.keys() else []

    def goes_on_regardless(self, now: float) -> bool:
        """Whether a quorum has signed this step, and one of them knows of no break."""
        signed = self.replica.agreement.entries.keys()
        return (
            self.evening.position.members.is_quorum(signed)
            and now >= self._hurried + self.presence.gap
            and not signed <= self.replica.turn_starts.keys()
        )

    def _deadline(self, signer: int) -> float:
        return self.presence.deadline(signer, self.evening.position.members, (), self._hurried)

    def act(self, acts: Callable[[], Sequence[Act] | None], is_stopped: bool, now: float) -> bool:
        """Signs one thing, if any is due. `acts` gives ours, or None to hold our Entry back."""
        replica = self.replica
        self.presence.advance(self.evening.position.members, now)
        if is_stopped:
            self.presence.restart(now)
        if self.evening.phase is Phase.SCORING:
            if scored := self._score():
                replica.agreement = Agreement(self.evening.position)
                replica.beat(now)
            return scored
        if self._go_on(now):
            return True
        if not self.is_member:
            return False
        if replica.me not in replica.agreement.entries:
            return self._sign_entry(acts(), now)
        return replica.speak(now, lambda signer: now >= self._deadline(signer))

    def _sign_entry(self, acts: Sequence[Act] | None, now: float) -> bool:
        replica = self.replica
        notices = replica.board.notices
        proofs = tuple(notices[signer] for signer in sorted(replica.members & notices.keys()))
        is_one_late = any(now >= self._deadline(signer) for signer in replica.members)
        if acts is None or not (acts or proofs or is_one_late or self._hurried < inf):
            return False
        self._signed = acts
        self.post(Body(encode(tuple(acts)), proofs), now)
        return True

    def post(self, body: Body, now: float) -> None:
        assert self.replica.pen
        self.replica.publish(self.evening.position.post(self.replica.pen, encode(body)), now)

    def write(self, content: Content) -> bool:
        """Sends a memo. Returns whether we may."""
        pen = self.replica.pen
        if pen is None or (number := self.replica.board.count(Memo, pen.signer)) == MAX_MEMOS:
            return False
        memo = Memo(pen.signer, number, self.evening.position.step, encode(content), UNSIGNED)
        self.replica.offer(pen.sign(memo))
        return True

    def go_on(self) -> None:
        """Joins those who have gone on already, or else offers to go on with all who are heard."""
        self._consent = self.parted

    def _go_on(self, now: float) -> bool:
        pen, position = self.replica.pen, self.evening.position
        said = {n: each for n, each in self._going_on.items() if each.parent == position.parent}
        if pen is None or not (self._consent == () or self._owner_is_in(said)):
            return False
        if not self.is_paused(now):
            self._consent = None
            return False
        rest = tuple(filter(self.evening.people.may_go_on, self.heard(now)))
        if pen.signer not in said or said[pen.signer].rest != rest:
            return self.write(GoOn(position.parent, rest, sign_going_on(position, rest, pen)))
        block = going_on_block(position, [(n, said[n].signature) for n in rest if n in said])
        try:
            self.evening.check_final(block)
        except Malformed:
            return False  # not all of them have agreed yet
        self.replica.close_step(block, encode(block), now)
        return True

    def _owner_is_in(self, signers: Collection[int]) -> bool:
        people = self.evening.people
        return (
            bool(self.me) and people.signer_of(self.me and people.owner(self.me.entrant)) in signers
        )

    def _check_final(self, block: Block) -> None:
        self.evening.check_final(block)
        rest = tuple(entry.signer for entry in block.entries)
        # A newcomer has only the word of the seat that let them in, as for the table itself.
        consents = self.me is None or self.replica.me in rest or self._owner_is_in(rest)
        if is_going_on(block) and not (consents or self._consent == rest):
            self.parted = rest
            raise Malformed("others have gone on without a quorum")

    def _score(self) -> bool:
        game = self._finished_game()
        if game:
            self.evening.score(game)
        self.replica.is_closed = game is None
        return game is not None

    def _take_place(self) -> None:
        people, replica = self.evening.people, self.replica
        keys = self.evening.position.keyring.keys
        for passed_on, (old, new) in enumerate(zip(self._keys, keys, strict=False)):
            if old != new:
                replica.forget(passed_on)
        self._keys = keys
        self.me = people.with_key(self.key.public) if self.key else None
        signer = people.signer_of(self.me)
        replica.me = replica.relay.me = self.presence.me = signer
        replica.pen = (
            None if signer is None or not self.key else Pen(self.evening.id, signer, self.key)
        )
        self.presence.set_grace(self.evening.played.grace)

    def on_block(self, block: Block, now: float) -> Position:
        if not is_going_on(block) and any(e.signer == self.replica.me for e in block.entries):
            self.landed += self._signed
        before = self.replica.members
        self.evening.apply(block)
        # A knock is a sign of life, and the links to a newcomer take a moment.
        for signer in self.evening.position.members.everyone - before:
            self.presence.hear(signer, now, directly=False)
        if self.evening.phase is Phase.SCORING:
            self._score()
        self._signed, self._hurried, self._consent, self.parted = (), inf, None, ()
        self._take_place()
        return self.evening.position

    def on_entry(self, entry: Entry, now: float) -> None:
        self._hurried = min(self._hurried, now)
        try:
            notices = self.evening.position.open(entry).notices
        except Deviation:
            return
        for notice in notices:
            self.replica.offer(notice)

    def admits(self, item: BoardItem) -> bool:
        return isinstance(item, Memo) and self.evening.position.keyring.is_authentic(item)

    def on_posted(self, item: BoardItem) -> None:
        if not isinstance(item, Memo):
            return
        try:
            content = read_content(item.content)
        except Malformed:
            return  # perhaps from a later release
        if isinstance(content, GoOn):
            self._going_on[item.signer] = content
        self.memos.append((self.evening.people.signers[item.signer], item, content))
