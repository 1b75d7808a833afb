"""What the best possible answer to a strategy wins in a round between two players.

It knows the strategy, remembers every bid, and tries every legal move.
"""

from collections import defaultdict

import numpy as np

from p2p.games.liars_dice.bots.solutions import hands_of
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.rules import legal_bids
from tests.bots.fast_table import bidder_after
from tests.training.regrets import call_score, calls_on, hand_odds


def best_answer(rules, dice, answerer, chances):
    """The answerer's chance of winning. `chances(hand, rival_dice, bids)` is the strategy.

    `dice` are those of player 0, who opens, and of player 1.
    """
    own, rival = dice[answerer], dice[1 - answerer]
    hands = hands_of(rival)

    def by_move(bids, reach):
        weights = defaultdict(lambda: np.zeros(len(hands)))
        for number in np.flatnonzero(reach):
            for move, chance in chances(hands[number], own, bids).items():
                weights[move][number] = reach[number] * chance
        return weights

    def after(move, bids, reach):
        """By the answerer's hand: its score, summed over the other's hands that come this way."""
        if isinstance(move, Bid):
            return value((*bids, move), reach)
        if len(bids) % 2 == answerer:
            return call_score(rules, own, rival, move, bids[-1]) @ reach
        return -reach @ call_score(rules, rival, own, move, bids[-1])

    def value(bids, reach):
        if len(bids) % 2 != answerer:
            return sum(after(move, bids, part) for move, part in by_move(bids, reach).items())
        standing = bids[-1] if bids else None
        moves = calls_on(rules, standing) + legal_bids(rules, standing, own + rival)
        return np.max([after(move, bids, reach) for move in moves], axis=0)

    return (1 + float(value((), hand_odds(rival)) @ hand_odds(own))) / 2


def value_bounds(rules, dice, chances):
    """The least and the most that the opener's chance can be under perfect play.

    Neither player's best answer gains more over the game's value than the gap between them.
    """
    return 1 - best_answer(rules, dice, 1, chances), best_answer(rules, dice, 0, chances)


def chances_of(strategy, rules):
    """Asks the bot itself, through the events and the prompt that a table would give it."""

    def chances(hand, rival_dice, bids):
        counts = (rival_dice, len(hand)) if len(bids) % 2 else (len(hand), rival_dice)
        bot, prompt = bidder_after(strategy, rules, counts, hand, bids)
        return bot.chances(prompt)

    return chances
