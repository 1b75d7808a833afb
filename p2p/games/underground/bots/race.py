"""The chance of collecting a winning hand before a rival does, in a simple model of the game.

A hand is how many dice it has and how many are alike. Cups are of about one size, each rival is
as likely to finish in any round, and nobody cheats from here on.
"""

from functools import cache
from math import comb
from typing import NamedTuple

from protocol.dice import FACES
from protocol.games.underground.rules import PASS_LIMIT

HORIZON = 8  # rounds; few games last longer
FINISHES = 0.13  # the chance that one rival with enough dice wins in a round
OTHER_CUPS = 0.1  # the chance that a cup has one die more than usual
MOST_SPARE = 8  # dice beyond a winning hand that are worth counting


class Race(NamedTuple):
    dice: int
    is_limited: bool  # to `PASS_LIMIT` in every round
    usual_cup: int
    rivals: int  # who are a threat
    rounds: int  # that remain after this one

    @property
    def survival(self) -> float:
        return (1 - FINISHES) ** self.rivals


def _odds(hits: int, dice: int) -> float:
    sides = len(FACES)
    return comb(dice, hits) * (1 / sides) ** hits * (1 - 1 / sides) ** (dice - hits)


@cache
def after_pass(race: Race, held: int, alike: int, safety: float = 1.0) -> float:
    """`safety` is the chance that no call puts us out. A win by the cups comes before any call."""
    if held == alike == race.dice:
        return 1.0
    chance = 0.0
    for cup, odds in ((race.usual_cup, 1 - OTHER_CUPS), (race.usual_cup + 1, OTHER_CUPS)):
        free = int(not alike)  # with nothing kept, the first die sets the face
        for hits in range(cup - free + 1):
            total, same = held + cup, alike + free + hits
            then = 1.0 if total == same == race.dice else safety * after_cup(race, total, same)
            chance += odds * _odds(hits, cup - free) * then
    return chance


@cache
def after_cup(race: Race, held: int, alike: int, rolled: int | None = None) -> float:
    """Every odd die is rolled, unless `rolled` says how many."""
    held = min(held, race.dice + MOST_SPARE)
    alike = min(alike, held)
    rolled = held - alike if rolled is None else min(rolled, held - alike)
    return sum(
        _odds(hits, rolled) * _after_roll(race, held, alike + hits) for hits in range(rolled + 1)
    )


@cache
def _after_roll(race: Race, held: int, alike: int) -> float:
    if held == alike == race.dice:
        return 1.0
    if not race.rounds or not held:
        return 0.0
    later = race._replace(rounds=race.rounds - 1)
    # One die is the least that is honest. More is right only to win, or to stay able to.
    amounts = range(1, PASS_LIMIT + 1) if race.is_limited else (1, held - race.dice)
    kept = {held - amount for amount in amounts if 0 < amount <= held}
    return race.survival * max(after_pass(later, left, min(alike, left)) for left in kept)
