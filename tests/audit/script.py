"""Plays a game one block at a time with everyone's keys, so that a test decides every Entry."""

import io
import random

from msgspec.structs import replace

from protocol.audit import audit
from protocol.crypto.signatures import SigningKey
from protocol.encoding import encode
from protocol.engine.referee import NOTHING
from protocol.engine.wills import write_will
from protocol.events import Round
from protocol.games import game_at, house_rules
from protocol.games.underground.options import UNDERGROUND
from protocol.limits import PROTOCOL_VERSION
from protocol.log.chain import block_hash, entry_statement, signatures_of
from protocol.log.messages import NO_BALLOT, Block, Body, Certificate, ChatLine, Kind, Secret
from protocol.log.signing import UNSIGNED, Pen, resignation
from protocol.record import Close, Unfinished, frames
from protocol.table import SignedTable
from tests.harness.room import make_keys, make_table, random_move

NAMES = ("Ann", "Bob", "Cy", "Dee", *(f"Guest {number}" for number in range(5, 17)))
ABSENT = object()  # in place of a move: the seat signs no Entry


def judged(*records):
    return audit(*map(io.BytesIO, records))


def payloads_of(record):
    """The inverse of `frames`, for a record that is whole."""
    found, at = [], 16
    while at < len(record):
        length = int.from_bytes(record[at : at + 4], "big")
        found.append(record[at + 4 : at + 4 + length])
        at += 4 + length + 8
    return found


def framed(payloads):
    return b"".join(frames(payloads))


