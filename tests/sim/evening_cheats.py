"""Programs that cheat at the evening itself, or keep a secret back."""

from msgspec.structs import replace

from protocol.encoding import encode
from protocol.evening.archive import Holding
from protocol.evening.facts import Dealt, GaveUp, StoodDown, signed
from protocol.evening.notes import Offer, Rests, TableSignature
from protocol.evening.seat import EveningSeat
from protocol.evening.sync import Inventory
from protocol.seat.node import Node
from protocol.table import SignedTable

FORGED = bytes(64)
DEARER = (("dice", "1"), ("grace", "2"), ("stake", "999"), ("turn", "2"))


class Withholding(Node):
    def __init__(self, mischief, *arguments):
        self.mischief = mischief
        super().__init__(*arguments)

    def publish_secret(self):
        self.mischief.used["withhold"] += self.game.definition.has_secrets


class CrookedSeat(EveningSeat):
    def __init__(self, mischief, *arguments):
        self.mischief = mischief
        super().__init__(*arguments)

    def _tries(self, trick, chance):
        is_tried = self.mischief.active and self.mischief.rng.random() < chance
        self.mischief.used[trick] += is_tried
        return is_tried

    def _say(self, said):
        self._sync.announce(encode(signed(self.pool.id, said, self._identity.pen)))

    def _sign_note(self, is_beat, must_sync):
        rng, notes, pool, me = self.mischief.rng, self.notes, self.pool, self._identity.key
        others = tuple(sorted(pool.members.keys() - {me}))
        game = self.current.last or pool.first
        if self._tries("raise-the-stake", 0.06):
            offer = rng.choice([("liars-dice", DEARER), ("poker", ())])
            notes.change(offer=Offer(self.question.after.id, *offer, ()))
        if notes.own.signs and self._tries("false-signature", 0.2):
            notes.change(signs=TableSignature(notes.own.signs.table, rng.randbytes(64)))
        if self._tries("vote-against-all", 0.03):
            answer = notes.own.answer and replace(notes.own.answer, skips=others)
            notes.change(shuns=others, without=others, plays_on=others, goes_on=True, answer=answer)
        if self._tries("new-secret", 0.03):
            self.chooser._draw(notes.own.draw + 1)
        if self._tries("late-waiver", 0.03):
            self._say(StoodDown(me, b"", game.extends or game.id, True))
        if self._tries("endless-breaks", 0.01):
            notes.change(rests=Rests(game.id, rng.choice([1, 4, 99])))
        if self._tries("two-notes", 0.02):
            self._say(
                replace(notes.own, count=notes.own.count + 1, place=rng.choice(["away", "gone"]))
            )
        if self._tries("give-up-alone", 0.03):
            for step in range(4):
                self._say(GaveUp(me, b"", game.id, step, others[:15]))
        if self._tries("forge-a-fact", 0.03):
            for victim in others:
                self._sync.announce(encode(GaveUp(victim, FORGED, game.id, 0, others[:1])))
                self._sync.announce(encode(StoodDown(victim, FORGED, game.id, True)))
        if self._tries("forge-a-deal", 0.06) and game.deal and not game.deal.extends:
            deal = replace(game.deal, terms=rng.randbytes(32))
            table = replace(game.table, previous=deal.id)
            self._sync.announce(encode(Dealt(SignedTable(table, (FORGED,) * len(game.keys)), deal)))
        if self._tries("claim-a-game", 0.02):
            claim = Holding(game.id, 99, rng.randbytes(32), 2**48 - 1)
            self._sync.announce(encode(Inventory(b"", b"", (claim,), True)))
        if self._tries("flood-the-chat", 0.004):
            for _ in range(80):
                self._sync.announce(notes.say("spam"))
        super()._sign_note(is_beat, must_sync)
