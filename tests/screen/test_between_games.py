"""The evening at the full-screen table: offers, breaks, scores, and playing against bots alone."""

import re

from textual import events as terminal

from p2p.frontend import (
    AddBot,
    Back,
    BeReady,
    Break,
    DropBot,
    GiveUp,
    Guest,
    HandOver,
    Hold,
    Hurry,
    Leave,
    Proposal,
    Queued,
    Roster,
    Say,
    Scores,
    Seated,
    SitOneOut,
    StoodIn,
    TableTalk,
    TakeBreak,
    TurnAway,
)
from protocol import events
from protocol.evening.events import Payment
from protocol.games.liars_dice.events import BiddingRound
from tests.harness.sitting import NAMES, bid, bidding, in_a_loop, passing, rerolling, sitting, start
from tests.harness.staging import between

TRIO = ("Ann", "Pip", "Cleo")


def scores(names, owing=()):
    none, count = (0,) * len(names), len(names)
    chips = (count - 1, *[-1] * (count - 1))
    payments = tuple(Payment(name, names[0], 1) for name in names[1:])
    pending = (len(owing), *none[1:])
    return Scores(names, none, (7, *none[1:]), pending, 1, (), True, chips, payments, owing)


@in_a_loop
async def test_sixteen_people_a_long_offer_and_every_payment_fit_80_by_24():
    names = tuple(f"{name} Featherstonehaugh" for name in NAMES)
    states = ("choosing", "ready", "sitting-out", "away") * 4
    offer = between(*states, game="dudo", names=names, you=names[0], proposer=names[1], stake=24)
    async with sitting() as table:
        await table.show(scores(names), offer)
        sheet = table.panel("sheet")
        assert "Next: Dudo, proposed by Bob" in sheet and "a stake of 24 chips" in sheet
        assert all(f"{mark} {name}" in sheet for mark, name in zip("…✓-×" * 4, NAMES, strict=True))
        assert "+15" in sheet and "more" not in sheet and "2:00 left" in table.text
        await table.press("w")
        assert len(re.findall(r"Feather\S*… pays Ann Feather\S*… 1", table.text)) == 15
        assert "▼" not in table.text and "Pia Featherstonehaugh" in table.text


@in_a_loop
async def test_each_key_between_games():
    async with sitting() as table:
        await table.show(scores(TRIO, owing=("Cleo",)), between(names=TRIO, offer=4))
        assert "7+1?" in table.text and "Count" not in table.text
        await table.press("s", "r", "+", "-", "down", "-", "down", "x", "c", "q", "l")
        assert table.commands == [
            *(SitOneOut(), BeReady(4), AddBot(), DropBot(), DropBot("Pip"), TurnAway("Cleo")),
            Leave(),
        ]


@in_a_loop
async def test_ready_never_lands_on_an_offer_that_has_just_appeared():
    async with sitting() as table:
        await table.show(between())
        await table.wait()
        await table.show(between(offer=2, proposer="Bob", stake=500))
        await table.press("r")
        assert table.commands == [] and "The offer has only just changed" in table.text
        await table.wait()
        await table.press("r")
        assert table.commands == [BeReady(2)]


@in_a_loop
async def test_a_proposal_keeps_the_tables_own_rules_and_its_form_gives_way_to_a_game():
    async with sitting() as table:
        await table.show(between(wild=1, stake=5, turn=30))
        await table.press("n")
        await table.pilot.press("right", "down", "down", "right", "enter")
        await table.settle()
        assert table.commands == [Proposal("dudo", {"turn": "30", "stake": "6"})]
        await table.press("n")
        assert "Propose the next game" in table.text
        await table.show(start(seat=None), BiddingRound(1, (), (5, 5, 5), 0))
        assert "No bid yet" in table.text and len(table.commands) == 1


@in_a_loop
async def test_one_key_turns_the_grace_into_a_break_in_which_the_clocks_stand():
    async with sitting() as table:
        await table.begin(*bidding())
        await table.show(*bid(1, 2, 3, 4), events.Waiting((1,), ("Bob",), False, 3.0, 27.0))
        await table.wait(10)
        assert "Grace 0:17 (p for a break): no word from Bob" in table.text
        await table.press("p")
        await table.show(Break(0, 600, "Ann"))
        await table.wait(100)
        assert "Your break" in table.panel("status") and "8:20 left" in table.text
        await table.press("u")
        await table.show(Break(0, 0, "Ann"))
        assert "Grace 0:17" in table.text and "1:50 left" in table.text
        assert table.commands == [TakeBreak(), Back()]


@in_a_loop
async def test_coming_back_later_says_how_long_the_table_waits_and_offers_a_break_first():
    async with sitting() as table:
        await table.begin(*bidding(grace=45))
        await table.press("q")
        assert "after 45 seconds, the others can vote you out" in table.text
        await table.click("Take a break, and come back")
        assert table.commands == [TakeBreak()]
        await table.show(Break(0, 600, "Ann"))
        assert table.commands == [TakeBreak(), Leave()]


