"""The evening's promises, as checks on a simulated one."""

from collections import Counter
from contextlib import suppress

from protocol.encoding import Decoder
from protocol.errors import Malformed
from protocol.evening.facts import read_fact
from protocol.evening.notes import SeatNote, Talk
from protocol.evening.pool import Pool
from protocol.evening.seat import State
from protocol.evening.standings import Standings
from tests.sim.evening_cheats import FORGED
from tests.sim.promises import require


def show_every_door(world, laptop):
    laptop.seat.come_in_by([each.key for each in world.people if each in world.honest])


def question_before(laptop):
    return laptop.seat and laptop.seat.question.terms


def is_turned_away(world, laptop):
    key = laptop.identity.key if laptop.identity else None
    return any(each.seat.who.where.get(key) == "barred" for each in world.honest if each.seat)


def is_at_rest(laptops):
    """No game is on or on its way, no break, and all hold the same."""
    held = {(*sorted(each.seat.pool.facts), *each.seat.archive.summary()) for each in laptops}
    return len(held) <= 1 and all(
        each.seat.state is State.CHOOSING and not (each.seat.question.match or each.seat.is_stopped)
        for each in laptops
    )


def check_output(world, laptop, output):
    for table, kept in output.games.items():
        if kept.secret and not (table in laptop.disk.kept and laptop.disk.kept[table].secret):
            _check_entering(world, laptop, kept)
    node = laptop.seat.node
    if node and node.signer is not None and not node.game.is_over:
        secret = node._keys.game_secret
        if any(secret in packet for _, packet in output.send):
            require(node._player.hand.win, "P3", f"{laptop.name} gave its secret away in play")


def _check_entering(world, laptop, kept):
    """An honest seat has just saved that it enters this game."""
    table, seat = kept.signed.table, laptop.seat
    is_new = world.secrets.setdefault(kept.secret, table.id) == table.id
    require(is_new, "P3", f"{laptop.name} entered two games with one secret")
    game, payer = seat.pool.games[table.id], world.owner_of(laptop)
    terms = (game.rules.game, game.rules.stake, game.rules.wins)
    # A match goes on at the terms that were agreed once. Any other game needs a yes of its own.
    is_new = game.deal and not game.deal.extends
    yeses = {game.deal.terms, ("proposed", *terms[:2])} if is_new else {terms}
    is_agreed = not game.rules.stake or yeses & world.agreed[payer.name]
    require(
        is_agreed or payer.name in world.cheats, "consent", f"{payer.name} is staked at {terms}"
    )
    for last in seat.standings.open_matches if is_new else ():
        willing = set(game.keys.values()) - seat.pool.stood_down[last.game.id]
        is_whole = willing >= last.players and last.game.table.number < table.number
        require(not is_whole, "match", "all of a match's players have started another")


def check_champions(world, laptop):
    """Two sides must never both go on with one match, even before they meet."""
    for scored in laptop.games:
        if scored.before and not world.cheats:
            follower = world.followers.setdefault(scored.before.game.id, scored.game.id)
            require(follower == scored.game.id, "champion", "two games go on with one match")


def check_scores(world, told):
    """`told` are the scores that every honest seat has been shown."""
    laptop = world.rng.choice([each for each in world.honest if each.identity])
    seat, honest = laptop.seat, {each.identity.key: each for each in world.honest if each.identity}
    standings = seat.standings
    require(sum(standings.chips.values()) == 0, "chips", "they do not sum to zero")
    require(not standings.at_fault & honest.keys(), "P5", "an honest seat is blamed")
    require(not standings.owing & honest.keys(), "P10", "an honest seat that is back still owes")
    for scored in laptop.games:
        _check_game(world, scored, seat.pool, honest)
    _check_any_order(world, seat)
    for key in honest if any(standings.chips.values()) else ():
        _check_own_games_alone(seat, seat.pool.members[key].voice)
    _check_limits(seat)
    if world.plan.seed % 4 == 0 and told:
        audit = world.audit(laptop)
        require(audit.verdict != "damaged", "P8", "; ".join(audit.problems))
        sums = ("names", "evening", "unverified", "chips", "payments", "owing")
        same = all(getattr(audit.scores, field) == getattr(told, field) for field in sums)
        require(same, "P8", f"the audit gives {audit.scores}, and the seats {told}")


def _check_game(world, scored, pool, honest):
    game, result, chips = scored.game, scored.result, scored.result.chips()
    for name, key in game.keys.items():
        if key in honest:
            kept = honest[key].disk.kept.get(game.id)
            has_entered = kept and kept.secret
            is_staked = chips[name] < 0
            require(has_entered or not is_staked, "stake", f"{name} pays for a game never entered")
            require(chips[name] >= -result.stake, "stake", f"{name} lost more than a stake")
            world.tally["seats that signed and never entered"] += not has_entered
    ends = {head for laptop in world.honest for head in world.heads[laptop.name, game.id.hex()]}
    if len(ends) > 1:
        require(not result.counts, "fork", "a game with two ends counts")
        require(result.at_fault, "fork", "a game has two ends, and nobody is at fault")
    world.tally["forked games"] += result.reason == "forked"
    if result.forfeits:
        world.tally["forfeits"] += 1
        cheats = game.people - honest.keys()
        is_backed = any(each.signer in honest for each in pool.give_ups[game.id])
        require(is_backed or 2 * len(cheats) > len(game.people), "forfeit", "a minority made one")
        # In foul weather anybody can seem to be missing.
        is_fair = world.plan.weather == "calm" and 2 * len(cheats) < len(game.people)
        for name in result.forfeits if is_fair else ():
            laptop = honest.get(game.keys[name])
            is_unjust = laptop and laptop.name not in world.troubled
            require(not is_unjust, "forfeit", f"{name} was there all along")
    if game.id == world.walked_out[0]:
        world.tally["walkouts"] += 1
        require(world.walked_out[1] in result.forfeits, "walkout", "it was free")
    if game is pool.first and all(each.name in result.players for each in world.gave_up_together):
        for laptop in world.gave_up_together:
            require(chips[laptop.name] >= 0, "outvoted", "bots outvoted most of the people")


def _check_any_order(world, seat):
    facts = list(map(read_fact, seat.pool.facts.values()))
    world.rng.shuffle(facts)
    pool = Pool(world.outset, lambda fork: True)
    while facts:
        waiting = len(facts)
        for fact in list(facts):
            with suppress(Malformed):
                pool.check(fact)
                pool.add(fact)
                facts.remove(fact)
        require(len(facts) < waiting, "order", f"{facts[:1]} is refused in another order")
    played = dict(world.rng.sample(list(seat.archive.played.items()), len(seat.archive.played)))
    latest = seat.standings.latest.id
    again = Standings(pool, played).scores(latest)
    require(again == seat.standings.scores(latest), "order", "the scores depend on it")


def _check_own_games_alone(seat, person):
    def theirs(standings):
        return {pair: chips for pair, chips in standings.debts.items() if person in pair}

    games, played = seat.pool.games, seat.archive.played
    own = {
        t: played[t] for t in played if person in map(games[t].voices.get, games[t].keys.values())
    }
    if len(own) < len(played):
        is_same = theirs(Standings(seat.pool, own)) == theirs(seat.standings)
        require(is_same, "puppet", "the games of others have changed whom somebody is paid by")


def _check_limits(seat):
    require(not any(FORGED in data for data in seat.pool.facts.values()), "forged", "it was kept")
    passing = map(Decoder(SeatNote | Talk), seat.notes.items.values())
    require(max(Counter(each.signer for each in passing).values()) <= 65, "flood", "chat piles up")
