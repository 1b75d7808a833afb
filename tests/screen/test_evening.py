"""Around the game: the lobby, waiting, chat, quitting and results."""

import pytest

from p2p.frontend import (
    BeReady,
    GiveUp,
    Guest,
    Leave,
    Lobby,
    Note,
    Resign,
    Roster,
    Say,
    Scores,
    StartNow,
    TurnAway,
)
from p2p.ui.screen.state import CARDS_KEPT, LOG_KEPT, TableState
from protocol import events
from protocol.games.liars_dice.events import BiddingRound, Showdown
from tests.harness.sitting import NAMES, bid, bidding, in_a_loop, sitting, start
from tests.harness.staging import between

LOBBY = Lobby("7-amber-otter-lamp", "192.168.1.4:4000", ("192.168.1.4:4000", "10.0.0.7:4000"))
GUESTS = (Guest("Ann", ""), Guest("Bob", "Ann"), Guest("Cleo", ""))
END = events.End((1,), "last-seat", "verified", "ab" * 32)


def scores(needed=1, over=True):
    return Scores(NAMES[:3], (0, 1, 0), (2, 1, 0), (0, 0, 0), needed, ("Bob",) * over, over)


@in_a_loop
async def test_the_founder_sees_how_to_join_turns_a_guest_away_and_starts_early():
    async with sitting() as table:
        assert "Finding the table" in table.text
        await table.show(LOBBY, Roster("liars-dice", {"wild": "1"}, 5, GUESTS, "Ann", True))
        await table.show(Note("Someone tried a wrong code"))
        for words in (
            "undercup join 7-amber-otter-lamp",
            "--at 192.168.1.4:4000",
            "10.0.0.7:4000",
            "With ones wild",
            "Bob, a bot run by Ann",
            "3 of 5 seats taken",
            "Someone tried a wrong code.",
        ):
            assert words in table.text
        await table.press("x", "up", "x")
        await table.click("Bob")
        await table.click("Turn away Bob")
        await table.press("s")
        assert table.commands == [TurnAway("Cleo"), TurnAway("Bob"), StartNow()]


@in_a_loop
async def test_a_guest_sees_a_full_lobby_and_can_only_leave():
    async with sitting() as table:
        guests = tuple(Guest(name, "") for name in NAMES)
        await table.show(Roster("underground", {}, 16, guests, "Cleo", False))
        assert all(name in table.text for name in NAMES) and "Cleo (you)" in table.text
        await table.press("down", "x", "s", "q")
        assert table.commands == [Leave()]


@in_a_loop
async def test_quitting_asks_whether_to_resign_or_to_come_back():
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 2, 3, 4))
        await table.press("r", "q", "enter", "b", "g")
        assert "Come back later" in table.text and "Resign" in table.text
        await table.click("Stay")
        assert table.commands == [] and "Bid 3 fives" in table.text
        await table.press("q", "l", "t", "ctrl+c", "ctrl+c", "q", "r")
        assert table.commands == [Leave(), Leave(), Resign()]
        assert "Leaving, once the others have heard" in table.text
        await table.press("q")
        assert table.commands[3:] == [Leave()]


@in_a_loop
async def test_a_paused_table_says_whom_it_misses_and_for_how_long_and_can_be_given_up():
    async with sitting() as table:
        await table.begin(*bidding())
        await table.show(events.Waiting((1,), ("Bob",), False, 2.0))
        assert "! missing" in table.panel("ring") and "can be voted out" in table.words
        await table.press("g", "g")
        await table.show(events.Waiting((1, 2), ("Bob", "Cleo"), True, 5.0))
        await table.wait(60)
        assert "Paused: no word from Bob and Cleo for 1:05" in table.text
        await table.press("g")
        assert table.commands == []
        await table.press("g")
        assert table.commands == [GiveUp()]
        await table.show(events.Waiting((), (), False, 0.0))
        assert "missing" not in table.text


@in_a_loop
async def test_keys_typed_into_chat_make_no_move():
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 2, 3, 4))
        await table.wait()
        await table.press("5", "t", *"bq s", "enter", "enter")
        assert table.commands == [Say("bq s")]
        await table.press("t", "b")
        table.app.query_one("#chat").insert_text_at_cursor("\u202e")
        await table.press("enter")
        assert "may not hold control characters" in table.text
        await table.press("escape")
        assert table.commands == [Say("bq s")] and "scores" in table.text


