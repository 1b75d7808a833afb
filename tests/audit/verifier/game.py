"""What the page's games share: who is out and why, rolls, and the seating."""

from itertools import islice

from tests.audit.verifier.values import KEY, ROLL, H, decode, draw, need, stream, unseal


def left_of(seat, seats):
    return min(seats, key=lambda other: (other - seat - 1) % 16)


class Game:
    SEALING = ("seating-seal", "roll-seal", "turn", "pass", "reroll")

    def __init__(self, log, phase):
        self.log, self.rules, self.phase = log, log.rules, phase
        self.players = set(range(len(log.entrants)))
        self.gone = {}  # by seat: the step and the reason
        self.faults = []
        self.calls = []
        self.outcome = None
        self.wills = {}  # by seat: those that stand in the log

    def B(self, purpose, seat, step):
        return self.log.id, purpose, seat, step

    def remove(self, seat, reason):
        if seat in self.players:
            self.players.remove(seat)
            self.gone[seat] = (self.log.step, reason)

    def blame(self, seat, kind, step=None):
        self.faults.append((self.log.step if step is None else step, seat, kind))
        self.remove(seat, "fault")

    def share(self, roll, seat, key):
        binding = self.B("share", seat, roll.step)
        need(unseal(roll.seals[seat][1], key, binding) is not None, "false-opening")
        return key

    def open_roll(self, roll, seat, key):
        return unseal(roll.seals[seat][0], key, self.B("roll", seat, roll.step))

    def faces(self, roll, seat, key):
        bytes_ = stream("dice", *self.B("roll", seat, roll.step), key, roll.beacon(self.log.id))
        while True:
            yield draw(bytes_, 6) + 1


class Roll:
    def __init__(self, step, seals):
        self.step, self.seals, self.shares = step, seals, {}

    def beacon(self, table):
        return H("beacon", table, self.step, sorted(self.shares.items()))


class Seating(Game):
    signers = None

    def read(self, seat, move):
        if self.phase == "seating-seal":
            return decode(move, ROLL)
        return self.share(self.roll, seat, *decode(move, [KEY]))

    def play(self, moves, regroups):
        if self.phase == "seating-open":
            self.roll.shares = moves
        elif not self.players:
            self.roll = Roll(0, {})
        else:
            if not regroups:
                self.roll, self.phase = Roll(self.log.step, moves), "seating-open"
            return
        bytes_, size = stream("seating", self.roll.beacon(self.log.id)), len(self.log.entrants)
        left = list(range(size))
        self.signers = [left.pop(draw(bytes_, len(left))) for _ in range(size)]
        self.opener = draw(bytes_, size)
        self.fingerprint = list(islice(bytes_, 4))
