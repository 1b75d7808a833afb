"""A hint says what speaks for its move."""

import pytest

from p2p.games import blank_view, wording_of
from protocol.events import Round
from protocol.games.liars_dice.events import BidMade
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.underground.events import Cup, Passed
from protocol.games.underground.moves import Pass, Reroll
from tests.harness.staging import dealt, start

# One die is unseen, so every chance is 0, a sixth or 1.
BIDDING = (start(), dealt((4, 4), (2, 1, 0)), BidMade(1, 1, 3, 4))
PASSING = (start("underground"), Round(1, (1, 3, 3, 3, 6)))
ROLLING = (
    *(*PASSING, Passed(1, 1, (1,), (3, 3, 3, 6)), Cup(1, 2, (1, 2, 3))),
    *(Round(2, ()), Passed(2, 1, (1,), (3, 3, 3)), Cup(2, 2, (3, 6))),
)


@pytest.mark.parametrize(
    ("shown", "move", "reason"),
    [
        (BIDDING, Bluff(), "true 16.7% of the time, and your safest raise 0%."),
        (BIDDING, SpotOn(), "exact 16.7% of the time."),
        (BIDDING, None, "true 16.7% of the time."),
        (
            BIDDING,
            Bid(3, 5),
            "You hold none for it, and it is true 0% of the time, so it is a bluff.",
        ),
        (BIDDING[:2], Bid(2, 4), "You hold 2 for it, and it is true 100% of the time."),
        (PASSING, Pass((1, 6)), "leaves you 3 threes, and room for 2 dice from the cup."),
        (PASSING, Pass(()), "bets that your neighbour keeps quiet."),
        (PASSING, Pass((1, 3, 3, 3, 6)), "bets that nobody accuses you."),
        (ROLLING, Reroll((6,)), "That wins 16.7% of the time."),
        (ROLLING, Reroll((), "no-dice", 2), "Cy kept none, unless they got 1+ in all."),
        (ROLLING, Reroll((), "no-dice", 1), "a gamble that Bob kept nothing."),
        (ROLLING[:4], Reroll((1, 2, 6)), "and hold 7. It keeps 4 threes."),
    ],
)
def test_each_kind_of_move_has_its_reason(shown, move, reason):
    view = blank_view()
    for event in shown:
        view = view.after(event)
    assert wording_of(view.rules.game).reason_for(view, move).endswith(reason)
