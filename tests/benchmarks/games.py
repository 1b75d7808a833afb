"""Whole games between normal bots, in memory, for the benchmarks that need a usual game."""

from p2p.bots.levels import strategy_for
from protocol import events
from tests.harness.room import Room


class BotRoom(Room):
    def __init__(self, game, seats, seed=0):
        super().__init__(game, seats, seed=seed)
        self.bots = {}
        self.chooser = lambda peer, prompt: self.bots[peer].answer(prompt)
        self.bytes_sent = 0

    def show(self, peer, event):
        if isinstance(event, events.Start):
            self.bots[peer] = strategy_for("normal", event, self.rng)
        elif peer in self.bots:
            self.bots[peer].see(event)
        super().show(peer, event)

    def send(self, sender, receiver, packet):
        self.bytes_sent += len(packet)
        super().send(sender, receiver, packet)
