"""The replay at the full-screen table."""

import asyncio

import pytest
from rich.cells import cell_len

from p2p.ui.past_game import OpenGame
from p2p.ui.replay import Replay
from p2p.ui.screen.replay import ReplayApp
from p2p.ui.screen.replay_panels import draw_caption, draw_stage
from p2p.ui.screen.replay_state import PACE, TRAVEL_SECONDS, ReplayState
from tests.audit import samples
from tests.audit.script import Script
from tests.harness.sitting import NAMES, in_a_loop, place_of, screen_text


def opened(script):
    return OpenGame((script.record(),), script.audit(), None, script.game.is_over)


class Watching:
    """The replay's state and drawings at 80 by 24, with a clock that moves only in `wait`."""

    def __init__(self, script, **options):
        self.now = 0.0
        self.state = ReplayState(lambda: self.now, self._at_once, **options)
        self.state.begin(Replay(opened(script)))

    def _at_once(self, work, then):
        then(work(lambda *_: None))

    def press(self, *keys):
        for key in keys:
            self.state.press(key)
        return self.text

    def wait(self, seconds):
        self.now += seconds
        self.state.tick()
        return self.text

    @property
    def text(self):
        lines = (*draw_stage(self.state, 80, 16), *draw_caption(self.state, 78, 5))
        assert len(lines) <= 21 and all(cell_len(line.plain) <= 80 for line in lines)
        return "\n".join(line.plain for line in lines)


def boxed(dice):
    return "".join(f"[{face}]" for face in dice)


def test_it_opens_on_the_verdict_and_steps_by_move_round_and_call():
    watching = Watching(samples.liars_dice())
    state, found = watching.state, watching.state.replay.game.audit
    assert watching.text.split()[:2] == ["Verdict:", "clean."]
    assert "no earlier move" in watching.press("left")
    dealt = watching.press("right")
    assert all(boxed(hand) in dealt for hand in found.calls[0].dice)
    assert "the cups hold" in watching.press("right")
    assert watching.press("left") == dealt
    assert "Round 3." in watching.press("down", "down") and "Round 2." in watching.press("up")
    watching.press("n", "enter")
    assert state.page[0].startswith("Call 2 of") and any("hash:" in line for line in state.page)
    watching.press("left")
    assert state.page[0].startswith("Call 1 of")
    assert "wins the game" in watching.press("escape", "end")
    assert "no later call or cheat" in watching.press("n") and not state.is_closed
    watching.press("q")
    assert state.is_closed


def test_one_key_shows_what_a_player_saw_with_the_odds_and_the_coach():
    watching = Watching(samples.smallest())
    replay = watching.state.replay
    (bidder,), hands = replay.moments[2].moves, replay.game.audit.calls[0].dice
    seen = watching.press("right", "right", *"p" * (bidder + 1))
    assert seen.count("[") == 1 and boxed(hands[bidder]) in seen
    assert "You bid 1 two" in seen and "the chance of" in seen and "Coach: The strong bot" in seen
    assert watching.press("a").count("[") == 2


def test_at_eight_seats_every_hand_is_at_its_seat_and_the_cups_travel_round_the_ring():
    watching = Watching(Script("underground", 8, seed=3, names=NAMES, rounds=1).finish())
    dealt, replay = watching.press("right"), watching.state.replay
    assert all(name in dealt for name in NAMES[:8])
    assert all(boxed(hand) in dealt for hand in replay.moments[1].hands.values())

    def cups(screen):
        return [
            (y, x, row[x + 1])
            for y, row in enumerate(screen.split("\n"))
            for x in range(len(row))
            if row[x] == "╲"
        ]

    filled = cups(watching.press("right"))
    assert cups(watching.press("right")) == filled and len(filled) == 8
    moving, arrived = (cups(watching.wait(TRAVEL_SECONDS / 2)) for _ in range(2))
    places = [[row for row, *_ in each] for each in (filled, moving, arrived)]
    assert places[0] == places[2] != places[1]
    passed = {cup.receiver: str(cup.dice[0]) if cup.dice else "e" for cup in replay.moments[3].cups}
    in_reading_order = (3, 4, 5, 2, 6, 1, 0, 7)
    assert [face for *_, face in arrived] == [passed[seat] for seat in in_reading_order]


@pytest.mark.parametrize(
    "script",
    [
        lambda: Script("underground", 16, seed=3, dice=10, rounds=2).finish(),
        lambda: Script("underground", 2, two_seats="on", rounds=2).finish(),
        lambda: Script("dudo", 9, dice=1).finish(),
        samples.forged_cup,
        samples.accusing,
    ],
)
def test_space_plays_any_game_to_its_end_and_stops(script):
    watching = Watching(script())
    watching.press("space")
    for _ in watching.state.replay.moments:
        watching.wait(3 * PACE + 0.01)
    state = watching.state
    assert (state.step, state.is_playing, state.is_closed) == (state.replay.last, False, False)


@in_a_loop
async def test_a_demo_shows_each_game_to_its_end_and_then_closes():
    games, ends = [opened(samples.smallest()), opened(samples.withheld())], []
    app = ReplayApp([lambda _, game=game: game for game in games], pace=0)
    async with app.run_test(), asyncio.timeout(60):
        while app.return_code is None:
            if (state := getattr(app.screen, "state", None)) and state not in ends:
                ends.append(state)
            await asyncio.sleep(0.01)
    assert [(state.replay.game, state.step) for state in ends] == [
        (game, Replay(game).last) for game in games
    ]


@in_a_loop
async def test_a_click_does_what_its_key_does_and_a_wide_screen_has_the_log():
    app = ReplayApp([lambda _: opened(samples.smallest())])
    async with app.run_test(size=(130, 30)) as pilot, asyncio.timeout(60):
        while "Verdict" not in screen_text(app):
            await asyncio.sleep(0.01)
        await pilot.press("right")
        await pilot.click(offset=place_of(app, "call or cheat"))
        await pilot.pause()
        assert "loses a die" in screen_text(app) and "bids 1 two" in screen_text(app)
        await pilot.press("q")
    assert app.return_code == 0
