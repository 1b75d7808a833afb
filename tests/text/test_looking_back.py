"""Plain mode's words for looking back at a game, and for the coach."""

import asyncio
import sys
import threading
from functools import partial

import pytest

from p2p.kit.typed import Situation
from p2p.kit.typed.words import Unreadable
from p2p.ui.past_game import KeptGame, off_the_loop
from p2p.ui.plain import PlainFrontEnd
from p2p.ui.typed import Look, parse
from protocol import events
from protocol.games.liars_dice.events import BidMade
from protocol.games.underground.events import Passed, PassPrompt
from tests.audit import samples
from tests.harness.kept import Kept
from tests.harness.sitting import in_a_loop
from tests.harness.staging import bid_prompt, dealt, staged, start


def at_table(kept):
    return staged(partial(PlainFrontEnd, shelf=kept.shelf))


async def said(stage, line):
    stage.front._first_round_at = stage.front._script_until = 0  # typed at the table, not scripted
    return (await stage.type(line))[1]


@pytest.mark.parametrize(
    ("line", "look"),
    [
        ("Calls", Look("calls")),
        ("explain", Look("explain")),
        (" EXPLAIN call #2.", Look("explain", 2)),
        ("explain the last call", Look("explain")),
        ("proof of call two", Look("proof", 2)),
        ("what happened?", Look("story")),
        ("Save the game", Look("save")),
        ("give me a hint", Look("hint")),
    ],
)
@pytest.mark.parametrize("game", ["liars-dice", "underground"])
def test_the_words_are_read_as_people_type_them(game, line, look):
    assert parse(line, Situation(game)) == look


def test_a_call_that_is_no_number_gets_a_hint():
    with pytest.raises(Unreadable, match="as in explain 2"):
        parse("explain 2 3", Situation("liars-dice"))


@in_a_loop
async def test_a_game_is_explained_reviewed_and_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Kept(samples.liars_dice(), tmp_path / "seat") as kept:
        async with at_table(kept) as stage:
            stage.show(kept.start)
            assert await said(stage, "save") == "No game has ended yet."
            stage.show(kept.end)
            count = len(kept.audit.calls)
            assert f"{count}. Round {count}: " in await said(stage, "calls")
            explained = await said(stage, "explain 2")
            assert explained.startswith(f"Call 2 of {count}")
            hasher = "Get-FileHash" if sys.platform == "win32" else "sha256sum"
            assert hasher not in explained
            assert hasher in await said(stage, "proof 2")
            assert f"this game has {count} calls" in await said(stage, "explain 0")
            assert (await said(stage, "replay")).count("Under the cups: ") == count
            assert f"The coach on {kept.audit.seats[0]}'s" in await said(stage, "review")

            stem = f"undercup-{kept.audit.table[:8]}"
            (tmp_path / f"{stem}.rec").write_text("a friend's copy")
            for _ in range(2):
                saved = await said(stage, "save")
                assert saved == f"Saved {stem}-2.rec and {stem}-2.html in {tmp_path}"
        assert (tmp_path / f"{stem}.rec").read_text() == "a friend's copy"
        assert (tmp_path / f"{stem}-2.rec").read_bytes() == kept.record
        assert kept.audit.fingerprint in (tmp_path / f"{stem}-2.html").read_text("utf-8")
        last_words = stage.show()
        assert [line.split("undercup ")[1].split()[0] for line in last_words] == [
            "replay",
            "audit",
            "review",
        ]


@in_a_loop
async def test_underground_ends_with_its_story_even_if_the_program_ends_at_once(tmp_path):
    with Kept(samples.underground(), tmp_path / "seat") as kept:
        async with at_table(kept) as stage:
            stage.show(kept.start, kept.end)
        story = stage.show()
    first, second, third = kept.audit.seats
    assert story[:5] == [
        "What really happened, round by round.",
        "Who cheated",
        f"  {first} cheated in 2 rounds and was caught.",
        f"  {second} covered for {first}.",
        f"  {third} cheated in 1 round and was never caught.",
    ]
    assert story[6] == f"  {first} passed an empty cup to {second}."
    assert story[7].startswith(f"  {second} passed ")
    (accusation,) = (line for line in story if f"{third} called no dice on {second}" in line)
    assert f"{second} held " in accusation
    assert accusation.endswith("The call was false.")


@in_a_loop
async def test_a_store_that_cannot_be_read_gets_a_message_and_the_seat_stays(tmp_path):
    with Kept(samples.smallest(), tmp_path / "seat") as kept:
        kept.shelf.folder = tmp_path / "gone"
        async with at_table(kept) as stage:
            stage.show(kept.start)
            assert (await said(stage, "calls")).startswith("That cannot be shown: the game in")
            assert len(stage.commands) == 1  # the chat line that `type` adds


def test_a_game_in_play_shows_its_calls_and_neither_story_nor_coach(tmp_path):
    with Kept(samples.empty_cup_called().step(), tmp_path / "seat") as kept:
        game = KeptGame(tmp_path / "seat", kept.audit.table).open(lambda *_: None)
    assert len(game.calls()) == 1
    assert game.story() == []
    assert not game.can_be_reviewed


@in_a_loop
async def test_slow_work_leaves_the_loop_free_and_stops_when_nobody_waits():
    began, stopped = threading.Event(), threading.Event()

    def work(pulse):
        began.set()
        try:
            for _ in range(3000):
                pulse()
                stopped.wait(0.01)
        except Exception:
            stopped.set()

    task = asyncio.create_task(off_the_loop(work))
    assert await asyncio.to_thread(began.wait, 30)
    task.cancel()
    assert await asyncio.to_thread(stopped.wait, 30)


@pytest.mark.parametrize(
    ("bots", "answer"), [(True, "The strong bot would call"), (False, "The coach gives hints only")]
)
@in_a_loop
async def test_a_hint_is_given_against_bots_alone(bots, answer):
    async with staged(PlainFrontEnd) as stage:
        stage.show(start(bots=bots), dealt(opener=2), BidMade(1, 2, 14, 2), bid_prompt(1, (14, 2)))
        assert (await said(stage, "hint")).startswith(answer)


@in_a_loop
async def test_only_the_clocks_own_moves_are_marked():
    async with staged(PlainFrontEnd) as stage:
        stage.show(start(), dealt(opener=0), bid_prompt(1, None), events.Closed(1, "timed-out"))
        assert stage.show(BidMade(1, 0, 1, 1), BidMade(1, 1, 1, 2)) == [
            "You bid 1 one (by the clock).",
            "Bob bids 1 two.",
        ]
        stage.show(bid_prompt(2, (1, 2)), events.Closed(2, "answered"))
        assert stage.show(BidMade(1, 0, 1, 3)) == ["You bid 1 three."]
        assert "you 1 one (by the clock), Bob 1 two, you 1 three." in await said(stage, "table")
        ending = stage.show(events.End((1,), "last-seat", "verified", ""))
        assert ending[-1] == "The clock made 1 of your moves, in round 1."

        asked = PassPrompt(1, 1, True, ("pass",), (1, 2), 2, 1)
        stage.show(start("underground"), events.Round(1, (1, 2)), asked)
        lines = stage.show(events.Closed(1, "timed-out"), Passed(1, 1, (1,), (2,)))
        assert lines[-1] == "You pass 1 to Bob and keep 2 (by the clock)."
