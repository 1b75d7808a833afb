"""Solves a round between two players by counterfactual regret minimisation (CFR+).

Players remember only the latest bids, which folds the 262,144 ways to bid with three dice into a
few thousand situations. `best_response.py` measures what that costs, with no such limit.
"""

from collections import Counter
from itertools import groupby, product

import numpy as np

from p2p.games.liars_dice.bots.endgames import MEMORY, move_key, situation_key
from p2p.games.liars_dice.bots.stakes import calza_worth
from protocol.dice import FACES
from protocol.games.liars_dice.moves import Bluff, SpotOn
from protocol.games.liars_dice.rules import count_face, legal_bids, rank

ITERATIONS = 300
PARTS = 250  # a chance is stored as so many parts of this
TREMBLE = 1e-3  # the weight of a way to a situation that the player's own strategy avoids


class Deal:
    """The hands of player 0, who opens, and player 1, and what each call scores for player 0."""

    def __init__(self, rules, dice):
        self.rules, self.dice, self.total = rules, dice, sum(dice)
        throws = [Counter(tuple(sorted(t)) for t in product(FACES, repeat=n)) for n in dice]
        self.hands = [list(each) for each in throws]
        self.odds = [np.array(list(each.values())) / each.total() for each in throws]
        self.found = {
            face: np.array(
                [[count_face(rules, (a, b), face) for b in throws[1]] for a in throws[0]]
            )
            for face in FACES
        }

    def moves(self, standing):
        calls = [Bluff(), SpotOn()][: 1 + self.rules.spot_on] if standing else []
        return calls, legal_bids(self.rules, standing, self.total)

    def score(self, caller, call, bid):
        """By player 0's hand and player 1's."""
        found, prize = self.found[bid.face], 1.0
        if call == SpotOn() and self.rules.calza:
            prize = calza_worth(self.rules, self.dice[caller], self.dice[1 - caller])
        is_right = found < bid.amount if call == Bluff() else found == bid.amount
        return np.where(is_right, prize, -1.0) * (1 - 2 * caller)


class Layer:
    """The situations in which one player faces one bid. They share their legal moves."""

    def __init__(self, deal, player, memories, numbers):
        self.player, self.memories = player, memories
        standing = memories[0][-1] if memories[0] else None
        calls, bids = deal.moves(standing)
        self.moves, self.calls = calls + bids, len(calls)
        self.rows = [numbers[player, memory] for memory in memories]
        self.children = np.array(
            [[numbers[1 - player, (*m, bid)[-MEMORY:]] for bid in bids] for m in memories], int
        )
        shape = [len(hands) for hands in deal.hands]
        scores = np.float32([deal.score(player, call, standing) for call in calls])
        self.scores = np.broadcast_to(
            scores.reshape(-1, *shape), (len(memories), len(calls), *shape)
        )
        self.regrets, self.played = np.zeros(
            (2, len(memories), len(self.moves), shape[player]), "f"
        )
        self.chances = np.full_like(self.regrets, 1 / len(self.moves))

    def spread(self, by_hand):
        return by_hand[..., :, None] if self.player == 0 else by_hand[..., None, :]


def _layers(deal):
    found, frontier = {(0, ())}, [(0, ())]
    while frontier:
        player, memory = frontier.pop()
        _, bids = deal.moves(memory[-1] if memory else None)
        fresh = {(1 - player, (*memory, bid)[-MEMORY:]) for bid in bids} - found
        found |= fresh
        frontier += fresh

    def order(situation):
        player, memory = situation
        ranks = [rank(deal.rules, bid) for bid in reversed(memory)]
        return ranks[:1], player, ranks

    numbers = {situation: n for n, situation in enumerate(sorted(found, key=order))}
    groups = groupby(numbers, lambda situation: order(situation)[:2])
    return [Layer(deal, player, [m for _, m in group], numbers) for (_, player), group in groups]


def _improve(deal, layers, player, weight):
    size = layers[-1].rows[-1] + 1
    reach = np.zeros((size, *map(len, deal.hands)), "f")
    own_reach = np.zeros((size, len(deal.hands[player])), "f")
    reach[0], own_reach[0] = np.outer(*deal.odds), 1
    for layer in layers:
        chances, is_own = layer.chances[:, layer.calls :], layer.player == player
        onward = reach[layer.rows, None] * layer.spread(chances + TREMBLE * is_own)
        own = own_reach[layer.rows, None] * (chances if is_own else np.ones_like(chances[..., :1]))
        for children, part, own_part in zip(layer.children, onward, own, strict=True):
            reach[children] += part
            own_reach[children] += own_part
    values = np.zeros_like(reach)
    for layer in reversed(layers):
        scores = np.concatenate([layer.scores, values[layer.children]], 1)
        values[layer.rows] = (scores * layer.spread(layer.chances)).sum(1)
        if layer.player == player:
            gains = np.einsum(f"smab,sab->sm{'ab'[player]}", scores, reach[layer.rows])
            gains = (gains - (gains * layer.chances).sum(1, keepdims=True)) * (1 - 2 * player)
            # Own reach weighs the ways to a situation against each other, and is then taken out.
            gains /= own_reach[layer.rows, None] + TREMBLE
            layer.played += weight * own_reach[layer.rows, None] * layer.chances
            layer.regrets = np.maximum(layer.regrets + gains, 0)
            layer.chances = (layer.regrets + 1e-20) / (layer.regrets + 1e-20).sum(1, keepdims=True)


def solve(rules, dice, iterations=ITERATIONS):
    """The solution as it is shipped: only the situations that it can get into."""
    deal = Deal(rules, dice)
    layers = _layers(deal)
    for iteration, player in product(range(1, iterations + 1), (0, 1)):
        _improve(deal, layers, player, (iteration / iterations) ** 2)
    solution = {}
    for player in (0, 1):
        reached = np.zeros((layers[-1].rows[-1] + 1, len(deal.hands[player])), bool)
        reached[0] = True
        for layer in layers:
            played = layer.played + 1e-20 * layer.chances
            parts = np.rint(PARTS * played / played.sum(1, keepdims=True)).astype(int)
            for row, memory, children, by_move in zip(
                layer.rows, layer.memories, layer.children, parts, strict=True
            ):
                if layer.player != player:
                    reached[children] |= reached[row]
                    continue
                reached[children] |= reached[row] & (by_move[layer.calls :] > 0)
                for hand in np.flatnonzero(reached[row]):
                    key = situation_key(deal.hands[player][hand], player == 0, memory)
                    weights = zip(layer.moves, by_move[:, hand].tolist(), strict=True)
                    solution[key] = {move_key(move): n for move, n in weights if n}
    return solution
