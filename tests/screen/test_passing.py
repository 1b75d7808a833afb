"""Underground Movement at the full-screen table."""

import re

import pytest

from p2p.frontend import Play
from protocol import events
from protocol.games.underground.events import CallSettled, Cup, Passed, Rolled
from protocol.games.underground.moves import Pass, Reroll
from protocol.seat.recap import Recapper
from tests.harness.sitting import in_a_loop, passing, rerolling, sitting, start


@in_a_loop
async def test_keys_pick_dice_into_the_cup_up_to_the_limit():
    async with sitting() as table:
        await table.begin(*passing(limit=3))
        await table.press("3")
        assert "You hold no threes" in table.text
        await table.press("a")
        assert "At most 3 dice" in table.text
        await table.press("2", "2", "5", "6")
        assert "At most 3 dice" in table.text
        assert table.panel("hand").count("cup") == 3
        await table.press("2", "1")
        assert "Pass [1][5] to Bob and keep [2][2][6]" in table.text
        await table.press("enter")
        assert table.commands == [Play(1, Pass((1, 5)))]


@in_a_loop
async def test_an_empty_cup_is_never_sent_by_accident():
    async with sitting() as table:
        await table.begin(*passing())
        await table.wait()
        assert "Cheat with an empty cup: Bob sees it, and can put you out" in table.text
        await table.press("enter", "e", "5", "5", "enter")
        assert table.commands == []
        await table.press("e")
        assert "CHEAT: pass an empty cup to Bob" in table.text
        await table.press("enter")
        assert table.commands == [Play(1, Pass(()))]


@in_a_loop
async def test_passing_everything_is_named_as_a_cheat_and_a_winning_pass_as_a_win():
    async with sitting() as table:
        await table.begin(*passing(dice=(1, 4, 4, 4, 4, 4)))
        assert "Cheat by passing all: you are out if anyone accuses you" in table.text
        await table.press("1")
        assert "and WIN" in table.text
        await table.press("a")
        assert "CHEAT: pass all your dice to Bob" in table.text
        await table.press("enter")
        assert table.commands == [Play(1, Pass((1, 4, 4, 4, 4, 4)))]


@in_a_loop
async def test_a_player_with_no_dice_can_still_pass_and_reroll():
    async with sitting() as table:
        await table.begin(*passing(dice=()))
        assert "you cannot help cheating" in table.text
        await table.press("e", "enter")
        await table.show(*rerolling(cup=(), kept=()))
        await table.press("enter")
        assert table.commands == [Play(1, Pass(()))]  # a double tap skips no re-roll
        await table.wait()
        await table.press("enter")
        assert table.commands[1:] == [Play(2, Reroll(()))]


@in_a_loop
async def test_both_calls_are_offered_with_their_risks_and_one_is_made():
    async with sitting() as table:
        await table.begin(*passing(), *rerolling(cup=()))
        assert "Call the empty cup: safe, and Cleo is out. Or keep quiet." in table.text
        assert "right: they are out; wrong: you" in table.text
        await table.press("5", "a")
        assert "Re-roll [5] and accuse Cleo" in table.text
        await table.press("e", "enter")
        assert table.commands == [Play(2, Reroll((5,), "empty-cup"))]
        await table.show(CallSettled(2, "empty-cup", 0, 2, 2), events.Out(2, "lost-call"))
        assert "The cup was shown, and it was empty." in table.text
        assert "Cleo is out." in table.panel("sheet")


@in_a_loop
async def test_the_mouse_picks_a_die_and_accuses_a_seat():
    async with sitting() as table:
        await table.begin(*passing(), *rerolling())
        await table.press("e")  # the cup was not empty
        await table.click("●")
        await table.click("▸Bob")
        await table.click("Re-roll [2] and accuse Bob")
        assert table.commands == [Play(2, Reroll((2,), "no-dice", 1))]


