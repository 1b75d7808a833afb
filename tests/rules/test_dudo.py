"""Dudo's rules, each also alone as a house rule of Liar's Dice."""

from itertools import product

import pytest

from protocol import events
from protocol.games import game_named, house_rules
from protocol.games.liars_dice.events import BiddingRound, BidPrompt, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.rules import count_face, new_round
from tests.harness.room import Room
from tests.rules.test_liars_dice_rules import refusal


def dudo(*bids, counts=(5, 5, 5, 5), game="dudo", **chosen):
    state = new_round(house_rules(game, chosen), counts, 0)
    for bid in bids:
        state = state.after_bid(Bid(*bid))
    return state


def raises(state):
    return [(bid.amount, bid.face) for bid in state.raises]


@pytest.mark.parametrize("name", ["dudo", "Perudo", " DUDO "])
def test_it_has_two_names(name):
    assert game_named(name).name == "dudo"


def test_ones_are_wild_and_a_round_may_not_open_on_them():
    state = dudo()
    assert count_face(state.round_rules, [(1, 1, 4), (2, 4)], 4) == 4
    assert raises(state) == [(1, face) for face in range(2, 7)]
    assert refusal(state, 0, Bid(3, 1)) == (
        "a round may not open on the wild face; the lowest legal bid is 1×2"
    )
    assert refusal(dudo(wild_opening="on"), 0, Bid(3, 1)) is None


@pytest.mark.parametrize(("amount", "ones"), [(1, 1), (2, 1), (3, 2), (5, 3), (6, 3), (7, 4)])
def test_a_bid_on_ones_needs_half_the_amount_rounded_up(amount, ones):
    assert raises(dudo((amount, 4)))[0] == (ones, 1)


def test_from_ones_raise_the_amount_or_double_it_and_add_one():
    assert raises(dudo((3, 1))) == [(4, 1), *((7, face) for face in range(2, 7))]
    assert raises(dudo((3, 1), counts=(3, 3))) == [(4, 1)]


def test_an_illegal_bid_gets_the_reason_and_the_lowest_legal_bids():
    assert refusal(dudo((5, 4)), 1, Bid(2, 1)) == (
        "a bid on the wild face needs at least half of 5, rounded up; "
        "the lowest legal bids are 5×5 and 3×1"
    )
    assert refusal(dudo((3, 1)), 1, Bid(6, 6)) == (
        "after 3×1, another face needs twice the amount plus one; "
        "the lowest legal bids are 7×2 and 4×1"
    )


def test_only_the_player_on_turn_calls():
    assert refusal(dudo((2, 3)), 2, Bluff()) == "it is not your turn"


def test_the_loser_opens_or_their_left_neighbour_if_they_are_out():
    assert dudo().after_loss(2, 1).turn == 2
    assert dudo(counts=(5, 5, 1, 5)).after_loss(2, 1).turn == 3
    assert dudo(game="liars-dice", opener="loser").after_loss(2, 1).turn == 2


def test_a_right_calza_regains_a_die_up_to_the_starting_number_and_opens():
    assert (state := dudo(counts=(5, 3, 5)).after_calza(1)).counts == (5, 4, 5) and state.turn == 1
    assert dudo(counts=(5, 3, 5)).after_calza(2).counts == (5, 3, 5)


def test_palifico_has_no_wild_may_open_on_ones_and_keeps_its_face():
    state = dudo(counts=(2, 5, 5)).after_loss(0, 1)
    assert state.is_palifico and count_face(state.round_rules, [(1, 4)], 4) == 1
    assert raises(state) == [(1, face) for face in range(1, 7)]
    state = state.after_bid(Bid(2, 4))
    assert raises(state) == [(3, 4)]
    assert "the face stays 4" in refusal(state, 1, Bid(3, 5))
    assert not state.after_loss(1, 0).is_palifico


def test_palifico_comes_once_for_each_player_and_needs_three():
    state = dudo(counts=(2, 2, 5, 5)).after_loss(0, 1)
    assert not state.after_calza(0).after_loss(0, 1).is_palifico
    assert state.after_loss(1, 0).is_palifico
    assert state.after_leaving({3}).is_palifico and not state.after_leaving({2, 3}).is_palifico
    assert not dudo(counts=(2, 5)).after_loss(0, 1).is_palifico
    assert not dudo(counts=(2, 5, 5), palifico="off").after_loss(0, 1).is_palifico


def test_whole_games_follow_the_rules_and_audit_clean():
    seen = set()
    for seed, game in product(range(4), ("dudo", "liars-dice")):
        mixed = {"calza": "on", "palifico": "on", "wild": 1} if game == "liars-dice" else {}
        room = Room(game, 3, seed=seed, dice=3, **mixed)
        room.autoplay(
            lambda peer, prompt: (
                None
                if not prompt.turn
                else SpotOn()
                if prompt.bid
                else Bid(2, prompt.raises[-1][1])
            )
        )
        room.finish()
        assert room.audit().verdict == "clean"
        told = room.peers[0].seen(BiddingRound | Showdown)
        for deal, call, after in zip(told[::2], told[1::2], told[2::2], strict=False):
            wild = () if deal.palifico else (1,)
            assert call.count == sum(die in (6, *wild) for hand in call.dice for die in hand)
            counts = list(deal.counts)
            if call.count == 2:
                assert (call.loser, call.gainer, after.opener) == (None, call.caller, call.caller)
                counts[call.caller] = min(counts[call.caller] + 1, 3)
            else:
                assert (call.loser, call.gainer) == (call.caller, None)
                counts[call.caller] -= 1
            assert after.counts == tuple(counts)
            seen.add((deal.palifico, call.loser is None))
        assert all(prompt.raises for prompt in room.peers[0].seen(BidPrompt))
        assert not room.peers[0].seen(events.Error)
    assert seen >= {(False, False), (False, True), (True, False)}
