"""Solves a round between two players by counterfactual regret minimisation (predictive CFR+).

Players know their dice exactly, but remember only the latest bids. That folds the countless ways
to bid into some hundreds of situations, in each of which every pair of hands is weighed at once.
"""

from collections import Counter, defaultdict
from functools import cache
from math import ceil, factorial, prod

import numpy as np

from p2p.games.liars_dice.bots.solutions import (
    ENDGAME,
    game_key,
    hands_of,
    memory,
    moves_key,
    situation_key,
)
from p2p.games.liars_dice.bots.stakes import calza_worth
from protocol.games.liars_dice.moves import Bluff, SpotOn
from protocol.games.liars_dice.odds import face_chance
from protocol.games.liars_dice.rules import count_face, legal_bids, lowest_raises, rank
from tests.training.habits import believers_table

ITERATIONS, ENDGAME_ITERATIONS = 150, 600
PARTS, ENDGAME_PARTS = 24, 250  # a chance is stored as so many parts of this
TREMBLE = 3e-4  # the weight of a move that is never made, so that it too gets a good answer
# An equilibrium does not punish a rival who believes every bid. So above the endgame, this share
# of player 1's moves are a believer's, and player 1 picks the rest to do player 0 most harm.
BELIEVING = 0.15
HIGHEST = 2.5  # standard deviations above the expected count; higher bids are not weighed


def hand_odds(dice):
    ways = [1 / prod(map(factorial, Counter(hand).values())) for hand in hands_of(dice)]
    return np.array(ways) / sum(ways)


def calls_on(rules, standing):
    return [Bluff(), SpotOn()][: 1 + rules.spot_on] if standing else []


@cache
def call_score(rules, own_dice, rival_dice, call, bid):
    """For the caller, by their hand and the bidder's."""
    own, rival = (
        np.array([count_face(rules, [hand], bid.face) for hand in hands_of(dice)])
        for dice in (own_dice, rival_dice)
    )
    found = own[:, None] + rival
    if call == Bluff():
        return np.float32(np.where(found < bid.amount, 1, -1))
    prize = calza_worth(rules, own_dice, rival_dice) if rules.calza else 1
    return np.float32(np.where(found == bid.amount, prize, -1))


def _weighed_bids(rules, standing, total):
    """Above the endgame, a raise is the lowest on its face or the one after."""
    bids = legal_bids(rules, standing, total)
    if total <= ENDGAME:
        return bids
    lowest = {bid.face: bid.amount for bid in lowest_raises(rules, standing, total)}

    def highest(face):
        chance = face_chance(rules, face)
        likely = ceil(total * chance + HIGHEST * (total * chance * (1 - chance)) ** 0.5)
        return min(likely, lowest[face] + 1) if standing else likely

    return [bid for bid in bids if bid.amount <= highest(bid.face)]


