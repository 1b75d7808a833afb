"""A whole evening of real seats in memory and in virtual time."""

import heapq
import io
import random
from collections import defaultdict
from itertools import count

from msgspec.structs import replace

from protocol import events
from protocol.audit.evening import audit_evening
from protocol.evening.choosing import Stays
from protocol.evening.commands import BeReady, Play, obey
from protocol.evening.events import Between, Note, Scores
from protocol.evening.facts import Outset
from protocol.evening.identity import Identity, badge_for
from protocol.evening.record import export_evening
from protocol.evening.seat import EveningSeat, Manner, State
from protocol.games import house_rules
from protocol.journal import Saved
from protocol.limits import PROTOCOL_VERSION
from protocol.record import export
from protocol.seat.node import Node
from protocol.table import SignedTable, new_table
from tests.harness.room import make_keys, random_move

NEW_YEAR = 1_798_761_600


class Disk:
    """Saves that were not synced are kept apart, for a power cut to lose."""

    def __init__(self):
        self.kept = {}
        self.journals = defaultdict(Saved)
        self.results = {}
        self._synced = None

    def games(self):
        return list(self.kept.values())

    def journal(self, of):
        return Saved(list(self.journals[of].keep), list(self.journals[of].scratch))

    def save(self, output):
        if not (output.games or output.rows or output.results):
            return
        if output.must_sync:
            self._synced = None
        elif self._synced is None:
            rows = {of: (len(saved.keep), saved.scratch) for of, saved in self.journals.items()}
            self._synced = dict(self.kept), rows, dict(self.results)
        self.kept |= output.games
        for of, batch in output.rows:
            self.journals[of].add(batch)
        self.results |= output.results

    def lose_power(self):
        """Returns whether that lost anything."""
        if self._synced is None:
            return False
        (self.kept, rows, self.results), self._synced = self._synced, None
        for of, saved in self.journals.items():
            length, saved.scratch = rows.get(of, (0, []))
            del saved.keep[length:]
        return True


class Laptop:
    """One person's process and disk. `seat` is None while the process is dead."""

    def __init__(self, name, identity, key):
        self.name = name
        self.identity = identity
        self.key = key
        self.disk = Disk()
        self.seat = None
        self.seat_type = EveningSeat
        self.node_type = Node
        self.stays = Stays.AND_IS_ASKED
        self.is_attended = False
        self.skew = 0  # of its calendar
        self.refusal = None  # at the door
        self.host = None
        self.watch_from = None
        self.events = []
        self.prompt = None
        self.wake_at = None
        self.unread = None  # packets, while it sleeps

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def games(self):
        """Those that started, as this seat has scored them, in order."""
        return list(self.seat.standings.games.values())

    @property
    def notes(self):
        return [note.message for note in self.seen(Note)]

    @property
    def scores(self):
        return self.seen(Scores)[-1]

    @property
    def states(self):
        return {each.name: each.state for each in self.seen(Between)[-1].players}

    @property
    def errors(self):
        return [error.message for error in self.seen(events.Error)]


