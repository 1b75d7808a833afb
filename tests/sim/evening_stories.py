"""The ways in which an evening comes apart. Each runs its world for a while, and then returns."""

from copy import deepcopy

from protocol import events
from protocol.evening import commands
from protocol.evening.events import Between
from protocol.evening.facts import GaveUp, signed
from tests.harness.party import Laptop


def _to_the_end_of_a_game(world):
    """And not a moment longer, or a match would be in its next."""
    world.wait_for(lambda: any(each.seen(events.End) for each in world.alive), step=0.004)


def _to_the_choice(world):
    world.answers = False
    _to_the_end_of_a_game(world)
    if world.plan.rules["wins"] == 1:
        world.wait_for(lambda: all(each.seen(Between) for each in world.people if each.seat), 1)


def _until_each_has_played(world, laptops, seconds=8):
    before = {each: len(each.seen(events.End)) for each in laptops}

    def has_played(laptop):
        return any(end.reason != "abandoned" for end in laptop.seen(events.End)[before[laptop] :])

    world.wait_for(lambda: all(map(has_played, laptops)), seconds)


def _until_paused(world, laptop):
    world.wait_for(lambda: any(each.paused for each in laptop.seen(events.Waiting)[-1:]), 3)


def quiet(world):
    world.wait_for(lambda: any(len(each.seen(events.End)) >= 2 for each in world.alive), 4)


def most_die_between_games(world):
    _to_the_choice(world)
    last, *dead = world.rng.sample(world.people[:3], 3)
    for laptop in dead:
        world.kill(laptop)
    _until_paused(world, last)
    world.do(last, commands.GiveUp())
    world.run(0.2)
    for laptop in dead:
        world.start(laptop)
        world.run(world.rng.choice([0.1, 1.8]))
        if world.rng.random() < 0.5:
            world.do(laptop, commands.GiveUp())


def a_founder_dies_with_its_bots(world):
    _to_the_choice(world)
    world.kill(world[0])
    world.gives_up = 1
    world.start_answering()
    _until_each_has_played(world, world.people[1:3])
    world.cuts.append(world.side_of(world[0]))  # its links take a moment
    world.start(world[0])
    world.run(world.rng.choice([0.1, 2.5]))


