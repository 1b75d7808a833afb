"""Points of Liar's Dice and Dudo at which a reader of the specification could go wrong."""

from itertools import count

from protocol.encoding import encode
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.steps import SealedMove
from tests.audit.points import dice, point
from tests.audit.script import ABSENT, Script


@point("faults", "invalid-entry", since=2)
def clear_move_of_four_bytes(version):
    script = Script("dudo", 2, version=version).run_to("turn")
    return script.step({script.referee.bidding.turn: encode([4, bytes((1, 1, 2, 0))])})


@point("faults", "illegal-move", since=2)
def clear_move_that_is_no_bid_and_no_call(version):
    script = Script("dudo", 2, version=version).run_to("turn")
    return script.step({script.referee.bidding.turn: encode([4, bytes((4, 0, 0))])})


@point("faults", "invalid-entry")
def sealed_move_of_four_bytes(version):
    script = dice(version)
    seat = script.referee.bidding.turn
    return script.step({seat: encode(SealedMove(script.players[seat].seal("move", bytes(4))))})


@point("faults", "invalid-entry")
def mover_gives_the_empty_move(version):
    script = dice(version)
    mover = script.referee.bidding.turn
    return script.step({mover: Bid(1, 3)}).step({mover: b""})


def overbid(script):
    """The opener bids every die as a two, and is called."""
    return script.move(Bid(script.referee.bidding.total, 2)).move(Bluff())


def in_palifico(version, seats=3, seed=0):
    """Dudo, where the opener has just dropped to one die."""
    script = overbid(
        Script("dudo", seats, seed=seed, version=version, dice=2).run_to("turn")
    ).step()
    assert script.referee.bidding.is_palifico
    return script


@point("faults", "illegal-move", since=2)
def palifico_bid_changes_face(version):
    return in_palifico(version).move(Bid(1, 2)).move(Bid(2, 3))


@point("faults", "illegal-move", since=2)
def palifico_outlasts_a_lapsed_call(version):
    """The missing dice could decide the call, so the next round is a palifico round too."""
    for seed in count():
        script = in_palifico(version, 4, seed)
        missing = (script.referee.bidding.turn + 2) % 4
        script.move(Bid(2, 2)).move(Bluff()).step({missing: ABSENT})
        if script.referee.deals[1].showdown is None:
            return script.move(Bid(1, 2)).move(Bid(2, 3))


@point("unfinished", since=2)
def palifico_comes_once_for_a_seat(version):
    """It drops to one die, wins it back by calza, and drops again. The face may then change."""
    for seed in count():
        script = in_palifico(version, seed=seed)
        seat = script.referee.bidding.turn
        script.move(Bid(1, 2)).move(Bid(2, 2)).move(Bid(3, 2)).move(SpotOn()).step()
        if script.referee.bidding.counts[seat] == 2:
            return overbid(script).step().move(Bid(1, 2)).move(Bid(2, 3))


@point("unfinished", since=2)
def halved_wild_is_no_lower_face(version):
    """With `lower-face` off, a bid falls from fives to the wild threes, and from those to twos."""
    rules = {"wild": 3, "half_wilds": "on", "lower_face": "off", "out_of_turn": "off"}
    script = Script("liars-dice", 2, version=version, **rules).run_to("turn")
    return script.move(Bid(2, 5)).move(Bid(1, 3)).move(Bid(3, 2))


def resigns_in_the_showdown(version, held):
    """The bidder loses a die in the block that removes it. The next deal's dice are then shown."""
    script = overbid(Script("dudo", 3, version=version, dice=held).run_to("turn"))
    bidder = script.referee.bidding.bidder
    script.step({bidder: script.resigning(bidder)})
    assert script.referee.deals[0].showdown.loser == bidder
    return overbid(script).step()


@point("clean", since=2)
def removed_seat_loses_its_last_die_and_its_share(version):
    return resigns_in_the_showdown(version, 1)


@point("unfinished", since=2)
def removed_seat_with_dice_left_keeps_its_share(version):
    return resigns_in_the_showdown(version, 2)
