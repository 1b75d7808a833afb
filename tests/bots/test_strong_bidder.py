from collections import Counter
from random import Random

import pytest

from p2p.games.liars_dice.bots import network, reading, solutions, strong
from p2p.games.liars_dice.bots.simple import NormalBidder
from p2p.games.liars_dice.bots.strong import StrongBidder
from protocol.events import Out, Recap
from protocol.games import house_rules
from protocol.games.liars_dice.events import BiddingRound, BidMade, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.rules import count_face, new_round
from tests.bots.fast_table import bid_prompt, bidder_after, play, start_event
from tests.bots.reference_players import RandomPlayer, every_raise
from tests.rules.random_rules import random_rules

RULES = house_rules("liars-dice")
HAND = (1, 2, 3, 5, 6)


def after(*bids, counts=(5, 5), hand=HAND, rules=RULES, seat=None):
    return bidder_after(StrongBidder, rules, counts, hand, [Bid(*bid) for bid in bids], seat)


@pytest.fixture(scope="module")
def own_moves():
    tables = [play(RULES, [StrongBidder, NormalBidder], Random(n)) for n in range(15)]
    return [
        (prompt, move)
        for table in tables
        for seat, prompt, move in table.moves
        if table.entrant_at[seat] == 0
    ]


def test_it_bids_on_faces_that_it_does_not_hold(own_moves):
    assert any(
        isinstance(move, Bid) and not count_face(RULES, [prompt.dice], move.face)
        for prompt, move in own_moves
    )


def test_it_uses_both_calls(own_moves):
    assert {Bluff(), SpotOn()} <= {move for _, move in own_moves}


def test_one_hand_opens_on_several_faces():
    bot, prompt = after(hand=(1, 2, 4, 4, 6))
    faces = Counter(bot.answer(prompt).face for _ in range(60))
    assert len(faces) >= 3 and max(faces.values()) < 50


@pytest.mark.parametrize(("amount", "expected"), [(2, None), (10, Bluff())])
def test_it_calls_out_of_turn_only_on_a_wild_bid(amount, expected):
    bot, prompt = after((amount, 4), counts=(5, 5, 5), seat=2)
    assert not prompt.turn and bot.answer(prompt) == expected


def test_its_calls_out_of_turn_are_nearly_always_right():
    calls = []
    for seed in range(20):
        table = play(RULES, [StrongBidder] + [RandomPlayer] * 3, Random(seed))
        seat = table.entrant_at.index(0)
        rounds = {prompt.round for by, prompt, _ in table.moves if by == seat and not prompt.turn}
        calls += [
            event.loser != seat
            for event in table.public
            if isinstance(event, Showdown) and event.round in rounds and event.caller == seat
        ]
    assert len(calls) > 50 and sum(calls) / len(calls) > 0.95


def test_after_a_resume_it_knows_what_the_recap_tells():
    present, prompt = after((2, 4), counts=(2, 5, 0))
    resumed = StrongBidder(start_event(RULES, 1, "abc"), Random(0))
    resumed.see(BiddingRound(9, HAND, (2, 5, 0), 0))
    resumed.see(Recap((Out(2, "absent"), BidMade(9, 0, 2, 4))))
    assert resumed.chances(prompt) == present.chances(prompt)


def test_in_a_palifico_round_ones_are_not_wild():
    def calls(palifico):
        rules, hand = house_rules("dudo"), (1, 1, 1, 1)
        bot = StrongBidder(start_event(rules, 1, "abc"), Random(0))
        bot.see(BiddingRound(5, hand, (1, 4, 1), 0, palifico))
        bot.see(BidMade(5, 0, 3, 4))
        state = new_round(rules.in_round(palifico), (1, 4, 1), 0).after_bid(Bid(3, 4))
        return bot.chances(bid_prompt(state, 1, hand)).get(Bluff(), 0)

    assert calls(palifico=True) > 0.95 and calls(palifico=False) == 0


def see_a_called_four(bot, hand, loser):
    """A round in which the rival, holding `hand`, opens on one four and is called."""
    bot.see(BiddingRound(1, HAND, (5, 5), 1))
    bot.see(BidMade(1, 1, 1, 4))
    bot.see(Showdown(1, "bluff", 0, 1, 1, 4, (HAND, hand), loser, 1))


