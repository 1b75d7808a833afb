"""Liar's Dice at the full-screen table."""

import pytest
from textual import events as terminal

from p2p.frontend import Play
from p2p.games.liars_dice.screen.draft import BidDraft
from protocol import events
from protocol.games import house_rules
from protocol.games.liars_dice.events import BiddingRound, BidPrompt, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.rules import check_bid
from tests.harness.sitting import FINGERPRINT, bid, bidding, in_a_loop, sitting

SHOWDOWN = Showdown(
    1, "bluff", 0, 2, 4, 2, ((1, 2, 2, 5, 6), (3, 3, 4, 4, 6), (2, 3, 4, 5, 5)), 2, 3
)
NEXT_ROUND = (
    BiddingRound(2, (3, 3, 3, 3, 3), (5, 5, 4), 0),
    events.Turn((0,), 120.0),
    BidPrompt(9, 2, True, ("bid",), (3, 3, 3, 3, 3), None, 14),
)


@in_a_loop
async def test_a_newcomer_is_told_the_game_and_the_fingerprint_and_enter_goes_on():
    async with sitting() as table:
        await table.show(*bidding(), *bid(1, 2, 3, 4))
        assert "whoever was wrong loses a die" in table.words
        assert f"fingerprint: {FINGERPRINT}" in table.words
        await table.wait()
        await table.press("enter", "enter")
        assert table.commands == []
        assert table.panel("hand").count("●") == 1 + 2 + 2 + 5 + 6
        assert "Cleo bids 3 fours" in table.panel("log")


@in_a_loop
async def test_the_picker_shows_only_legal_bids_and_keys_move_among_them():
    async with sitting() as table:
        await table.begin(*bidding(lower_face="off"), *bid(1, 2, 3, 4))
        offered = {word.strip("[]") for word in table.panel("controls").split() if "×" in word}
        assert offered == {"3×5", "3×6", "4×4", "4×5", "4×6", "5×4", "5×5", "5×6"}
        await table.press("down", "left", "2")
        assert "Bid 3 fives" in table.text
        await table.press("4", "up", "right", "enter", "enter")
        assert table.commands == [Play(1, Bid(5, 5))]


@pytest.mark.parametrize("lower_face", ["on", "off"])
def test_no_edit_of_any_draft_gives_an_illegal_bid(lower_face):
    rules = house_rules("liars-dice", {"lower-face": lower_face})
    draft = BidDraft(BidPrompt(1, 1, True, ("bid",), (1,), (2, 4), 4), rules)
    edits = [(draft.step, by) for by in (-1, 1)] + [(draft.change_amount, by) for by in (-1, 1)]
    edits += [(draft.choose_face, face) for face in range(1, 7)]
    reached, unexplored = set(), {draft.bid}
    while unexplored:
        reached.add(before := unexplored.pop())
        check_bid(rules, Bid(2, 4), 4, before)
        for edit, value in edits:
            draft.bid = before
            edit(value)
            unexplored |= {draft.bid} - reached
    assert len(reached) == (14 if lower_face == "on" else 8)


@in_a_loop
async def test_the_mouse_bids_and_calls():
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 2, 3, 4))
        await table.click("5×2")
        await table.click("Bid 5 twos")
        for id, button in ((2, "Bluff!"), (3, "Spot on!")):
            await table.show(*bid(id, 2, 4 + id, 4))
            await table.wait()
            await table.click(button)
        assert table.commands == [Play(1, Bid(5, 2)), Play(2, Bluff()), Play(3, SpotOn())]


@in_a_loop
async def test_bluff_is_one_key_out_of_turn_and_with_the_rules_open():
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 1, 3, 4, turn=False))
        await table.wait()
        await table.press("s")
        assert "It is not your turn" in table.text
        await table.press("?")
        assert "Rulings" not in table.text and "The aim" in table.text
        await table.press("pagedown")
        assert "Rulings" in table.text and "fewer than 3 fours" in table.text
        await table.press("B")
        assert table.commands == [Play(1, Bluff())]


@in_a_loop
async def test_bluff_never_lands_on_a_bid_that_has_just_changed():
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 1, 3, 4, turn=False))
        await table.wait()
        await table.show(events.Closed(1, "overtaken"), *bid(2, 2, 4, 4))
        await table.wait(0.3)
        await table.press("b", "s")
        await table.click("Bluff!")
        assert table.commands == []
        assert "The bid has just changed" in table.text
        await table.wait()
        await table.press("b")
        assert table.commands == [Play(2, Bluff())]


@in_a_loop
async def test_bluff_never_lands_on_a_bid_that_came_while_the_key_was_on_its_way():
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 1, 3, 4, turn=False))
        await table.wait()
        table.app.post_message(terminal.Key("b", "b"))
        await table.show(*bid(2, 2, 4, 4))
        assert table.commands == []

        # The program stalls, and gets to an old key long after it drew the new bid.
        stale = terminal.Key("b", "b")
        stale.time -= 6
        await table.wait(5)
        table.app.post_message(stale)
        await table.settle()
        assert table.commands == []


@in_a_loop
async def test_a_refused_move_says_why_and_can_be_made_again():
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 2, 3, 4))
        await table.press("5", "enter")
        await table.show(events.Error(1, "not now"))
        assert "Refused: not now." in table.panel("notice")
        await table.press("enter")
        assert table.commands == [Play(1, Bid(3, 5))] * 2


@in_a_loop
async def test_a_showdown_stays_to_be_read_while_the_next_round_begins():
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 2, 4, 2))
        await table.show(events.Closed(1, "answered"), SHOWDOWN, *NEXT_ROUND)
        await table.press("enter")  # meant for the table that was there a moment ago
        await table.wait(8)
        assert "There are 3 twos: fewer than 4, so it was a bluff. Cleo loses a die." in table.words
        assert table.text.count("▄▄▄▄▄▄▄") == 3  # solid dice count; outlined ones do not
        assert table.text.count("╭─────╮") == 12
        assert "1:52 left" in table.text
        await table.wait(1)
        assert "open the bidding" in table.text
        await table.press("v")
        assert "You call bluff on Cleo's bid of 4 twos." in table.text
        assert table.commands == []


@in_a_loop
async def test_a_showdown_leaves_most_of_a_short_turn_and_marks_wild_dice():
    async with sitting() as table:
        await table.begin(*bidding(turn=6, wild=3))
        await table.show(SHOWDOWN, *NEXT_ROUND)
        assert table.text.count("▄▄▄▄▄▄▄") == 3 + 3
        await table.wait(2)
        assert "open the bidding" in table.text


@in_a_loop
async def test_the_countdown_runs_and_a_safe_move_is_explained():
    async with sitting() as table:
        await table.begin(*bidding())
        await table.show(*bid(1, 2, 3, 4))
        assert "2:00 left" in table.panel("status")
        await table.wait(111)
        assert "! 0:09 left" in table.panel("status")
        await table.show(events.Closed(1, "timed-out"), events.Turn((1,), None))
        assert "Your time ran out" in table.panel("notice")
        assert table.panel("status").strip() == "Bob's turn"


@in_a_loop
async def test_the_odds_for_ten_unseen_dice_are_the_published_figures():
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 2, 3, 4))
        assert "%" not in table.text
        await table.press("o")
        assert f"3×4 true {0.224773:.1%}, exact {0.155045:.1%}" in table.text
        await table.press("2", "up")  # two are in the hand, so three more are needed
        assert f"your 5×2 true {0.224773:.1%}" in table.text
        await table.press("h")
        assert "%" not in table.text and "●" not in table.panel("hand")
