"""Dudo at the full-screen table."""

from p2p.frontend import Play
from protocol import events
from protocol.games.liars_dice.events import BiddingRound, BidPrompt, Showdown
from protocol.games.liars_dice.moves import Bid, SpotOn
from tests.harness.sitting import bid, bidding, in_a_loop, sitting

HAND = (1, 2, 2, 5, 6)


@in_a_loop
async def test_the_keys_step_through_the_bids_in_their_order():
    async with sitting() as table:
        await table.show(*bidding(game="dudo"))
        assert "Ones are wild" in table.text and "Read it aloud" in table.text
        await table.wait(31)
        await table.show(*bid(1, 2, 6, 5))
        assert "6×6 3×1" in " ".join(table.panel("controls").replace("]", " ").split())
        for key, shown in (
            ("right", "3 ones"),
            ("right", "7 twos"),
            ("1", "3 ones"),
            ("up", "4 ones"),
        ):
            await table.press(key)
            assert f"Bid {shown}" in table.text
        await table.press("enter")
        await table.show(*bid(2, 2, 4, 1))
        await table.wait()
        assert "Bid 5 ones" not in table.text and "Bid 9 twos" in table.text
        assert "d Dudo!" in table.words and "c Calza!" in table.words
        await table.press("c")
    assert table.commands == [Play(1, Bid(4, 1)), Play(2, SpotOn())]


@in_a_loop
async def test_ones_may_open_only_a_palifico_round_which_keeps_its_face():
    def opening(id):
        return events.Turn((0,), 120.0), BidPrompt(id, id, True, ("bid",), HAND, None, 11)

    async with sitting() as table:
        await table.begin(*bidding(game="dudo"), *opening(1))
        await table.press("1")
        assert "may not open on the wild face" in table.text and "Bid 1 two" in table.text
        await table.show(BiddingRound(2, HAND, (5, 1, 5), 0, True), *opening(2))
        assert "palifico" in table.panel("title") and "nothing is wild" in table.text
        assert "Bid 1 one" in table.text and "── Round 2 ──" in table.panel("log")
        await table.show(*bid(3, 2, 2, 5, total=11))
        await table.press("right", "6")
        assert "Bid 4 fives" in table.text and "the face stays 5" in table.text


@in_a_loop
async def test_a_right_calza_shows_the_regained_die():
    start, _ = bidding(game="dudo")
    async with sitting() as table:
        await table.begin(start, BiddingRound(1, (1, 2), (2, 1, 1), 0))
        await table.show(Showdown(1, "spot-on", 1, 0, 2, 2, ((1, 2), (5,), (6,)), None, 2, 1))
        assert "Bob wins back a die" in table.words and "loses" not in table.text
        await table.wait(10)
        assert table.panel("ring").count("2 dice") == 2
