"""A table of real nodes in memory and in virtual time, over a network that the test controls."""

import heapq
import io
import random
from itertools import count

from msgspec.structs import replace

from protocol import events
from protocol.audit import audit
from protocol.games import game_named, house_rules
from protocol.games.liars_dice.events import BidPrompt
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.underground.events import PassPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.journal import Saved
from protocol.limits import PROTOCOL_VERSION
from protocol.log.messages import read_item, read_packet
from protocol.record import export
from protocol.seat.node import Node
from protocol.table import Keys, SignedTable, new_table

NAMES = [f"p{number}" for number in range(16)]


def make_keys(rng):
    return Keys(rng.randbytes(32), rng.randbytes(32), rng.randbytes(32))


def make_table(rules, keys, names=NAMES, version=PROTOCOL_VERSION):
    table = new_table(rules, [each.entrant(name) for each, name in zip(keys, names, strict=False)])
    table = replace(table, version=version)
    if version == 1:
        listed = game_named(rules.game).rules(dict(rules.changed), version).settings
        table = replace(table, settings=listed)
    return SignedTable(table, tuple(each.sign_table(table) for each in keys))


def items_in(packet):
    return [read_item(data) for data in read_packet(packet).items]


def random_move(rng, rules, prompt):
    """Any legal answer, or None to let an out-of-turn prompt go by."""
    if not prompt.turn:
        return Bluff() if rng.random() < 0.1 else None
    if isinstance(prompt, BidPrompt):
        kind = rng.choice(prompt.moves)
        if kind != "bid":
            return Bluff() if kind == "bluff" else SpotOn()
        amount, face = rng.choice(prompt.raises)
        return Bid(min(amount + (rng.random() < 0.25), prompt.total), face)
    best = max(prompt.dice, key=prompt.dice.count, default=0)
    odd = [die for die in prompt.dice if die != best]
    dice = odd if rng.random() < 0.6 else rng.sample(prompt.dice, len(prompt.dice))
    if isinstance(prompt, PassPrompt):
        return Pass(tuple(dice[: rng.choice([0, 1, 1, prompt.limit, prompt.limit])]))
    if prompt.empty_cup and rng.random() < 0.4:
        return Reroll(tuple(dice), "empty-cup")
    if prompt.accusable and rng.random() < 0.15:
        return Reroll(tuple(dice), "no-dice", rng.choice(prompt.accusable))
    return Reroll(tuple(dice))


class Peer:
    """One seat's process and disk. `node` is None while the process is dead."""

    def __init__(self, signer, keys, node_type):
        self.signer = signer
        self.keys = keys
        self.node_type = node_type
        self.node = None
        self.saved = Saved()
        self.events = []
        self.prompt = None
        self.wake_at = None

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def seat(self):
        return self.seen(events.Start)[0].seat

    @property
    def end(self):
        return next(iter(self.seen(events.End)), None)