def test_plain_bids_earn_a_capped_trust_and_one_trick_costs_most_of_it():
    def trust_after(*hands):
        bot, _ = after()
        for hand in hands:
            see_a_called_four(bot, hand, 0)
        return bot.trust[1]

    honest, bluffed, unopened = (1, 2, 4, 4, 4), (1, 1, 1, 2, 3), ()
    assert trust_after(unopened) == trust_after() < trust_after(honest) < reading.MOST_TRUST
    assert trust_after(*[honest] * 20) == reading.MOST_TRUST
    assert trust_after(*[honest] * 20, bluffed) < reading.MOST_TRUST / 2


def test_it_stops_leaning_on_a_rival_once_that_has_cost_its_stake():
    def solved_after(*losers):
        bot, prompt = after()
        solved = bot.chances(prompt)
        for loser in losers:
            see_a_called_four(bot, (1, 2, 4, 4, 4), loser)
        bot.see(BiddingRound(1, HAND, (5, 5), 0))
        return bot.chances(prompt) == solved

    assert solved_after(1) and not solved_after(1, 1)
    assert not solved_after(1, 1, *[0] * (strong.STAKE - 1))
    assert solved_after(1, 1, *[0] * strong.STAKE, 1, 1)


def test_it_reads_a_literal_rival_until_one_bid_of_another_kind():
    def reads_after(*hands):
        bot, prompt = after()
        for hand in hands:
            see_a_called_four(bot, hand, 1)
        bot.see(BiddingRound(1, HAND, (5, 5), 0))
        return len(bot.chances(prompt)) == 1

    literal, bluffed = [(1, 2, 4, 4, 4)] * strong.LITERAL_BIDS, (1, 1, 1, 2, 3)
    assert reads_after(*literal) and not reads_after(*literal[1:])
    assert not reads_after(bluffed, *literal, *literal)


def test_a_bid_that_is_surely_true_costs_no_more_than_an_even_share_of_the_risk():
    bot, prompt = after(counts=(5, 5, 5, 5), hand=(2, 2, 2, 6, 6))
    assert all(bot.advise(prompt, Bid(1, face)).cost <= 1 / 4 for face in (2, 6))


def test_a_raise_beyond_the_solution_is_still_answered():
    bot, prompt = after((1, 2), (1, 3), (9, 4))
    assert bot.answer(prompt) in (Bluff(), SpotOn())


def test_advice_costs_nothing_and_blunders_cost_much():
    bot, prompt = after((2, 4), hand=(1, 4, 4, 4, 6))
    advice = bot.advise(prompt)
    assert isinstance(advice.move, Bid) and advice.cost == bot.advise(prompt, advice.move).cost == 0
    for blunder in (Bluff(), SpotOn(), Bid(9, 2)):
        assert bot.advise(prompt, blunder).move == advice.move
        assert 0.4 < bot.advise(prompt, blunder).cost <= 1


def test_advice_out_of_turn_prices_both_calling_and_waiting():
    bot, prompt = after((2, 1), counts=(5, 5, 5), seat=2)
    assert bot.advise(prompt) == (None, 0) and bot.advise(prompt, Bluff()).cost > 0.9
    bot, prompt = after((14, 4), counts=(5, 5, 5), seat=2)
    assert bot.advise(prompt, Bluff()) == (Bluff(), 0) and 0 < bot.advise(prompt).cost < 0.1


def test_every_legal_move_has_a_cost_under_any_rules():
    class Judging(StrongBidder):
        def on_turn(self, prompt):
            calls = [solutions.CALLS[kind] for kind in prompt.moves if kind != "bid"]
            move = self.random.choice(every_raise(prompt) + calls)
            costs.append(self.advise(prompt, move).cost)
            return move

    costs = []
    for seed in range(8):
        random = Random(seed)
        play(random_rules("dudo", random), [Judging] * random.randint(2, 3), random)
    assert len(costs) > 100 and min(costs) == 0 and 0.5 < max(costs) <= 1


def test_the_shipped_files_stay_under_two_megabytes():
    assert sum(len(file.read_bytes()) for file in (network.WEIGHTS, solutions.SOLUTIONS)) < 2e6
