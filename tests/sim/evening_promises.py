"""The evening's promises, as checks on a simulated one."""

from itertools import combinations

from protocol.evening.events import Scores
from protocol.evening.going_on import is_going_on
from protocol.evening.shelf import EVENING
from protocol.journal import read_row
from protocol.log.chain import block_hash
from protocol.log.messages import Block
from tests.sim.promises import require


def check_secrecy(laptop, output):
    node = laptop.seat.node
    if node and node.signer is not None and not node.game.is_over:
        secret = node._keys.game_secret
        if any(secret in packet for _, packet in output.send):
            require(node._player.hand.win, "P3", f"{laptop.name} gave its secret away in play")


def check_consent(world, laptop, start):
    """Nobody is dealt into a game, or a stake, to which they have not said yes."""
    first = world.outset.signed.table
    agreed = [(first.game, dict(first.settings).get("stake", "0"))]
    agreed += world.shown_offers.get(laptop.name, [])
    terms = (start.game, start.rules["stake"])
    # A guest who comes in mid-match is dealt into that match.
    is_mid_match = start.rules["wins"] != "1"
    is_fair = start.seat is None or terms in agreed or is_mid_match
    require(is_fair, "consent", f"{laptop.name} was dealt into {terms}")


def _heads(world, laptop, index):
    """The hash of each block of one log, remembered since a journal only grows."""
    read, heads = vars(laptop).setdefault("heads", {}).setdefault(index, (0, []))
    rows = laptop.disk.journals[index].keep
    heads += [block_hash(b"", row) for row in map(read_row, rows[read:]) if isinstance(row, Block)]
    laptop.heads[index] = len(rows), heads
    return heads


def forked(world):
    """Whether two honest people hold different blocks for one step, of the evening or a game."""
    for one, other in combinations(world.honest, 2):
        for index in (EVENING, *range(min(one.disk.games, other.disk.games))):
            pairs = list(zip(_heads(world, one, index), _heads(world, other, index), strict=False))
            if pairs and len(set(pairs[-1])) > 1:
                return True
    return False


def check_one_table(world):
    plan = world.plan
    for laptop in world.honest:
        people = laptop.evening.people.by_name if laptop.seat else {}
        for person in people.values():
            is_blamed = person.is_at_fault
            require(person.name in plan.cheats or not is_blamed, "P5", f"{person.name} is blamed")
        # A latecomer has only the word of whoever let them in.
        if int(laptop.name[1:]) < plan.seats and not world.went_on:
            blocks = (read_row(row) for row in laptop.disk.journals[EVENING].keep)
            followed = any(isinstance(each, Block) and is_going_on(each) for each in blocks)
            require(not followed, "P9", f"{laptop.name} went on without a quorum, unasked")
    if not forked(world):
        return False
    is_split = plan.weather != "calm" or any(world.tally[each] for each in ("sleeps", "leaves"))
    is_within_limit = plan.cheats and len(plan.cheats) + is_split >= 2
    require(is_within_limit or world.went_on, "P4", "honest people are at different tables")
    return True


def check_scores(world, present):
    told = {each.name: each.seen(Scores)[-1:] for each in present}
    latecomer, audit = present[-1], world.audit(present[-1])
    require(audit.verdict != "damaged", "P8", "; ".join(audit.problems))
    require(set(audit.at_fault) <= world.plan.cheats.keys(), "P5", f"blamed: {audit.at_fault}")
    require(all(each == [audit.scores] for each in told.values()), "scores", f"{told} {audit}")
    for laptop in present:
        results = [laptop.disk.results.get(index) for index in range(latecomer.disk.games)]
        require(results == latecomer.evening.results.games, "scores", "the saved results differ")
    for index, result in enumerate(latecomer.evening.results.games):
        _check_result(world, index, result, audit.games[index].verdict)


def _check_result(world, index, result, verdict):
    honest = [each for each in world.honest if each.name in result.players]
    require(
        not {each.name for each in honest} & {*result.debtors} or _is_barred(world, result),
        "P5",
        f"an honest seat that is back still owes: {result}",
    )
    forgers = {name for name in result.players if world.plan.cheats.get(name) == "forge-and-vanish"}
    if not forgers or result.reason == "abandoned" or verdict == "clean":
        return
    if result.result == "unverified" and all(
        index in getattr(each, "agreed", ()) for each in honest
    ):
        return  # every other player chose to count it
    if result.result == "verified":
        return  # it was out before it could forge, and its secret shows that
    chips = result.chips()
    require(not result.counts, "forging", f"a forger's game counts: {result}")
    # With a second cheat at the table, a friend may gain what that one pays.
    for forger in forgers if len({*result.debtors, *result.at_fault}) == 1 else ():
        gains = [chips[forger] + chips[name] for name in result.players if name != forger]
        require(max(gains) <= 0, "forging", f"a forger and its friend gained: {result}")
    world.tally["forged games that did not count"] += 1


def _is_barred(world, result):
    """Two cheats can be a majority, and turn an honest player away."""
    return any(
        world.laptops[name].seat.attendance.refusal
        for name in result.debtors
        if world.laptops[name].seat
    )
