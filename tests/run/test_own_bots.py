"""What a player can ask of their own bots during a game."""

import asyncio

from msgspec.structs import replace

from p2p.bots.seat import BotSeat
from p2p.frontend import Hold, Hurry
from p2p.net.addresses import LOOPBACK
from p2p.net.loop import run
from p2p.peer.hub import FrontEndHub
from p2p.peer.launcher import SeatLauncher
from p2p.store.database import Store
from p2p.store.home import Home
from p2p.store.saved import OwnBots, SavedSeat
from protocol import events
from protocol.games import house_rules
from tests.harness.processes import PATIENCE


class Reader(BotSeat):
    """Holds the game from its start for longer than any clock allows, then plays and hurries."""

    def __init__(self, hold_seconds):
        super().__init__("easy", 0)
        self.hold_seconds, self.seen, self.while_held = hold_seconds, [], []
        self._started = asyncio.Event()

    def show(self, event):
        self.seen.append(event)
        if isinstance(event, events.Start):
            self._started.set()
        super().show(event)

    async def run(self, submit):
        await self._started.wait()
        submit(Hold(True))
        await asyncio.sleep(self.hold_seconds)
        self.while_held = list(self.seen)
        submit(Hold(False))
        submit(Hurry())
        await super().run(submit)


def play(folder, reader, pace, **rules):
    seat = replace(SavedSeat.new("Ann"), bots=OwnBots(("Pip", "Moss"), "easy", pace))
    hub, chosen = FrontEndHub(reader), house_rules("liars-dice", {"dice": "1", **rules})
    with Store(folder / "seat", seat, durable=False) as store:
        runner = SeatLauncher(Home(folder), store, hub, LOOPBACK)
        assert run(asyncio.wait_for(hub.run(lambda: runner.open(chosen, 3)), PATIENCE)).finished


def test_while_held_no_bot_moves_no_time_runs_out_and_nobody_is_voted_out(tmp_path):
    reader = Reader(hold_seconds=3.5)
    play(tmp_path, reader, pace=3600, turn="1", grace="2")
    moved = (events.RoundEvent, events.Closed, events.Out)
    assert [event for event in reader.while_held if isinstance(event, moved)] == []
    outs = {event.reason for event in reader.seen if isinstance(event, events.Out)}
    assert outs == {"no-dice-left"}


def test_hurried_bots_finish_a_game_that_would_take_them_hours(tmp_path):
    reader = Reader(hold_seconds=0)
    play(tmp_path, reader, pace=3600, turn="0")
    assert any(isinstance(event, events.End) for event in reader.seen)
