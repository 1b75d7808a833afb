"""Small, colourless and resized terminals, crowded tables and hostile text."""

import pytest

from p2p.frontend import Guest, Play, Roster, Scores
from p2p.ui.screen.ring import places
from protocol import events
from protocol.games.liars_dice.events import Showdown
from protocol.games.liars_dice.moves import Bid
from tests.harness.sitting import (
    NAMES,
    bid,
    bidding,
    in_a_loop,
    passing,
    place_of,
    rerolling,
    rows,
    sitting,
)

HOSTILE = ("李🎲", "x[/y]", "[@click=app.quit]")


@pytest.mark.parametrize("count", range(2, 17))
def test_every_seat_has_one_place_and_play_runs_clockwise_from_you(count):
    for you in range(count):
        bottom, left, top, right = places(count, you)
        assert bottom[len(bottom) // 2] == you
        clockwise = [*bottom[::-1], *left[::-1], *top, *right]
        assert clockwise == [(clockwise[0] + step) % count for step in range(count)]


@pytest.mark.parametrize(("seats", "dice"), [(8, 5), (16, 10)])
@in_a_loop
async def test_a_crowded_table_and_its_showdown_fit_80_by_24(seats, dice):
    hand = (1, 2, 2, 5, 6) * (dice // 5)
    total = seats * dice
    async with sitting() as table:
        await table.begin(*bidding(seats, hand), *bid(1, seats - 1, 12, 2, True, total, hand))
        await table.press("o")
        assert all(name in table.panel("ring") for name in NAMES[:seats])
        assert "…" not in table.text
        for words in ("12×2", "Bid 12 threes", "Spot on!", " left", "Odds:", "quit"):
            assert words in table.text
        found = total * 2 // 5
        await table.show(Showdown(1, "bluff", 0, 1, 12, 2, (hand,) * seats, 0, found))
        assert table.text.count("[2]") == found and "[5]" not in table.text
        assert all(name in table.text for name in NAMES[1:seats])
        assert "You lose a die" in table.text


@in_a_loop
async def test_without_colour_the_turn_and_the_chosen_bid_are_still_marked(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 2, 3, 4))
        styles = [part.style for strip in rows(table.app) for part in strip if part.style]
        colours = [colour for style in styles for colour in (style.color, style.bgcolor) if colour]
        assert colours and all(colour.is_default for colour in colours)
        for marked in ("▸Ann", "[3×5]"):
            assert table.app.screen.get_style_at(*place_of(table.app, marked)).reverse
        assert not table.app.screen.get_style_at(*place_of(table.app, "3×6")).reverse


@in_a_loop
async def test_the_game_goes_on_when_the_terminal_shrinks_to_20_by_5_and_grows_back():
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 2, 3, 4))
        before = table.text
        await table.resize(20, 5)
        assert "Your turn" in table.text and "Bluff!" in table.text
        await table.resize(80, 24)
        assert table.text == before
        await table.resize(20, 5)
        await table.press("6", "enter")
        await table.show(*bid(2, 2, 5, 4))
        await table.resize(80, 24)
        assert table.commands == [Play(1, Bid(3, 6))] and "Bid 5 fives" in table.text


@pytest.mark.parametrize("size", [(1, 1), (3, 12), (20, 10), (52, 20), (200, 60)])
@in_a_loop
async def test_every_scene_can_be_drawn_at_odd_sizes(size):
    guests = tuple(Guest(name, "Ann") for name in NAMES)
    async with sitting(size) as table:
        for scene in (
            [Roster("liars-dice", {}, 16, guests, "Ann", True)],
            bidding(16),
            bid(1, 15, 3, 4),
            [Showdown(1, "bluff", 0, 1, 3, 4, ((1, 4),) * 16, 0, 16)],
            [*passing(), *rerolling()],
            [events.End((0,), "rolled", "verified", "", (), ((2,) * 5, (), (1,)))],
            [Scores(NAMES[:3], (1, 0, 0), (1, 0, 0), (0, 0, 0), 1, ("Ann",), True)],
        ):
            await table.show(*scene)
            await table.wait(31)
        await table.press("?", "?")
        await table.resize(80, 24)
        assert "You win the game" in table.text


@in_a_loop
async def test_hostile_names_and_chat_stay_text():
    async with sitting() as table:
        await table.show(
            Roster("liars-dice", {}, 3, tuple(Guest(name, "") for name in HOSTILE), "李🎲", True)
        )
        assert all(name in table.text for name in HOSTILE)
        await table.begin(*bidding(names=HOSTILE), *bid(1, 2, 3, 4))
        assert all(name in table.panel("ring") for name in HOSTILE)
        await table.show(events.Chat(1, "[b]$x[/] \x1b[2J\x9b\u202e"))
        assert "[b]$x[/]" in table.panel("log")
        assert not set(table.text) & set("\x1b\x9b\u202e")
        assert {strip.cell_length for strip in rows(table.app)} == {80}
        await table.click("[@click=app.quit]")
        await table.show(Showdown(1, "bluff", 1, 2, 3, 4, ((1,), (2,), (4,)), 2, 1))
        assert "x[/y] calls bluff on [@click=app.quit]'s bid" in table.text
        await table.wait(10)
        await table.show(
            events.End((1,), "last-seat", "verified", ""),
            Scores(HOSTILE, (0, 1, 0), (0, 1, 0), (0, 0, 0), 1, ("x[/y]",), True),
        )
        assert all(name in table.panel("sheet") for name in HOSTILE)
        assert table.app.is_running and table.commands == []


@in_a_loop
async def test_a_quiet_second_repaints_only_the_countdown(monkeypatch):
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 2, 3, 4))
        painted = []
        for panel in table.app.query("Panel"):
            monkeypatch.setattr(panel, "refresh", lambda id=panel.id, **_: painted.append(id))
        await table.wait(1)
        await table.wait(0)
        await table.show(events.Step(1, "turn", "", ()))
        assert painted == ["status"]
