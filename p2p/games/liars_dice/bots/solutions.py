"""Solved rounds between two players, under the default rules of Liar's Dice and of Dudo."""

import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations_with_replacement

import msgspec

from p2p.games.liars_dice.bots.stakes import calza_worth
from protocol.dice import FACES, Dice
from protocol.engine.referee import Move
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.options import LiarsDiceRules

SOLUTIONS = files(__package__) / "solutions.msgpack"
ENDGAME = 3  # with no more dice than this on the table, every legal bid was weighed
CALLS: dict[str, Move] = {"bluff": Bluff(), "spot-on": SpotOn()}

# One player's side of a round. For each run of latest bids: the moves, and then a byte for each
# hand and move, which says how often that hand makes it.
Solution = dict[str, tuple[str, bytes]]


def memory(total: int) -> int:
    """How many of the latest bids a solution depends on."""
    return 4 if total <= ENDGAME else 2


@cache
def hands_of(dice: int) -> list[Dice]:
    return list(combinations_with_replacement(FACES, dice))


def game_key(rules: LiarsDiceRules, own_dice: int, rival_dice: int) -> str:
    """Equal for all house rules that make this round the same game."""
    worths = calza_worth(rules, own_dice, rival_dice), calza_worth(rules, rival_dice, own_dice)
    calza = worths if rules.calza and rules.spot_on else None
    opening = rules.wild_opening or not rules.wild
    facts = (rules.wild, rules.halved_face, opening, rules.lower_face, rules.spot_on, calza)
    return f"{own_dice} {rival_dice} {facts}"


def moves_key(moves: Sequence[Move]) -> str:
    names = {call: name for name, call in CALLS.items()}
    return " ".join(names.get(move) or str(move) for move in moves)


def situation_key(total: int, opened: bool, latest: Sequence[Bid]) -> str:
    """Only in an endgame does a player remember who opened."""
    return "opener " * (opened and total <= ENDGAME) + moves_key(latest)


@cache
def _shipped() -> dict[str, bytes]:
    return msgspec.msgpack.decode(SOLUTIONS.read_bytes(), type=dict[str, bytes])


@lru_cache(maxsize=64)
def shipped_solution(key: str) -> Solution:
    """Empty for a round that was not solved."""
    packed = _shipped().get(key)
    return msgspec.msgpack.decode(zlib.decompress(packed), type=Solution) if packed else {}


def chances_in(
    solution: Solution, hand: Dice, rival_dice: int, bids: Sequence[Bid]
) -> dict[Move, float]:
    """Empty if the solution never lets the bids come to this."""
    total, opened = len(hand) + rival_dice, len(bids) % 2 == 0
    latest, last = (situation_key(total, opened, bids[-n:]) for n in (memory(total), 1))
    # A raise that went higher than any that was weighed is answered as an opening bid would be.
    situation = solution.get(latest) or solution.get(last)
    if situation is None:
        return {}
    names, number = situation[0].split(), hands_of(len(hand)).index(hand)
    weights = situation[1][number * len(names) :][: len(names)]
    return {
        CALLS.get(name) or Bid(*map(int, name.split("×"))): weight / sum(weights)
        for name, weight in zip(names, weights, strict=True)
        if weight
    }
