"""What leaving a staked game costs is said before, and printed after."""

import pytest
from msgspec.structs import replace

from p2p.frontend import Resign, Scores
from p2p.games import blank_view
from p2p.ui import leaving
from protocol import events
from tests.harness.sitting import NAMES, bidding, in_a_loop, sitting, start

BEFORE = Scores(NAMES[:4], (0,) * 4, (1, 0, 0, 0), (0,) * 4, 1, (), True, (30, -10, -10, -10))
WITH_A_BOT = replace(start(seats=4, stake=10), run_by=("", "Ann", "", ""))


@in_a_loop
async def test_the_question_names_the_cost_and_the_last_words_include_it(capsys):
    async with sitting() as table:
        await table.begin(BEFORE, WITH_A_BOT, bidding(4)[1])
        await table.press("q")
        assert "Your bot leaves too." in table.words and "costs you 20 chips" in table.words
        await table.press("r")
        assert table.commands == [Resign()]
    table.front.close()
    await table.front.run(table.commands.append)
    printed = capsys.readouterr().out.splitlines()
    assert printed[0] == "Before this game:"
    assert printed[-1] == "You lose 20 chips in this game, with your bots, which leaves you at 0."


@pytest.mark.parametrize(
    ("shown", "last_words"),
    [
        ([start(stake=10)], "If the others finish without you, you lose 10 chips"),
        ([start(stake=10), events.Out(0, "no-dice-left")], "You lose 10 chips"),
        ([start(stake=10), events.End((0,), "last-seat", "verified", "")], ""),
        ([start(stake=10, seat=None)], ""),
        ([start(stake=10, bots=True)], ""),
        ([start()], ""),
    ],
)
def test_only_a_stake_that_is_still_in_the_pot_is_spoken_of(shown, last_words):
    view = blank_view()
    for event in shown:
        view = view.after(event)
    rest = " in this game, which leaves you at -10."
    assert leaving.balance(view, is_for_good=False) == [last_words + rest] * bool(last_words)
    assert bool(leaving.cost(view)) == bool(last_words)