class Script:
    """Everything is by seat. A seat that is told nothing plays honestly, and makes safe moves."""

    def __init__(
        self,
        game,
        seats,
        *,
        seed=0,
        names=NAMES,
        version=PROTOCOL_VERSION,
        altered=None,
        keys=None,
        **rules,
    ):
        self.rng = random.Random(seed)
        chosen = {name.replace("_", "-"): str(value) for name, value in rules.items()}
        self.rules = house_rules(game, chosen)
        self.keys = keys or [make_keys(self.rng) for _ in range(seats)]
        self.signed = make_table(self.rules, self.keys, names, version)
        if altered:
            table = altered(self.signed.table)
            self.signed = SignedTable(table, tuple(each.sign_table(table) for each in self.keys))
        self.game = game_at(self.signed.table)
        table = self.game.position.table
        self.pens = [Pen(table, n, SigningKey(k.signing_seed)) for n, k in enumerate(self.keys)]
        self.rows = []
        self.events = []
        self._seat_players()

    def _seat_players(self):
        kind = self.game.player_type
        self.players = [kind(self.referee, s, self.secret(s)) for s in range(len(self.keys))]

    @property
    def referee(self):
        return self.game.referee

    @property
    def members(self):
        return sorted(self.game.seat_of[signer] for signer in self.game.position.members.everyone)

    def pen(self, seat):
        return self.pens[self.game.signers[seat]]

    def secret(self, seat):
        return self.keys[self.game.signers[seat]].game_secret

    def name(self, seat):
        return self.game.names[seat]

    def honest_move(self, seat, choice=None):
        if seat not in self.referee.players:
            return NOTHING
        player = self.players[seat]
        if choice is None and seat in self.referee.choosers:
            choice = player.safe_move()
        return player.move(choice, None)

    def post(self, seat, move):
        """`move` is a choice, a move's bytes, a whole `Body`, or None for the honest one."""
        if not isinstance(move, Body):
            wills = (self.will(seat),) if self.game.owes_will(self.game.signers[seat]) else ()
            move = Body(move if isinstance(move, bytes) else self.honest_move(seat, move), wills)
        return self.game.position.post(self.pen(seat), encode(move))

    def step(self, moves=None, *, entries=None, voters=None, ballot=None):
        """Makes one block final: in ballot 1 if there are `voters`, or if a seat is `ABSENT`."""
        moves, entries = moves or {}, entries or {}
        present = [seat for seat in self.members if moves.get(seat) is not ABSENT]
        made = [entries.get(seat) or self.post(seat, moves.get(seat)).entry for seat in present]
        position = self.game.position
        block = Block(
            position.step, position.parent, tuple(sorted(made, key=lambda e: e.signer)), (), ()
        )
        subject = block_hash(position.table, block)
        ballot = ballot or int(bool(voters) or present != self.members)

        def signatures(kind):
            pens = map(self.pen, voters or self.members)
            return signatures_of(position.statement(pen, kind, ballot, subject) for pen in pens)

        votes = (Certificate(ballot, NO_BALLOT, signatures(Kind.VOTE)),) if ballot else ()
        self._apply(replace(block, certificates=votes, commits=signatures(Kind.COMMIT)))
        return self

    def preview(self):
        """Lets everyone see the opening of a sealed move, so that they act on it in this step."""
        seat = self.referee.bidding.turn
        assert self.game.preview(self.game.signers[seat], self.honest_move(seat)) is not None
        return self

    def move(self, choice):
        """The seat on turn makes a move, which is opened in a step of its own if it is sealed."""
        self.step({self.referee.bidding.turn: choice})
        return self.step() if self.referee.phase == "move-open" else self

    def _apply(self, block):
        before = self.referee
        events = self.game.apply(block)
        self.rows.append(encode(block))
        self.events += events
        if self.referee is not before:
            self._seat_players()
        if self.rules.game == UNDERGROUND or any(isinstance(each, Round) for each in events):
            for player in self.players:
                player.observe(events)

    def run_to(self, phase):
        while self.referee.phase != phase:
            assert not self.game.is_over, f"the game ended before {phase}"
            self.step()
        return self

    def at(self, phase, moves=None):
        return self.run_to(phase).step(moves)

    def random_choices(self):
        asked = {seat: self.players[seat].question(0) for seat in self.referee.players}
        return {s: random_move(self.rng, self.rules, q[1]) for s, q in asked.items() if q}

    def finish(self):
        while not self.game.is_over:
            if self.referee.phase == "move-open" and self.referee.overlaps:
                self.preview()
            self.step(self.random_choices())
        return self

    def resigning(self, seat):
        """For `step`: the Entry of a seat that resigns, and still makes the move that it owes."""
        pen = self.pen(seat)
        wills = (self.will(seat),) if self.game.position.takes_wills else ()
        return Body(self.honest_move(seat), (pen.sign(resignation(pen.table, pen.signer)), *wills))

    def say(self, seat, text, number=0):
        line = ChatLine(self.game.signers[seat], number, self.game.position.step, text, UNSIGNED)
        self.rows.append(encode(self.pen(seat).sign(line)))
        return self

    def will(self, seat, secret=None, **changes):
        game, pen = self.game, self.pen(seat)
        will = write_will(game.table, game.position, pen.signer, secret or self.secret(seat))
        return pen.sign(replace(will, **changes))

    def leave_will(self, seat, secret=None, **changes):
        """Beside the log."""
        self.rows.append(encode(self.will(seat, secret, **changes)))
        return self

    def record(self, secrets=None, posted=()):
        """`secrets` are the seats that published theirs: by default, all once the game is over."""
        if secrets is None:
            is_replayed = self.game.is_over and self.rules.game == UNDERGROUND
            secrets = range(len(self.keys)) if is_replayed else ()
        last = [Secret(self.game.signers[seat], self.secret(seat)) for seat in secrets]
        if not self.game.is_over:
            said = tuple(entry_statement(p.step, p.parent, p.entry) for p in posted)
            last.append(Unfinished(said, ()))
        first = [encode(1), encode(self.signed)]
        return framed([*first, *self.rows, *map(encode, last), encode(Close())])

    def audit(self, secrets=None):
        return judged(self.record(secrets))
