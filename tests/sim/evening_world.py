"""One simulated evening: people, weather and cheats, and then a calm in which all must agree."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from random import Random

from protocol import events
from protocol.evening import commands
from protocol.evening.events import Between, Break, Scores
from protocol.evening.people import Place
from protocol.evening.state import Phase
from tests.harness.party import Party
from tests.sim import evening_promises as promises
from tests.sim.byzantine import Byzantine, Mischief
from tests.sim.evening_cheats import CrookedSeat, Vanishing
from tests.sim.promises import Broken, require

STORM_SECONDS = 9
STUCK_SECONDS = 60
CHEATS = ("game", "ballots", "evening", "evening", "forge-and-vanish", "forge-and-vanish")


@dataclass(frozen=True)
class EveningPlan:
    seed: int
    seats: int
    games: int
    weather: str
    cheats: dict  # name: its family of tricks


def evening_plan(seed):
    rng = Random(f"evening {seed}")
    seats = rng.choice([2] * 6 + [3] * 11 + [4, 4, 5])
    weather = rng.choice(["calm", "calm", "lossy", "stormy", "stormy"])
    how_many = min(rng.choice([0, 0, 0, 1, 1, 1, 1, 2]), seats - 1)
    cheats = {f"p{number}": rng.choice(CHEATS) for number in rng.sample(range(seats), how_many)}
    return EveningPlan(seed, seats, rng.choice([2, 2, 2, 2, 3]), weather, cheats)


def short_game(rng, has_secrets=False):
    game = "underground" if has_secrets else rng.choice(["liars-dice", "dudo", "underground"])
    rules = {"rounds": 1, "two-seats": "on"} if game == "underground" else {"dice": 1}
    # Nearly every game of one round is drawn, so such a match would never end.
    wins = 1 if game == "underground" else rng.choice([1] * 7 + [2])
    rules |= {"grace": 2, "turn": 2, "stake": rng.choice([0, 7, 24]), "wins": wins}
    return game, rules


class EveningWorld(Party):
    def __init__(self, plan):
        self.plan = plan
        self._forges = "forge-and-vanish" in plan.cheats.values()
        game, rules = short_game(Random(plan.seed), self._forges)
        super().__init__(
            game, plan.seats, seed=plan.seed, version=2 if self._forges else 3, **rules
        )
        self.tally = Counter()
        self.is_calm = False
        self.went_on = False  # some honest people chose to fork the evening
        self.mischief = {}
        self.shown_offers = {}  # by name: the rules to which it last said yes
        self._crashes = {}
        self._in_burst = set()
        self._loss = 0 if plan.weather == "calm" else self.rng.choice([0.02, 0.1])
        for name, family in plan.cheats.items():
            self._corrupt(self.laptops[name], family)
        self._schedule()

    @property
    def honest(self):
        return [each for each in self.laptops.values() if each.name not in self.plan.cheats]

    def _corrupt(self, laptop, family):
        signers = frozenset(int(name[1:]) for name in self.plan.cheats)
        mischief = Mischief(Random(f"{self.plan.seed} {laptop.name}"), family, signers)
        self.mischief[laptop.name] = mischief
        if family == "evening":
            laptop.seat_type = partial(CrookedSeat, mischief)
        else:
            node = Vanishing if family == "forge-and-vanish" else Byzantine
            laptop.node_type = partial(node, mischief)

    def _schedule(self):
        rng, soon = self.rng, partial(self.rng.uniform, 0, 0.35 * self.plan.games)
        happenings = [self._late_guest, self._late_guest, self._leave, self._take_break]
        happenings += [self._spectator, self._sleep, self._resign, self._turn_away]
        for happening in rng.sample(happenings, rng.randrange(4)):
            self.at(soon(), happening)
        if self.plan.weather == "stormy":
            for trouble in rng.choices([self._split, self._crash_someone], k=rng.randint(1, 2)):
                self.at(soon(), trouble)
        self.at(STORM_SECONDS, self._calm_down)

    def _somebody(self):
        players = [each for each in self.alive if each.identity and each.seat.log.me]
        return self.rng.choice(players) if players and not self.is_calm else None

    def _late_guest(self):
        if host := self._somebody():
            self.tally["late guests"] += 1
            self.arrive(host)

    def _spectator(self):
        if (host := self._somebody()) and host in self.honest:
            self.arrive(host, watches=True)

    def _leave(self):
        if laptop := self._somebody():
            self.tally["leaves"] += 1
            if not laptop.seat.is_in_a_game:
                laptop.seat.leave(for_good=self.rng.random() < 0.5)
            self.at(self.now + 0.2, self._stop_for, laptop, self.rng.choice([0.3, 3]))

    def _resign(self):
        if laptop := self._somebody():
            self.tally["leaves"] += 1
            self.do(laptop, commands.Resign())
            self.at(self.now + 0.5, self._stop_for, laptop, 1)

    def _stop_for(self, laptop, seconds):
        self.kill(laptop)
        self.at(self.now + seconds, self.start, laptop)

    def _take_break(self):
        if laptop := self._somebody():
            self.tally["breaks"] += 1
            self.do(laptop, commands.TakeBreak())
            if self.rng.random() < 0.5:
                self._stop_for(laptop, self.rng.choice([0.3, 3]))

    def _sleep(self):
        if laptop := self._somebody():
            self.tally["sleeps"] += 1
            self.sleep(laptop, self.rng.choice([0.8, 3]))

    def _turn_away(self):
        if (laptop := self._somebody()) and self.plan.cheats:
            self.do(laptop, commands.TurnAway(self.rng.choice(list(self.plan.cheats))))

    def _split(self):
        names = list(self.laptops)
        cut = set(self.rng.sample(names, self.rng.randint(1, max(1, len(names) // 2))))
        self.tally["splits"] += 1
        self.cuts.append(cut)
        self.at(self.now + self.rng.choice([0.5, 2, 4.5]), self.cuts.remove, cut)

    def _crash_someone(self):
        if laptop := self._somebody():
            self._crashes[laptop] = self.rng.choice([0, 0.3, 3.5])

    def delays(self, sender, receiver):
        roll = self.rng.random()
        if roll < self._loss or (self.cuts and not super().delays(sender, receiver)):
            return ()
        return (0.002 + 0.006 * roll,) if roll < 1 - self._loss / 4 else (0.005, roll / 2)

    def _arrive(self, sender, laptop, packet):
        """As in a real process, packets that come close together are answered together."""
        if laptop.seat is None or laptop.unread is not None:
            return super()._arrive(sender, laptop, packet)
        laptop.seat.receive(sender.key, packet, self.now)
        if laptop not in self._in_burst:
            self._in_burst.add(laptop)
            self.at(self.now + 0.005, self._end_burst, laptop)

    def _end_burst(self, laptop):
        self._in_burst.remove(laptop)
        if laptop.seat and laptop.unread is None:
            self.flush(laptop)

    def flush(self, laptop):
        output = laptop.seat.take(self.now)
        if laptop in self._crashes and output.rows and output.send:
            self.tally["crashes"] += 1
            if self.rng.random() < 0.75:  # after the save, and any number of the sends
                laptop.disk.save(output)
                del output.send[self.rng.randint(0, len(output.send)) :]
                output.events.clear()
                self.deliver(laptop, output)
            return self._stop_for(laptop, self._crashes.pop(laptop))
        if output.rows and laptop.name not in self.mischief:
            promises.check_secrecy(laptop, output)
        laptop.disk.save(output)
        self.deliver(laptop, output)
        if laptop.seat and getattr(laptop.seat.node, "has_vanished", False):
            self.kill(laptop)

    def step(self):
        arguments = self._agenda[0][3]
        try:
            super().step()
        except Broken:
            raise
        except Exception:
            # A cheat may confuse its own program. It is then one more seat that has died.
            laptops = [each for each in arguments if hasattr(each, "disk")]
            if not laptops or laptops[-1].name not in self.mischief:
                raise
            self.tally["cheats that broke themselves"] += 1
            self.kill(laptops[-1])

    def show(self, laptop, event):
        super().show(laptop, event)
        if isinstance(event, Between) and laptop.identity:
            if laptop.states.get(laptop.name) == "choosing":
                self.at(self.now + self.rng.choice([0, 0, 0.05]), self._choose_next, laptop, event)
        elif isinstance(event, Break) and event.seconds and event.name == laptop.name:
            self.at(self.now + self.rng.choice([0.2, 1]), self.do, laptop, commands.Back())
        elif isinstance(event, Scores):
            require(sum(event.chips) == 0, "chips", f"they do not sum to zero: {event}")
            is_friend = self._forges and laptop.name == self.friend
            if event.owing and laptop.identity and (is_friend or self.rng.random() < 0.15):
                self.tally["votes to count"] += 1
                self.at(self.now, self._count, laptop)
        elif isinstance(event, events.Start) and laptop.name not in self.mischief:
            promises.check_consent(self, laptop, event)

    @property
    def friend(self):
        """Whom a forger favours. It runs the honest program, and asks for every win to count."""
        return self.honest[0].name

    def _count(self, laptop):
        if laptop.seat:
            laptop.agreed = getattr(laptop, "agreed", set()) | set(laptop.evening.results.open)
            self.do(laptop, commands.CountWin())

    def _choose_next(self, laptop, offer):
        if not laptop.seat or self.is_calm or len(laptop.evening.tables) >= self.plan.games:
            return
        roll, yes = self.rng.random(), self.shown_offers.setdefault(laptop.name, [])
        if roll < 0.15 and not offer.proposer:
            self.tally["proposals"] += 1
            game, rules = short_game(self.rng, self._forges)
            yes.append((game, str(rules["stake"])))
            self.do(laptop, commands.Proposal(game, rules))
        elif roll < 0.22:
            self.tally["sit-outs"] += 1
            self.do(laptop, commands.SitOneOut())
            self.at(self.now + 0.1, self._choose_next, laptop, offer)
        else:
            yes.append((offer.game, offer.rules["stake"]))
            self.do(laptop, commands.BeReady(offer.offer))

    def _calm_down(self):
        if not self.is_calm:
            self.is_calm, self._loss = True, 0
            self._crashes.clear()
            for mischief in self.mischief.values():
                mischief.active = False

    def _present(self):
        """The honest who can still be part of the evening, running or not."""
        return [each for each in self.honest if not (each.seat and each.seat.attendance.refusal)]

    def _is_settled(self):
        seats = [each.seat for each in self._present()]
        if not all(seats) or any(each.unread is not None for each in self._present()):
            return False
        return len({seat.evening.position.parent for seat in seats}) <= 1 and all(
            seat.evening.phase is Phase.CHOOSING
            and not (seat.node and not seat.node.end)
            and not (seat.evening.in_match and not seat.evening.is_short)
            and (seat.evening.is_short or not seat.evening.all_answered)  # or a deal awaits a break
            and (not seat.wishes or (seat.log.is_member and not seat.wishes.unsupplied()))
            and not (seat.wishes and seat.wishes.leave)
            for seat in seats
        )

    def _give_up_waiting(self):
        """What people do about a table that is going nowhere: its break, game, and quorum."""
        present = {each.name for each in self._present()}
        for laptop in self.honest:
            if laptop.seat and laptop.identity and laptop.seat.log.me:
                # The asker may have been asleep when it first meant to end the break.
                rest = laptop.seat.memos.rest
                if rest and (rest.asker.name == laptop.name or rest.asker.name not in present):
                    self.do(laptop, commands.Back())
                self.went_on |= laptop.seat.log.is_paused(laptop.seat.now)
                self.do(laptop, commands.GiveUp())

    def _settle(self):
        began, patience = self.now, 4
        while not self._is_settled():
            self.run(0.1)
            if promises.forked(self):
                return False
            if self.now > began + patience:
                patience += 4
                for laptop in self.honest:  # whoever let them in may be the one who has gone
                    if laptop.seat and laptop.host:
                        laptop.seat.hosts = [each.key for each in self.honest if each.identity]
                self._give_up_waiting()
            if self.now > began + STUCK_SECONDS:
                require(self.plan.cheats, "P6", "an evening of honest people is stuck")
                require(not self._honest_have_a_quorum(), "P6", "an honest quorum is stuck")
                return False
        return True

    def _honest_have_a_quorum(self):
        evening = max((each.evening for each in self.honest), key=lambda e: e.position.step)
        members = [each.name for each in evening.people.signers if each.place is Place.MEMBER]
        return 2 * len(set(members) - self.plan.cheats.keys()) > len(members)

    def play_out(self):
        """Returns how the evening came out: settled, forked or stalled."""
        self.run(0.35 * self.plan.games)
        while not self.is_calm:
            self.run(0.1)
            games = max((len(each.evening.results.games) for each in self.alive), default=0)
            if games >= self.plan.games and not self.cuts:
                self._calm_down()
        is_settled = self._settle()
        hosts = [each for each in self._present() if each.identity]
        if is_settled and hosts:
            self.arrive(self.rng.choice(hosts), watches=True)
            self.run(0)
            is_settled = self._settle()
        self.run(0.15)
        # Answers that a stalled step held up may have just dealt a game, which must end too.
        while is_settled and not self._is_settled():
            is_settled = self._settle()
            self.run(0.15)
        fork = promises.check_one_table(self)
        if is_settled and hosts and not fork:
            promises.check_scores(self, self._present())
        for mischief in self.mischief.values():
            self.tally.update(mischief.used)
        self.tally["games"] = max(each.disk.games for each in self.honest)
        self.tally["went on without a quorum"] = self.went_on
        return "forked" if fork else "settled" if is_settled else "stalled"
