"""These run on a loop whose clock jumps to the next timer, so pauses are exact and cost nothing."""

import asyncio
import selectors
from random import Random

import pytest
from msgspec.structs import replace

from p2p.bots.seat import BotSeat, scripted_bot
from p2p.frontend import Note, Play, Say
from protocol.dice import FACES
from protocol.events import Closed, End
from protocol.games import house_rules
from protocol.games.liars_dice.events import BiddingRound, BidMade, BidPrompt, Showdown
from protocol.games.liars_dice.moves import Bluff
from protocol.games.underground.events import PassPrompt
from protocol.games.underground.moves import Pass
from tests.bots.fast_table import start_event

HAND = (1, 2, 3, 5, 6)
DEAL = BiddingRound(1, HAND, (5, 5, 5), 0)
SHOWDOWN = Showdown(1, "bluff", 0, 1, 9, 4, (HAND,) * 3, 1, 0)


class JumpingSelector(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "everything is waiting, and no timer is set"
        self.now += timeout
        return []


def start(game="liars-dice", seat=0, **chosen):
    return start_event(house_rules(game, chosen), seat, "abc")


def opening(prompt_id):
    return BidPrompt(prompt_id, 1, True, ("bid",), HAND, None, 15, tuple((1, f) for f in FACES))


def plays(seat, *script):
    """Shows each event, or waits each number of seconds. Gives every (time, command)."""
    clock, submitted = JumpingSelector(), []

    async def direct():
        running = asyncio.create_task(seat.run(lambda play: submitted.append((clock.now, play))))
        for line in script:
            if isinstance(line, int | float):
                await asyncio.sleep(line)
            else:
                seat.show(line)
        seat.close()
        await running

    loop = asyncio.SelectorEventLoop(clock)
    loop.time = lambda: clock.now
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.run(direct())
    return submitted


def timings(seat, *script):
    return [(round(when, 3), play.prompt_id) for when, play in plays(seat, *script)]


@pytest.mark.parametrize("pace", [0, 1.5])
def test_it_answers_once_after_its_pause(pace):
    assert timings(BotSeat("normal", pace), start(), DEAL, opening(7), 60) == [(pace, 7)]


def test_it_hurries_in_the_game_that_was_meant_even_if_that_has_yet_to_start():
    seat, later = BotSeat("normal", 3), replace(start(), table="later")
    seat.hurry(start().table)
    script = [start(), DEAL, opening(7), 10, later, DEAL, opening(8), 10]
    assert timings(seat, *script) == [(0, 7), (13, 8)]


def test_other_events_do_not_restart_the_pause():
    script = [Note("early"), start(), DEAL, opening(7), 0.5, Note("hi"), Closed(6, "answered"), 60]
    assert timings(BotSeat("normal", 1), *script) == [(1, 7)]


@pytest.mark.parametrize(
    "interruption", [Closed(7, "overtaken"), End((1,), "last-seat", "verified", ""), start()]
)
def test_it_drops_a_prompt_that_closes_during_the_pause(interruption):
    assert plays(BotSeat("normal", 1), start(), DEAL, opening(7), 0.5, interruption, 60) == []


def test_it_answers_only_the_prompt_that_replaced_another():
    script = [start(), DEAL, opening(7), 0.5, opening(8), 60]
    assert timings(BotSeat("normal", 1), *script) == [(1.5, 8)]


def test_it_leaves_time_to_read_a_showdown_but_only_once():
    script = [start(), DEAL, SHOWDOWN, DEAL, opening(7), 10, opening(8), 10]
    assert timings(BotSeat("normal", 1), *script) == [(4, 7), (11, 8)]


def test_it_moves_well_within_the_countdown():
    assert timings(BotSeat("normal", 30), start(turn="4"), DEAL, opening(7), 60) == [(2, 7)]


def test_a_call_out_of_turn_comes_before_the_next_bots_move_and_silence_sends_nothing():
    prompt = BidPrompt(7, 1, False, ("bluff",), HAND, (14, 4), 15)
    script = [start(), DEAL, BidMade(1, 1, 14, 4), prompt, 60]
    [(when, play)] = plays(BotSeat("strong", 1), *script)
    assert 0 < when < 1 and play == Play(7, Bluff())
    assert plays(BotSeat("easy", 1), *script) == []


def test_closing_cuts_a_pause_short():
    assert plays(BotSeat("normal", 30), start(), DEAL, opening(7), 1) == []


def test_each_start_begins_a_new_game():
    passing = PassPrompt(1, 1, True, ("pass",), (2, 2, 2, 2, 5), 3, 0)
    script = [start(), DEAL, opening(1), 1, start("underground", seat=2), passing, 1]
    _, (_, second) = plays(BotSeat("strong", 0), *script)
    assert second == Play(1, Pass((5,)))


def test_a_staged_bot_knows_the_cheat_by_name():
    prompt = PassPrompt(1, 1, True, ("pass",), HAND, 3, 1)
    for cheater, cup in [("a", (1, 2, 3)), ("b", ())]:
        [(_, play)] = plays(scripted_bot("deny-guilt", cheater, 0), start("underground"), prompt, 1)
        assert play.move == Pass(cup)


def test_a_remark_is_said_just_before_its_move():
    prompt = PassPrompt(1, 1, True, ("pass",), HAND, 3, 1)
    runs = [
        [
            type(each)
            for _, each in plays(BotSeat("normal", 0, Random(n)), start("underground"), prompt, 1)
        ]
        for n in range(20)
    ]
    assert set(map(tuple, runs)) == {(Play,), (Say, Play)}
