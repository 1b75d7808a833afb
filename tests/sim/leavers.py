"""Cheats that aim at new deals and wills. Apart from its one scheme, each plays honestly."""

from msgspec.structs import replace

from protocol.crypto import private
from protocol.engine.wills import write_will
from protocol.games.underground.player import UndergroundPlayer
from protocol.log.messages import Body, Will
from protocol.log.signing import resignation
from protocol.ring import left_of
from protocol.seat.node import Node
from protocol.table import Keys

SCHEMES = (
    "forge-and-vanish",  # and perhaps come back with its secret, to spoil the game
    "forge-and-resign",  # with a true will, or a false one
    "forge-and-stay",  # and keep its secret
    "odd-will",  # with holders of its own choosing, or none at all, or with no move
    "resign-together",
    "false-key",
    "walk-out",  # on seeing a claim, or in the last round
)


class FalseKeys(Keys):
    """No piece of a will that is left with this seat can ever be opened."""

    def entrant(self, name, run_by=""):
        return replace(
            super().entrant(name, run_by), will_key=private.public_key(self.signing_seed)
        )


class Feeding(UndergroundPlayer):
    """The replay of its hand stops at its forgery, so it keeps out of calls."""

    def _has_empty_cup(self):
        return False

    def answer(self):
        return b""


class Leaver(Node):
    def __init__(self, mischief, world, *arguments):
        self.mischief, self._world = mischief, world
        self._scheme, self._rng = mischief.family, mischief.rng
        self._is_gone = False
        self._acts_in = world.plan.seed % 2 + 1  # a round, which friends agree on
        super().__init__(*arguments)

    def player_type(self):
        forges = self.game.seating and self._scheme.startswith("forge")
        return Feeding if forges else super().player_type()

    def _note(self, trick):
        self.mischief.used[trick] += 1

    def post(self, body, now):
        if self.mischief.active and self.game.seating:
            body = None if self._is_gone else self._plot(body)
        return body is not None and super().post(body, now)

    def take(self, every_row=False):
        """Nothing is heard of it until it is voted out, or with `turn=0` it never would be."""
        batch = super().take(every_row)
        if self._is_gone and self.mischief.active and self.signer in self.replica.members:
            batch.send = []
        return batch

    def _plot(self, body):
        referee, seat = self.game.referee, self._player.seat
        if self.game.owes_will(self.signer) and self._rng.random() < 0.6:
            return self._with_a_crooked_will(body)
        if seat not in referee.players:
            return body
        if self._scheme == "walk-out":
            is_last_round = referee.round == referee.last_round and referee.phase == "cup"
            return self._vanish() if self._has_a_winner() or is_last_round else body
        if referee.round != self._acts_in or self._scheme == "false-key":
            return body
        if referee.phase == "pass" and body.move and self._scheme.startswith("forge"):
            return replace(body, move=self._forged_pass())
        is_time = referee.phase == "reroll-open" or (
            referee.phase in ("claim", "reroll")
            and self._scheme != "resign-together"
            and self._rng.random() < 0.3
        )
        if self._scheme == "odd-will" and referee.phase == "pass" and self._rng.random() < 0.3:
            self._note("will-for-a-move")
            return Body(None, (self._will(),))
        return self._leave(body) if is_time else body

    def _forged_pass(self):
        self._note("feed-forged-dice")
        wanted = self._world.collected_by(left_of(self._player.seat, self.game.referee.players))
        missing = [face for face in range(1, 7) if face not in self._player.hand.dice]
        is_forged = wanted in missing
        return self._player.seal_pass((wanted if is_forged else missing[0],))

    def _has_a_winner(self):
        """As if it had waited for the others' Entries, which a claim is in."""
        hands = (self._world.hand_of(seat) for seat in self.game.referee.players)
        is_asked = self.game.referee.phase.startswith("claim") and not self._player.hand.win
        return is_asked and any(hand and hand.win for hand in hands)

    def _leave(self, body):
        if self._scheme == "forge-and-stay":
            return body
        if self._scheme == "forge-and-vanish":
            return self._vanish()
        self._note(self._scheme)
        notices = (self._pen.sign(resignation(self.table_id, self.signer)), self._will())
        body = replace(body, notices=notices)
        is_crooked = self._scheme == "odd-will" or self._rng.random() < 0.3
        return self._with_a_crooked_will(body) if is_crooked else body

    def _vanish(self):
        self._note("vanish")
        self._is_gone = True

    def _will(self, secret=None):
        game = self.game
        secret = secret or self._keys.game_secret
        return self._pen.sign(write_will(game.table, game.position, self.signer, secret))

    def _with_a_crooked_will(self, body):
        will, others = self._will(), [each for each in body.notices if not isinstance(each, Will)]
        gone = sorted(set(self.game.signers) - {self.signer, *self.game.position.members.players})
        kinds = ["no-will", "false-will"]
        if self._scheme == "odd-will":
            kinds += ["own-holder", "too-few-holders", *["gone-holder"] * 6 * bool(gone)]
        kind = self._rng.choice(kinds)
        self._note(kind)
        first, *rest = will.pieces
        wills = {
            "own-holder": [replace(will, pieces=(replace(first, holder=self.signer), *rest))],
            "gone-holder": [replace(will, pieces=(replace(first, holder=s),)) for s in gone[:1]],
            "too-few-holders": [replace(will, pieces=tuple(rest))],
            "no-will": [],
            "false-will": [self._will(self._rng.randbytes(32))],
        }[kind]
        return replace(body, notices=(*others, *map(self._pen.sign, wills)))

    def publish_secret(self):
        is_spoiling = self._scheme == "false-key" or (self._is_gone and self._rng.random() < 0.5)
        if is_spoiling or not self.mischief.active:
            super().publish_secret()
        else:
            self._note("keep-secret")
