"""Vouching, receipts and going home, typed and on the screen."""

import pytest

from p2p.frontend import Leave, Paid, Resign, Strangers, VouchFor, WentHome
from p2p.kit.typed import Situation
from p2p.kit.typed.words import Unreadable
from p2p.ui.evening_words import receipt
from p2p.ui.json_lines import read_command
from p2p.ui.screen.menu import MenuApp
from p2p.ui.typed import parse
from protocol.evening.events import Payment
from tests.harness.sitting import in_a_loop, sitting
from tests.harness.staging import between
from tests.screen.test_between_games import TRIO, scores
from tests.screen.test_menu import PAST, click, until_shown


def test_typed_and_json_commands():
    table = Situation("liars-dice", ("Ann", "Zoë 2"), (), ())
    assert parse("I vouch for ZOE 2.", table) == VouchFor("Zoë 2")
    assert parse("Paid zoe 2 15 chips.", table) == Paid("Zoë 2", 15)
    assert read_command('{"move": "paid", "name": "Bo", "chips": 5}') == Paid("Bo", 5)
    assert read_command('{"move": "vouch", "name": "Bo"}') == VouchFor("Bo")
    with pytest.raises(Unreadable, match="no amount"):
        parse("paid Ann 1.5", table)


def test_the_receipt_says_whom_you_pay():
    tonight, in_all = (Payment("Cy", "Ann", 10),), (Payment("Bob", "Cy", 5),)
    lines = receipt(WentHome("2026-12-22", 3, 1, -10, tonight, in_all), "Cy")
    assert lines[0] == "Your receipt for 2026-12-22: 3 games, of which you won 1. Chips: -10."
    assert "you pay Ann 10" in lines[1] and "Bob pays you 5" in lines[2]


@in_a_loop
async def test_the_keys_vouch_sign_and_go_home():
    async with sitting() as table:
        await table.show(scores(TRIO), between(names=TRIO), Strangers(("Cleo",)))
        assert "Vouch for Cleo" in table.text
        await table.press("z", "enter", "$", *"cleo 7", "enter", "q")
        assert "with a receipt" in table.text
        await table.press("r", "q", "q", "h")
        assert table.commands == [VouchFor("Cleo"), Paid("Cleo", 7), Leave(), Resign()]


@in_a_loop
async def test_the_menu_opens_an_evening_and_then_a_game(group):
    group.night("Ann", "x[/y]").games(2).save()
    async with MenuApp("Ann", (), PAST, None, group.home("Ann")).run_test() as pilot:
        await click(pilot, "The books")
        await until_shown(pilot, "Habits")
        await pilot.press("enter")
        await until_shown(pilot, "2. Liar's Dice")
        await pilot.press("enter")
        await until_shown(pilot, "Round 1")
