"""What the exact best answer gains against the strong bidder when two or three dice are left."""

from functools import partial
from importlib.util import find_spec

from p2p.games.liars_dice.bots.solutions import chances_in
from protocol.games import house_rules
from protocol.games.liars_dice.moves import Bid, Bluff
from tests.benchmarks.bidders import QuickBidder
from tests.benchmarks.bot_games import row
from tests.training.best_response import chances_of, value_bounds
from tests.training.regrets import solve

DEALS = ((1, 1), (1, 2), (2, 1))  # the opener's dice, and the other's
# OpenSpiel's game with one die each: sixes are wild, and there is no spot on.
OPEN_SPIEL = {"dice": "1", "wild": "6", "spot-on": "off"}


def bounds(label, rules, deal, target="", chances=None):
    low, high = value_bounds(rules, deal, chances or chances_of(QuickBidder, rules))
    label = f"{label}, {deal[0]} v {deal[1]}: the opener wins {low:.3f} to {high:.3f}"
    return row(label, f"{high - low:.4f}", target)


def open_spiels_gap(chances):
    """The same measure of the same strategy, by OpenSpiel's rules and its best response."""
    import pyspiel

    game, policy = pyspiel.load_game("liars_dice"), {}
    moves = [Bid(amount, face) for amount in (1, 2) for face in range(1, 7)] + [Bluff()]
    states = [game.new_initial_state()]
    while states:
        state = states.pop()
        states += map(state.child, state.legal_actions())
        if state.is_player_node() and state.information_state_string() not in policy:
            history = state.history()
            hand, bids = (history[state.current_player()] + 1,), [moves[n] for n in history[2:]]
            chosen = chances(hand, 1, bids)
            policy[state.information_state_string()] = [
                (action, chosen.get(moves[action], 0.0)) for action in state.legal_actions()
            ]
    return pyspiel.nash_conv(game, policy) / 2  # it scores a round from -1 to 1


def measure():
    yield "The most that a best answer gains over the game's value, in rounds"
    for game in ("liars-dice", "dudo"):
        for deal in DEALS:
            yield bounds(game, house_rules(game), deal, "target 0.01")
    rules = house_rules("liars-dice", OPEN_SPIEL)
    yield bounds("unsolved rules", rules, (1, 1), "the network alone")
    [solution] = solve(rules, (1, 1)).values()
    chances = partial(chances_in, solution)
    yield bounds("solved for OpenSpiel", rules, (1, 1), chances=chances)
    gap = f"{open_spiels_gap(chances):.4f}" if find_spec("pyspiel") else "not installed"
    yield row("the same, as open_spiel measures it", gap)