@in_a_loop
async def test_a_large_hand_is_stacked_by_face():
    async with sitting() as table:
        await table.begin(*passing(dice=(1, 2, 3, 4, 5) + (6,) * 40, seats=16))
        assert "×40" in table.panel("hand")
        await table.click("×40")
        await table.press("6", "3")
        assert "2/40" in table.panel("hand")
        await table.press("enter")
        assert table.commands == [Play(1, Pass((3, 6, 6)))]


@in_a_loop
async def test_the_odds_of_a_reroll_follow_the_picked_dice():
    async with sitting() as table:
        await table.begin(*passing(), *rerolling(cup=(2,)))
        await table.press("o", "5")
        assert "this re-roll wins 0%" in table.text
        await table.press("6")
        assert f"this re-roll wins {1 / 36:.1%}" in table.text


@in_a_loop
async def test_with_dice_hidden_two_different_hands_give_the_same_screen():
    screens = []
    for cup, kept, keys in (((), (1, 1), ["a", "1"]), ((3, 4, 4), (2, 2, 5, 6), ["4"])):
        async with sitting() as table:
            await table.begin(*passing(dice=(1, *kept)), *rerolling(cup, kept))
            await table.press("o", *keys, "h", "enter")
            assert table.commands == []
            asked = table.text
            await table.show(events.Closed(2, "timed-out"), Rolled(2, kept + cup))
            screens.append((asked, table.text))
            await table.press("h")
            assert "You got" in table.text and "●" in table.panel("hand")
    assert screens[0] == screens[1]


def three_rounds():
    for number, cup in enumerate([(1, 2, 4), (), (5, 6)], 1):
        yield from (events.Round(number, (2, 2)), Passed(number, 1, (1, 5), (2,)))
        yield from (Cup(number, 2, cup), Rolled(number, (2, 3)))


def tally(table):
    return [" ".join(line.split()) for line in table.panel("tally").splitlines()[:-1]]


@pytest.mark.parametrize("is_resumed", [False, True])
@in_a_loop
async def test_the_cups_stand_in_a_panel_until_the_dice_are_hidden_or_dealt_again(is_resumed):
    shown = [start("underground"), *three_rounds()]
    if is_resumed:
        recapper = Recapper()
        recapper.add(shown)
        shown = recapper.events()
    async with sitting() as table:
        await table.begin(*shown)
        assert tally(table) == [
            *("You sent You got", "1 [1][5] [1][2][4]", "2 [1][5] empty", "3 [1][5] [5][6]"),
            *("Cleo kept none, unless", "they got 1+ in all"),
        ]
        log = table.panel("log")
        assert log.count("You held 2 3") == 3 and re.findall(r"Round (.)", log) == ["1", "2", "3"]
        await table.press("h")
        assert "[" not in table.text and "kept" not in table.text
        await table.press("h")
        await table.show(events.Out(2, "absent"), events.NewDeal(4, (2,), ("absent",)))
        await table.show(events.Round(4, (1, 2, 3, 4, 5)))
        assert tally(table)[1:] == ["No cups yet"] and "New deal" in table.panel("notice")


@in_a_loop
async def test_a_call_stays_on_the_felt_and_a_player_who_is_out_sees_how_the_game_stands():
    async with sitting() as table:
        await table.begin(*passing(seats=4))
        await table.show(CallSettled(2, "no-dice", 0, 3, 0), events.Out(0, "lost-call"))
        await table.show(events.Round(3, ()))
        await table.wait(10)
        assert "You wrongly accused Dev" in table.panel("ring")
        assert "out: lost a call" in table.panel("ring")
        assert "Still in: Bob, Cleo and Dev" in " ".join(tally(table))


@pytest.mark.parametrize("bots", [False, True])
@in_a_loop
async def test_the_primer_speaks_of_tells_only_where_there_are_bots(bots):
    async with sitting() as table:
        await table.show(start("underground", bots=bots))
        assert "Passing nothing" in table.text and ("tells" in table.text) == bots
