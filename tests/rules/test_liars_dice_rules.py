from itertools import product
from random import Random

import pytest

from protocol.dice import FACES
from protocol.errors import IllegalMove
from protocol.games import house_rules
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.rules import call_is_right, count_face, legal_bids, new_round, rank
from protocol.games.underground.moves import Pass
from protocol.ring import left_of
from tests.rules.random_rules import random_rules


def table(*bids, counts=(5, 5, 5, 5), opener=0, **chosen):
    rules = house_rules("liars-dice", {k.replace("_", "-"): v for k, v in chosen.items()})
    state = new_round(rules, counts, opener)
    for bid in bids:
        state.check(state.turn, Bid(*bid))
        state = state.after_bid(Bid(*bid))
    return state


def refusal(state, seat, move):
    try:
        state.check(seat, move)
    except IllegalMove as error:
        return str(error)
    return None


def test_the_opener_must_bid_and_play_goes_left():
    state = table(opener=3)
    assert [state.moves(seat) for seat in range(4)] == [(), (), (), ("bid",)]
    assert refusal(state, 0, Bid(1, 1)) == "it is not your turn"
    assert state.after_bid(Bid(1, 1)).turn == 0


def test_the_next_player_raises_or_calls():
    assert table((2, 5)).moves(1) == ("bid", "bluff", "spot-on")


def test_nobody_bids_more_dice_than_there_are():
    state = table((2, 5), counts=(5, 5))
    assert refusal(state, 1, Bid(10, 2)) is None
    assert refusal(state, 1, Bid(11, 2)) == (
        "there are only 10 dice on the table; the lowest legal bid is 2×6"
    )


@pytest.mark.parametrize("bid", [Bid(0, 3), Bid(-1, 3), Bid(1, 0), Bid(1, 7)])
def test_a_bid_names_a_real_amount_and_face(bid):
    assert "the lowest legal bid is 1×1" in refusal(table(), 0, bid)


@pytest.mark.parametrize("bid", [Bid(2, 6), Bid(3, 5), Bid(3, 3), Bid(9, 1)])
def test_a_raise_lifts_the_face_or_lifts_the_amount_with_any_face(bid):
    assert refusal(table((2, 5)), 1, bid) is None


@pytest.mark.parametrize("bid", [Bid(2, 5), Bid(2, 4), Bid(1, 6)])
def test_anything_else_is_no_raise(bid):
    expected = f"{bid} does not raise 2×5; the lowest legal bid is 2×6"
    assert refusal(table((2, 5)), 1, bid) == expected


def test_with_lower_face_off_the_face_never_falls():
    state = table((2, 6), lower_face="off")
    assert "may not fall below 6; the lowest legal bid is 3×6" in refusal(state, 1, Bid(3, 3))
    assert refusal(state, 1, Bid(3, 6)) is None


def test_after_the_highest_bid_only_calls_remain():
    state = table((2, 6), counts=(1, 1))
    assert state.moves(1) == ("bluff", "spot-on")
    assert "only a call remains" in refusal(state, 1, Bid(3, 1))
    assert state.safe_move() == Bluff()


def test_the_safe_move_is_the_lowest_raise():
    assert table().safe_move() == Bid(1, 1)
    assert table((2, 6)).safe_move() == Bid(3, 1)


@pytest.mark.parametrize(
    ("found", "bluff_wins", "spot_on_wins"), [(2, True, False), (3, False, True), (4, False, False)]
)
def test_who_loses_a_call_on_three(found, bluff_wins, spot_on_wins):
    assert call_is_right(Bluff(), 3, found) is bluff_wins
    assert call_is_right(SpotOn(), 3, found) is spot_on_wins


def test_no_face_is_wild_by_default():
    assert count_face(table().rules, [(1, 1, 4), (4, 6)], 4) == 2


def test_a_wild_face_counts_as_any_face_but_only_once_as_itself():
    rules, hands = table(wild="1").rules, [(1, 1, 4), (4, 6)]
    assert [count_face(rules, hands, face) for face in FACES] == [2, 2, 2, 4, 2, 3]


def test_a_wild_face_leaves_the_order_of_bids_alone():
    plain, wild = table().rules, table(wild="1").rules
    assert list(legal_bids(wild, Bid(2, 1), 5)) == list(legal_bids(plain, Bid(2, 1), 5))


def test_anyone_may_call_bluff_out_of_turn_but_not_spot_on_or_raise():
    state = table((2, 5))
    assert state.moves(3) == ("bluff",)
    assert refusal(state, 3, Bluff()) is None
    assert refusal(state, 3, SpotOn()) == refusal(state, 3, Bid(3, 3)) == "it is not your turn"


def test_a_call_needs_a_bid_and_it_must_be_someone_elses():
    for seat, call in [(0, Bluff()), (0, SpotOn()), (2, Bluff())]:
        assert refusal(table(), seat, call) == "there is no bid to call yet"
    assert refusal(table((2, 5)), 0, Bluff()) == "you cannot call your own bid"


