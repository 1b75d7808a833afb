"""The menu of bare `undercup`."""

import asyncio
from pathlib import Path

import pytest
from textual import events

from p2p.net.addresses import Address
from p2p.net.finding import OpenTable
from p2p.ui.screen.menu import MenuApp, SavedGame
from tests.harness.sitting import in_a_loop, place_of, screen_text

UNFINISHED = [
    SavedGame("aa11", "Liar's Dice with x[/y]", Path()),
    SavedGame("bb22", "with 李🎲", Path()),
]
PAST = [SavedGame("cc33", "won by [@click=app.quit]", Path())]


def menu(name="Ann"):
    return MenuApp(name, UNFINISHED, PAST)


async def fill(pilot, field, value):
    pilot.app.screen.query_one(f"#{field}").value = value
    await pilot.pause()


async def until_shown(pilot, words):
    async with asyncio.timeout(30):
        while words not in screen_text(pilot.app):
            await pilot.pause(0.01)


async def click(pilot, words):
    await until_shown(pilot, words)
    await pilot.click(offset=place_of(pilot.app, words))
    await pilot.pause()


@pytest.mark.parametrize(
    ("keys", "arguments"),
    [
        ("enter enter", ["play", "liars-dice", "--bots=2", "--level=normal", "--name=Ann"]),
        (
            "enter right right down 4 down right down B o enter",
            ["play", "underground", "--bots=4", "--level=strong", "--name=Bo"],
        ),
        (
            "enter down right right left enter",
            ["play", "liars-dice", "--bots=3", "--level=normal", "--name=Ann"],
        ),
        ("end up up up enter down enter", ["resume", "bb22"]),
        ("enter escape q", None),
    ],
)
@in_a_loop
async def test_keys_choose_a_command(keys, arguments):
    async with menu().run_test() as pilot:
        await pilot.press(*keys.split())
        assert pilot.app.return_code == 0
    assert pilot.app.return_value == arguments


@in_a_loop
async def test_the_mouse_opens_a_table_with_house_rules_and_bad_values_are_refused_in_place():
    async with menu("").run_test() as pilot:
        await click(pilot, "Open a table")
        await click(pilot, "Underground Movement")
        await click(pilot, "every-round")
        for field, bad, message, good in (
            ("name", "", "a name may not be empty", "-x[/y]"),
            ("underground-dice", "[/x]", "dice may be 5 to 10, not '[/x]'", " 6"),
            ("seats", "2", "seats may be 3 to 16", "4"),
            ("bots", "4", "bots may be 0 to 3", "1"),
        ):
            await fill(pilot, field, bad)
            await click(pilot, "Enter: open")
            await until_shown(pilot, message)
            assert pilot.app.focused.id == field
            await fill(pilot, field, good)
        await pilot.press("enter")
    assert pilot.app.return_value == [
        *("open", "underground", "--seats=4", "--bots=1", "--level=normal", "--name=-x[/y]"),
        *("--rule=dice=6", "--rule=pass-limit=every-round"),
    ]


@pytest.mark.parametrize(("command", "more"), [("Join", ["--name=Ann"]), ("Watch", [])])
@in_a_loop
async def test_a_code_and_an_address_are_checked_before_anything_is_dialled(command, more):
    async with menu().run_test() as pilot:
        await click(pilot, f"{command} a table")
        await fill(pilot, "code", "7 Amber oter lamp")
        await pilot.press("enter")
        await until_shown(pilot, "did you mean 'otter'?")
        await fill(pilot, "code", "7 Amber otter lamp")
        await fill(pilot, "address", "127.0.0.1")
        await pilot.press("enter")
        await until_shown(pilot, "address and port")
        await fill(pilot, "address", "127.0.0.1:4000")
        await pilot.press("enter")
    expected = [command.lower(), "7-amber-otter-lamp", "--at=127.0.0.1:4000", *more]
    assert pilot.app.return_value == expected


@in_a_loop
async def test_the_menu_works_at_20_by_5_with_no_colour_and_no_saved_games(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with MenuApp("Ann", [], []).run_test(size=(20, 5)) as pilot:
        await pilot.press("end", "up", "enter")  # past the three empty lists
        await fill(pilot, "code", "7-amber-otter-lamp")
        await pilot.press("enter")
    assert pilot.app.return_value == ["watch", "7-amber-otter-lamp"]


@in_a_loop
async def test_without_colour_the_menu_still_shows_its_cursor(monkeypatch):
    def is_reversed(words):
        return bool(app.screen.get_style_at(*place_of(app, words)).reverse)

    monkeypatch.setenv("NO_COLOR", "1")
    app = menu()
    async with app.run_test() as pilot:
        await pilot.press("down")
        assert is_reversed("Open a table") and not is_reversed("Play against bots")
        await pilot.press("enter")
        await until_shown(pilot, "█ Game")
        assert is_reversed("normal") and not is_reversed("strong")
        for key, field in (("down", "█ Seats"), ("down", "█ Bots "), ("up", "█ Seats")):
            await pilot.press(key)
            await until_shown(pilot, field)
            assert screen_text(app).count("█") == 1


@in_a_loop
async def test_a_pasted_invitation_fills_in_the_code_and_the_address():
    async with menu().run_test() as pilot:
        await click(pilot, "Join a table")
        pasted = "undercup join 7-amber-otter-lamp\nIf that finds nothing, add: --at 127.0.0.1:4000"
        await until_shown(pilot, "█ Code")
        pilot.app.post_message(events.Paste(pasted))
        await pilot.pause()
        await pilot.press("enter")
    expected = ["join", "7-amber-otter-lamp", "--at=127.0.0.1:4000", "--name=Ann"]
    assert pilot.app.return_value == expected


@in_a_loop
async def test_the_first_screen_of_a_form_has_the_usual_choices_in_the_games_own_words():
    async with menu().run_test() as pilot:
        await click(pilot, "Open a table")
        await click(pilot, "Dudo")
        await until_shown(pilot, "may call calza")
        shown = screen_text(pilot.app)
        assert all(f" {label} " in shown for label in ("Game", "Seats", "Dice", "Stake"))
        assert "spot on" not in shown.lower() and "bluff" not in shown


@in_a_loop
async def test_the_join_form_lists_the_tables_nearby():
    async def find():
        return [str(OpenTable(7, "dudo", 1, 3, Address("10.0.0.2", 4000)))]

    async with MenuApp("Ann", [], [], find).run_test() as pilot:
        await click(pilot, "Join a table")
        await until_shown(pilot, "Table 7: Dudo, 1 of 3 seats taken, at 10.0.0.2:4000")
