"""A key of the replay in a long game's last round, against the same key in its first."""

import time

from p2p.ui.past_game import OpenGame
from p2p.ui.replay import Replay
from p2p.ui.screen.replay_panels import draw_caption, draw_stage
from p2p.ui.screen.replay_state import ReplayState
from protocol.games.liars_dice.moves import Bluff
from tests.audit.script import Script
from tests.benchmarks.driver import best_of


def long_bidding():
    script = Script("liars-dice", 8, dice=10, out_of_turn="off")
    while not script.game.is_over:
        bidding = script.run_to("turn").referee.bidding
        script.step({bidding.turn: Bluff()} if bidding.standing else {})
        while script.referee.phase == "showdown" and not script.game.is_over:
            script.step()
    return script


def long_passing():
    script = Script("underground", 8, dice=10, rounds=200)
    while not script.game.is_over:
        script.step()
    return script


def key_seconds(replay, step, viewer):
    """To go to `step` and draw it, at 80 by 24."""
    state = ReplayState(time.monotonic, lambda work, then: None, viewer)
    state.begin(replay)

    def press():
        state.step = step - 1
        state.press("right")
        draw_stage(state, 80, 16), draw_caption(state, 78, 5)

    return best_of(20, press)


def measure():
    for script in (long_bidding(), long_passing()):
        found = script.audit()
        replay = Replay(OpenGame((), found, None, has_ended=True))
        for viewer, sight in ((None, "every cup"), (0, "one player")):
            first, last = (key_seconds(replay, replay.rounds[n] + 1, viewer) for n in (0, -1))
            yield (
                f"{found.game}, {len(replay.rounds)} rounds, {sight}: {last * 1000:.1f} ms "
                f"against {first * 1000:.1f} ms = {last / first:.2f}x"
            )
    yield "target: 1.5x at most"