@in_a_loop
async def test_the_log_scrolls_back():
    async with sitting() as table:
        await table.begin(*bidding(), *(events.Chat(1, f"line {n}.") for n in range(30)))
        assert "line 29." in table.text and "line 0." not in table.text
        await table.press(*["pageup"] * 4)
        assert "line 0." in table.text
        await table.press(*["pagedown"] * 3)
        assert "line 29." in table.text


@in_a_loop
async def test_the_result_shows_faults_and_scores_and_offers_another_game():
    async with sitting() as table:
        await table.begin(*bidding())
        await table.show(events.Fault(2, "false-dice", 9, "opened other dice than it rolled"))
        await table.show(events.Out(2, "fault"), END, scores())
        await table.wait(600)
        sheet = " ".join(table.panel("sheet").split())
        assert "Bob wins the game" in sheet and "Verified" in sheet
        assert "Cleo opened other dice" in sheet
        assert "★ Bob 1 Ann 2 Cleo 0" in sheet
        await table.show(between(names=NAMES[:3]))
        assert "Bob wins the game" in table.panel("sheet")
        await table.press("r")
        await table.show(between("ready", names=NAMES[:3]))
        assert table.commands == [BeReady(1)] and "Waiting for Bob and Cleo" in table.text
        await table.show(*bidding())
        assert "No bid yet" in table.text


@in_a_loop
async def test_a_result_stays_to_be_read_when_the_next_game_of_a_match_begins():
    async with sitting() as table:
        await table.begin(*bidding(wins=3))
        await table.show(END, scores(3, over=False), *bidding(wins=3, names=NAMES[2::-1]))
        await table.wait()
        assert "Bob wins the game" in table.panel("sheet") and "of 3" in table.panel("sheet")
        await table.press("r", "enter")
        assert table.commands == [] and "Cleo (you)" in table.text
        await table.show(END, scores(3))
        assert "The match goes to Bob." in table.text


@in_a_loop
async def test_a_resumed_seat_goes_straight_to_the_round_so_far():
    async with sitting() as table:
        made, *asked = bid(1, 2, 3, 4)
        await table.show(*bidding(), events.Recap((events.Out(1, "resigned"), made)), *asked)
        assert "Bob is out: resigned." in table.panel("log")
        assert "Cleo bids" in table.panel("ring") and "Bid 3 fives" in table.text


@in_a_loop
async def test_the_welcome_gives_way_to_a_later_round():
    async with sitting() as table:
        await table.show(start(), BiddingRound(4, (1, 2), (2, 5, 5), 1))
        assert "12 dice under the cups" in table.text


@pytest.mark.parametrize("game", ["liars-dice", "underground"])
@in_a_loop
async def test_a_spectator_sees_the_table_and_can_only_leave(game):
    async with sitting() as table:
        await table.show(Note("The game has not started yet"))
        await table.wait(60)
        assert "The game has not started yet." in table.text
        counts = (5, 5, 5) if game == "liars-dice" else None
        await table.show(
            start(game, seat=None),
            BiddingRound(1, (), counts, 0) if counts else events.Round(1, ()),
        )
        await table.press("o", "t", "b", "enter")
        assert "You are watching" in table.text and "(you)" not in table.text
        await table.show(END, scores())
        await table.press("r", "q")
        assert table.commands == [Leave()]


@in_a_loop
async def test_a_seat_that_is_out_watches_and_may_go_home():
    async with sitting() as table:
        await table.begin(*bidding(), events.Out(0, "no-dice-left"))
        assert "You are out" in table.panel("hand")
        await table.press("q")
        await table.click("Go home")
        assert table.commands == [Resign()]


@in_a_loop
async def test_a_seat_that_a_bot_plays_takes_no_move_but_can_be_quit():
    async with sitting(read_input=False) as table:
        await table.show(*bidding(), *bid(1, 2, 3, 4))
        await table.wait()
        assert "Ann's turn" in table.text and "Bluff!" not in table.text
        await table.press("b", "5", "enter", "t", "q")
        assert table.commands == [Leave()] and not table.front.stays


def test_a_long_evening_keeps_a_bounded_log_and_few_cards():
    state = TableState(True, lambda: 0.0)
    showdown = Showdown(1, "bluff", 0, 2, 4, 2, ((1,), (2,), (3,)), 2, 1)
    for _ in range(100):
        for event in (*bidding(), *bid(1, 2, 3, 4), showdown, END, scores()):
            state.apply(event)
    assert len(state.log) == LOG_KEPT
    cards = 0
    while state.card:
        state.dismiss_card(at=1.0)
        cards += 1
    assert cards == 1 + CARDS_KEPT
