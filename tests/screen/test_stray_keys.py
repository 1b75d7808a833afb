"""No move is made that the player did not mean, whatever the terminal and the link send."""

import pytest
from textual import events as terminal

from p2p.frontend import Lobby, Play, Say
from p2p.ui.screen.keyboard import Keyboard
from protocol.games.liars_dice.events import BiddingRound, BidPrompt, Showdown
from protocol.games.liars_dice.moves import Bid, Bluff
from protocol.games.underground.moves import Reroll
from tests.harness.sitting import bid, bidding, in_a_loop, passing, rerolling, sitting

HAND = (1, 2, 2, 5, 6)


def messages(*sent, encoding="utf-8"):
    """A number among `sent` is a pause, in seconds."""
    keyboard, now, told = Keyboard(encoding), 0.0, []
    for each in (*sent, 10):
        if isinstance(each, float | int):
            now += each
            each = b""
        told += keyboard.feed(each if isinstance(each, bytes) else each.encode(), now)
    return told


def keys(*sent):
    return " ".join(getattr(each, "key", type(each).__name__) for each in messages(*sent))


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        (["\x1b", 0.2, "[D", "\x1b", 0.2, "[C"], "left right"),
        (["\x1b", 0.2, "OD"], "left"),
        (["\x1b", 60, "[D"], "escape left"),
        (["\x1b[", 60, "D", "d"], "left d"),
        (["\x1b[<0;5", 1, ";5M"], "MouseDown"),
        (["\x1b[M", 1, " dc"], ""),  # a click in the oldest format
        (["\x1b[[A"], "f1"),
        (["\x1bd", "\x1bc", "\x1bD", "\x1b\r", "s"], "s"),  # with Alt
        (["\x1b[?62;4c", "b"], "b"),  # an answer to another program's question
        (["\x1b[" + "1;" * 5000 + "d", "b"], "b"),
        (["\x1b[0;;12371:12435:12395:12385:12399u"], ""),
        (["\x1b[12", "\x03"], "ctrl+c"),
        (["\x1b"], "escape"),
        (["\x1b\x1b"], "escape escape"),
        (["\x1b", 0.2, "q"], "escape q"),
        (["\x1b", 5, "O"], "escape O"),
        (["\x1b[8;9;9t\x1b[48;99999;99999;0;0t\x1b[48;24;80;0;0t"], "Resize"),
    ],
)
def test_only_the_keys_that_were_pressed_come_out(sent, meant):
    assert keys(*sent) == meant


def test_a_paste_is_never_keys_wherever_the_link_stalls():
    whole = "\x1b[200~dudo\x1b[D\r\x1b[201~"
    for cut in range(1, len(whole)):
        (paste,) = messages(whole[:cut], 0.2, whole[cut:])
        assert paste.text == "dudo\x1b[D\r"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_character_may_be_split_between_two_reads(encoding):
    data = "🎲".encode(encoding)
    told = messages(data[:2], 1, data[2:] + "q".encode(encoding), encoding=encoding)
    assert [each.character for each in told] == ["🎲", "q"]


@in_a_loop
async def test_a_key_that_is_held_from_before_makes_no_move_and_skips_no_card():
    async def hold(key):
        for pause in (0.66, *[0.25] * 6):
            await table.press(key)
            table.now += pause

    async with sitting() as table:
        await table.begin(*bidding())
        await table.show(Showdown(1, "bluff", 1, 2, 3, 4, (HAND,) * 3, 2, 0))
        await table.show(BiddingRound(2, HAND, (5, 5, 4), 0))
        await table.show(BidPrompt(1, 2, True, ("bid",), HAND, None, 14))
        await table.wait(1)
        await hold("enter")
        assert table.commands == [] and "Let go" in table.text
        await table.wait(1)
        await table.press("enter", "b")
        await table.show(*bid(2, 2, 3, 4))
        await hold("b")
        assert table.commands == [Play(1, Bid(1, 1))]
        await table.wait(1)
        await table.press("t", "x")
        await hold("enter")
        await table.wait(1)
        await table.press("escape", "b")  # Alt+b, over a slow link
        assert table.commands[1:] == [Say("x")]
        await table.wait(1)
        await table.press("b")
        assert table.commands[2:] == [Play(2, Bluff())]


@in_a_loop
async def test_a_key_that_chooses_nothing_does_not_get_enter_round_the_guard():
    async with sitting() as table:
        await table.begin(*bidding(), *bid(1, 2, 3, 4))
        for key in ("left_shift", "left_alt", "tab", "space", "left", "9"):
            await table.press(key, "enter")
        assert table.commands == []
        await table.press("5", "enter")  # the face that was on offer, but chosen
        assert table.commands == [Play(1, Bid(3, 5))]


@in_a_loop
async def test_the_first_suspect_is_the_neighbour_whose_cups_you_got():
    async with sitting() as table:
        await table.begin(*passing(), *rerolling())
        await table.press("a")
        assert "and accuse Cleo" in table.text and "← → or a click accuses" in table.text
        await table.press("right", "enter")
        assert table.commands == [Play(2, Reroll((), "no-dice", 1))]


@in_a_loop
async def test_chat_takes_joiners_wide_spaces_and_new_emoji():
    said = "می\u200cروم\u3000👩\u200d👧\u00a0\U0001fae8"
    async with sitting() as table:
        await table.begin(*bidding())
        await table.press("t")
        for key in messages(said, "\u202e"):
            assert isinstance(key, terminal.Key)
            table.app.post_message(key)
        await table.settle()
        await table.press("enter")
        assert table.commands == [Say(said)]


@in_a_loop
async def test_a_key_or_a_click_copies_the_newest_join_line():
    async with sitting() as table:
        await table.show(Lobby("7-amber-otter-lamp", "10.0.0.2:4000", ()))
        await table.click("7-amber")
        assert table.app.clipboard == "undercup join 7-amber-otter-lamp --at 10.0.0.2:4000"
        await table.show(Lobby("7-amber-otter-lamp", "10.0.0.9:4000", ()))
        await table.press("y")
        assert table.app.clipboard.endswith("10.0.0.9:4000") and "Copied" in table.text