class Party:
    """Nothing happens but in `run` and `run_until`. Prompts are answered while `plays` is true."""

    LATENCY = 0.002

    def __init__(self, game, seats, *, seed=0, bots=(), version=PROTOCOL_VERSION, **rules):
        """`bots` are the names that the first person runs."""
        self.rng = random.Random(seed)
        self.now = 0.0
        self.plays = True
        self.cuts = []  # sets of names that reach nobody outside
        self.laptops = {}
        self._by_key = {}
        self._agenda = []
        self._order = count()
        names = [f"p{number}" for number in range(seats)]
        first = [self._add(name, names[0] if name in bots else "") for name in names]
        chosen = house_rules(game, {name: str(value) for name, value in rules.items()})
        table = new_table(chosen, [each.identity.entrant for each in first])
        table = replace(table, version=version)
        signatures = tuple(each.identity.first.sign_table(table) for each in first)
        self.outset = Outset(SignedTable(table, signatures))
        for laptop in first:
            self.at(0, self.start, laptop)

    def __getitem__(self, number):
        return self.laptops[f"p{number}"]

    def _add(self, name, run_by="", watches=False):
        keys = make_keys(self.rng)
        identity = Identity(name, run_by, keys, self.rng.randbytes(32))
        laptop = Laptop(name, None if watches else identity, identity.entrant.link_key)
        laptop.stays = Stays.ALWAYS_READY if run_by else Stays.AND_IS_ASKED
        laptop.name += "'" * (name in self.laptops)
        self.laptops[laptop.name] = self._by_key[laptop.key] = laptop
        return laptop

    def arrive(self, host, name=None, run_by="", watches=False):
        """A late guest or a spectator, who comes in by the door of `host`."""
        laptop = self._add(name or f"p{len(self.laptops)}", run_by, watches)
        laptop.host = host
        if watches:
            current = host.seat.current
            laptop.watch_from = (current.last if current.is_on else host.seat.standings.latest).id
        else:
            self.knock(laptop, host)
        if not laptop.refusal:
            self.at(self.now, self.start, laptop)
        return laptop

    def knock(self, laptop, host, is_back=False):
        identity = laptop.identity
        owner = host.identity.key if identity.run_by else None
        badge = badge_for(identity.entrant, identity.first, owner)
        laptop.refusal = host.seat.door.admit(badge, is_back)
        self.flush(host)

    def at(self, when, action, *arguments):
        heapq.heappush(self._agenda, (when, next(self._order), action, arguments))

    def start(self, laptop):
        if laptop.seat is None:
            manner = Manner(
                *(laptop.stays, lambda: NEW_YEAR + laptop.skew + self.now, laptop.is_attended),
                node_type=laptop.node_type,
                watch_from=laptop.watch_from,
            )
            given = (self.outset, laptop.identity, laptop.disk, manner, self.now)
            laptop.seat = laptop.seat_type(*given)
            laptop.seat.come_in_by((laptop.host.key,) if laptop.host else ())
            laptop.wake_at = laptop.prompt = laptop.unread = None
            self.flush(laptop)

    def kill(self, laptop):
        laptop.seat = None

    def leave(self, laptop, for_good=False):
        """As the program does between games: it says so, and stops once the others know."""
        seat = laptop.seat

        def stop_if_it_has_left():
            if laptop.seat is seat and seat.has_left:
                self.kill(laptop)
            elif laptop.seat is seat:
                self.at(self.now + 0.05, stop_if_it_has_left)

        seat.advance(self.now)
        seat.leave(for_good)
        self.flush(laptop)
        self.at(self.now, stop_if_it_has_left)

    def sleep(self, laptop, seconds):
        """As a shut lid or Ctrl-Z does. Its clock is read before what has queued up."""

        def wake(laptop, seat):
            if laptop.seat is seat:
                unread, laptop.unread, laptop.wake_at = laptop.unread, None, None
                self.flush(laptop)
                for sender, packet in unread:
                    self._arrive(sender, laptop, packet)

        if laptop.seat and laptop.unread is None:
            laptop.unread = []
            self.at(self.now + seconds, wake, laptop, laptop.seat)

    def do(self, laptop, command):
        if laptop.seat and laptop.unread is None:
            obey(laptop.seat, command, self.now)
            self.flush(laptop)

    def flush(self, laptop):
        output = laptop.seat.take(self.now)
        laptop.disk.save(output)
        self.deliver(laptop, output)

    def deliver(self, laptop, output):
        for key, packet in output.send:
            receiver = self.facing(laptop, key)
            for delay in (
                self.delays(laptop, receiver) if receiver and receiver is not laptop else ()
            ):
                self.at(self.now + delay, self._arrive, laptop, receiver, packet)
        seat = laptop.seat
        if seat and (laptop.wake_at is None or seat.wake_at < laptop.wake_at):
            laptop.wake_at = max(seat.wake_at, self.now) + 1e-9
            self.at(laptop.wake_at, self._wake, laptop, laptop.wake_at)
        for event in output.events:
            self.show(laptop, event)

    def facing(self, sender, key):
        return self._by_key.get(key)

    def delays(self, sender, receiver):
        if any((sender.name in cut) != (receiver.name in cut) for cut in self.cuts):
            return ()
        return (self.LATENCY,)

    def show(self, laptop, event):
        laptop.events.append(event)
        if isinstance(event, events.Prompt):
            laptop.prompt = event
            self.at(self.now, self._answer, laptop, event)
        elif isinstance(event, events.Closed | events.End):
            laptop.prompt = None

    def choose(self, laptop, prompt):
        return random_move(self.rng, laptop.seat.node.game.rules, prompt)

    def _answer(self, laptop, prompt):
        is_open = laptop.seat and laptop.seat.node and laptop.prompt is prompt
        if self.plays and is_open and (move := self.choose(laptop, prompt)):
            self.do(laptop, Play(prompt.id, move))

    def play(self):
        """Answers every prompt from now on, the open ones included."""
        self.plays = True
        for laptop in self.alive:
            if laptop.prompt:
                self.at(self.now, self._answer, laptop, laptop.prompt)

    def _wake(self, laptop, when):
        if laptop.seat and laptop.unread is None and laptop.wake_at == when:
            laptop.wake_at = None
            self.flush(laptop)

    def _arrive(self, sender, laptop, packet):
        if laptop.seat and laptop.unread is not None:
            laptop.unread.append((sender, packet))
        elif laptop.seat:
            laptop.seat.receive(sender.key, packet, self.now)
            self.flush(laptop)

    def step(self):
        when, _, action, arguments = heapq.heappop(self._agenda)
        self.now = max(self.now, when)
        action(*arguments)

    def run(self, seconds):
        until = self.now + seconds
        while self._agenda and self._agenda[0][0] <= until:
            self.step()
        self.now = until

    def run_until(self, condition, within=120):
        until = self.now + within
        while not condition():
            assert self.now < until, "the evening never got there"
            self.run(0.02)

    @property
    def alive(self):
        return [laptop for laptop in self.laptops.values() if laptop.seat]

    def run_to_between(self, games, among=None):
        """Until so many games have started and are over, and the next is being chosen."""

        def is_there(laptop):
            return laptop.seat.state is State.CHOOSING and len(laptop.games) == games

        self.run_until(lambda: all(map(is_there, among or self.alive)))
        self.run(0.1)

    def deal(self, *ready):
        """Readies them, or everyone, and runs until they have entered the next game."""
        ready = ready or [laptop for laptop in self.alive if laptop.identity]
        before = set(ready[0].seat.pool.games)
        for laptop in ready:
            self.do(laptop, BeReady())

        def has_entered(laptop):
            return laptop.seat.current.last and laptop.seat.current.last.id not in before

        self.run_until(lambda: all(map(has_entered, ready)))
        return sorted(ready[0].seat.current.last.keys)

    def files(self, laptop):
        """What `export --evening` writes: the evening's record, and the games' by name."""
        disk, seat = laptop.disk, laptop.seat
        started = [scored.game for scored in laptop.games]
        games = {
            f"{number}.rec": b"".join(export(game.signed, disk.journal(game.id)))
            for number, game in enumerate(started, 1)
        }
        listed = [(game.id, seat.archive.played[game.id].steps) for game in started]
        facts = disk.journal(self.outset.id).keep
        log = export_evening(self.outset, facts, listed, None, laptop.identity.pen)
        return b"".join(log), games

    def audit(self, laptop):
        return audited(*self.files(laptop))


def audited(log, games):
    openers = {name: lambda data=data: io.BytesIO(data) for name, data in games.items()}
    return audit_evening(io.BytesIO(log), openers)
