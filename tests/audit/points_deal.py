"""Points of version 3: new deals, wills in the log, and whose secrets a result needs."""

from functools import partial, wraps
from itertools import count

from msgspec.structs import replace

from protocol.dice import FACES
from protocol.games.underground.moves import Pass, Reroll
from protocol.log.messages import Body
from tests.audit.points import carrying, cups, point, until_the_end, with_a_false_key
from tests.audit.samples import hand
from tests.audit.script import ABSENT, Script

new_point = partial(point, since=3)
CALL = {0: Reroll((), "empty-cup")}


class Unlucky(Exception):
    """The dice do not allow this story."""


def with_luck(story):
    """Tells it at a table of four, with the first seed whose dice allow it."""

    @wraps(story)
    def make(version, altered=None):
        for seed in count():
            try:
                return story(cups(version, 4, seed, rounds=2, altered=altered))
            except Unlucky:
                continue

    return make


def feeds_a_win(script):
    """Seat 1 gets five alike from seat 0, and is about to claim."""
    face = max(FACES, key=hand(script.run_to("pass"), 1).count)
    others = tuple(die for die in hand(script, 1) if die != face)
    if len(hand(script, 1)) != 5 or len(others) > min(3, hand(script, 0).count(face)):
        raise Unlucky
    return script.step({0: Pass((face,) * len(others)), 1: Pass(others)}).step()


def won(script, secrets=(0, 2)):
    """Seat 1's claim gives its secret, and seat 3 publishes none."""
    return feeds_a_win(script).step().record(secrets)


def loses_a_call(script):
    """Seat 3 does, so the next block is the one for its will."""
    return script.at("pass", {3: Pass(())}).at("reroll", CALL).at("show-cup")


def _vanishing_in(phase):
    def story(script):
        return won(script.at(phase, {3: ABSENT}))

    story.__name__ = f"new_deal_after_{phase}"
    new_point("clean")(with_luck(story))


for _phase in ("pass", "cup", "claim", "reroll", "reroll-open", "claim-rolled"):
    _vanishing_in(_phase)


@new_point("clean")
@with_luck
def vanished_before_the_deal(script):
    return won(script.at("roll-open", {3: ABSENT}))


@new_point("clean")
def calls_are_settled_before_a_new_deal(version):
    script = cups(version, 4).at("pass", {3: Pass(())}).at("reroll", CALL)
    return until_the_end(script.step({2: ABSENT})).record(secrets=())


def dealt_again(version, **rules):
    """In round 2, after seat 0 has passed all its dice."""
    script = cups(version, 4, **{"rounds": 2} | rules).at("pass").run_to("pass")
    return script.step({0: Pass(hand(script, 0))}).at("reroll", {3: ABSENT}).run_to("pass")


@new_point("faults", "forge-cup", "malformed-cup")
def pass_limit_after_a_new_deal(version):
    script = dealt_again(version)
    return until_the_end(script.step({0: script.players[0].seal_pass(hand(script, 0)[:4])}))


@new_point("faults", "illegal-move")
def accusation_straight_after_a_new_deal(version):
    return until_the_end(dealt_again(version).at("reroll", {1: Reroll((), "no-dice", 0)}))


@new_point("clean")
def denial_and_round_limit_count_from_the_new_deal(version):
    script = dealt_again(version).step().run_to("pass")
    return until_the_end(script.at("reroll", {1: Reroll((), "no-dice", 0)}))


@new_point("clean")
def no_new_deal_once_the_last_round_is_played(version):
    return cups(version).at("claim-rolled", {0: ABSENT}).record(secrets=())


@new_point("unverified")
@with_luck
def absent_from_the_winning_claim(script):
    return feeds_a_win(script).step({3: ABSENT}).record(secrets=[0, 2])


@new_point("clean")
@with_luck
def absent_from_the_winning_claim_and_a_late_secret(script):
    return feeds_a_win(script).step({3: ABSENT}).record(secrets=[0, 2, 3])


@new_point("clean")
@with_luck
def losers_will_keeps_the_hands(script):
    return won(loses_a_call(script))


@new_point("unverified")
@with_luck
def losers_will_waits_on_a_holder_who_owes(script):
    return won(loses_a_call(script), secrets=[0])


@new_point("clean")
@with_luck
def loser_gives_no_will(script):
    return won(loses_a_call(script).step({3: Body(b"", ())}))


