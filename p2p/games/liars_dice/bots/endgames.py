"""Solved endgames: two players, with two or three dice between them."""

import gzip
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import msgspec

from p2p.games.liars_dice.bots.stakes import calza_worth
from protocol.dice import Dice
from protocol.engine.referee import Move
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.options import LiarsDiceRules

SOLUTIONS = files(__package__) / "endgames.msgpack.gz"
DEALS = ((1, 1), (1, 2), (2, 1))  # the opener's dice, and the other's
MEMORY = 3  # how many of the latest bids a solution depends on
CALLS: dict[str, Move] = {"bluff": Bluff(), "spot-on": SpotOn()}

Solution = dict[str, dict[str, int]]  # by situation: how often each move is made


def game_key(rules: LiarsDiceRules, deal: tuple[int, int]) -> str:
    """Equal for all house rules that make this round the same game."""
    worths = [calza_worth(rules, *dice) for dice in (deal, deal[::-1])]
    calza = worths if rules.calza and rules.spot_on else None
    opening = rules.wild_opening or not rules.wild
    return (
        f"{deal} {rules.wild, rules.halved_face, opening, rules.lower_face, rules.spot_on, calza}"
    )


def situation_key(hand: Dice, is_opener: bool, bids: Sequence[Bid]) -> str:
    return f"{is_opener:d} {''.join(map(str, hand))} {' '.join(map(move_key, bids[-MEMORY:]))}"


def move_key(move: Move) -> str:
    if isinstance(move, Bid):
        return f"{move.amount}{move.face}"
    return next(key for key, call in CALLS.items() if call == move)


@cache
def shipped_solutions() -> dict[str, Solution]:
    return msgspec.msgpack.decode(gzip.decompress(SOLUTIONS.read_bytes()), type=dict[str, Solution])


def solved_chances(
    rules: LiarsDiceRules, hand: Dice, rival_dice: int, bids: Sequence[Bid]
) -> dict[Move, float] | None:
    """None if this game was not solved, or if the solution never lets the bids come to this."""
    is_opener = len(bids) % 2 == 0
    deal = (len(hand), rival_dice) if is_opener else (rival_dice, len(hand))
    if deal not in DEALS:
        return None
    weights = (
        shipped_solutions().get(game_key(rules, deal), {}).get(situation_key(hand, is_opener, bids))
    )
    if weights is None:
        return None
    total = sum(weights.values())
    return {CALLS.get(key) or Bid(*map(int, key)): n / total for key, n in weights.items()}