class Group:
    """One player's situations that differ only in the bid that is about to be forgotten.

    Arrays are by own hand, then by situation or move, and then by the rival's hand or by move.
    """

    def __init__(self, rules, dice, player, recent):
        dice = dice[::-1] if player else dice
        self.dice, self.player, self.recent = dice, player, recent
        standing = recent[-1] if recent else None
        self.calls = calls_on(rules, standing)
        self.bids = _weighed_bids(rules, standing, sum(dice))
        self.call_scores = [call_score(rules, *dice, call, standing) for call in self.calls]
        self.habit = None
        if player == 1 and sum(dice) > ENDGAME:
            self.habit = believers_table(rules, dice, standing, self.calls + self.bids)[:, None]
        self.situations = []  # the bids remembered, and the group and bid that lead to them
        self.children = []  # for each bid: the group that it leads to, and the situation there

    def start(self):
        shape = len(hands_of(self.dice[0])), len(self.situations), len(self.calls + self.bids)
        self.regrets, self.played = np.zeros((2, *shape), np.float32)
        self.chances = np.full(shape, 1 / shape[2], np.float32)

    @property
    def moves_made(self):
        if self.habit is None:
            return self.chances
        return np.float32(1 - BELIEVING) * self.chances + np.float32(BELIEVING) * self.habit

    def forwards(self):
        """How likely each situation is with each pair of hands, and by each player's own moves."""
        (own, size, _), rival = self.chances.shape, len(hands_of(self.dice[1]))
        self.reach = np.empty((own, size, rival), np.float32)
        self.own_reach, rival_reach = np.ones((own, size), "f"), np.ones((rival, size), "f")
        for place, (_, parent, bid) in enumerate(self.situations):
            if parent:
                self.reach[:, place] = parent.onward[:, bid].T
                self.own_reach[:, place] = parent.rival_onward
                rival_reach[:, place] = parent.own_onward[:, bid]
            else:
                self.reach[:, place] = np.outer(*map(hand_odds, self.dice))
        raises = self.moves_made[:, :, len(self.calls) :] + np.float32(TREMBLE)
        self.onward = np.ascontiguousarray(raises.transpose(0, 2, 1)) @ self.reach
        self.own_onward = np.einsum("hs,hsb->hb", self.own_reach, raises)
        self.rival_onward = rival_reach.sum(1)

    def backwards(self, weight, learns):
        own, _, rival = self.reach.shape
        scores = np.empty((own, self.chances.shape[2], rival), np.float32)
        for move, score in enumerate(self.call_scores):
            scores[:, move] = score
        for move, (child, place) in enumerate(self.children, len(self.calls)):
            np.negative(child.values[:, place].T, out=scores[:, move])
        self.values = self.moves_made @ scores
        if learns:
            # Own reach weighs the ways to a situation against each other, and is then taken out.
            gains = self.reach @ scores.transpose(0, 2, 1) / self.own_reach[:, :, None]
            gains -= (gains * self.chances).sum(2, keepdims=True)
            self.played += weight * self.own_reach[:, :, None] * self.chances
            self.regrets = np.maximum(self.regrets + gains, 0)
            foreseen = np.maximum(self.regrets + gains, 0) + np.float32(1e-25)
            self.chances = np.maximum(foreseen / foreseen.sum(2, keepdims=True), np.float32(1e-9))


def _groups(rules, dice):
    """In the order of play. In an endgame player 0 opens; otherwise either may."""
    remembered, groups = memory(sum(dice)), {}
    for player in (0,) if sum(dice) <= ENDGAME else (0, 1):
        groups[player] = Group(rules, dice, player, ())
        groups[player].situations.append(((), None, None))
    unvisited = list(groups.values())
    for group in unvisited:
        for number, bid in enumerate(group.bids):
            bids = (*group.recent, bid)
            key = 1 - group.player, bids[1 - remembered :]
            if key not in groups:
                groups[key] = Group(rules, dice, *key)
                unvisited.append(groups[key])
            group.children.append((groups[key], len(groups[key].situations)))
            groups[key].situations.append((bids, group, number))
    return sorted(unvisited, key=lambda group: [rank(rules, bid) for bid in group.recent[-1:]])


def solve(rules, dice, iterations=None):
    """Solutions by `game_key`: both players' in an endgame, and otherwise player 0's."""
    groups, is_endgame = _groups(rules, dice), sum(dice) <= ENDGAME
    iterations = iterations or (ENDGAME_ITERATIONS if is_endgame else ITERATIONS)
    for group in groups:
        group.start()
    for iteration in range(1, iterations + 1):
        for group in groups:
            group.forwards()
        for group in reversed(groups):
            # Taking turns to learn gets nearer, at twice the cost.
            learns = not is_endgame or group.player != iteration % 2
            group.backwards((iteration / iterations) ** 2, learns)
    return _stored(rules, groups, is_endgame)


def _stored(rules, groups, is_endgame):
    """A hand is left blank where its own earlier bids would not have led, which packs well."""
    solutions, own_goes, rival_goes = defaultdict(dict), {}, {}
    parts = ENDGAME_PARTS if is_endgame else PARTS
    for group in groups:
        weights = np.uint8(np.rint(parts * group.played / group.played.sum(2, keepdims=True)))
        rival_goes[group] = np.zeros(len(hands_of(group.dice[1])), bool)
        for place, (bids, parent, bid) in enumerate(group.situations):
            weights[:, place] *= rival_goes[parent][:, None] if parent else True
            rival_goes[group] |= own_goes[parent][:, bid] if parent else True
            situation = moves_key(group.calls + group.bids), weights[:, place].tobytes()
            key = situation_key(sum(group.dice), group.player == 0, bids)
            if group.habit is None:
                solutions[game_key(rules, *group.dice)][key] = situation
        own_goes[group] = weights[:, :, len(group.calls) :].any(1)
    return solutions
