"""Plain mode, given events by hand."""

import asyncio
import contextlib
import io
from functools import partial

from p2p.frontend import BeReady, GiveUp, Guest, Leave, Play, Roster, Scores, StartNow, TurnAway
from p2p.ui.plain import FRESH_SECONDS, PlainFrontEnd
from protocol import events
from protocol.games.liars_dice.events import BidMade
from protocol.games.liars_dice.moves import Bid, Bluff
from protocol.games.underground.events import PassPrompt, RerollPrompt
from protocol.games.underground.moves import Pass, Reroll
from tests.harness.staging import Clock, between, bid_prompt, dealt, in_loop, staged, start


@contextlib.asynccontextmanager
async def seated(*shown, **options):
    """At a table whose events came long before anything that the test types."""
    clock = Clock()
    clock.ahead = -10 * FRESH_SECONDS
    async with staged(partial(PlainFrontEnd, clock=clock), **options) as stage:
        stage.clock = clock
        stage.show(*shown)
        clock.ahead = 0
        yield stage


def bid(seat, amount, face, prompt_id, turn):
    return BidMade(1, seat, amount, face), bid_prompt(prompt_id, (amount, face), turn)


def told_over(stage, seconds):
    for _ in range(seconds):
        stage.clock.ahead += 1
        stage.front.remind()
    return stage.show()


@in_loop
async def test_a_bluff_typed_in_a_terminal_never_lands_on_a_bid_that_has_just_appeared():
    async with seated(start(), dealt(), *bid(1, 2, 5, 1, False), terminal=True) as stage:
        assert (await stage.type("bluff"))[0] == [Play(1, Bluff())]
        stage.clock.ahead = 60  # however slow this machine is, the next bid stays new
        stage.show(*bid(2, 3, 4, 2, True))
        for call in ("bluff", "spot on"):
            commands, told = await stage.type(call)
            assert commands == [] and "only just become 3 fours" in told
        commands, told = await stage.type("bluff 2 5")
        assert commands == [] and "the bid is 3 fours" in told
        assert (await stage.type("bluff 3 4"))[0] == [Play(2, Bluff())]


@in_loop
async def test_a_script_may_call_a_bid_at_once():
    async with seated(start(), dealt()) as stage:
        stage.show(*bid(2, 3, 4, 1, True))
        assert (await stage.type("bluff"))[0] == [Play(1, Bluff())]


@in_loop
async def test_moves_piped_in_before_the_game_each_wait_for_their_prompt():
    clock = Clock()
    clock.ahead = 60  # the input is there first, however slow this machine is
    async with staged(partial(PlainFrontEnd, clock=clock)) as stage:
        stage.write(b"keep 3 3\nreroll 6\n")
        stage.end_input()
        stage.show(start("underground"), events.Round(1, (1, 2, 3, 3, 6)))
        stage.show(PassPrompt(1, 1, True, ("pass",), (1, 2, 3, 3, 6), 3, 1))
        await stage.submitted(1)
        await asyncio.sleep(0.05)
        assert stage.commands == [Play(1, Pass((1, 2, 6)))]
        stage.show(RerollPrompt(2, 1, True, ("reroll",), (3, 3, 6), False, ()))
        assert (await stage.submitted(3))[1:] == [Play(2, Reroll((6,))), Leave()]


@in_loop
async def test_a_hint_or_a_refusal_asks_again():
    async with seated(start(), dealt(), *bid(2, 3, 4, 1, True)) as stage:
        commands, told = await stage.type("34")
        assert commands == [] and "as in 3 4" in told and "Bid 3 fives or higher" in told
        assert (await stage.type("2 2"))[0] == [Play(1, Bid(2, 2))]
        refused, asked = stage.show(events.Error(1, "2×2 does not raise 3×4"))
        assert refused == "Refused: 2×2 does not raise 3×4."
        assert asked.startswith("Your turn. Your dice: 1 4 4 5 6.")


@in_loop
async def test_a_move_that_nothing_asks_for_is_refused_with_the_reason():
    async with seated(start(), dealt()) as stage:
        assert await stage.type("3 4") == ([], "Refused: it is not your turn.")
        assert await stage.type("bluff") == ([], "Refused: there is no bid to call yet.")
        stage.show(BidMade(1, 0, 3, 4))
        assert await stage.type("bluff") == ([], "Refused: you cannot call your own bid.")
        stage.show(events.Out(0, "no-dice-left"))
        assert await stage.type("3 4") == ([], "Refused: you are watching, not playing.")


