"""A node that lies, stalls and misleads at random."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from dataclasses import replace as replace_fields
from random import Random

from msgspec.structs import replace

from protocol.encoding import encode
from protocol.engine.wills import write_will
from protocol.errors import Malformed
from protocol.log.chain import block_hash
from protocol.log.messages import (
    NO_BALLOT,
    Block,
    Body,
    FaultProof,
    KeyPiece,
    Kind,
    Packet,
    Proposal,
    WholeKey,
    Will,
    read_item,
    read_packet,
)
from protocol.seat.node import Node
from tests.sim.tricks import tricks_for


@dataclass
class Mischief:
    """What outlives a cheat's process."""

    rng: Random
    family: str
    friends: frozenset
    active: bool = True
    used: Counter = field(default_factory=Counter)
    damning: list = field(default_factory=list)  # (step, body, trick, sure)
    lied_in: set = field(default_factory=set)  # steps in which it signed more than it saved
    favoured: dict = field(default_factory=dict)  # by step: the one seat that gets its piece


class Byzantine(Node):
    def __init__(self, mischief, *arguments):
        self.mischief = mischief
        self._rng = mischief.rng
        self._stalls = {}  # by step: until when its Entry is held back, and whether its Commit is
        self._led = set()
        self._sly = {}  # by step: how it opens its move
        self._echoed = set()
        self._overheard = []
        super().__init__(*arguments)
        self._speak_honestly = self.replica.speak
        self.replica.speak = self._speak

    def _tries(self, family, chance):
        """Every cheat tries everything now and then, and its own family of tricks often."""
        own = self.mischief.family == family
        return self.mischief.active and self._rng.random() < (chance if own else chance / 12)

    def _note(self, trick):
        self.mischief.used[trick] += 1

    def _tell(self, receivers, item):
        self.replica.relay.send(receivers, encode(item))

    def _halves(self):
        others = sorted(self.replica.members - {self.signer})
        self._rng.shuffle(others)
        return others[: len(others) // 2], others[len(others) // 2 :]

    def _stall(self, now):
        position = self.game.position
        if position.step not in self._stalls:
            will_lead = position.members.leader(position.step, 1) == self.signer
            until, holds_commit = now, False
            if self._tries("ballots", 0.35 if will_lead else 0.08):
                self._note("stall")
                holds_commit = self._rng.random() < 0.4
                until += 0 if holds_commit else self._rng.choice([1, 2.1, 2.4, 3.5, 3.5, 6])
            self._stalls[position.step] = (until, holds_commit)
        return self._stalls[position.step]

    def post(self, body, now):
        if now < self._stall(now)[0]:
            return False
        position = self.game.position
        if self._opens_slyly(body):
            return False
        is_rare = self.game.referee.phase in ("answer", "verdict") or (
            self.game.referee.phase == "claim" and body.move
        )
        is_rare = is_rare or (
            bool(getattr(self.game.referee, "sealed_turn", 0)) and self._rng.random() < 0.25
        )
        tries = self._tries("game", 0.2) or (is_rare and self.mischief.active)
        if self.signer in position.members.players and tries:
            body = self._crooked(body)
        if self._tries("ballots", 0.04):
            self._note("double-sign")
            self._tell(self._halves()[0], self._twin())
        if self._tries("ballots", 0.01):
            self._note("misplaced-proof")
            nowhere = replace_fields(position, step=999_999, parent=self._rng.randbytes(32))
            said = (nowhere.statement(self._pen, Kind.COMMIT, 0, bytes([n] * 32)) for n in (1, 2))
            self.replica.offer(FaultProof(*said))
        self._spoil_pieces()
        return super().post(body, now)

    def _spoil_pieces(self):
        """Sends pieces of no key, as a holder and as a mover, or keeps the true ones back."""
        self.replica.pieces = self._pieces
        step = self.game.position.step
        if self._tries("game", 0.3) or self._tries("ballots", 0.1):
            self._note("false-piece")
            self.replica.pieces = None
            for receiver in self._halves()[0]:
                holder = self._rng.choice([receiver, self.signer, self.signer])
                self._tell([receiver], KeyPiece(step, holder, self._rng.randbytes(32)))
        elif self._player.key_to_split() and self._tries("game", 0.5):
            self._note("piece-for-one")
            self.mischief.favoured[step] = self.game.signers[self.game.referee.bidding.next_turn]

    def _favour(self, receiver, packet):
        """Only the next player is to see the bid."""

        def is_kept_back(item):
            if isinstance(item, KeyPiece) and item.holder == self.signer:
                return self.mischief.favoured.get(item.step, receiver) != receiver
            return isinstance(item, WholeKey)

        items = read_packet(packet).items
        with suppress(Malformed):
            items = tuple(data for data in items if not is_kept_back(read_item(data)))
        return receiver, encode(Packet(self.table_id, items))

    def _opens_slyly(self, body):
        """Shows its sealed move to some, and then walks out or signs that it has none."""
        referee, step = self.game.referee, self.game.position.step
        sealed_turn = getattr(referee, "sealed_turn", None)
        if not (sealed_turn and sealed_turn.bidding.turn == self._player.seat):
            return False
        if step - 1 in self.mischief.favoured and self.mischief.active:
            self._say_once(Kind.TIMEOUT, 0, self.replica.members)
            return not self.replica.agreement.ballot
        if step not in self._sly:
            self._sly[step] = self.mischief.active and self._rng.choice(
                ["once", "twice", *[""] * 5]
            )
            if self._sly[step]:
                self._note("sly-opening")
                some, others = self._halves()
                self._tell(some, self.game.position.post(self._pen, encode(body)))
                self._tell(others if self._sly[step] == "twice" else (), self._twin())
        return bool(self._sly[step]) and self.mischief.active

    def _crooked(self, body):
        others = list(self.replica.agreement.entries.values())
        tricks = list(tricks_for(self._player, others, body.move, self._rng))
        # The first two fit every step, and would otherwise crowd out the subtle ones.
        tricks = tricks if self._rng.random() < 0.1 else tricks[2:]
        if not tricks or (self.game.referee.step < 4 and self._rng.random() < 0.8):
            return body
        trick, move, sure = self._rng.choice(tricks)
        self._note(trick)
        body = replace(body, move=move)
        self.mischief.damning.append((self.game.position.step, encode(body), trick, sure))
        return body

    def _twin(self):
        move = self._rng.choice([b"", None, self._rng.randbytes(8)])
        return self.game.position.post(self._pen, encode(Body(move, ())))

    def _speak(self, now, is_late):
        agreement, position = self.replica.agreement, self.game.position
        if not self.mischief.active or self.signer not in self.replica.members:
            return self._speak_honestly(now, is_late)
        if is_late:
            self._make_noise()
        if not agreement.ballot and self._stall(now)[1] and 0 in agreement.certified:
            self._say_once(Kind.TIMEOUT, 0, self.replica.members)
            return False
        if not agreement.ballot or self.mischief.family != "ballots":
            return self._speak_honestly(now, is_late)
        clock = self.replica.presence.clock(now)
        is_leader = position.members.leader(position.step, agreement.ballot) == self.signer
        # A leader's Commits are most dangerous when they come after the others have committed.
        if not is_leader or position.step % 2 or now >= clock.started + 3.3 * clock.gap:
            self._echo_votes()
        if not is_leader:
            return self._speak_honestly(now, is_late)
        # Late enough that the others vote at once, before they can compare notes.
        if now >= clock.started + 1.5 * clock.gap:
            self._lead_crookedly()
        if now >= clock.started + 4 * clock.gap:
            self._say_once(Kind.TIMEOUT, agreement.ballot, self.replica.members)
        return False

    def _say_once(self, kind, ballot, receivers, *fields):
        key = (self.game.position.step, kind, ballot, *fields, *sorted(receivers))
        if key not in self._echoed:
            self._echoed.add(key)
            if kind != Kind.TIMEOUT and ballot <= self.replica.agreement.ballot:
                self.mischief.lied_in.add(self.game.position.step)
            self._tell(receivers, self.game.position.statement(self._pen, kind, ballot, *fields))

    def _echo_votes(self):
        """Agrees with everyone, whatever each of them has voted for."""
        for vote in self.replica.agreement.statements():
            if vote.kind == Kind.VOTE and vote.signer != self.signer:
                self._say_once(Kind.VOTE, vote.ballot, [vote.signer], vote.subject, vote.cites)
                self._say_once(Kind.COMMIT, vote.ballot, [vote.signer], vote.subject)

    def _lead_crookedly(self):
        agreement, position = self.replica.agreement, self.game.position
        if (position.step, agreement.ballot) in self._led:
            return
        self._led.add((position.step, agreement.ballot))
        self._note("crooked-leader")
        audiences = self._halves() if self._rng.random() < 0.7 else [self.replica.members]
        for audience in audiences:
            entries = dict(agreement.entries)
            if self._rng.random() < 0.6:
                entries[self.signer] = self._twin().entry
            victims = sorted(entries.keys() - self.mischief.friends)
            if victims and self._rng.random() < 0.35:
                del entries[self._rng.choice(victims)]
            in_order = tuple(entries[signer] for signer in sorted(entries))
            block = Block(position.step, position.parent, in_order, (), ())
            is_full = len(entries) == len(self.replica.members)
            cites = 0 if is_full and self._rng.random() < 0.4 else NO_BALLOT
            subject = block_hash(position.table, block)
            vote = position.statement(self._pen, Kind.VOTE, agreement.ballot, subject, cites)
            self._tell(audience, Proposal(vote, block))
            self.mischief.lied_in.add(position.step)

    def receive(self, sender, packet, now):
        self._overheard = [*self._overheard[-20:], packet]
        super().receive(sender, packet, now)

    def _make_noise(self):
        if not self._tries("noise", 0.5):
            return
        self._note("noise")
        everyone = self.replica.members
        for ballot in range(self._rng.randrange(4)):
            self._say_once(Kind.TIMEOUT, ballot, everyone)
        self._say_once(Kind.COMMIT, self._rng.randrange(5, 1000), everyone, bytes(32))
        forged = self._twin()
        in_other_name = replace(forged.entry, signer=self._rng.choice(sorted(everyone)))
        if in_other_name.signer != self.signer:
            self._tell(everyone, replace(forged, entry=in_other_name))
        self.replica.relay.send(everyone, self._rng.randbytes(self._rng.randrange(60)))

    def take(self, every_row=False):
        batch = super().take(every_row)
        if self.mischief.favoured and self.mischief.active:
            batch.send = [self._favour(*each) for each in batch.send]
        if batch.send and self._overheard and self._tries("noise", 0.1):
            receiver, old = batch.send[0][0], self._rng.choice(self._overheard)
            foreign = encode(Packet(self._rng.randbytes(32), (b"\x90",)))
            batch.send += [(receiver, each) for each in (old, old[:-3], foreign)]
        if len(batch.send) > 1 and self._tries("ballots", 0.03):
            self._note("selective")
            batch.send = batch.send[:1]
        return batch

    def _leave_will(self):
        if self._secrets.wants_will(self.signer) and self.mischief.active:
            self._note("garbage-will")
            will = write_will(
                self.game.table, self.game.position, self.signer, self._rng.randbytes(32)
            )
            if self._rng.random() < 0.5:
                pieces = [replace(each, message=self._rng.randbytes(80)) for each in will.pieces]
                will = Will(will.signer, will.step, tuple(pieces), b"")
            if self._rng.random() < 0.3:
                own = replace(will.pieces[0], holder=self.signer)
                will = replace(will, step=999_999, pieces=(own, *will.pieces[1:]))
            self.replica.offer(self._pen.sign(will))
        super()._leave_will()

    def publish_secret(self):
        if not self._tries("game", 0.3):
            super().publish_secret()
