"""What the table does with a large window, a break, a missing friend and a spectator."""

import pytest

from p2p.frontend import Break, Missed, PlayOn, Scores
from protocol import events
from protocol.games.liars_dice.events import BiddingRound, BidMade, Showdown
from protocol.seat.recap import MOST_EARLIER, Recapper
from tests.harness.sitting import NAMES, bid, bidding, in_a_loop, sitting, start

SCORES = Scores(NAMES[:3], (0, 0, 0), (2, 1, 0), (0, 0, 0), 1, (), True, (30, 0, -30))
CALL = Showdown(1, "bluff", 0, 1, 3, 4, ((1, 4),) * 3, 0, 3)


@pytest.mark.parametrize("seat", [0, None])
@in_a_loop
async def test_a_large_window_has_the_scores_the_bids_and_a_long_log(seat):
    async with sitting((160, 48)) as table:
        await table.begin(SCORES, *bidding(seat=seat, stake=10))
        await table.show(*(BidMade(1, n % 3, 1 + n // 6, 1 + n % 6) for n in range(30)))
        aside = " ".join(table.panel("aside").replace("│", "").split())
        assert "Ann 2 +30" in aside and "In the pot: 30 chips" in aside
        assert "Bob 1 two Cleo 1 three" in aside and "Cleo 5 sixes" in aside
        assert table.panel("log").count(" bid") == 30
        await table.resize(80, 24)
        assert "In the pot" not in table.text and "5 sixes" in table.panel("ring")


@in_a_loop
async def test_a_break_hides_your_dice_until_it_ends_unless_you_had_hidden_them():
    async with sitting() as table:
        await table.begin(*bidding())
        for keys, is_shown_after in (((), True), (("h",), False)):
            await table.press(*keys)
            await table.show(Break(1, 600, "Bob"))
            assert "hidden" in table.panel("hand")
            await table.show(Break(1, 0, "Bob"))
            assert ("●" in table.panel("hand")) == is_shown_after


@in_a_loop
async def test_a_spectator_is_taken_into_the_next_game_with_no_key_pressed():
    async with sitting() as table:
        await table.show(
            *bidding(seat=None), CALL, CALL, events.End((1,), "last-seat", "verified", "")
        )
        table.front.state.show_story(["Who cheated"], table.front.state.view)
        await table.show(start(seat=None), BiddingRound(1, (), (5, 5, 5), 0))
        await table.wait(1)
        assert "Ann calls bluff" in table.panel("sheet")
        await table.wait(5)
        assert "Bob wins the game" in table.panel("sheet")
        await table.wait(5)
        assert "No bid yet" in table.panel("ring")


@in_a_loop
async def test_one_key_says_to_play_on_without_a_friend_even_on_your_turn():
    async with sitting() as table:
        await table.begin(*bidding())
        await table.show(events.Waiting((1,), ("Bob",), False, 3, 27))
        await table.show(events.Waiting((1,), ("Bob",), False, 30), Missed(("Bob",), (), 600))
        await table.wait(60)
        assert "Play on without Bob?" in table.panel("controls") and "9:00 left" in table.text
        assert [entry.words for entry in table.front.state.log].count("No word from Bob.") == 1
        await table.show(*bid(1, 2, 3, 4))
        assert "Your turn · Press g to play on without Bob" in table.text
        await table.press("g")
        await table.show(Missed(("Bob",), ("Ann",), 540))
        await table.press("g")
        assert table.commands == [PlayOn()] and "Press g" not in table.text


@in_a_loop
async def test_after_a_resume_the_log_and_the_calls_go_back_by_whole_rounds():
    recapper = Recapper()
    recapper.add([start()])
    for number in range(1, MOST_EARLIER):
        recapper.add([BiddingRound(number, (1, 4), (2, 2, 2), 1), BidMade(number, 1, 3, 4)])
        recapper.add([CALL, CALL][: 1 + (number == MOST_EARLIER - 9)])
    recapper.add([BiddingRound(MOST_EARLIER, (6,), (1, 2, 2), 1)])
    *_, recap = shown = recapper.events()
    assert recap.events == () and isinstance(recap.earlier[0], BiddingRound)
    assert len(recap.earlier) == MOST_EARLIER - 2
    async with sitting() as table:
        await table.show(*shown)
        log = " ".join(table.panel("log").split())
        assert log.index("Round 299") < log.rindex("You lose a die") < log.index("Round 300")
        await table.press("v")
        assert "You call bluff on Bob's bid" in table.panel("sheet")
