from collections import Counter
from random import Random

import pytest

from protocol.dice import FACES
from protocol.errors import IllegalMove
from protocol.games import house_rules
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.rules import (
    Call,
    accusable,
    check_pass,
    check_reroll,
    in_settling_order,
    is_win,
    opening_hand,
    pass_limit,
    safe_pass,
    together,
    without,
)
from tests.rules.random_rules import random_rules

RULES = house_rules("underground")
HAND = (1, 2, 2, 5, 6)


def test_a_win_is_exactly_five_alike_with_no_other_die():
    assert is_win(RULES, (4,) * 5)
    for hand in [(), (4,) * 4, (4,) * 6, (4, 4, 4, 4, 5), (1, 4, 4, 4, 4, 4)]:
        assert not is_win(RULES, hand)


def test_with_more_dice_that_many_alike_are_needed():
    rules = house_rules("underground", {"dice": "7"})
    assert is_win(rules, (2,) * 7) and not is_win(rules, (2,) * 5)
    assert opening_hand(rules, iter([1] * 5 + [2] * 9)) == (1, 1, 1, 1, 1, 2, 2)


def test_nobody_is_dealt_a_winning_hand():
    assert opening_hand(RULES, iter([3] * 5 + [6] * 5 + [6, 2, 5, 2, 1, 4])) == HAND


def test_round_one_has_a_limit_of_three_and_later_rounds_none():
    assert [pass_limit(RULES, round_number, 9) for round_number in (1, 2, 20)] == [3, 9, 9]
    with pytest.raises(IllegalMove, match="at most 3 dice"):
        check_pass(HAND, 3, Pass((1, 2, 2, 5)))


def test_the_limit_can_hold_in_every_round():
    rules = house_rules("underground", {"pass-limit": "every-round"})
    assert [pass_limit(rules, 7, held) for held in (0, 2, 9)] == [0, 2, 3]


@pytest.mark.parametrize(("cup", "kept"), [((), HAND), (HAND, ())])
def test_an_empty_cup_and_an_emptied_hand_are_both_allowed(cup, kept):
    check_pass(HAND, pass_limit(RULES, 2, len(HAND)), Pass(cup))
    assert without(HAND, cup) == kept


@pytest.mark.parametrize("dice", [(3,), (2, 2, 2), (0,), (7,)])
def test_only_dice_that_are_held_can_be_passed_or_rolled(dice):
    with pytest.raises(IllegalMove, match="you have 1 2 2 5 6"):
        check_pass(HAND, 5, Pass(dice))
    with pytest.raises(IllegalMove, match="you have 1 2 2 5 6"):
        check_reroll(HAND, False, (), Reroll(dice))


def test_passed_dice_keep_their_faces_and_hands_grow_and_shrink():
    assert without(HAND, (6, 2)) == (1, 2, 5)
    assert together(HAND, (6, 2)) == (1, 2, 2, 2, 5, 6, 6)


@pytest.mark.parametrize("dice", [(), (5, 2), HAND])
def test_any_dice_or_none_may_be_rerolled(dice):
    assert check_reroll(HAND, False, (), Reroll(dice)) is None


def test_only_the_receiver_of_an_empty_cup_may_call_it_and_may_stay_quiet():
    check_reroll(HAND, True, (), Reroll((), "empty-cup"))
    check_reroll(HAND, True, (), Reroll(()))
    with pytest.raises(IllegalMove, match="no empty cup"):
        check_reroll(HAND, False, (), Reroll((), "empty-cup"))


def test_no_dice_is_not_offered_in_round_one():
    with pytest.raises(IllegalMove, match="round one"):
        check_reroll(HAND, False, accusable(1, 0, range(4)), Reroll((), "no-dice", 1))


def test_anyone_may_accuse_anyone_else_who_is_still_in():
    suspects = accusable(2, 1, [0, 1, 3, 4])
    assert suspects == (0, 3, 4)
    check_reroll((), False, suspects, Reroll((), "no-dice", 3))
    for accused in (1, 2, 9, None):
        with pytest.raises(IllegalMove, match="another player who is still in"):
            check_reroll(HAND, False, suspects, Reroll((), "no-dice", accused))


@pytest.mark.parametrize("call", [None, "empty-cup"])
def test_a_player_makes_one_call_at_most(call):
    with pytest.raises(IllegalMove, match="only a no-dice call names a seat"):
        check_reroll(HAND, True, (1, 2), Reroll((), call, 1))


def test_empty_cups_are_settled_first_and_each_kind_in_seat_order():
    ordered = [
        Call("empty-cup", 2, 1),
        Call("empty-cup", 4, 3),
        Call("no-dice", 0, 4),
        Call("no-dice", 3, 0),
    ]
    assert in_settling_order(reversed(ordered)) == ordered


def test_the_safe_pass_is_one_die_if_there_is_one():
    assert safe_pass((2, 2, 2, 2, 5)) == Pass((5,))
    assert safe_pass((3,)) == Pass((3,))
    assert safe_pass(()) == Pass(())


def test_passing_round_a_ring_conserves_dice_and_the_safe_moves_stay_legal():
    for seed in range(100):
        random = Random(seed)
        rules, seats = random_rules("underground", random), random.randint(2, 16)
        faces = iter(random.choices(FACES, k=1000))
        hands = [opening_hand(rules, faces) for _ in range(seats)]
        dealt = Counter(die for hand in hands for die in hand)
        for round_number in range(1, 6):
            cups = []
            for hand in hands:
                limit = pass_limit(rules, round_number, len(hand))
                check_pass(hand, limit, safe_pass(hand))
                check_reroll(hand, False, (), Reroll(()))
                cups.append(tuple(random.sample(hand, random.randint(0, limit))))
                check_pass(hand, limit, Pass(cups[-1]))
            hands = [together(without(hands[i], cups[i]), cups[i - 1]) for i in range(seats)]
            assert Counter(die for hand in hands for die in hand) == dealt, seed