class Room:
    """Peers are indexed by signer. Nothing happens but in `run`, `run_until` and their kin.

    `chooser(peer, prompt)` answers prompts; with None, or if it returns None, a prompt stays open.
    `link(sender, receiver, packet)` gives the delays after which a packet arrives: none to lose it.
    """

    LATENCY = 0.001

    def __init__(
        self,
        game,
        seats,
        *,
        seed=0,
        nodes=None,
        names=NAMES,
        keys=None,
        version=PROTOCOL_VERSION,
        **rules,
    ):
        self.rng = random.Random(seed)
        chosen = {name.replace("_", "-"): str(value) for name, value in rules.items()}
        self.rules = house_rules(game, chosen)
        keys = keys or [make_keys(self.rng) for _ in range(seats)]
        self.signed = make_table(self.rules, keys, names, version)
        self.peers = {s: Peer(s, keys[s], (nodes or {}).get(s, Node)) for s in range(seats)}
        self.now = 0.0
        self.chooser = None
        self.link = lambda sender, receiver, packet: [self.LATENCY]
        self._agenda = []
        self._order = count()
        for peer in self.peers.values():
            self.at(0, self.start, peer)

    def at(self, when, action, *arguments):
        heapq.heappush(self._agenda, (when, next(self._order), action, arguments))

    def start(self, peer):
        """Starts or restarts a peer's process."""
        saved = Saved(list(peer.saved.keep), list(peer.saved.scratch))
        peer.node = peer.node_type(self.signed.table, peer.keys, self.now, saved)
        peer.wake_at = peer.prompt = None
        self.flush(peer)

    def kill(self, peer):
        peer.node = None

    def add_spectator(self, narrate=False):
        peer = Peer(16 + len(self.peers), None, lambda *given: Node(*given, narrate=narrate))
        self.peers[peer.signer] = peer
        self.at(self.now, self.start, peer)
        return peer

    def flush(self, peer):
        batch = peer.node.take()
        peer.saved.add(batch)
        self.deliver(peer, batch)

    def deliver(self, peer, batch):
        for receiver, packet in batch.send:
            self.send(peer.signer, receiver, packet)
        for event in batch.events:
            self.show(peer, event)
        if peer.wake_at is None or peer.node.wake_at < peer.wake_at:
            peer.wake_at = peer.node.wake_at
            self.at(peer.wake_at, self._wake, peer, peer.node, peer.wake_at)

    def send(self, sender, receiver, packet):
        for delay in self.link(sender, receiver, packet):
            self.at(self.now + delay, self._arrive, sender, self.peers[receiver], packet)

    def show(self, peer, event):
        peer.events.append(event)
        if isinstance(event, events.Prompt):
            peer.prompt = event
            self.at(self.now + self.thinking_time(), self._answer, peer, event)
        elif isinstance(event, events.Closed):
            peer.prompt = None

    def thinking_time(self):
        return 0.0

    def _answer(self, peer, prompt):
        is_open = peer.node and peer.prompt is prompt
        if is_open and self.chooser and (move := self.chooser(peer, prompt)):
            self.play(peer, move)

    def _wake(self, peer, node, when):
        if peer.node is node and peer.wake_at == when:
            peer.wake_at = None
            node.tick(self.now)
            self.flush(peer)

    def _arrive(self, sender, peer, packet):
        if peer.node:
            peer.node.receive(sender, packet, self.now)
            self.flush(peer)

    def command(self, peer, name, *arguments):
        getattr(peer.node, name)(*arguments, self.now)
        self.flush(peer)

    def play(self, peer, move):
        self.command(peer, "play", peer.prompt.id, move)

    def autoplay(self, chooser=None):
        """From now on, answers every prompt, the open ones included."""
        self.chooser = chooser or (lambda peer, prompt: random_move(self.rng, self.rules, prompt))
        for peer in self.peers.values():
            if peer.prompt:
                self.at(self.now, self._answer, peer, peer.prompt)

    def run(self, seconds):
        until = self.now + seconds
        while self._agenda and self._agenda[0][0] <= until:
            self._next()
        self.now = until

    def run_until(self, condition, within=300):
        until = self.now + within
        while not condition():
            assert self._agenda and self.now < until, "the table never got there"
            self._next()

    def _next(self):
        when, _, action, arguments = heapq.heappop(self._agenda)
        self.now = max(self.now, when)
        action(*arguments)

    def run_to(self, phase):
        """Until every running peer is at the start of such a step."""
        self.run_until(
            lambda: (
                all(peer.node and peer.node.game.referee.phase == phase for peer in self.alive)
                and bool(self.alive)
            )
        )

    def finish(self, within=3000):
        """Plays on until every running peer has seen the end. Returns the first one's `End`."""
        if self.chooser is None:
            self.autoplay()
        self.run_until(lambda: self.alive and all(p.node.end for p in self.alive), within)
        return self.alive[0].node.end

    @property
    def alive(self):
        return [peer for peer in self.peers.values() if peer.node]

    def seat(self, number):
        """The peer in this seat of the play order."""
        return self.peers[self.alive[0].node.game.signers[number]]

    def record(self, peer, with_secret=False):
        return b"".join(export(self.signed, peer.saved, peer.keys if with_secret else None))

    def audit(self, *peers):
        return audit(*(io.BytesIO(self.record(peer)) for peer in peers or self.alive[:1]))