@in_a_loop
async def test_a_staked_game_is_not_offered_to_be_given_up_during_a_break():
    async with sitting() as table:
        await table.begin(*bidding(stake=10))
        await table.show(events.Waiting((1,), ("Bob",), True, 9.0), Break(0, 600, "Ann"))
        await table.press("q")
        assert "Resign" in table.text and "Give up" not in table.text
        await table.show(Break(0, 0, "Ann"))
        assert "Give up this game" in table.text


@in_a_loop
async def test_a_minority_between_games_is_told_why_it_waits_and_can_go_on():
    async with sitting() as table:
        await table.show(between(), events.Waiting((), ("Bob", "Cy"), True, 9.0))
        assert "Too few players can be reached to agree on the next game" in table.words
        await table.click("Go on without them")
        await table.press("g")
        assert table.commands == [GiveUp()]


@in_a_loop
async def test_a_late_guest_watches_talks_and_answers_for_the_next_game():
    async with sitting() as table:
        await table.show(Seated("Dev"), Queued(), start(seat=None))
        await table.show(BiddingRound(1, (), (5, 5, 5), 0), TableTalk(None, "hello", "Eve"))
        assert "can play the next" in table.text and "Eve says: hello" in table.text
        await table.press("t", "x", "enter", "r", "p")
        assert table.commands == [Say("x"), BeReady(), TakeBreak()]
        assert "✓ Ready for the next game" in table.text


@in_a_loop
async def test_the_scores_say_how_a_late_friend_joins():
    async with sitting() as table:
        await table.show(Seated("Dev", "7-amber-otter-lamp", "10.0.0.2:4000"), start(seat=None))
        await table.press("enter", "w")
        assert "undercup join 7-amber-otter-lamp --at 10.0.0.2:4000" in table.text


@in_a_loop
async def test_a_seat_is_handed_to_a_bot_and_taken_back_and_the_bell_is_for_your_own_turn():
    async with sitting() as table:
        rung = []
        table.app.bell = lambda: rung.append(table.front.state.view.prompt.id)
        await table.begin(*bidding(), *bid(1, 1, 2, 4, turn=False))
        await table.show(*bid(2, 2, 3, 4))
        await table.press("m")
        await table.click("Let a bot play your seat")
        await table.show(StoodIn(0, "Ann", True, True), *bid(3, 2, 4, 4))
        assert "Ann (bot)" in table.text and "Bluff!" not in table.text
        await table.press("k", "j")
        await table.show(StoodIn(0, "Ann", False, True), *bid(4, 2, 5, 4))
        assert "Bluff!" in table.text
        assert table.commands == [HandOver(True), HandOver(False)] and rung == [2]


@in_a_loop
async def test_against_bots_alone_the_primer_has_no_clock_or_fingerprint_and_one_can_skip():
    async with sitting() as table:
        await table.show(*bidding(bots=True), *bid(1, 2, 3, 4))
        await table.wait(500)
        assert table.commands == [Hold(True)] and "left" not in table.panel("status")
        assert "Enter  Play" in table.text and "amber otter" not in table.text
        await table.press("enter", "f")
        assert "2:00 left" in table.text
        await table.show(events.Out(0, "no-dice-left"))
        await table.click("Skip to the end")
        assert table.commands == [Hold(True), Hold(False), Hurry()]


@in_a_loop
async def test_the_lobby_has_chat_that_takes_a_whole_paste_and_another_layout_gets_a_hint():
    async with sitting() as table:
        await table.show(Roster("dudo", {}, 3, (Guest("Ann", ""),), "Ann", True))
        await table.press("е")
        assert "keyboard layout" in table.text and "wild=" not in table.text
        for pasted in ("back in\r\nfive minutes\n", " or\nten"):
            table.app.post_message(terminal.Paste(pasted))
            await table.settle()
            await table.press(",")
        await table.press("backspace", "я", "enter")
        assert table.commands == [Say("back in five minutes,or tenя")]
        await table.show(TableTalk(None, "hello", "Bob"))
        assert "Bob says: hello" in table.text


@in_a_loop
async def test_the_accusation_is_whole_at_80_columns_with_the_longest_name():
    async with sitting() as table:
        await table.begin(*passing(names=("Ann", "W" * 24, "李" * 24)), *rerolling(cup=()))
        await table.press("a")
        controls = [line.rstrip() for line in table.panel("controls").splitlines()]
        assert controls[2].endswith("keep quiet.") and controls[3].endswith("wrong: you")


@in_a_loop
async def test_an_old_result_shows_the_latest_scores_and_takes_no_answer_to_another_offer(capsys):
    async with sitting() as table:
        end = events.End((0,), "last-seat", "unverified", "", (2,), owing=(2,))
        await table.begin(*bidding())
        await table.show(end, scores(NAMES[:3], owing=("Cleo",)), between(game="dudo", stake=9))
        await table.show(scores(NAMES[:3]))
        await table.press("r")
        assert "You win" in table.text and "+1?" not in table.text and table.commands == []
    table.front.close()
    await table.front.run(table.commands.append)
    printed = capsys.readouterr().out
    assert "Games won so far: Ann 7" in printed and "pending" not in printed