def both_sides_play(world):
    _to_the_choice(world)
    people = world.people[: world.plan.people]
    side = set(world.rng.sample([each.name for each in people], len(people) // 2))
    world.cuts.append(side)
    hosts = [next(each for each in people if (each.name in side) == it) for it in (True, False)]
    if len(people) == 2:  # each finds company, of the same name
        is_bot = world.rng.random() < 0.5
        for host in filter(lambda each: each.seat, hosts):
            guest = world.bring(host, "Pip" if is_bot else "Ann", is_bot)
            side |= {guest.name} if host.name in side else set()
        world.tally["two of one name"] += 1
    world.gives_up = 1
    world.start_answering()
    _until_each_has_played(world, hosts)


def everyone_quits(world):
    _to_the_choice(world)
    delay = world.rng.choice([0, 0, 0.2])
    for laptop in world.rng.sample(world.people, len(world.people)):
        world.quit(laptop)
        world.run(delay)
    world.run(0.6)
    for laptop in world.people:
        world.kill(laptop)
    world.start(world.rng.choice(world.people))
    world.run(world.rng.choice([0, 2]))


def a_split_at_the_signing(world):
    _to_the_end_of_a_game(world)
    world.run(world.rng.uniform(0, 0.04))
    names = [each.name for each in world.people]
    world.cuts.append(set(world.rng.sample(names, world.rng.randint(1, 2))))
    world.gives_up = 1
    world.run(world.rng.choice([1, 3.5]))
    if world.rng.random() < 0.5:
        world.cuts[-1] = set(world.rng.sample(names, 2))
        world.run(2.5)


def one_changes_sides(world):
    """p2 enters the match's next game with p0 and p1, and then finds itself with p3 and p4."""
    _to_the_choice(world)
    world.cuts.append({"p3", "p4"})

    def has_entered():
        return sum(bool(kept.secret) for kept in world[2].disk.games()) > 1

    world.wait_for(has_entered, 5, step=0.001)
    world.cuts[-1] = {"p0", "p1"}
    world.gives_up = 1
    _until_each_has_played(world, [world[0], world[3]], 10)


def _in_a_game_of(world, players):
    _to_the_choice(world)
    world.plays = False
    for laptop in world.people:
        world.answer(laptop, laptop in players)
    world.wait_for(lambda: all(len(each.seen(events.Start)) > 1 for each in players), 3)
    world.run(0.1)


def a_loser_walks_out(world):
    walker, *rest = world.rng.sample(world.people[:3], 3)
    _in_a_game_of(world, [walker, rest[0]])
    world.kill(walker)
    _until_paused(world, rest[0])
    for laptop in rest[: world.rng.randint(1, 2)]:
        world.do(laptop, commands.GiveUp())
    has_started = len(rest[0].seen(events.Start)) > 1 and not rest[0].errors
    world.run(seconds := world.rng.choice([0.2, 1.5, 4]))
    is_plain = world.plan.weather == "calm" and not world.tally.keys() - {"give-ups"}
    if is_plain and has_started and seconds == 4:
        world.walked_out = rest[0].seat.current.last.id, walker.name


def _accuse(cheat, step, missing):
    seat = cheat.seat
    vote = GaveUp(cheat.identity.key, b"", seat.current.last.id, step, missing)
    seat._sync.publish(signed(seat.pool.id, vote, cheat.identity.pen))


def a_false_accusation(world):
    """p0 plays p1 while p2 sits out. It names p1, before or after it has made p1 leave."""
    cheat, victim, sitter = world.people[:3]
    _in_a_game_of(world, [cheat, victim])
    if not (cheat.seat and cheat.seat.is_in_a_game):
        return
    seat, sitting = cheat.seat, cheat.seat.current.sitting
    if world.rng.random() < 0.5:
        sitting.flush = lambda every_row=False: []  # it says Hello, and plays no more
        _until_paused(world, victim)
        world.do(victim, commands.GiveUp())
        world.run(world.rng.choice([0.1, 0.6]))
        del sitting.flush
    if cheat.seat is seat and seat.current.sitting is sitting:
        _accuse(cheat, sitting.node.game.position.step, (victim.identity.key,))
        if sitting.is_on and world.rng.random() < 0.5:
            seat.current._abandon(sitting)
    world.run(world.rng.choice([0.1, 1]))
    if world.rng.random() < 0.5:
        world.do(sitter, commands.GiveUp())
    world.run(2.5)


def the_network_dies_for_all(world):
    """Two play and one sits out. Their links come back one by one."""
    players = world.rng.sample(world.people[:3], 2)
    _in_a_game_of(world, players)
    world.gives_up, troubled = 0, set(world.troubled)
    world.cuts += [{each.name} for each in players]
    world.run(world.rng.uniform(2.5, 4))
    for laptop in players:
        world.do(laptop, commands.GiveUp())
    world.run(world.rng.uniform(0, 0.4))
    world.cuts = [cut for cut in world.cuts if cut != {players[0].name}]
    world.run(world.rng.uniform(0, 0.8))
    world.troubled = troubled  # nobody was worse off than the rest for as long as `grace`


def a_vote_is_completed_late(world):
    """p0 and its bot drop out, p1 would give up, and they come back. p2 votes steps later."""
    world.plays, world.gives_up = False, 0
    world.wait_for(lambda: all(each.seen(events.Round) for each in world.alive), 1)
    troubled = set(world.troubled)
    world.cuts.append(cut := world.side_of(world[0]))
    _until_paused(world, world[1])
    world.do(world[1], commands.GiveUp())
    votes = world[1].seat.current.votes_to_give_up if world[1].seat else []
    world.cuts = [each for each in world.cuts if each is not cut]
    world.play()
    for vote in votes[:1]:

        def has_played_on(step=vote.step):
            nodes = [each.seat.node for each in world.alive if each.seat.node]
            return all(node.game.last_signed[1] > step for node in nodes)

        if world.wait_for(has_played_on, 2, step=0.004) and world[2].seat:
            world.troubled = troubled
            _accuse(world[2], vote.step, vote.missing)
    world.run(0.5)


def a_signature_is_held_back(world):
    """p0 signs last, tells nobody but its bots, and votes p1 out with them."""
    _to_the_choice(world)
    if world[0].seat:
        # Its first note must say that it is ready and no more, so that p1 signs before it does.
        chooser = world[0].seat.chooser
        chooser.sign = lambda *_: None
        for laptop in world.people:
            world.answer(laptop, True)
        world.run(0.1)
        world.unheard = world.side_of(world[0])
        del chooser.sign
    _until_each_has_played(world, [world[0]])


def bots_outvote_the_people(world):
    """p0 and its bots are the game's quorum. They play on alone, while p1 and p2 give up."""
    world.plays = False
    world.wait_for(lambda: all(each.seen(events.Round) for each in world.alive), 1)
    world.cuts.append(world.side_of(world[0]))
    world.gives_up = 1
    world.answers = False
    world.play()
    _until_each_has_played(world, [world[0]])
    guests = world.people[1:3]
    if all([end.reason for end in each.seen(events.End)[:1]] == ["abandoned"] for each in guests):
        world.gave_up_together = guests


def a_puppet(world):
    _to_the_choice(world)
    if world[0].seat:
        puppet = world.bring(world[0], "Puppet", is_bot=False)
        world.cheats[puppet.name] = "story"
        world.cuts.append({"p0", puppet.name})
        world.gives_up = 1
        for laptop in (world[0], puppet):
            world.answerers.add(laptop)
        _until_each_has_played(world, [puppet])


def twins(world):
    """p0 runs twice on one key, and plays one game with p1 and with p2."""
    world.plays, world.answers = False, False
    world.wait_for(lambda: all(each.seen(events.Round) for each in world.alive), 1)
    twin = Laptop("twin", world[0].identity, world[0].key)
    twin.disk, world.twin = deepcopy(world[0].disk), twin
    world.laptops["twin"], world.cheats["twin"] = twin, "story"
    world.cuts.append({"twin", "p2"})
    world.start(twin)
    world.play()
    _until_each_has_played(world, world.people[1:3])
    world.kill(world.laptops.pop("twin"))
    world.twin = None


def tell(world):
    globals()[world.plan.story.replace(" ", "_")](world)
