"""The page's section on Underground Movement."""

from collections import Counter
from itertools import islice
from types import SimpleNamespace

from tests.audit.verifier.game import Game, Roll, left_of
from tests.audit.verifier.values import (
    KDF,
    KEY,
    ROLL,
    decode,
    decrypt,
    is_weak,
    need,
    public,
    sealed,
    unseal,
)


def as_dice(six_bytes):
    return +Counter(dict(enumerate(six_bytes, 1)))


class Underground(Game):
    def __init__(self, log, _opener):
        super().__init__(log, "roll-seal")
        self.dice = int(self.rules["dice"])
        self.round, self.dealt = 0, set()
        self.rounds, self.pending, self.claimed = [], [], {}  # the rounds are the latest deal's
        self.history = []  # rows of the replay: the kind, the step, the seats, and what it needs

    def note(self, kind, seats, detail=None):
        self.history.append((kind, self.log.step, set(seats), detail))

    def count(self, ring, passer, key):
        opened = unseal(ring.passes[passer][0], key, self.B("count", passer, ring.step))
        return opened and opened[0]

    def open_pass(self, ring, passer, count_key, faces_key):
        faces = unseal(ring.passes[passer][1], faces_key, self.B("faces", passer, ring.step))
        is_sound = faces and self.count(ring, passer, count_key) == sum(faces) <= ring.limit
        return as_dice(faces) if is_sound else None

    def open_cup(self, ring, seat, key):
        passer = ring.passer[seat]
        keys = decrypt(ring.cups[seat], key, self.B("cup", passer, ring.step))
        return self.open_pass(ring, passer, keys[:32], keys[32:]) if keys else None

    def is_innocent(self, key):
        _, caller, accused, _ = self.pending[0]
        keys = decrypt(self.denial, key, self.B("denial", caller, self.roll.step))
        if not keys:
            return False
        each, tally = (keys[at : at + 32] for at in range(0, len(keys), 32)), self.dice
        for ring in self.rounds:
            passed, incoming = self.count(ring, accused, next(each)), next(each, None)
            has_cup = incoming and accused in ring.cups
            received = self.count(ring, ring.passer[accused], incoming) if has_cup else 0
            if None in (passed, received) or passed > tally:
                return False
            tally += received - passed
        return tally >= 1

    def read(self, seat, move):
        phase, ring = self.phase, self.rounds and self.rounds[-1]
        _, caller, accused, answer_key = self.pending[0] if self.pending else [None] * 4
        if phase == "roll-seal":
            return decode(move, ROLL)
        if phase == "roll-open":
            return self.share(self.roll, seat, *decode(move, [KEY]))
        if phase == "pass":
            passed = decode(move, [sealed(1), sealed(6), KEY])
            need(not is_weak(passed[2]), "weak-key")
            return passed
        if phase == "cup":
            return decode(move, [bytes(112)])[0]
        if phase == "reroll":
            return decode(move, [[sealed(6), sealed(0)], sealed(2)])
        if phase == "reroll-open":
            return self.read_call(seat, *decode(move, [KEY, KEY, KEY], [KEY, KEY, None]))
        if phase in ("claim", "claim-rolled") and move:
            tag, key = decode(move, [1, KEY], *[[2, KEY]] * (phase == "claim"))
            if tag == 1:
                need(self.log.is_secret(self.log.signers[seat], key), "false-win")
            else:
                need(public(key) == ring.passes[seat][2], "false-opening")
                is_malformed = seat in ring.cups and self.open_cup(ring, seat, key) is None
                need(is_malformed, "false-complaint")
            return tag, key
        if phase == "show-cup" and seat == caller:
            _, key = decode(move, [2, KEY])
            need(public(key) == ring.passes[seat][2], "false-opening")
            need(self.open_cup(ring, seat, key) == Counter(), "false-complaint")
            return key
        if phase == "answer" and seat == accused and move:
            (denial,) = decode(move, [bytes])
            need(len(denial) == (2 * len(self.rounds) - 1) * 32 + 48, "deny-guilt")
            return denial
        if phase == "verdict" and seat == caller and move:
            _, key = decode(move, [2, KEY])
            need(public(key) == answer_key, "false-opening")
            need(not self.is_innocent(key), "false-complaint")
            return key
        return need(move == b"")

    def read_call(self, seat, share, key, answer_key):
        self.share(self.roll, seat, share)
        call = unseal(self.sealed_calls[seat], key, self.B("call", seat, self.roll.step))
        need(call is not None, "false-opening")
        need(call in (b"\0\0", b"\1\0") or call[0] == 2, "illegal-move")
        need((answer_key is not None) == (call[0] == 2))
        need(not (answer_key and is_weak(answer_key)), "weak-key")
        ring, (kind, accused) = self.rounds[-1], call
        if kind == 1:
            need(seat in ring.cups, "illegal-move")
            accused = ring.passer[seat]
        if kind == 2:
            need(self.rounds[1:] and accused in self.roll.seals.keys() - {seat}, "illegal-move")
        return share, kind and (kind, seat, accused, answer_key)

    def is_deal_due(self):
        out = self.dealt - self.players - self.wills.keys()
        return self.log.version >= 3 and any(self.gone[s] != (self.log.step, "lost") for s in out)

    def next_round(self):
        self.round += 1
        return "pass"

    def play(self, moves, regroups):
        if self.phase in ("pass", "cup", "reroll") and self.is_deal_due():
            self.phase = "roll-seal"
        elif not (regroups and self.phase in self.SEALING):
            self.phase = getattr(self, "play_" + self.phase.replace("-", "_"))(moves)

    def play_roll_seal(self, moves):
        self.roll = Roll(self.log.step, moves)
        return "roll-open"

    def play_roll_open(self, moves):
        self.roll.shares = moves
        self.note("deal", moves, self.roll)
        self.dealt, self.rounds = set(self.players), []
        return self.next_round()

    def play_pass(self, moves):
        is_limited = not self.rounds or self.rules["pass-limit"] == "every-round"
        limit = 3 if is_limited else self.dice * len(self.log.entrants)
        passer = {left_of(seat, moves): seat for seat in moves}
        ring = SimpleNamespace(step=self.log.step, passes=moves, passer=passer, limit=limit)
        self.rounds.append(ring)
        self.note("pass", moves, ring)
        return "cup"

    def play_cup(self, moves):
        ring = self.rounds[-1]
        both_in = (seat for seat in self.players if ring.passer[seat] in self.players)
        ring.cups = {seat: moves[ring.passer[seat]] for seat in both_in}
        self.note("cup", self.players, ring)
        return "claim"

    def play_claim(self, moves):
        ring, wins = self.rounds[-1], {}
        for seat, (tag, key) in ((seat, move) for seat, move in moves.items() if move):
            if tag == 2:
                del ring.cups[seat]
                self.blame(ring.passer[seat], "malformed-cup", ring.step + 1)
                continue
            self.claimed[self.log.signers[seat]] = key
            hand = self.replay(seat, key)
            if hand.win and not hand.forged:
                wins[seat] = hand.win
            else:
                self.blame(seat, "false-win")
        self.note("silent", (seat for seat, move in moves.items() if not move))
        barred = {seat for _, seat, _ in self.faults}
        for how in ("passed", "received", "rolled"):
            winners = [seat for seat in sorted(wins.keys() - barred) if wins[seat] == how]
            self.outcome = self.outcome or (winners and (winners, how)) or None
        return "roll-seal" if self.is_deal_due() else "reroll"

    def play_claim_rolled(self, moves):
        self.play_claim(moves)
        if len(self.rounds) == int(self.rules["rounds"]) and len(self.players) > 1:
            self.outcome = self.outcome or ([], "round-limit")
        return "roll-seal" if self.is_deal_due() else self.next_round()

    def play_reroll(self, moves):
        self.roll = Roll(self.log.step, {seat: move[0] for seat, move in moves.items()})
        self.sealed_calls = {seat: move[1] for seat, move in moves.items()}
        return "reroll-open"

    def play_reroll_open(self, moves):
        self.roll.shares = {seat: share for seat, (share, _) in moves.items()}
        self.pending = sorted(call for _, call in moves.values() if call)
        return self.next_call()

    def next_call(self):
        while self.pending and not self.players >= set(self.pending[0][1:3]):
            self.pending.pop(0)
        if self.pending:
            return "show-cup" if self.pending[0][0] == 1 else "answer"
        if self.is_deal_due():
            return "roll-seal"
        self.note("reroll", self.players if len(self.players) > 1 else (), self.roll)
        return "claim-rolled"

    def settle(self, caller_wins):
        _, caller, accused, _ = self.pending.pop(0)
        loser = accused if caller_wins else caller
        told = {"round": self.round, "caller": caller, "accused": accused, "loser": loser}
        self.calls.append(told)
        self.remove(loser, "lost")
        return self.next_call()

    def play_show_cup(self, moves):
        return self.settle(moves.get(self.pending[0][1]))

    def play_answer(self, moves):
        _, caller, accused, _ = self.pending[0]
        self.denial = moves.get(accused)
        if self.denial:
            self.note("denial", [accused])
        return "verdict" if self.denial and caller in self.players else self.settle(not self.denial)

    def play_verdict(self, moves):
        _, caller, accused, _ = self.pending[0]
        if moves.get(caller):
            self.blame(accused, "deny-guilt", self.log.step - 1)
        return self.settle(moves.get(caller))

    def replay(self, seat, secret):
        hand = SimpleNamespace(dice=Counter(), win=None, faults=[], forged=False, malformed=False)

        def key(purpose, step):
            return KDF(secret, "key", *self.B(purpose, seat, step))

        def hold(dice, how):
            hand.dice, hand.win = dice, how if list(dice.values()) == [self.dice] else None

        def forged(kind, step):
            hand.faults.append((step, seat, kind))
            hand.forged = True
            return hand

        for kind, step, _, of in (row for row in self.history if seat in row[2]):
            if kind == "deal":
                hand.dice = Counter()
            if kind in ("deal", "reroll"):
                which = self.open_roll(of, seat, key("roll", of.step))
                if which is None or not as_dice(which) <= hand.dice:
                    return forged("false-dice", of.step)
                faces, hand.malformed = self.faces(of, seat, key("roll", of.step)), False
                hold(hand.dice - as_dice(which) + Counter(islice(faces, sum(which))), "rolled")
                while kind == "deal" and len(hand.dice) < 2:
                    hand.dice = Counter(islice(faces, self.dice))
            elif kind == "pass":
                passed = self.open_pass(of, seat, key("count", step), key("faces", step))
                is_derived = public(key("cup-key", step)) == of.passes[seat][2]
                if passed is None or not is_derived or not passed <= hand.dice:
                    return forged("forge-cup", step)
                hold(hand.dice - passed, "passed")
                kept = hand.dice.total()
            elif kind == "cup" and not hand.win:
                has_cup = seat in of.cups
                cup = self.open_cup(of, seat, key("cup-key", of.step)) if has_cup else Counter()
                hand.malformed = cup is None
                hold(hand.dice + (cup or Counter()), "received")
            elif kind == "silent" and hand.malformed:
                return forged("forge-cup", step)
            elif kind == "silent" and hand.win:
                hand.faults.append((step, seat, "hidden-win"))
                hand.win = None
            elif kind == "denial" and not kept:
                hand.faults.append((step, seat, "deny-guilt"))
        return hand
