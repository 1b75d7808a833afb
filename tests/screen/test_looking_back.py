"""From the table and the menu to a game's calls, its story and the coach."""

import asyncio

from msgspec.structs import replace

from p2p.frontend import BeReady, Hold
from p2p.ui.screen.menu import MenuApp, SavedGame
from protocol.games.liars_dice.events import BiddingRound, Showdown
from tests.audit import samples
from tests.harness.kept import Kept
from tests.harness.sitting import bid, bidding, in_a_loop, screen_text, sitting
from tests.harness.staging import between


async def until(app, words):
    async with asyncio.timeout(30):
        while words not in " ".join(screen_text(app).split()):
            await asyncio.sleep(0.01)


async def ended(table, kept):
    table.front.state.shelf = kept.shelf
    await table.begin(kept.start)
    seats = kept.audit.seats
    await table.show(kept.end, between(game=kept.audit.game, names=seats, you=seats[0]))


@in_a_loop
async def test_the_end_screen_opens_each_call_and_the_coach_and_saves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Kept(samples.liars_dice(), tmp_path / "seat") as kept:
        async with sitting() as table:
            await ended(table, kept)
            await table.click("Replay the game")
            await until(table.app, "2. Round 2:")
            await until(table.app, "Will you play the next game?")
            await table.pilot.press("n", "enter")
            await until(table.app, "Call 1 of")
            assert "What was said" in table.text
            assert "printf" not in table.text
            await table.pilot.press("end")
            await until(table.app, "copy a command from")
            await table.pilot.press("right")
            await until(table.app, "Call 2 of")
            await table.pilot.press("q", "q")
            await until(table.app, "Replay the game")
            await table.pilot.press("i")
            await until(table.app, "The moves that cost most")
            await table.pilot.press("escape", "escape", "e")
            await until(table.app, f"Saved undercup-{kept.audit.table[:8]}.rec and")
            assert table.commands == []
    assert [path.read_bytes() for path in tmp_path.glob("*.rec")] == [kept.record]


@in_a_loop
async def test_the_story_follows_the_result_and_stays_until_it_has_been_read(tmp_path):
    with Kept(samples.underground(), tmp_path / "seat") as kept:
        async with sitting() as table:
            await ended(table, kept)
            await until(table.app, "Enter What really happened")
            await table.wait(1)
            await table.press("enter")
            await table.wait(100)
            assert f"{kept.audit.seats[1]} covered for {kept.audit.seats[0]}." in table.text
            assert "Press a to replay every pass" in table.words
            await table.press("r")
            assert table.commands == [BeReady(1)]


def showdown(number):
    hands = ((1, 2), (3, 4), (5, 6))
    call = Showdown(
        round=number,
        call="bluff",
        caller=1,
        bidder=2,
        amount=number + 1,
        face=2,
        dice=hands,
        count=1,
        loser=2,
    )
    return call, BiddingRound(number + 1, (1, 2), (2, 2, 2), 1)


@in_a_loop
async def test_any_earlier_call_is_seen_again_while_your_own_bots_wait():
    async with sitting() as table:
        await table.show(*bidding(bots=True))
        for number in (1, 2, 3, 4, 5):
            await table.show(*showdown(number))
            await table.wait(10)
        await table.wait(10)
        table.commands.clear()
        for key, amount in (
            ("v", 6),
            ("v", 5),
            ("left", 4),
            ("left", 3),
            ("left", 2),
            ("right", 3),
        ):
            await table.press(key)
            assert f"bid of {amount} twos" in table.text
        await table.wait(100)
        assert "round 2" in table.panel("title")
        await table.press("enter")
        assert table.commands == [Hold(True), Hold(False)]


@in_a_loop
async def test_after_a_resume_the_earlier_calls_come_from_the_saved_game(tmp_path):
    with Kept(samples.called(samples.bidding()).step(), tmp_path / "seat") as kept:
        async with sitting() as table:
            table.front.state.shelf = kept.shelf
            await table.begin(kept.start, BiddingRound(2, (1, 2), (5, 4, 5), 1))
            await table.press("v")
            await until(table.app, "1. Round 1:")
            assert "coach" not in table.text


@in_a_loop
async def test_a_key_asks_for_a_hint_against_bots_alone():
    async with sitting() as table:
        start, deal = bidding(bots=True)
        await table.begin(start, deal, *bid(1, 2, 14, 3))
        await table.wait(1)
        await table.press("enter")
        await table.click("hint")
        await until(table.app, "The strong bot would call")
        await table.show(replace(start, run_by=("", "", "Ann")), deal, *bid(2, 2, 14, 3))
        await table.press("i")
        assert "hints only against your own bots" in table.text
        assert "hint" not in table.panel("keys")


@in_a_loop
async def test_the_menu_opens_a_past_game_and_names_stay_text(tmp_path):
    names = ("x[/y]", "[b]李", "[@click=x]")
    with Kept(samples.underground(names), tmp_path / "seat") as kept:
        first, second, _ = kept.audit.seats
        app = MenuApp("Ann", (), [SavedGame(kept.audit.table, "a game", tmp_path / "seat")])
        async with app.run_test() as pilot:
            await pilot.press("end", "up", "up", "enter", "enter")
            await until(app, f"{second} called empty cup on {first}")
            await pilot.press("n", "n")
            await until(app, f"{second} kept quiet about {first}'s empty cup")
            await pilot.press("q")
            await until(app, "Past games: Enter replays one")