@in_loop
async def test_the_odds_shown_are_the_exact_ones():
    async with seated(start(), dealt(), *bid(2, 5, 4, 1, True)) as stage:
        _, told = await stage.type("odds")
        assert "10 dice unseen" in told and "is 22.5%" in told and "exactly 5, 15.5%" in told
        assert "is 100%" in (await stage.type("odds 2 4"))[1]
        assert "is under 0.1%" in (await stage.type("odds 12 4"))[1]
        assert "is 0%" in (await stage.type("odds 13 4"))[1]


@in_loop
async def test_questions_are_answered_without_the_table():
    async with seated(start(wild=1), dealt(), *bid(2, 5, 4, 1, True)) as stage:
        for line, expected in {
            "dice": "Your dice: 1 4 4 5 6.",
            "table": "#2 Bob, 5 dice; #3 Cy, 5 dice. Bids so far: Cy 5 fours.",
            "rules": "Ones are wild",
            "help": "three fours",
            "scores": "No game has ended",
        }.items():
            commands, told = await stage.type(line)
            assert commands == [] and expected in told


@in_loop
async def test_your_countdown_is_told_a_few_times_only():
    async with seated(start(), dealt(), *bid(2, 3, 4, 1, True)) as stage:
        stage.show(events.Turn((0,), 120))
        assert [line.split(" left")[0] for line in told_over(stage, 130)] == [
            "1 minute",
            "30 seconds",
            "10 seconds",
            "5 seconds",
        ]


@in_loop
async def test_a_slow_player_is_said_to_be_choosing_not_missing():
    async with seated(start(turn=0), dealt()) as stage:
        assert stage.show(events.Turn((1,), None)) == []
        assert told_over(stage, 600) == ["Bob is still choosing."]


@in_loop
async def test_a_pause_says_whom_how_long_and_how_to_give_up_without_nagging():
    async with seated(start(), dealt()) as stage:
        (paused,) = stage.show(events.Waiting((1, 2), ("Bob", "Cy"), True, 3))
        assert "Bob and Cy (3 seconds so far)" in paused and "give up" in paused
        assert stage.show(events.Waiting((1, 2), ("Bob", "Cy"), True, 4)) == []
        assert len(told_over(stage, 600)) == 5
        assert (await stage.type("give up"))[0] == [GiveUp()]
        assert stage.show(events.Waiting((), (), False, 0)) == ["The wait is over."]


@in_loop
async def test_the_founder_runs_the_lobby():
    guests = (Guest("Ann", ""), Guest("Bob Lee", ""), Guest("Tin", "Ann"))
    async with seated(terminal=True) as stage:
        roster, hint = stage.show(Roster("underground", {"dice": "6"}, 5, guests, "Ann", True))
        assert (
            "6 alike to win" in roster and "3 of 5" in roster and "Tin (a bot run by Ann)" in roster
        )
        assert "start" in hint
        assert (await stage.type("kick bob lee\nstart"))[0] == [TurnAway("Bob Lee"), StartNow()]


@in_loop
async def test_another_game_is_offered_in_a_terminal_only():
    end = events.End((1,), "last-seat", "verified", "00")
    scores = Scores(("Ann", "Bob"), (0, 1), (0, 1), (0, 0), 1, ("Bob",), True)
    async with seated(start(), dealt(), end) as stage:
        assert not stage.front.stays
        assert stage.show(scores) == ["Games won so far: Bob 1, Ann 0."]
    async with seated(start(), dealt(), end, terminal=True) as stage:
        assert stage.front.stays
        assert stage.show(scores, between())[-1].startswith("Type ready, sit out, propose")
        assert (await stage.type("again"))[0] == [BeReady(1)]


def test_a_seat_that_a_bot_plays_is_asked_nothing():
    output = io.StringIO()
    front = PlainFrontEnd(False, stdout=output)
    for event in (start(), dealt(), *bid(2, 3, 4, 1, True)):
        front.show(event)
    assert output.getvalue().endswith("Cy bids 3 fours.\n")
    assert "Type" not in output.getvalue()
