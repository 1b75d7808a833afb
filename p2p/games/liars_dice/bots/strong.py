"""The strong player of Liar's Dice."""

from functools import reduce
from random import Random

from p2p.games.liars_dice.bots.reading import Rival, Spread, Turn, combined
from p2p.games.liars_dice.bots.simple import Bidder, cheapest_raises, standing_bid
from protocol.engine.referee import Move
from protocol.events import Event, Start
from protocol.games.liars_dice.events import BiddingRound, BidMade, BidPrompt, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.odds import face_chance
from protocol.games.liars_dice.rules import count_face
from protocol.ring import left_of

RISK_OF_PLAYING_ON = 0.45  # of losing the die later in the round, against one rival
SURE_ENOUGH_TO_INTERRUPT = 0.9
JITTER = 0.01  # picks at random among moves that are about as good, to be harder to read


def _reaches(spread: Spread, count: int) -> float:
    return sum(spread[max(count, 0) :])


class StrongBidder(Bidder):
    """Reads its rivals' hands from their bids, and makes the move least likely to cost a die.

    Bluffing needs no rule of its own: a false bid is safe if the next player will believe it.
    """

    def __init__(self, start: Start, random: Random) -> None:
        super().__init__(start, random)
        self.rivals = {seat: Rival(self.rules) for seat in self.players - {self.seat}}
        self._standing: Bid | None = None
        self._total = 0

    def see(self, event: Event) -> None:
        super().see(event)
        match event:
            case BiddingRound(counts=counts):
                self._standing, self._total = None, sum(counts)
                self.rivals = {seat: rival for seat, rival in self.rivals.items() if counts[seat]}
                for seat, rival in self.rivals.items():
                    rival.deal(counts[seat])
            case BidMade():
                bid = Bid(event.amount, event.face)
                if event.seat in self.rivals:
                    self.rivals[event.seat].hear(Turn(self._standing, bid, self._total))
                self._standing = bid
            case Showdown():
                for seat, rival in self.rivals.items():
                    if len(event.dice[seat]) == rival.dice:
                        called = self._standing if seat == event.caller else None
                        rival.reveal(event.dice[seat], called, self._total)

    def on_turn(self, prompt: BidPrompt) -> Move:
        standing = standing_bid(prompt)
        values: dict[Move, float] = {}
        for cheapest in cheapest_raises(self.rules, standing, prompt.total):
            values.update(self._bid_values(prompt, cheapest))
        if standing:
            table = self._spread(prompt, standing.face)
            values[Bluff()] = self._value(1 - _reaches(table, standing.amount))
            if self.rules.spot_on and standing.amount < len(table):
                values[SpotOn()] = self._value(table[standing.amount])
        return max(values, key=lambda move: values[move] + self.random.uniform(0, JITTER))

    def out_of_turn(self, prompt: BidPrompt) -> Bluff | None:
        """Somebody loses a die whoever calls, so only a near certainty is worth the risk."""
        standing = standing_bid(prompt)
        if standing is None:
            return None
        false = 1 - _reaches(self._spread(prompt, standing.face), standing.amount)
        return Bluff() if false >= SURE_ENOUGH_TO_INTERRUPT else None

    def _spread(self, prompt: BidPrompt, face: int, but: Rival | None = None) -> Spread:
        """How many dice on the table count as `face`."""
        own = [0.0] * count_face(self.rules, [prompt.dice], face) + [1.0]
        others = (rival.spread(face) for rival in self.rivals.values() if rival is not but)
        return reduce(combined, others, own)

    def _value(self, chance_of_winning: float) -> float:
        """In dice: one's own costs a whole one, and the gain from a rival's is shared."""
        return chance_of_winning / len(self.rivals) - (1 - chance_of_winning)

    def _bid_values(self, prompt: BidPrompt, cheapest: Bid) -> dict[Move, float]:
        face = cheapest.face
        follower = self.rivals[left_of(self.seat, self.rivals)]
        rest = self._spread(prompt, face, but=follower)
        playing_on = self._value(1 - RISK_OF_PLAYING_ON / len(self.rivals))
        expected = round(prompt.total * face_chance(self.rules, face))
        lowest = max(cheapest.amount, expected * 2 // 3)
        values: dict[Move, float] = {}
        for amount in range(lowest, min(max(lowest, expected) + 2, prompt.total) + 1):
            bid, value = Bid(amount, face), 0.0
            calls = follower.call_chances(bid, prompt.total)
            for held, chance in enumerate(follower.spread(face)):
                called = self._value(_reaches(rest, amount - held))
                value += chance * (calls[held] * called + (1 - calls[held]) * playing_on)
            values[bid] = value
        return values
