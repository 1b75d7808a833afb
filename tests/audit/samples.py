"""Small games that the tests, the fuzzers and the vectors share. Each has keys of its own."""

from copy import deepcopy

from protocol.dice import FACES
from protocol.encoding import encode
from protocol.games.liars_dice.cheats import FalseDicePlayer
from protocol.games.liars_dice.moves import Bid, Bluff
from protocol.games.underground.moves import Pass, Reroll
from protocol.games.underground.steps import WinClaim
from protocol.log.chain import entry_statement
from protocol.log.messages import Body, FaultProof
from tests.audit.script import ABSENT, NAMES, Script


def twin_of(script):
    """The same game, to be continued in another way."""
    return deepcopy(script, {id(script.pens): script.pens, id(script.signed): script.signed})


def hand(script, seat):
    return script.players[seat].hand.dice


def bidding(seats=3, seed=1, bid=(1, 2), **rules):
    """Liar's Dice, once the opener has bid."""
    script = Script("liars-dice", seats, seed=seed, **rules).run_to("turn")
    return script.move(Bid(*bid))


def false_showing(script, seat):
    return FalseDicePlayer(script.referee, seat, script.secret(seat)).move(None, None)


def called(script, call=None):
    """Up to the showdown."""
    return script.step({script.referee.bidding.turn: call or Bluff()}).run_to("showdown")


def accusing(seed=2, guilty=True, seats=3, **rules):
    """Underground Movement, where seat 0 has accused seat 1 in round 2 and awaits the answer."""
    script = Script("underground", seats, seed=seed, **rules).at("pass").run_to("pass")
    script.step({1: Pass(hand(script, 1))} if guilty else {})
    return script.at("reroll", {0: Reroll((), "no-dice", 1)}).run_to("answer")


def empty_cup_called(seed=3, **rules):
    """Underground Movement, where seat 1 is about to show seat 0's empty cup."""
    script = Script("underground", 3, seed=seed, **rules).at("pass", {0: Pass(())})
    return script.at("reroll", {1: Reroll((), "empty-cup")}).run_to("show-cup")


def smallest():
    return called(bidding(2, seed=10, dice=1).say(0, "good luck")).step()


def liars_dice():
    return Script("liars-dice", 3, seed=11, dice=2, wild=1).finish()


def withheld():
    return called(bidding(seed=12, dice=1)).step({2: ABSENT}).finish()


def false_dice():
    script = called(bidding(2, seed=13, dice=1))
    return script.step({0: false_showing(script, 0)})


def double_signed():
    script = Script("liars-dice", 2, seed=14, dice=1).run_to("roll-seal")
    posts = (script.post(0, None), script.post(0, b"another"))
    proof = FaultProof(*(entry_statement(p.step, p.parent, p.entry) for p in posts))
    script.rows.append(encode(proof))
    return script.step({1: Body(None, (proof,))})


def underground(names=NAMES):
    """Round 1 has an accomplice. Round 2 has an empty cup, an empty hand and a wrong accuser."""
    script = Script("underground", 3, seed=15, names=names).at("pass", {0: Pass(())})
    script.say(1, "thanks for nothing").run_to("pass")
    script.step({0: Pass(()), 2: Pass(hand(script, 2))})
    script.at("reroll", {1: Reroll((), "empty-cup"), 2: Reroll((), "no-dice", 1)})
    return script.at("show-cup").leave_will(0).finish()


def walked_out():
    """Seat 2 is voted out in version 2, which plays on. Also gives the game as it last saw it."""
    script = Script("underground", 3, seed=16, rounds=1, version=2).run_to("reroll")
    left_behind = twin_of(script)
    return script.step({2: ABSENT}).run_to("claim-rolled").step(), left_behind


def forged_cup():
    """Seat 0 passes dice that it does not hold, and resigns."""
    script = Script("underground", 3, seed=17, rounds=1).run_to("pass")
    script.step({0: Pass((min(FACES, key=hand(script, 0).count),) * 3)}).step()
    return script.step({0: script.resigning(0)}).finish()


def false_win():
    script = Script("underground", 3, seed=18, rounds=1).run_to("claim")
    return script.step({0: encode(WinClaim(script.secret(0)))}).finish()


def false_denial():
    script = accusing(seed=29, rounds=2)
    return script.step({1: script.players[1].deny()}).finish()


def forked():
    """Seats 0 and 1 are cut off from each other, and seat 2 votes with each."""
    one = Script("liars-dice", 3, seed=20, dice=1).run_to("roll-seal")
    other = twin_of(one)
    one.step({1: ABSENT}, voters=(0, 2))
    other.step({0: ABSENT}, voters=(1, 2))
    return one.finish(), other.finish()
