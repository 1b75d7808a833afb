"""One simulated game: bad weather and cheats, then a healed network on which it must end."""

from collections import Counter
from functools import partial
from math import inf
from random import Random

from protocol import events
from protocol.games.liars_dice.moves import Bid
from protocol.games.underground.events import PassPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.seat.node import Node
from tests.harness.room import Peer, Room, make_keys, random_move
from tests.sim.byzantine import Byzantine, Mischief
from tests.sim.leavers import SCHEMES, FalseKeys, Leaver
from tests.sim.promises import Broken, Wiretap, blocks_of, check_afterwards, find_fork, require
from tests.sim.stakes import check_stakes

STORM_SECONDS = 7
PAUSED_SECONDS = 7  # without a block, after which a table with no honest quorum counts as paused
STUCK_SECONDS = 40


class World(Room):
    def __init__(self, plan):
        self.plan = plan
        self.mischief = {
            signer: Mischief(Random(f"cheat {plan.seed} {signer}"), family, frozenset(plan.cheats))
            for signer, family in plan.cheats.items()
        }
        nodes = {signer: partial(Byzantine, each) for signer, each in self.mischief.items()}
        rng = Random(f"keys {plan.seed}")
        keys = [make_keys(rng) for _ in range(plan.seats)]
        for signer, family in plan.cheats.items():
            if family in SCHEMES:
                nodes[signer] = partial(Leaver, self.mischief[signer], self)
            if family == "false-key":
                keys[signer] = FalseKeys(**vars(keys[signer]))
        options = {"seed": plan.seed, "nodes": nodes, "keys": keys, "version": plan.version}
        super().__init__(plan.game, plan.seats, **options, **plan.rules)
        self.honest = [peer for peer in self.peers.values() if peer.signer not in plan.cheats]
        self.wiretap = Wiretap(self)
        self.tally = Counter()
        self.twins = {}  # by signer: a second process on the same keys, and whom it talks to
        self.cuts = []  # sets of pairs that cannot reach each other
        self.is_healed = False
        self.last_progress = 0.0
        self.furthest = 0
        self._crashes = {}  # by signer: how long it stays down after its next batch
        self._flat_at = {}  # by signer: the step in which its battery dies
        self._synced = {}  # by peer: what a power cut would leave of its journal, if not all
        self._loss = self.rng.choice([0.05, 0.2]) if plan.weather in ("lossy", "stormy") else 0
        self._latency = self.rng.choice([0.005, 0.02, 0.04])
        self.chooser = self._choose
        self._schedule()

    def _schedule(self):
        rng, plan = self.rng, self.plan
        everyone = list(self.peers)
        soon = partial(rng.uniform, 0, plan.seats * self._latency * 20)
        if plan.weather == "blackout":
            start = soon()
            for signer in everyone:  # they come back one by one, but all within `grace`
                rest = set(everyone) - {signer}
                self.at(start, self._cut, [{signer}, rest], rng.uniform(4.5, 6))
        if plan.weather == "stormy":
            for _ in range(rng.randrange(3)):
                side = set(rng.sample(everyone, rng.randint(1, max(1, plan.seats // 2))))
                rest = set(everyone) - side
                # Sometimes a third seat still reaches both sides.
                rest -= set(rng.sample(sorted(rest), rng.random() < 0.3))
                self.at(soon(), self._cut, [side, rest], rng.choice([0.5, 2, 4, 6]))
            for _ in range(rng.randrange(5)):
                downtime = rng.choice([0, 0, 0.3, 1.5, 4, None])
                self.at(soon(), self._crashes.__setitem__, rng.choice(everyone), downtime)
        if plan.weather == "flat":
            for signer in rng.sample(everyone, rng.randint(1, (plan.seats - 1) // 2)):
                self._flat_at[signer] = rng.randrange(4, 24)
        if rng.random() < (0.4 if plan.collects else 0.15):
            self.at(soon(), self._resign, rng.choice(list(self.peers.values())))
        for signer, family in plan.cheats.items():
            if family == "twins":
                others = [other for other in everyone if other != signer]
                side = set(rng.sample(others, max(1, len(others) // 2)))
                self.twins[signer] = (Peer(signer, self.peers[signer].keys, Node), side)
                self.at(0, self.start, self.twins[signer][0])
                if plan.weather == "stormy":
                    self.at(soon(), self._cut, [side, set(others) - side], 7)
        self.at(STORM_SECONDS, self._heal)

    def _cut(self, sides, seconds):
        if not self.is_healed:
            cut = {(a, b) for one in sides for a in one for two in sides if two != one for b in two}
            self.tally["partitions"] += 1
            self.cuts.append(cut)
            self.at(self.now + seconds, self.cuts.remove, cut)

    def _resign(self, peer):
        if peer.node:
            self.command(peer, "resign")

    def _heal(self):
        self.is_healed = True
        self._loss = 0
        self._crashes.clear()
        self.last_progress = self.now
        for twin, _ in self.twins.values():
            self.kill(twin)

    def thinking_time(self):
        is_baited = any(self.furthest in each.favoured for each in self.mischief.values())
        if is_baited and not self.rules.turn and self.rng.random() < 0.5:
            return 2 * self.rules.grace + 1  # longer than any wait but `turn`
        return self.rng.choice([0, 0, 0, 0.05, 0.2])

    def _choose(self, peer, prompt):
        if self.rules.turn and self.rng.random() < 0.01:
            return None
        if self.plan.collects and self.rng.random() < 0.9:
            return self._collect(prompt)
        if "bid" in prompt.moves and prompt.bid and self.rng.random() < 0.3:
            return Bid(*self.rng.choice(prompt.raises))  # a raise is what overlaps the next step
        return random_move(self.rng, self.rules, prompt)

    def hand_of(self, seat):
        """As that seat knows it, if it is running."""
        nodes = (peer.node for peer in self.alive if peer.node.start)
        return next((node._player.hand for node in nodes if node.start.seat == seat), None)

    def collected_by(self, seat):
        hand = self.hand_of(seat)
        return max(hand.dice, key=hand.dice.count, default=1) if hand else 1

    def _collect(self, prompt):
        """Everyone helps their neighbour, so that a few rounds are enough for a win."""
        best = max(prompt.dice, key=prompt.dice.count, default=0)
        odd = [die for die in prompt.dice if die != best]
        if isinstance(prompt, PassPrompt):
            wanted = self.collected_by(prompt.to)
            cup = sorted(odd or prompt.dice, key=lambda die: die != wanted)
            return Pass(tuple(cup[: min(max(1, len(prompt.dice) - 4), prompt.limit)]))
        return Reroll(tuple(odd), "empty-cup" if prompt.empty_cup else None)

    def start(self, peer):
        if not peer.node:
            self._synced.pop(peer, None)  # opening a store syncs it
            super().start(peer)

    def flush(self, peer):
        batch = peer.node.take()
        if peer.node.game.position.step >= self._flat_at.get(peer.signer, inf):
            del self._flat_at[peer.signer]
            self._crashes[peer.signer] = None
        if peer.signer in self._crashes and (batch.keep or batch.scratch) and batch.send:
            self._crash(peer, batch, self._crashes.pop(peer.signer))
            return
        self._save(peer, batch)
        self.deliver(peer, batch)
        if peer.signer not in self.mischief:
            self.wiretap.watch(peer)
            if peer.node.game.position.step > self.furthest:
                self.furthest, self.last_progress = peer.node.game.position.step, self.now
        if peer.node.done and not peer.node.end:
            self.kill(peer)

    def _save(self, peer, batch):
        if batch.keep or batch.scratch:
            if batch.must_sync:
                self._synced.pop(peer, None)
            elif peer not in self._synced:
                self._synced[peer] = len(peer.saved.keep), peer.saved.scratch
        peer.saved.add(batch)

    def _cut_power(self, peer):
        kept, peer.saved.scratch = self._synced.pop(peer)
        del peer.saved.keep[kept:]
        self.tally["power cuts that lost rows"] += 1

    def _crash(self, peer, batch, downtime):
        """Dies before saving, or after saving and any number of the sends, or loses power."""
        self.tally["crashes"] += 1
        if self.rng.random() < 0.75:
            self._save(peer, batch)
            del batch.send[self.rng.randint(0, len(batch.send)) :]
            batch.events.clear()
            self.deliver(peer, batch)
        self.kill(peer)
        if peer in self._synced and self.rng.random() < 0.7:
            self._cut_power(peer)
        if downtime is not None:
            self.at(self.now + downtime, self.start, peer)

    def deliver(self, peer, batch):
        sends, batch.send = batch.send, []
        if sends and peer.signer not in self.mischief:
            self.wiretap.listen(peer, sends)
        for receiver, packet in sends:
            target = self._facing(receiver, peer.signer)
            if self._facing(peer.signer, receiver) is peer:
                for delay in self._delays(peer.signer, receiver):
                    self.at(self.now + delay, self._arrive, peer.signer, target, packet)
        super().deliver(peer, batch)

    def _facing(self, signer, other):
        twin, side = self.twins.get(signer, (None, ()))
        return twin if other in side and not self.is_healed else self.peers[signer]

    def _delays(self, sender, receiver):
        if self.cuts and any((sender, receiver) in cut for cut in self.cuts):
            return []
        roll = self.rng.random()
        delay = self._latency * (0.25 + self.rng.random())
        if roll < self._loss:
            return []
        if roll > 1 - self._loss / 4:
            late = self.rng.random() * 2
            return [delay, late] if self.rng.random() < 0.5 else [late]
        return [delay]

    def show(self, peer, event):
        super().show(peer, event)
        if isinstance(event, events.Error) and "too late" not in event.message:
            require(peer.signer in self.mischief, "P6", f"a legal move was refused: {event}")
        if isinstance(event, events.Closed) and event.why == "timed-out" and not self.rules.turn:
            is_fair = self.plan.weather == "calm" and len(self.plan.cheats) <= 1
            require(not is_fair or peer.signer in self.mischief, "P6", "a turn was cut short")
        is_knocked_out = isinstance(event, events.Out) and event.seat == peer.node.start.seat
        if is_knocked_out and self.rng.random() < 0.3:
            self.at(self.now + self.rng.random() / 4, self._resign, peer)

    def _next(self):
        arguments = self._agenda[0][3]
        try:
            super()._next()
        except Broken:
            raise
        except Exception:
            # A cheat may confuse its own program. It is then one more seat that has died.
            peer = next((each for each in arguments if isinstance(each, Peer)), None)
            if peer is None or peer.signer not in self.mischief:
                raise
            self.tally["cheats that broke themselves"] += 1
            self.kill(peer)

    def _has_ended(self):
        running = [peer.node for peer in self.honest if peer.node]
        return all(node.end for node in running) and (running or self.is_healed)

    def _furthest_members(self):
        nodes = [peer.node for peer in self.honest if peer.node]
        return max((node.game.position for node in nodes), key=lambda at: at.step).members

    def _run_until_idle(self, seconds):
        while not self._has_ended():
            if self.is_healed and self.now > self.last_progress + seconds:
                return False
            self.run(0.05)
        return True

    def _must_end(self, willing):
        """Whether it ended. It may fail to only for want of a quorum, or after a fork."""
        if self._run_until_idle(PAUSED_SECONDS):
            return True
        while not find_fork(self):
            members, present = self._furthest_members(), willing()
            can_lead = any(peer.signer in members.players for peer in self.honest if peer.node)
            if not (members.is_quorum(present) and can_lead):
                break
            require(self.now < self.last_progress + STUCK_SECONDS, "P6", "the table is stuck")
            if self._run_until_idle(self.now - self.last_progress + 2):
                return True
        return False

    def _able_to_vote(self):
        """A cheat that has tied its own hands in this step is as good as gone."""
        liars = {s for s, each in self.mischief.items() if self.furthest in each.lied_in}
        return {peer.signer for peer in self.alive} - liars

    def play_out(self):
        """Returns how the game came out: ended, forked or paused."""
        self.run(0)
        ended = self._must_end(lambda: [peer.signer for peer in self.honest if peer.node])
        if not find_fork(self) and (not ended or not any(peer.node for peer in self.honest)):
            # No honest quorum is left. The pause must lift by itself when everyone is back.
            self.tally["pauses lifted"] += 1
            self.last_progress = self.now
            for each in self.mischief.values():
                each.active = False
            for peer in self.peers.values():
                self.at(self.now, self.start, peer)
            self.run(0)
            ended = self._must_end(self._able_to_vote)
        require(ended or self.plan.cheats, "P6", "a table of honest seats stayed paused")
        furthest, verdict = check_afterwards(self)
        if verdict and verdict.result and self.plan.version >= 3:
            check_stakes(self, verdict, blocks_of(furthest))
        for each in self.mischief.values():
            self.tally.update(each.used)
        return "forked" if find_fork(self) else "ended" if ended else "paused"