@new_point("clean")
@with_luck
def will_beside_the_log_is_ignored(script):
    """It is false, and nobody is blamed for it."""
    return won(loses_a_call(script).leave_will(3, bytes(32)).step({3: Body(b"", ())}))


@new_point("clean")
@with_luck
def will_with_too_few_holders_does_not_stand(script):
    pieces = loses_a_call(script).will(3).pieces[1:]
    return won(script.step({3: Body(b"", (script.will(3, pieces=pieces),))}))


@new_point("faults", "false-will")
@with_luck
def false_will_in_the_log(script):
    return won(loses_a_call(script).step({3: Body(b"", (script.will(3, bytes(32)),))}))


@with_luck
def _with_a_holders_false_key(script):
    if script.run_to("pass").game.seat_of[0] == 3:
        raise Unlucky
    return won(loses_a_call(script))


@new_point("faults", "false-key")
def sound_will_and_a_holders_false_key(version):
    return _with_a_holders_false_key(version, with_a_false_key)


@new_point("clean")
@with_luck
def resignation_and_will_carried_by_another(script):
    notices = script.run_to("reroll").resigning(3).notices
    return won(script.step({3: ABSENT, 0: Body(script.honest_move(0), notices)}))


@new_point("clean")
@with_luck
def will_of_a_seat_that_stays_does_not_stand(script):
    script.run_to("reroll").step(carrying(script, 3, script.will(3)))
    return won(script.step({3: ABSENT}))


@new_point("clean")
@with_luck
def two_resign_together(script):
    script.run_to("reroll").step({seat: script.resigning(seat) for seat in (2, 3)})
    return won(script, secrets=[0])


@new_point("clean")
@with_luck
def share_of_a_seat_that_resigns_with_a_will(script):
    best = max(FACES, key=hand(script.run_to("reroll"), 1).count)
    script.step({1: Reroll(tuple(die for die in hand(script, 1) if die != best))})
    if script.game.is_over or not script.step({3: script.resigning(3)}).step().game.is_over:
        raise Unlucky
    return script.record(secrets=[0, 2])


@new_point("faults", "invalid-entry")
def will_in_place_of_a_move(version):
    script = cups(version).run_to("pass")
    return script.step({0: Body(None, (script.will(0),))})


@new_point("faults", "invalid-entry")
def will_with_a_false_signature(version):
    script = cups(version).run_to("pass")
    return script.step(carrying(script, 0, replace(script.will(1), signature=bytes(64))))


@point("faults", "invalid-entry")
def will_as_a_notice_where_none_belongs(version):
    """In Underground Movement before version 3, and in Liar's Dice."""
    script = Script("liars-dice" if version >= 3 else "underground", 3, version=version)
    return script.run_to("roll-seal").step(carrying(script, 0, script.will(0)))


def forging(script, seat):
    rarest = min(FACES, key=hand(script.run_to("pass"), seat).count)
    return script.step({seat: script.players[seat].seal_pass((rarest,) * 3)})


@new_point("faults", "forge-cup")
@with_luck
def forger_gone_before_the_last_deal_taints_nothing(script):
    return won(forging(script, 3).at("reroll", {3: ABSENT}), secrets=[0, 2, 3])


@new_point("faults", "forge-cup")
def forger_in_the_last_deal_taints_by_an_earlier_forgery(version):
    return until_the_end(forging(cups(version, 4), 0).at("reroll", {3: ABSENT}))


@new_point("clean")
def last_seat_needs_the_winners_secret_alone(version):
    script = cups(version).at("pass", {0: ABSENT}).at("pass", {1: ABSENT})
    return script.record(secrets=[2])


@new_point("unverified")
def last_seat_without_the_winners_secret(version):
    script = cups(version).at("pass", {0: ABSENT}).at("pass", {1: ABSENT})
    return script.record(secrets=[0, 1])


@point("clean")
def two_accuse_each_other(version):
    script = cups(version, seed=1, rounds=2).at("pass").run_to("pass")
    accusations = {0: Reroll((), "no-dice", 1), 1: Reroll((), "no-dice", 0)}
    return until_the_end(script.at("reroll", accusations))


@point("unverified", until=2)
def will_waits_on_a_holder_who_owes(version):
    script = loses_a_call(cups(version, 4)).leave_will(3)
    return until_the_end(script).record(secrets=[0, 1])
