"""A player of two-seat Liar's Dice that learns one rival's habits, by Q-learning in a table.

A row is a kind of move in a kind of situation, and holds the chance of then winning the round.
"""

from collections import defaultdict

from p2p.games.liars_dice.bots.reading import TRUSTED
from p2p.games.liars_dice.bots.strong import StrongBidder
from p2p.kit.strategy import Strategy
from protocol.games.liars_dice.events import BiddingRound, BidMade, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from tests.bots.reference_players import LikeliestMovePlayer


class Experience:
    def __init__(self):
        self.rows = defaultdict(lambda: [0.5, 0])  # the chance, and the lessons behind it
        self.curiosity = 0.0  # the share of moves that are tried at random
        self.is_frozen = False

    def chance(self, keys):
        """Each finer row corrects the coarser one, the more so the better it is known."""
        estimate = 0.5
        for key in keys:
            if row := self.rows.get(key):
                estimate += (row[0] - estimate) * row[1] / (row[1] + 5)
        return estimate

    def learn(self, keys, target):
        for key in keys:
            row = self.rows[key]
            row[1] += 1
            row[0] += (target - row[0]) / row[1] ** 0.8


class Learner(Strategy):
    def __init__(self, experience, start, random):
        super().__init__(start, random)
        self.experience = experience

    def see(self, event):
        if isinstance(event, BiddingRound):
            self.own, self.theirs, self.last_keys = [], [], None
        elif isinstance(event, BidMade):
            (self.own if event.seat == self.seat else self.theirs).append(event.face)
        elif isinstance(event, Showdown):
            self._learn(event.loser != self.seat)

    def answer(self, prompt):
        keys = dict(self._options(prompt))
        moves = self.random.sample(list(keys), len(keys))
        chances = {move: self.experience.chance(keys[move]) for move in moves}
        best = max(moves, key=chances.get)
        self._learn(chances[best])
        move = moves[0] if self.random.random() < self.experience.curiosity else best
        self.last_keys = keys[move]
        return move

    def _learn(self, target):
        if self.last_keys and not self.experience.is_frozen:
            self.experience.learn(self.last_keys, target)

    def _options(self, prompt):
        hand, rival_dice = prompt.dice, prompt.total - len(prompt.dice)

        def keys(kind, amount, face):
            held = hand.count(face)
            needed = min(max(amount - held, -1), 5)
            coarse = (kind, needed, rival_dice, min(self.theirs.count(face), 2), face in self.own)
            finer = (*coarse, min(held, 3), min(len(self.own + self.theirs), 3))
            return coarse, finer, (*finer, len(hand), face > 3, max(map(hand.count, hand)))

        if prompt.bid:
            yield Bluff(), keys("bluff", *prompt.bid)
            yield SpotOn(), keys("spot-on", *prompt.bid)
        for lowest, face in prompt.raises:
            for amount in range(lowest, min(lowest + 1, prompt.total) + 1):
                yield Bid(amount, face), keys("bid", amount, face)


class Baiter(Learner):
    """Plays plainly until the strong bot trusts it, and by what it has learned while it does."""

    def __init__(self, experience, start, random):
        super().__init__(experience, start, random)
        self.plain, self.mirror = LikeliestMovePlayer(start, random), StrongBidder(start, random)

    def see(self, event):
        for player in (super(), self.plain, self.mirror):
            player.see(event)

    def answer(self, prompt):
        is_trusted = self.mirror.trust[self.seat] >= TRUSTED
        return super().answer(prompt) if is_trusted else self.plain.answer(prompt)
