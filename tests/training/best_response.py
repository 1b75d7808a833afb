"""What the best possible answer to a strategy wins in a round between two players.

It knows the strategy, remembers every bid, and tries every legal move.
"""

from collections import defaultdict

import numpy as np

from protocol.games.liars_dice.moves import Bid
from tests.bots.fast_table import bidder_after
from tests.training.regrets import Deal


def best_answer(deal, answerer, chances):
    """The answerer's chance of winning. `chances(hand, rival_dice, bids)` is the strategy."""
    hands = deal.hands[1 - answerer]

    def by_move(bids, reach):
        weights = defaultdict(lambda: np.zeros(len(hands)))
        for number in np.flatnonzero(reach):
            for move, chance in chances(hands[number], deal.dice[answerer], bids).items():
                weights[move][number] = reach[number] * chance
        return weights

    def after(move, bids, reach):
        """By the answerer's hand: its score, summed over the other's hands that come this way."""
        if not isinstance(move, Bid):
            score = deal.score(len(bids) % 2, move, bids[-1])
            return score @ reach if answerer == 0 else -reach @ score
        return value((*bids, move), reach)

    def value(bids, reach):
        if len(bids) % 2 != answerer:
            return sum(after(move, bids, part) for move, part in by_move(bids, reach).items())
        calls, raises = deal.moves(bids[-1] if bids else None)
        return np.max([after(move, bids, reach) for move in calls + raises], axis=0)

    return (1 + float(value((), deal.odds[1 - answerer]) @ deal.odds[answerer])) / 2


def value_bounds(rules, dice, chances):
    """The least and the most that the opener's chance can be under perfect play.

    Neither player's best answer gains more over the game's value than the gap between them.
    """
    deal = Deal(rules, dice)
    return 1 - best_answer(deal, 1, chances), best_answer(deal, 0, chances)


def chances_of(strategy, rules):
    """Asks the bot itself, through the events and the prompt that a table would give it."""

    def chances(hand, rival_dice, bids):
        counts = (rival_dice, len(hand)) if len(bids) % 2 else (len(hand), rival_dice)
        bot, prompt = bidder_after(strategy, rules, counts, hand, bids)
        return bot.chances(prompt)

    return chances
