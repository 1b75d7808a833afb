from random import Random

import pytest

from p2p.games.liars_dice.bots.simple import NormalBidder
from p2p.games.liars_dice.bots.strong import StrongBidder
from protocol.events import Out, Recap
from protocol.games import house_rules
from protocol.games.liars_dice.events import BiddingRound, BidMade, BidPrompt, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.rules import count_face
from tests.bots.fast_table import play, start_event
from tests.bots.reference_players import OddsPlayer, RandomPlayer

RULES = house_rules("liars-dice")
HAND = (1, 2, 3, 5, 6)


def bot_after(*events, seats=2):
    bot = StrongBidder(start_event(RULES, 0, "abcd"[:seats]), Random(0))
    for event in events:
        bot.see(event)
    return bot


@pytest.fixture(scope="module")
def own_moves():
    tables = [play(RULES, [StrongBidder] + [NormalBidder] * 2, Random(n)) for n in range(20)]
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


def test_a_rivals_bid_raises_its_estimate_of_that_face():
    def expected(bot, face):
        return sum(count * chance for count, chance in enumerate(bot.rivals[1].spread(face)))

    deal = BiddingRound(1, HAND, (5, 5), 1)
    assert expected(bot_after(deal), 4) == pytest.approx(5 / 6)
    told = bot_after(deal, BidMade(1, 1, 2, 4))
    assert expected(told, 4) > 1.5 > 5 / 6 > expected(told, 3)


def test_it_believes_a_bid_that_the_bare_odds_would_call():
    deal, bid = BiddingRound(1, HAND, (5, 5), 1), BidMade(1, 1, 2, 4)
    prompt = BidPrompt(1, 1, True, ("bid", "bluff", "spot-on"), HAND, (2, 4), 10)
    assert OddsPlayer(start_event(RULES, 0, "ab"), Random(0)).answer(prompt) == Bluff()
    assert bot_after(deal, bid).answer(prompt) != Bluff()


def test_it_learns_who_bluffs():
    def rate_after_seeing(rivals_hand):
        one_round = [
            BiddingRound(1, HAND, (5, 5), 1),
            BidMade(1, 1, 2, 4),
            Showdown(1, "bluff", 0, 1, 2, 4, (HAND, rivals_hand), 1, 0),
        ]
        return bot_after(*one_round * 4).rivals[1].bluff_rate

    assert rate_after_seeing((1, 1, 1, 2, 3)) > 0.5
    assert rate_after_seeing((1, 2, 4, 4, 4)) < 0.15


@pytest.mark.parametrize(("amount", "expected"), [(2, None), (10, Bluff())])
def test_it_calls_out_of_turn_only_on_a_wild_bid(amount, expected):
    bot = bot_after(BiddingRound(1, HAND, (5, 5, 5), 1), BidMade(1, 1, amount, 4), seats=3)
    assert bot.answer(BidPrompt(1, 1, False, ("bluff",), HAND, (amount, 4), 15)) == expected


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
    assert len(calls) > 50 and sum(calls) / len(calls) > 0.9


def test_after_a_resume_it_knows_what_the_recap_tells():
    deal, bid = BiddingRound(9, HAND, (5, 2, 0), 1), BidMade(9, 1, 2, 4)
    resumed = bot_after(deal, Recap((Out(2, "absent"), bid)), seats=3)
    assert resumed.rivals.keys() == {1}
    assert resumed.rivals[1].spread(4) == bot_after(deal, bid, seats=3).rivals[1].spread(4)


def test_a_showdown_that_a_leaver_did_not_open_teaches_nothing_about_them():
    showdown = Showdown(1, "bluff", 0, 1, 11, 4, (HAND, (), HAND), 1, 0)
    bot = bot_after(BiddingRound(1, HAND, (5, 5, 5), 1), BidMade(1, 1, 11, 4), showdown, seats=3)
    assert bot.rivals[1].bluff_rate == bot.rivals[2].bluff_rate
