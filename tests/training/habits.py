"""The players with fixed habits whom the strong bot also meets in training.

Each scores every move, in many rounds at once, and all but always makes the best.
"""

from types import SimpleNamespace

import numpy as np

from p2p.games.liars_dice.bots.outlook import AMOUNTS
from p2p.games.liars_dice.bots.solutions import CALLS, hands_of
from protocol.dice import FACES
from protocol.games.liars_dice import odds
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.rules import count_face

SHARPNESS = 25
# How a believer rates its chance after a bid: if false, more if true, and more for each step up.
HOPE, TRUTH, BOLDNESS = 0.27, 0.33, 0.04


def _chances(bids, bluff, spot_on, legal):
    """`bids` is by amount, face and round."""
    scores = np.column_stack([np.transpose(bids).reshape(len(legal), -1), bluff, spot_on])
    scores = np.where(legal, scores, -20)
    ways = legal * np.exp(np.maximum(SHARPNESS * (scores - scores.max(1, keepdims=True)), -30))
    return ways / ways.sum(1, keepdims=True)


def odds_players_chances(seen, at_least, legal, calls_first):
    """Makes the move that its own dice say is likeliest to be right. With `calls_first` it calls
    bluff exactly when the standing bid is likelier false than true, and never spot on."""
    unseen, needed = seen.total - seen.own_dice, seen.standing - seen.standing_held
    true, over = (at_least(needed + more, unseen, seen.standing_chance) for more in (0, 1))
    lowest = at_least(seen.first - seen.held, unseen, seen.chance)
    bids = [lowest - 9 * bool(more) for more in range(AMOUNTS)]
    bluff = 1 - true + calls_first * np.sign(0.5 - true)
    return _chances(bids, bluff, true - over - calls_first, legal)


def believers_chances(seen, at_least, legal):
    """Takes the last bidder to hold the faces that they named, and bids as high as seems safe."""
    granted = np.minimum((seen.last_claim > 0) * 1.0 + (seen.last_repeats > 1), seen.last_dice)
    unseen, known = seen.total - seen.own_dice - granted, seen.held + granted
    bids = [
        HOPE + at_least(seen.first + more - known, unseen, seen.chance) * (TRUTH + BOLDNESS * more)
        for more in range(AMOUNTS)
    ]
    true, over = (
        (seen.is_standing * at_least(seen.standing + more - known, unseen, seen.chance)).sum(0)
        for more in (0, 1)
    )
    return _chances(bids, 1 - true, true - over, legal)


def believers_table(rules, dice, standing, moves):
    """By hand and move, for a believer who remembers only the standing bid."""
    hands, bids = hands_of(dice[0]), [move for move in moves if isinstance(move, Bid)]
    first = [min((bid.amount for bid in bids if bid.face == face), default=0) for face in FACES]
    is_standing = np.array([[bool(standing) and face == standing.face] for face in FACES])
    seen = SimpleNamespace(
        total=sum(dice),
        own_dice=dice[0],
        last_dice=dice[1],
        standing=standing.amount if standing else 0,
        is_standing=is_standing,
        last_claim=is_standing,
        last_repeats=0,
        first=np.array(first)[:, None],
        chance=np.array([[odds.face_chance(rules, face)] for face in FACES]),
        held=np.array([[count_face(rules, [hand], face) for hand in hands] for face in FACES]),
    )
    order = [Bid(first[face - 1] + more, face) for face in FACES for more in range(AMOUNTS)]
    order += CALLS.values()
    legal = np.tile([move in moves for move in order], (len(hands), 1))
    at_least = np.vectorize(lambda amount, unseen, p: odds.at_least(int(amount), int(unseen), p))
    chances = dict(zip(order, believers_chances(seen, at_least, legal).T, strict=True))
    return np.float32([chances.get(move, np.zeros(len(hands))) for move in moves]).T
