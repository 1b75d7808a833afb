"""One simulated evening: a story, weather and cheats, and then a calm in which all must agree.

In the calm the honest only resume, end their breaks and play. Nobody gives anything up, unless
there is a cheat to give up on.
"""

from collections import Counter, defaultdict
from functools import partial
from random import Random

from protocol import events
from protocol.evening import commands
from protocol.evening.events import Between, Break, Missed, Scores
from tests.harness.party import Party
from tests.sim import evening_promises as promises
from tests.sim import evening_stories as stories
from tests.sim.byzantine import Byzantine, Mischief
from tests.sim.evening_cheats import CrookedSeat, Withholding
from tests.sim.evening_plan import short_game
from tests.sim.promises import Broken, require

TOGETHER_SECONDS = 10  # from the healing, or from the end of the last game that was on
STUCK_SECONDS = 90
MOST_GAMES = 3  # after which people stop saying that they are ready


class EveningWorld(Party):
    def __init__(self, plan):
        self.plan = plan
        bots = [f"p{number}" for number in range(plan.people, plan.people + plan.bots)]
        super().__init__(
            plan.game, plan.people + plan.bots, seed=plan.seed, bots=bots, **plan.rules
        )
        self.tally = Counter()
        self.cheats = dict(plan.cheats)
        self.mischief = {}
        self.answers = True  # whether people answer an offer; `answerers` do so anyway
        self.answerers = set()
        self.gives_up = self.rng.choice([0, 0.5])  # the chance that one who is kept waiting does
        self.unheard = set()  # names whose packets reach only each other
        self.twin = None
        self.is_calm = False
        self.gave_up_together = []
        self.walked_out = None, ""  # of which game, and who, for longer than `grace`
        self.troubled = set()  # names that have been dead, asleep or cut off
        first = (plan.game, plan.rules["stake"], plan.rules["wins"])
        self.agreed = defaultdict(set, {name: {first} for name in self.laptops})
        self.secrets, self.followers, self.heads = {}, {}, defaultdict(set)
        self._owners = {self.laptops[name]: self[0] for name in bots}
        self._is_choosing = {}  # by laptop: whether its last word was `between`, and not `start`
        self._crashes = {}
        self._in_burst = set()
        self._loss = 0 if plan.weather == "calm" else self.rng.choice([0.02, 0.1])
        for laptop in self.people:
            laptop.is_attended = self.rng.random() < 0.3
            laptop.skew = self.rng.choice([0, 0, 3600, -(10**8)])
        for name, family in plan.cheats.items():
            self._corrupt(self.laptops[name], family)
        self._schedule()

    @property
    def people(self):
        return [
            each for each in self.laptops.values() if each.identity and each not in self._owners
        ]

    def owner_of(self, laptop):
        return self._owners.get(laptop, laptop)

    def side_of(self, owner):
        return {each.name for each in self.laptops.values() if self.owner_of(each) is owner}

    @property
    def honest(self):
        return [
            each for each in self.laptops.values() if self.owner_of(each).name not in self.cheats
        ]

    def _corrupt(self, laptop, family):
        signers = frozenset(int(name[1:]) for name in self.plan.cheats)
        mischief = Mischief(Random(f"{self.plan.seed} {laptop.name}"), family, signers)
        self.mischief[laptop.name] = mischief
        if family == "evening":
            laptop.seat_type = partial(CrookedSeat, mischief)
        elif family != "story":
            laptop.node_type = partial(Withholding if family == "withhold" else Byzantine, mischief)

    def _schedule(self):
        rng, soon = self.rng, partial(self.rng.uniform, 0, 0.5)
        happenings = [self._guest, self._guest, self._bot, self._quit, self._take_break]
        happenings += [self._spectator, self._sleep, self._resign, self._turn_away, self._hand_over]
        how_many = rng.randrange(4) if self.plan.story == "quiet" else rng.choice([0, 0, 1])
        for happening in rng.sample(happenings, how_many):
            self.at(soon(), self._befall, happening)
        if self.plan.weather == "stormy":
            for trouble in rng.choices(
                [self._split, self._crash, self._crash], k=rng.randint(1, 2)
            ):
                self.at(soon(), self._befall, trouble)

    def _befall(self, happening):
        here = [each for each in self.people if each.seat and each.unread is None and each.events]
        if here and not self.is_calm:
            self.tally[happening.__name__.strip("_").replace("_", " ")] += 1
            happening(self.rng.choice(here))

    def bring(self, host, name=None, is_bot=False):
        guest = self.arrive(host, name, host.identity.name if is_bot else "")
        self._owners |= {guest: host} if is_bot else {}
        if guest.refusal:
            del self.laptops[guest.name]
        return guest

    def _guest(self, host):
        guest = self.bring(host)
        for cut in self.cuts:
            cut |= {guest.name} if host.name in cut else set()

    def _bot(self, host):
        self.bring(host, f"bot{len(self.laptops)}", is_bot=True)

    def _spectator(self, host):
        if host in self.honest:
            self.arrive(host, watches=True)

    def quit(self, laptop, for_good=False):
        if laptop.seat and laptop.unread is None and not laptop.seat.is_in_a_game:
            self.leave(laptop, for_good)
        else:
            self.kill(laptop)

    def _quit(self, laptop):
        self.quit(laptop, for_good=self.rng.random() < 0.5)
        self.at(self.now + 0.3, self._stop_for, laptop, self.rng.choice([0.3, 3]))

    def _resign(self, laptop):
        self.do(laptop, commands.Resign())
        self.at(self.now + 0.4, self._stop_for, laptop, 1)

    def _stop_for(self, laptop, seconds):
        self.kill(laptop)
        self.at(self.now + (0 if self.is_calm else seconds), self.start, laptop)

    def _take_break(self, laptop):
        self.do(laptop, commands.TakeBreak())
        if self.rng.random() < 0.5:
            self._stop_for(laptop, self.rng.choice([0.3, 3]))

    def _hand_over(self, laptop):
        self.do(laptop, commands.HandOver())

    def _sleep(self, laptop):
        self.troubled |= self.side_of(laptop)
        self.sleep(laptop, self.rng.choice([0.8, 3]))

    def _turn_away(self, laptop):
        if self.cheats and laptop in self.honest:
            self.do(laptop, commands.TurnAway(self.rng.choice(list(self.cheats))))

    def _split(self, laptop):
        cut = self.side_of(laptop) | self.side_of(self.rng.choice([laptop, *self.people]))
        self.cuts.append(cut)
        self.at(self.now + self.rng.choice([0.5, 2, 4.5]), self._mend, cut)

    def _mend(self, cut):
        self.cuts = [each for each in self.cuts if each is not cut]

    def _crash(self, laptop):
        self._crashes[laptop] = self.rng.choice([0, 0.3, 3.5])

    def kill(self, laptop):
        """Bots stop when their owner's program does."""
        for each in (laptop, *(bot for bot, owner in self._owners.items() if owner is laptop)):
            self.troubled.add(each.name)
            super().kill(each)

    def start(self, laptop):
        for each in (laptop, *(bot for bot, owner in self._owners.items() if owner is laptop)):
            if each.seat is None and not each.refusal:
                self._is_choosing[each] = False
                super().start(each)

    def facing(self, sender, key):
        receiver = super().facing(sender, key)
        is_twins = self.twin and receiver is self[0] and sender.name == "p2"
        return self.twin if is_twins else receiver

    def delays(self, sender, receiver):
        roll = self.rng.random()
        is_unheard = sender.name in self.unheard and receiver.name not in self.unheard
        is_cut = self.cuts and not super().delays(sender, receiver)
        if is_cut:
            self.troubled |= {sender.name, receiver.name}
        if roll < self._loss or is_unheard or is_cut:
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
        if output.rows and laptop in self._crashes and output.send:
            return self._die_with(laptop, output)
        if output.rows and self.owner_of(laptop).name not in self.cheats:
            promises.check_output(self, laptop, output)
        laptop.disk.save(output)
        self.deliver(laptop, output)

    def _die_with(self, laptop, output):
        if self.rng.random() < 0.75:  # after the save, and any number of the sends
            laptop.disk.save(output)
            del output.send[self.rng.randint(0, len(output.send)) :]
            output.events.clear()
            self.deliver(laptop, output)
        self._stop_for(laptop, self._crashes.pop(laptop))
        if self.rng.random() < 0.6:
            for name in self.side_of(laptop):
                self.tally["power cuts that lost rows"] += self.laptops[name].disk.lose_power()

    def step(self):
        arguments = self._agenda[0][3]
        try:
            super().step()
        except Broken:
            raise
        except Exception:
            # A cheat may confuse its own program. It is then one more seat that has died.
            laptops = [each for each in arguments if hasattr(each, "disk")]
            if not laptops or self.cheats.get(laptops[-1].name, "story") == "story":
                raise
            self.tally["cheats that broke themselves"] += 1
            self.kill(laptops[-1])

    def choose(self, laptop, prompt):
        """The last game only has to start."""
        is_last = getattr(laptop.seat.node.game.rules, "dice", 0) == 2
        return None if is_last else super().choose(laptop, prompt)

    def wait_for(self, condition, within=4, step=0.02):
        """Returns whether it came about."""
        until = self.now + within
        while not condition() and self.now < until:
            self.run(step)
        return condition()

    def show(self, laptop, event):
        super().show(laptop, event)
        later = partial(self.at, self.now + self.rng.choice([0, 0, 0.05]))
        is_a_person = laptop.identity and laptop not in self._owners
        match event:
            case Between():
                self._is_choosing[laptop] = True
                if is_a_person and laptop.states.get(event.you) == "choosing":
                    later(self._choose_next, laptop, event)
            case events.Start():
                self._is_choosing[laptop], laptop.table = False, event.table
            case events.End() if event.reason != "abandoned":
                self.heads[laptop.name, laptop.table].add(event.head)
            case Break() if event.seconds and is_a_person:
                self.at(self.now + self.rng.choice([0.2, 1]), self.do, laptop, commands.Back())
            case Missed() if event.names and is_a_person:
                self.tally["friends who were waited for"] += 1
                self.at(self.now + 0.3, self.do, laptop, commands.PlayOn())
            case events.Waiting(paused=True) if is_a_person and not self.is_calm:
                self.at(self.now + 0.1, self._lose_patience, laptop)
            case Scores() if laptop in self.honest:
                promises.check_champions(self, laptop)

    def _lose_patience(self, laptop):
        if not self.is_calm and self.rng.random() < self.gives_up:
            self.tally["give-ups"] += 1
            self.do(laptop, commands.GiveUp())

    def start_answering(self):
        self.answers = True
        for laptop in self.people:
            if self._is_choosing.get(laptop):
                self._choose_next(laptop, laptop.seen(Between)[-1])

    def answer(self, laptop, is_ready):
        if self._is_choosing.get(laptop):
            offer = laptop.seen(Between)[-1]
            if is_ready:
                terms = (offer.game, int(offer.rules["stake"]), int(offer.rules["wins"]))
                self.agreed[laptop.name] |= {terms, promises.question_before(laptop)}
            self.do(laptop, commands.BeReady(offer.offer) if is_ready else commands.SitOneOut())

    def _propose(self, laptop, game, rules):
        self.agreed[laptop.name].add((game, rules["stake"], rules["wins"]))
        self.agreed[laptop.name].add(("proposed", game, rules["stake"]))
        self.do(laptop, commands.Proposal(game, rules))

    def _choose_next(self, laptop, offer):
        is_late = len(laptop.seen(events.End)) >= MOST_GAMES
        if self.is_calm or is_late or not (self.answers or laptop in self.answerers):
            return
        roll = self.rng.random() if self.plan.story == "quiet" else 1
        if roll < 0.15 and not offer.proposer:
            self.tally["proposals"] += 1
            self._propose(laptop, *short_game(self.rng))
        elif roll < 0.25 or (offer.rules["stake"] == "999" and roll < 0.6):
            self.tally["sit-outs"] += 1
            self.answer(laptop, False)
        else:
            self.answer(laptop, True)

    def _heal(self):
        self.is_calm, self._loss, self.cuts, self.unheard = True, 0, [], set()
        self._crashes.clear()
        for mischief in self.mischief.values():
            mischief.active = False
        for laptop in self.people:
            self.start(laptop)
        for laptop in self.laptops.values():  # whoever let them in may be a cheat who has gone
            if laptop.seat and laptop.host:
                promises.show_every_door(self, laptop)
                self._knock_again(laptop)
        self.play()
        self.run(0.5 * bool(self.cheats))  # so that they can pool what they have made

    def _knock_again(self, guest):
        """As the program does, when its host died before it had saved the admission."""
        hosts = [each for each in self.people if each.seat and each.seat.is_in]
        if guest.identity and not any(guest.identity.key in h.seat.pool.members for h in hosts):
            honest = (each for each in hosts if each in self.honest)
            self.knock(guest, self._owners.get(guest) or next(honest, hosts[0]), is_back=True)

    @property
    def _wanted(self):
        """The honest, but for any whom two cheats, as a majority, have turned away."""
        if len(self.cheats) < 2:
            return self.honest
        wanted = [each for each in self.honest if not promises.is_turned_away(self, each)]
        # With no honest seat left, a spectator has only the cheats to watch.
        return wanted if any(each.identity for each in wanted) else []

    def _is_one_table(self):
        """By what each has been shown."""
        wanted = self._wanted
        if not all(
            each.seat and each.unread is None and self._is_choosing[each] for each in wanted
        ):
            return False
        offers = [each.seen(Between)[-1] for each in wanted]
        names = {offer.you for offer in offers} - {""}
        shown = {(offer.game, *offer.rules.values(), *offer.players) for offer in offers}
        here = {each.name for offer in offers for each in offer.players if each.state != "away"}
        scores = {tuple(each.seen(Scores)[-1:]) for each in wanted}
        return len(shown) <= 1 and names <= here and len(scores) <= 1

    def _come_together(self):
        healed = last_in_play = patience = self.now
        while not (self._is_one_table() and promises.is_at_rest(self._wanted)):
            self.run(0.1)
            if any(each.seat and each.seat.is_in_a_game for each in self.laptops.values()):
                last_in_play = self.now
            require(self.now < healed + STUCK_SECONDS, "one table", "a game never ends")
            is_late = self.now > last_in_play + TOGETHER_SECONDS * (1 + len(self.cheats))
            require(not is_late, "one table", f"they stay apart: {self._views()}")
            if self.cheats and self.now > patience + 3:
                patience = self.now
                self._give_up_on_cheats()

    def _give_up_on_cheats(self):
        for laptop in self.people:
            if laptop in self.honest:
                self.do(laptop, commands.GiveUp())
            elif self.rng.random() < 0.5:
                self.kill(laptop)

    def _views(self):
        return {each.name: each.seen(Between)[-1:] and each.states for each in self.honest}

    def _start_a_game(self):
        """Everyone who is honest must be in it."""
        seats = [each for each in self._wanted if each.identity]
        people = [each for each in seats if each in self.people]
        for laptop in self.people:
            if laptop not in seats and laptop.seat:
                self.quit(laptop, for_good=True)
        if len(seats) == 1:
            seats.append(self.bring(people[0], "Last", is_bot=True))
            self.run(0.3)
        rules = {"dice": 2, "grace": 2, "turn": 0, "stake": 0, "wins": 1}
        began = self.now

        def has_started(laptop):
            return any(start.rules["dice"] == "2" for start in laptop.seen(events.Start))

        while not all(map(has_started, seats)):
            offers = [each.seen(Between)[-1] for each in people]
            if offers[0].rules.get("dice") != "2" and self._is_choosing[people[0]]:
                self._propose(people[0], "liars-dice", rules)
            for laptop, offer in zip(people, offers, strict=True):
                if offer.rules.get("dice") == "2" and laptop.states[offer.you] != "ready":
                    self.answer(laptop, True)
            self.run(0.05)
            if self.cheats and int(self.now - began) > int(self.now - began - 0.05) > 1:
                self._give_up_on_cheats()
            require(
                self.now < began + 2 * TOGETHER_SECONDS, "one table", f"no game: {self._views()}"
            )
        starts = [each.seen(events.Start)[-1] for each in seats]
        is_shared = len({start.table for start in starts}) == 1
        is_whole = all(start.seat is not None for start in starts)
        require(is_shared and is_whole, "one table", f"the next game is not everyone's: {starts}")

    def play_out(self):
        self.run(0)
        stories.tell(self)
        self._heal()
        self._come_together()
        if any(each.identity for each in self._wanted):
            told = self._wanted[0].seen(Scores)[-1:]
            promises.check_scores(self, told[0] if told else None)
            self._start_a_game()
        for mischief in self.mischief.values():
            self.tally.update(mischief.used)
        self.tally["games"] = max(len(each.seen(events.End)) for each in self.honest)
        return "came together" if len(self._wanted) == len(self.honest) else "turned away by cheats"
