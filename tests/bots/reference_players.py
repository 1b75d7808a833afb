"""Yardsticks for the bots. They share no decisions with the bots that they measure."""

from collections import Counter

from p2p.kit.strategy import Strategy
from protocol.games.liars_dice.events import BiddingRound, BidPrompt
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.odds import bid_odds
from protocol.games.underground.events import PassPrompt
from protocol.games.underground.moves import Pass, Reroll


def every_raise(prompt):
    return [Bid(n, face) for least, face in prompt.raises for n in range(least, prompt.total + 1)]


class RandomPlayer(Strategy):
    """Any legal move of either game."""

    def answer(self, prompt):
        pick = self.random.choice
        if isinstance(prompt, BidPrompt):
            if not prompt.turn:
                return Bluff() if self.random.random() < 0.05 else None
            calls = {"bluff": Bluff(), "spot-on": SpotOn()}
            return pick(every_raise(prompt) + [calls[k] for k in prompt.moves if k in calls])
        most = prompt.limit if isinstance(prompt, PassPrompt) else len(prompt.dice)
        dice = tuple(self.random.sample(prompt.dice, self.random.randint(0, most)))
        if isinstance(prompt, PassPrompt):
            return Pass(dice)
        if prompt.accusable and self.random.random() < 0.05:
            return Reroll(dice, "no-dice", pick(prompt.accusable))
        return Reroll(dice, pick(["empty-cup", None]) if prompt.empty_cup else None)


class OddsPlayer(Strategy):
    """Calls a bid that is less likely than not; otherwise makes the likeliest raise."""

    def see(self, event):
        if isinstance(event, BiddingRound):
            self.round_rules = self.rules.in_round(event.palifico)

    def answer(self, prompt):
        if not prompt.turn:
            return None
        bids = self.random.sample([Bid(*bid) for bid in prompt.raises], len(prompt.raises))
        chances = {bid: self.odds(prompt, bid).at_least for bid in bids}
        return self.choose(prompt, chances)

    def odds(self, prompt, bid):
        return bid_odds(self.round_rules, prompt.dice, prompt.total, bid)

    def choose(self, prompt, chances):
        if prompt.bid and (not chances or self.odds(prompt, Bid(*prompt.bid)).at_least < 0.5):
            return Bluff()
        return max(chances, key=chances.get)


class BluffingPlayer(OddsPlayer):
    """The odds player, but three raises in ten name a face at random."""

    def choose(self, prompt, chances):
        move = super().choose(prompt, chances)
        if isinstance(move, Bid) and self.random.random() < 0.3:
            return self.random.choice(list(chances))
        return move


class LikeliestMovePlayer(OddsPlayer):
    """Another way to play the odds: whichever of raise, bluff and spot on is likeliest right."""

    def choose(self, prompt, chances):
        if prompt.bid:
            odds = self.odds(prompt, Bid(*prompt.bid))
            chances[Bluff()] = 1 - odds.at_least
            if "spot-on" in prompt.moves:
                chances[SpotOn()] = odds.exactly
        return max(chances, key=chances.get)


class BluffingLikeliestMovePlayer(BluffingPlayer, LikeliestMovePlayer):
    """Bluffs as often, and otherwise makes the likeliest move."""


class SimplePolicy(Strategy):
    """Collects the face that it has most of. One stray die goes into the cup, or all that stand
    between it and a win, and other strays are thrown again. It never covers for a neighbour."""

    def answer(self, prompt):
        hand = self.random.sample(prompt.dice, len(prompt.dice))
        face, alike = Counter(hand).most_common(1)[0] if hand else (None, 0)
        odd = [die for die in hand if die != face]
        if not isinstance(prompt, PassPrompt):
            return Reroll(tuple(odd), "empty-cup" if prompt.empty_cup else None)
        wins = alike >= self.rules.dice
        amount = len(hand) - self.rules.dice if wins else self.amount_to_pass(odd)
        return Pass(tuple((odd + [face] * alike)[: min(amount, prompt.limit)]))

    def amount_to_pass(self, odd):
        return 1


class PassesEveryOddDie(SimplePolicy):
    def amount_to_pass(self, odd):
        return max(1, len(odd))
