"""The most that anyone can win at Underground Movement against three of the simple policy.

Those rivals pass one die and throw every stray again, so all that matters of one is which face it
keeps, and how many. A player who is told that in every round knows more than any real one, and its
best play is found exactly, from the last round backwards. It passes one die a round, as they do.
"""

from collections import Counter
from itertools import product

import numpy as np

from p2p.games.liars_dice.bots.solutions import hands_of
from protocol.dice import FACES
from protocol.games.underground.rules import together, without
from tests.training.regrets import hand_odds

DICE = 5
HANDS, AFTER_PASS = hands_of(DICE), hands_of(DICE - 1)
KEEPS = [kept for size in range(DICE + 1) for kept in hands_of(size)]
# What a rival keeps. The last place stands for a new deal before a pass, and for a win after one.
STANCES = [(face,) * count for face in FACES for count in range(1, DICE)]
IS_WIN = np.array([len(set(hand)) == 1 for hand in HANDS])


def _commonest(hand):
    most = max(Counter(hand).values())
    return [(face,) * most for face in set(hand) if hand.count(face) == most]


def _simple_passes(hand):
    """The chance of each die."""
    chances = Counter()
    for kept in (choices := _commonest(hand)):
        for die in without(hand, kept):
            chances[die] += 1 / len(choices) / (DICE - len(kept))
    return chances


def _throw(kept):
    """The chance of each hand."""
    chances = np.zeros(len(HANDS))
    size = DICE - len(kept)
    for dice, chance in zip(hands_of(size), hand_odds(size), strict=True):
        chances[HANDS.index(together(kept, dice))] = chance
    return chances


def _deal():
    chances = _throw(()) * ~IS_WIN
    return chances / chances.sum()


def _rival():
    """By stance: the chance of a win by the throw, and else of each die in, die out and stance."""
    onward = np.zeros((len(HANDS), len(FACES), len(FACES), len(STANCES) + 1))
    for number, hand in enumerate(HANDS):
        for (out, chance), come in product(_simple_passes(hand).items(), FACES):
            choices = _commonest(together(without(hand, (out,)), (come,)))
            for kept in choices:
                stance = -1 if len(kept) == DICE else STANCES.index(kept)
                onward[number, come - 1, out - 1, stance] += chance / len(choices)
    thrown = np.array([*map(_throw, STANCES), _deal()])
    return thrown @ IS_WIN, np.tensordot(thrown, onward, 1).astype("f")


def _share(wins):
    """Of a win of ours, by three rivals' stances, given each stance's chance to win with us."""
    share = 0
    for won in product((False, True), repeat=3):
        left, middle, right = (wins if each else 1 - wins for each in won)
        share += np.einsum("l,m,r->lmr", left, middle, right) / (1 + sum(won))
    return share


def chance_to_win(rounds, plays_best=True):
    """Our share of the wins. Without `plays_best` we follow the simple policy too."""
    throws_win, rival = _rival()
    throws = np.array([*map(_throw, KEEPS)], "f")
    receiving = [[HANDS.index(together(kept, (die,))) for die in FACES] for kept in AFTER_PASS]

    def choose(values, simple):
        return (
            np.max([*values.values()], axis=0)
            if plays_best
            else sum(chance * values[choice] for choice, chance in simple.items())
        )

    # By our hand and the three stances, from the left: first after a throw, then after a cup.
    thrown = np.zeros((len(HANDS), *[len(throws_win)] * 3), "f")
    for _ in range(rounds):
        thrown[IS_WIN] = _share(throws_win)
        kept = dict(zip(KEEPS, np.tensordot(throws, thrown, 1), strict=True))
        received = np.empty_like(thrown)
        for number, hand in enumerate(HANDS):
            parts = {each: kept[each] for each in kept if Counter(each) <= Counter(hand)}
            commonest = _commonest(hand)
            received[number] = choose(parts, dict.fromkeys(commonest, 1 / len(commonest)))
        received[:, -1] = received[:, :, -1] = received[:, :, :, -1] = 0
        received[IS_WIN] = _share(np.eye(len(throws_win))[-1])
        passed = np.einsum("kclmr,Rbcr->kblmR", received[receiving], rival, optimize=True)
        passed = np.einsum("kblmR,Mabm->kalMR", passed, rival, optimize=True)
        passed = np.einsum("kalMR,Ldal->kdLMR", passed, rival, optimize=True)
        for number in np.flatnonzero(~IS_WIN):
            hand = HANDS[number]
            cups = {die: passed[AFTER_PASS.index(without(hand, (die,))), die - 1] for die in hand}
            thrown[number] = choose(cups, _simple_passes(hand))
    return float(_deal() @ thrown[:, -1, -1, -1])
