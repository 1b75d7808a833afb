from itertools import product

import pytest

from protocol.dice import FACES
from protocol.games import house_rules
from protocol.games.liars_dice.moves import Bid
from protocol.games.liars_dice.odds import at_least, bid_odds, exactly
from protocol.games.liars_dice.rules import count_face
from protocol.games.underground.rules import is_win, reroll_odds, without


def test_three_of_a_face_among_ten_unseen_dice():
    assert round(at_least(3, 10), 6) == 0.224773
    assert round(exactly(3, 10), 6) == 0.155045
    odds = bid_odds(house_rules("liars-dice"), (1, 2, 4, 4, 6), 15, Bid(5, 4))
    assert (round(odds.at_least, 6), round(odds.exactly, 6)) == (0.224773, 0.155045)


def test_certain_and_impossible_amounts():
    assert at_least(0, 0) == at_least(-2, 10) == exactly(0, 0) == 1
    assert at_least(11, 10) == exactly(11, 10) == exactly(-1, 10) == 0
    assert all(0 <= at_least(amount, 150, 1 / 3) <= 1 for amount in range(152))


@pytest.mark.parametrize("wild", ["none", "1", "4"])
def test_bid_odds_agree_with_counting_every_roll(wild):
    rules, own = house_rules("liars-dice", {"wild": wild}), (1, 4)
    for face in FACES:
        found = [count_face(rules, [own, rest], face) for rest in product(FACES, repeat=3)]
        for amount in range(1, 6):
            counted = sum(n >= amount for n in found) / 216, found.count(amount) / 216
            assert bid_odds(rules, own, 5, Bid(amount, face)) == pytest.approx(counted)


@pytest.mark.parametrize(
    ("hand", "rerolled"),
    [
        ((2, 2, 2, 2, 5), (5,)),
        ((2, 2, 2, 3, 5), (3, 5)),
        ((2, 2, 2, 3, 5), (5,)),
        ((1, 2, 3, 4, 5), (1, 2, 3, 4, 5)),
        ((2, 2, 2, 2, 5), ()),
        ((2, 2, 2, 5), (5,)),
        ((2, 2, 2, 2, 3, 5), (3, 5)),
    ],
)
def test_reroll_odds_agree_with_counting_every_roll(hand, rerolled):
    rules, kept = house_rules("underground"), without(hand, rerolled)
    wins = [is_win(rules, kept + roll) for roll in product(FACES, repeat=len(rerolled))]
    assert reroll_odds(rules, hand, rerolled) == pytest.approx(sum(wins) / len(wins))
