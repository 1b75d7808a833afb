"""The solver, the measure that judges it, and training's agreement with play."""

from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pytest

from p2p.games.liars_dice.bots import solutions
from p2p.games.liars_dice.bots.network import shipped_network
from p2p.games.liars_dice.bots.outlook import AMOUNTS, features
from p2p.games.liars_dice.bots.simple import cheapest_raises
from p2p.games.liars_dice.bots.strong import StrongBidder
from protocol.dice import FACES
from protocol.games import house_rules
from protocol.games.liars_dice.moves import Bid, Bluff
from protocol.games.liars_dice.odds import at_least
from tests.bots.fast_table import PassingTable, bidder_after
from tests.bots.reference_players import SimplePolicy
from tests.training import regrets
from tests.training.best_response import chances_of, value_bounds
from tests.training.collecting import chance_to_win
from tests.training.rounds import BIDS, Rounds, Tables
from tests.training.self_play import QuickNetwork


@pytest.mark.parametrize("game", ["liars-dice", "dudo"])
def test_the_best_answer_gains_under_a_hundredth_at_one_die_each(game):
    rules = house_rules(game)
    low, high = value_bounds(rules, (1, 1), chances_of(StrongBidder, rules))
    assert 0 <= high - low < 0.01


def test_the_best_answer_sees_through_an_honest_player():
    def honest(hand, rival_dice, bids):
        return {Bluff(): 1.0} if bids else {Bid(1, hand[0]): 1.0}

    # It answers 1×f with spot on, or 2×f if it holds one too; and it opens with its own die.
    assert value_bounds(house_rules("liars-dice"), (1, 1), honest) == pytest.approx((0, 1))


def test_the_solver_nears_equilibrium_under_other_rules():
    rules = house_rules("liars-dice", {"wild": "6", "lower-face": "off"})
    [solution] = regrets.solve(rules, (1, 1), iterations=100).values()
    low, high = value_bounds(rules, (1, 1), partial(solutions.chances_in, solution))
    assert 0 <= high - low < 0.03


def test_training_shows_the_network_what_play_does():
    random, tables = np.random.default_rng(0), Tables()
    rounds, compared = Rounds(tables, 60, random), 0
    bids = [[] for _ in rounds.live]
    while len(rounds.live):
        inputs, legal, _ = rounds.look()
        moves = np.array([random.choice(np.flatnonzero(row)) for row in legal])
        for row, number in enumerate(rounds.live):
            bot, prompt = _seat_in(rounds, number, bids[number])
            bot.trust = dict(enumerate(rounds.trust[number]))
            own_trust = bot.trust[bot.seat]
            outlooks = [each._replace(own_trust=own_trust) for each in bot.outlooks(prompt)]
            shown = [features(outlook, at_least) for outlook in outlooks]
            assert np.allclose(shown, inputs[row], atol=1e-4)
            faces = {1 + move // AMOUNTS for move in np.flatnonzero(legal[row, :BIDS])}
            assert faces == {bid.face for bid in cheapest_raises(prompt)}
            if moves[row] < BIDS:
                face, more = divmod(int(moves[row]), AMOUNTS)
                bids[number].append(Bid(int(rounds.first[row, face]) + more, face + 1))
            compared += 1
        rounds.play(moves)
    assert compared > 200
    network = shipped_network()
    assert np.allclose(network.outputs(shown), QuickNetwork(network).outputs(shown), atol=1e-3)


def _seat_in(rounds, number, bids):
    counts = rounds.dice[number, : rounds.players[number]].tolist()
    rules = replace(
        rounds.tables.orders[rounds.order[number]],
        spot_on=bool(rounds.spot_on[number]),
        calza=bool(rounds.calza[number]),
        dice=int(rounds.most[number]),
    )
    held = rounds.held[number, len(bids) % len(counts)]
    wilds = held[rules.wild - 1] if rules.wild else 0
    hand = [f for f in FACES for _ in range(held[f - 1] - wilds * (f != rules.wild))]
    return bidder_after(partial(_bidder_under, rules), rules, counts, tuple(hand), bids)


def _bidder_under(rules, start, random):
    bot = StrongBidder(start, random)
    bot.rules = rules
    return bot


def test_the_calculated_race_agrees_with_games_of_the_simple_policy():
    rules = house_rules("underground", {"rounds": "2"})
    tables = [PassingTable(rules, [SimplePolicy] * 4, Random(seed)) for seed in range(2000)]
    for table in tables:
        table.play()
    won = sum(bool(table.winners) for table in tables) / len(tables)
    simple = chance_to_win(rules.rounds, plays_best=False)
    assert 4 * simple == pytest.approx(won, abs=0.03)
    assert simple < chance_to_win(rules.rounds)
