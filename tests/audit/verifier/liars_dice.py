"""The page's section on Liar's Dice."""

from itertools import islice

from tests.audit.verifier.game import Game, Roll, left_of
from tests.audit.verifier.values import KEY, ROLL, decode, need, sealed, unseal

BLUFF, SPOT_ON, CALL = b"\2\0\0", b"\3\0\0", b"\x91\x03"


class LiarsDice(Game):
    def __init__(self, log, opener):
        super().__init__(log, "roll-seal")
        self.overlaps, self.opener = log.version >= 2, opener
        self.counts = [int(self.rules["dice"])] * len(self.players)
        self.round, self.dropped, self.had_palifico = 0, None, set()

    def is_on(self, rule):
        return self.rules[rule] == "on"

    def bystanders(self, bidder, turn):
        may_call = self.is_on("out-of-turn") and bidder is not None
        return self.dealt - {bidder, turn} if may_call else set()

    def rank(self, amount, face):
        return (2 * amount, 7) if self.is_on("half-wilds") and face == self.wild else (amount, face)

    def is_legal(self, move):
        kind, amount, face = move
        if kind != 1:
            return self.bid and (move == BLUFF or (move == SPOT_ON and self.is_on("spot-on")))
        if not (1 <= face <= 6 and 1 <= amount <= sum(self.counts)):
            return False
        if not self.bid:
            return self.is_on("wild-opening") or face != self.wild
        new, old = self.rank(amount, face), self.rank(*self.bid)
        may_fall = self.is_on("lower-face") or 7 in (new[1], old[1])
        keeps_face = face == self.bid[1] or not self.is_palifico
        return new > old and keeps_face and (may_fall or face >= self.bid[1])

    def legal(self, move):
        need(move is not None, "false-opening")
        need(self.is_legal(move), "illegal-move")
        return move

    def read(self, seat, move):
        if self.phase == "roll-seal":
            return decode(move, ROLL)
        if self.phase == "roll-open":
            key, *seal = decode(move, [KEY, ROLL] if self.overlaps else [KEY])
            return self.share(self.next, seat, key), *seal
        if self.phase == "showdown":
            return self.read_showing(seat, move)
        if self.phase == "turn":
            return self.read_turn(seat, move, self.bidder, self.turn)
        if seat != self.turn and not (self.overlaps and move):
            return need(move == b"")
        key, *then = decode(move, [KEY, bytes] if self.overlaps else [KEY])
        made = self.legal(unseal(self.seal, key, self.B("move", self.turn, self.log.step - 1)))
        if not self.overlaps:
            return made, None
        if made[0] != 1:
            return made, self.read_showing(seat, *then)
        return made, self.read_turn(seat, *then, self.turn, left_of(self.turn, self.dealt))

    def read_turn(self, seat, move, bidder, turn):
        bystanders = self.bystanders(bidder, turn)
        if seat != turn:
            need(move == b"" or (move == CALL and seat in bystanders))
            return [3] if move else None
        if self.overlaps and not bystanders:
            return [4, self.legal(decode(move, [4, bytes(3)])[1])]
        quote = [[2, [int, bytes, bytes(64)]]] * (self.phase == "turn")
        tag, value = decode(move, [1, sealed(3)], *quote)
        if tag == 2:
            need(self.log.is_entry(*value) and self.log.body(value[1])[0] == CALL)
            need(self.log.signers.index(value[0]) in bystanders)
        return [tag, value]

    def read_showing(self, seat, move):
        secret, *rest = decode(move, [KEY, KEY, ROLL] if self.overlaps else [KEY])
        need(self.open_roll(self.roll, seat, secret) is not None, "false-dice")
        if rest:
            self.share(self.next, seat, rest[0])
        return secret, *rest

    def play(self, moves, regroups):
        if len(self.players) <= 1:
            return
        if self.phase == "roll-seal":
            if not regroups:
                self.next, self.phase = Roll(self.log.step, moves), "roll-open"
        elif self.phase == "roll-open":
            self.next.shares = {seat: move[0] for seat, move in moves.items()}
            self.deal(moves)
        elif self.phase == "turn":
            self.play_turn(moves, regroups)
        elif self.phase == "showdown":
            self.play_showdown(moves)
        elif opened := {seat: move for seat, move in moves.items() if move}:
            self.make(next(iter(opened.values()))[0])
            then = {seat: move[1] for seat, move in opened.items()}
            if self.overlaps and self.phase == "showdown":
                self.play_showdown(then)
            elif self.overlaps:
                self.play_turn(then, regroups)
        else:
            self.new_roll()

    def new_roll(self):
        self.phase = "roll-open" if self.overlaps else "roll-seal"

    def deal(self, moves):
        seals = {seat: move[-1] for seat, move in moves.items()}
        self.roll, self.next = self.next, Roll(self.log.step, seals)
        self.counts = [held * (seat in self.players) for seat, held in enumerate(self.counts)]
        self.dealt, self.round, self.phase = set(self.players), self.round + 1, "turn"
        self.turn = self.opener = left_of(self.opener - 1, self.dealt)
        self.bid, self.bidder, self.secrets = None, None, {}
        self.is_palifico = self.dropped in self.dealt and len(self.dealt) >= 3
        is_wild = self.rules["wild"] != "none" and not self.is_palifico
        self.wild = int(self.rules["wild"]) if is_wild else None

    def make(self, move):
        if move[0] != 1:
            self.call, self.phase = (self.turn, move), "showdown"
            return
        self.bid, self.bidder, self.phase = tuple(move[1:]), self.turn, "turn"
        self.turn = left_of(self.turn, self.dealt)
        if self.players != self.dealt:
            self.new_roll()

    def play_turn(self, moves, regroups):
        tag, value = moves.get(self.turn) or (None, None)
        if tag == 2 and self.log.bodies.get(value[0], value[1]) != value[1]:
            self.blame(self.log.signers.index(value[0]), "double-sign")
        if callers := [seat for seat, move in moves.items() if move == [3]]:
            self.call, self.phase = (left_of(self.turn, callers), BLUFF), "showdown"
        elif tag == 4:
            self.make(value)
        elif self.players != self.dealt:
            self.new_roll()
        elif tag == 1 and not regroups:
            self.seal, self.phase = value, "move-open"

    def play_showdown(self, moves):
        self.secrets |= {seat: move[0] for seat, move in moves.items()}
        if self.overlaps:
            self.next.shares |= {seat: move[1] for seat, move in moves.items()}
        if self.players <= moves.keys():
            self.settle()
            self.new_roll()
            if self.overlaps and len(self.players) >= 2:
                self.next.shares = {s: key for s, key in self.next.shares.items() if self.counts[s]}
                self.deal(moves)

    def settle(self):
        (caller, call), (amount, face) = self.call, self.bid
        dice = [[] for _ in self.counts]
        for seat, secret in self.secrets.items():
            dice[seat] = sorted(islice(self.faces(self.roll, seat, secret), self.counts[seat]))
        seen = sum(die in (face, self.wild) for hand in dice for die in hand)
        possible = range(seen, seen + sum(self.counts) - sum(map(len, dice)) + 1)
        verdicts = {n < amount if call == BLUFF else n == amount for n in possible}
        if len(verdicts) > 1:
            return
        told = {"round": self.round, "caller": caller, "bidder": self.bidder, "dice": dice}
        told |= {"amount": amount, "face": face, "count": seen, "loser": None}
        self.calls.append(told)
        self.dropped = None
        if True in verdicts and call == SPOT_ON and self.is_on("calza"):
            self.counts[caller] = min(self.counts[caller] + 1, int(self.rules["dice"]))
            told["gainer"] = self.opener = caller
            return
        winner, loser = (caller, self.bidder) if True in verdicts else (self.bidder, caller)
        told["loser"], self.opener = loser, winner if self.rules["opener"] == "winner" else loser
        self.counts[loser] -= 1
        if self.counts[loser] == 0:
            self.remove(loser, "lost")
        if self.counts[loser] == 1 and self.is_on("palifico") and loser not in self.had_palifico:
            self.dropped = loser
            self.had_palifico.add(loser)