def test_out_of_turn_and_spot_on_can_be_switched_off():
    state = table((2, 5), out_of_turn="off", spot_on="off")
    assert (state.moves(1), state.moves(2)) == (("bid", "bluff"), ())
    assert refusal(state, 2, Bluff()) == "it is not your turn"
    assert "switched off" in refusal(state, 1, SpotOn())


def test_among_callers_out_of_turn_the_first_left_of_the_turn_counts():
    state = table((2, 5), counts=[5] * 6, opener=2)
    assert state.turn == 3
    assert state.first_caller({0, 1, 5}) == 5
    assert state.first_caller({0, 1}) == 0


def test_the_loser_gives_up_one_die_and_the_winner_opens():
    state = table((2, 5)).after_loss(loser=0, winner=3)
    assert (state.counts, state.turn, state.standing) == ((4, 5, 5, 5), 3, None)


def test_a_player_with_no_dice_is_out_and_the_last_with_dice_remains():
    state = table((1, 5), counts=(1, 2)).after_loss(loser=0, winner=1)
    assert state.players == [1]
    assert refusal(state, 0, Bluff()) == "you are out of this game"


def test_when_a_player_leaves_the_round_starts_again_with_the_same_opener():
    state = table((2, 5), (2, 6), opener=1).after_leaving({2})
    assert (state.counts, state.turn, state.standing) == ((5, 5, 0, 5), 1, None)


def test_two_neighbours_who_are_out_get_neither_the_opening_nor_a_turn():
    state = table((2, 5), opener=1).after_leaving({1, 2})
    assert state.opener == state.turn == 3
    assert state.after_bid(Bid(1, 1)).after_bid(Bid(1, 2)).turn == 3


def test_a_winner_who_has_left_hands_the_opening_to_the_left():
    assert table(counts=(5, 0, 0, 5)).after_loss(loser=0, winner=1).turn == 3


@pytest.mark.parametrize(
    ("call", "seen", "unseen", "expected"),
    [
        (Bluff(), 3, 5, False),
        (Bluff(), 0, 2, True),
        (Bluff(), 1, 2, None),
        (SpotOn(), 4, 5, False),
        (SpotOn(), 0, 2, False),
        (SpotOn(), 3, 1, None),
        (SpotOn(), 2, 1, None),
    ],
)
def test_a_call_is_settled_if_missing_dice_could_not_change_it(call, seen, unseen, expected):
    assert call_is_right(call, 3, seen, unseen) is expected


def test_a_move_of_the_other_game_is_refused():
    assert "the moves of Liar's Dice" in refusal(table(), 0, Pass((1,)))


def random_states(seed):
    """A whole game of random moves and walkouts, checking the dice at each change of round."""
    random = Random(seed)
    rules, seats = random_rules("liars-dice", random), random.randint(2, 6)
    state = new_round(rules, [min(rules.dice, 3)] * seats, random.randrange(seats))
    while len(state.players) > 1:
        yield state
        before, bids = state, list(legal_bids(state.round_rules, state.standing, state.total))
        if random.random() < 0.03:
            leaver = random.choice(state.players)
            state = state.after_leaving({leaver})
            assert state.total == before.total - before.counts[leaver]
        elif bids and (state.standing is None or random.random() < 0.7):
            state = state.after_bid(random.choice(bids))
            assert state.counts == before.counts
        else:
            loser, winner = random.sample([state.turn, state.bidder], 2)
            state = state.after_loss(loser, winner)
            opener = winner if rules.opener == "winner" else loser
            opener = opener if state.counts[opener] else left_of(opener, state.players)
            assert (state.total, state.opener) == (before.total - 1, opener)
            assert state.counts[loser] == before.counts[loser] - 1


def test_dice_are_conserved_and_the_turn_never_reaches_a_seat_that_is_out():
    for seed in range(200):
        for state in random_states(seed):
            assert state.counts[state.turn] > 0, seed
            assert state.turn != state.bidder, seed


def test_every_state_has_a_legal_move_and_the_safe_move_is_one():
    for seed in range(200):
        for state in random_states(seed):
            assert state.moves(state.turn), seed
            assert refusal(state, state.turn, state.safe_move()) is None, seed


def test_the_moves_offered_are_exactly_those_accepted():
    for seed in range(25):
        for state in random_states(seed):
            bids = [Bid(*pair) for pair in product(range(state.total + 2), range(8))]
            accepted = [bid for bid in bids if not refusal(state, state.turn, bid)]
            accepted.sort(key=lambda bid, rules=state.round_rules: rank(rules, bid))
            assert accepted == list(legal_bids(state.round_rules, state.standing, state.total)), (
                seed
            )
            tries = {"bid": (accepted or bids)[-1], "bluff": Bluff(), "spot-on": SpotOn()}
            for seat in range(len(state.counts)):
                kinds = tuple(k for k, move in tries.items() if not refusal(state, seat, move))
                assert kinds == state.moves(seat), seed
