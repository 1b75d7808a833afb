"""The easy and normal players of Liar's Dice."""

from abc import abstractmethod
from random import Random

from p2p.kit.strategy import Strategy
from protocol.engine.referee import Move
from protocol.events import Event, Prompt, Start
from protocol.games.liars_dice.events import BiddingRound, BidPrompt
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.odds import bid_odds, face_chance
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.games.liars_dice.rules import count_face


def standing_bid(prompt: BidPrompt) -> Bid | None:
    return Bid(*prompt.bid) if prompt.bid else None


def cheapest_raises(prompt: BidPrompt) -> list[Bid]:
    return [Bid(*bid) for bid in prompt.raises]


class Bidder(Strategy):
    rules: LiarsDiceRules

    def __init__(self, start: Start, random: Random) -> None:
        super().__init__(start, random)
        self.round_rules = self.rules

    def see(self, event: Event) -> None:
        super().see(event)
        if isinstance(event, BiddingRound):
            self.round_rules = self.rules.in_round(event.palifico)

    def answer(self, prompt: Prompt) -> Move | None:
        assert isinstance(prompt, BidPrompt)
        return self.on_turn(prompt) if prompt.turn else self.out_of_turn(prompt)

    @abstractmethod
    def on_turn(self, prompt: BidPrompt) -> Move: ...

    def out_of_turn(self, prompt: BidPrompt) -> Bluff | None:
        return None


class EasyBidder(Bidder):
    """Goes by a rough guess at the count, and is not choosy about what it raises to."""

    def on_turn(self, prompt: BidPrompt) -> Move:
        standing, raises = standing_bid(prompt), cheapest_raises(prompt)
        believable = [bid for bid in raises if bid.amount <= self._guess(prompt, bid.face)]
        if standing and (not believable or standing.amount > self._guess(prompt, standing.face)):
            return Bluff()
        return self.random.choice(believable or raises)

    def _guess(self, prompt: BidPrompt, face: int) -> float:
        held = count_face(self.round_rules, [prompt.dice], face)
        expected = (prompt.total - len(prompt.dice)) * face_chance(self.round_rules, face)
        return held + expected + self.random.uniform(-1, 1)


class NormalBidder(Bidder):
    """Makes the move that its own dice say is likeliest to be right, and at times opens blind."""

    BLIND_OPENINGS = 0.25

    def on_turn(self, prompt: BidPrompt) -> Move:
        standing, raises = standing_bid(prompt), cheapest_raises(prompt)
        self.random.shuffle(raises)
        if standing is None and self.random.random() < self.BLIND_OPENINGS:
            return self._bold(prompt, raises[0])
        chances: dict[Move, float] = {
            bid: bid_odds(self.round_rules, prompt.dice, prompt.total, bid).at_least
            for bid in (self._bold(prompt, cheapest) for cheapest in raises)
        }
        if standing:
            odds = bid_odds(self.round_rules, prompt.dice, prompt.total, standing)
            chances[Bluff()] = 1 - odds.at_least
            if self.rules.spot_on:
                chances[SpotOn()] = odds.exactly
        return max(chances, key=chances.__getitem__)

    def _bold(self, prompt: BidPrompt, cheapest: Bid) -> Bid:
        """Skips the amounts that nobody would doubt, so that a large table does not crawl."""
        sure = int(prompt.total * face_chance(self.round_rules, cheapest.face) * 2 / 3)
        return Bid(max(cheapest.amount, sure), cheapest.face)
