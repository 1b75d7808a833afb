"""A small game for each kind of fault, and for each point that the specification has to settle.

Each function takes the protocol version, and gives a script or a record.
"""

from dataclasses import replace as moved
from functools import partial
from itertools import count
from math import inf

from msgspec.structs import replace

from protocol.dice import FACES
from protocol.encoding import encode
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.steps import CALL_BLUFF, ClearMove, Quote, SealedMove
from protocol.games.underground import steps
from protocol.games.underground.moves import Pass, Reroll
from protocol.log.messages import Body, FaultProof, Kind, Piece
from tests.audit import samples
from tests.audit.samples import hand
from tests.audit.script import ABSENT, Script

POINTS = []
GARBAGE_CUP = encode(steps.CupMessage(bytes(steps.CUP_BYTES)))


def point(verdict, *kinds, since=1, until=inf, in_1=None):
    """For the versions from `since` to `until`. `in_1` is a verdict without faults in version 1."""

    def register(make):
        POINTS.append((make, verdict, list(kinds), since, until, in_1))
        return make

    return register


def cases(version, but=()):
    for make, verdict, kinds, since, until, in_1 in POINTS:
        name = make.__name__.replace("_", "-")
        if since <= version <= until and name not in but:
            made = make(version)
            record = made.record() if isinstance(made, Script) else made
            expected = (in_1, []) if in_1 and version == 1 else (verdict, kinds)
            yield name, [record], *expected


def damaged(version):
    yield "ballot-1001", ballot_1000(version, 1001).record(), 3, "cannot be read"


def dice(version, seats=3, **rules):
    return samples.bidding(seats, version=version, **{"dice": 1} | rules)


def cups(version, seats=3, seed=0, **rules):
    return Script("underground", seats, seed=seed, version=version, **{"rounds": 1} | rules)


def proof_against(script, seat, **place):
    position = moved(script.game.position, **place)
    said = partial(position.statement, script.pen(seat), Kind.COMMIT, 0)
    return FaultProof(said(bytes(32)), said(b"\1" * 32))


def carrying(script, seat, notice):
    return {seat: Body(script.honest_move(seat), (notice,))}


def until_the_end(script):
    while not script.game.is_over:
        script.step()
    return script


@point("faults", "invalid-entry")
def invalid_entry(version):
    script = dice(version)
    return script.step({script.referee.bidding.bidder: CALL_BLUFF})


@point("faults", "false-opening")
def false_opening(version):
    return Script("liars-dice", 2, version=version).at("seating-open", {0: encode([bytes(32)])})


@point("faults", "illegal-move")
def illegal_move(version):
    script = dice(version)
    seat = script.referee.bidding.turn
    same_bid = SealedMove(script.players[seat].seal("move", bytes((1, 1, 2))))
    return script.step({seat: encode(same_bid)}).step()


@point("unfinished")
def quoted_call_is_not_in_the_block(version):
    script = dice(version)
    on_turn, (caller,) = script.referee.bidding.turn, script.referee.bystanders
    quote = encode(Quote(script.post(caller, Bluff()).entry))
    return script.step({on_turn: quote, caller: ABSENT}).run_to("turn")


@point("faults", "double-sign")
def quoted_call_is_withdrawn(version):
    script = dice(version)
    on_turn, (caller,) = script.referee.bidding.turn, script.referee.bystanders
    return script.step({on_turn: encode(Quote(script.post(caller, Bluff()).entry))})


@point("faults", "double-sign", "invalid-entry")
def proof_and_invalid_entry(version):
    script = Script("liars-dice", 3, version=version).run_to("roll-seal")
    return script.step({0: b"junk", **carrying(script, 1, proof_against(script, 0))})


@point("faults", "double-sign")
def proof_for_step_999999_in_a_block(version):
    script = Script("liars-dice", 2, version=version).run_to("roll-seal")
    return script.step(carrying(script, 1, proof_against(script, 0, step=999_999)))


@point("faults", "double-sign")
def proof_for_another_parent_in_a_frame(version):
    script = samples.called(dice(version, 2)).step()
    script.rows.append(encode(proof_against(script, 0, step=1, parent=bytes(32))))
    return script


@point("faults", "double-sign")
def proof_for_the_step_after_the_end(version):
    script = samples.called(dice(version, 2)).step()
    script.rows.append(encode(proof_against(script, 0)))
    return script


@point("unfinished")
def ballot_1000(version, ballot=1000):
    return Script("liars-dice", 2, version=version).step(ballot=ballot)


@point("unverified", until=2)
def absent_witness(version):
    script = samples.empty_cup_called(rounds=1, version=version).step()
    return script.step({0: ABSENT}).record(secrets=[1, 2])


@point("unverified", until=2)
def resigned_and_missing(version):
    script = cups(version).run_to("reroll")
    resignation = script.resigning(0).notices[0]
    script.step({0: ABSENT, **carrying(script, 1, resignation)})
    return until_the_end(script).record(secrets=[1, 2])


@point("faults", "double-sign")
def absent_and_at_fault(version):
    script = cups(version).run_to("reroll")
    script.rows.append(encode(proof_against(script, 0)))
    return until_the_end(script.step({0: ABSENT})).record(secrets=[1, 2])


@point("unfinished")
def absent_in_an_unfinished_game(version):
    return cups(version).at("pass", {0: ABSENT})


def about_to_claim(version, sends=None):
    """Seat 1 has won by receiving."""
    for seed in count():
        script = cups(version, seed=seed).run_to("pass")
        face = max(FACES, key=hand(script, 1).count)
        others = tuple(die for die in hand(script, 1) if die != face)
        if len(others) <= min(3, hand(script, 0).count(face)):
            script.step({0: Pass((face,) * len(others)), 1: Pass(others)})
            return script.step({1: sends})


@point("faults", "hidden-win")
def hidden_win(version):
    return until_the_end(about_to_claim(version).step({1: b""}))


@point("faults", "hidden-win")
def win_after_a_hidden_win(version):
    return about_to_claim(version).step({1: b""}).run_to("claim-rolled").step()


@point("clean")
def win_with_a_resignation(version):
    script = about_to_claim(version)
    return script.step({1: script.resigning(1)})


@point("faults", "double-sign")
def win_despite_a_proof_in_a_frame(version):
    script = about_to_claim(version)
    script.rows.append(encode(proof_against(script, 1)))
    return script.step()


@point("faults", "double-sign")
def win_barred_by_a_proof(version):
    script = about_to_claim(version)
    return until_the_end(script.step(carrying(script, 0, proof_against(script, 1))))


@point("faults", "malformed-cup")
def win_barred_by_a_malformed_cup(version):
    return until_the_end(about_to_claim(version, sends=GARBAGE_CUP))


@point("faults", "forge-cup")
def silent_about_a_malformed_cup(version):
    script = cups(version).at("cup", {0: GARBAGE_CUP}).step({1: b""})
    return until_the_end(script.step({1: ABSENT}))


@point("faults", "false-complaint")
def false_complaint(version):
    script = cups(version).run_to("claim")
    key = script.players[0].key("cup-key", script.referee.rounds[-1].step)
    return until_the_end(script.step({0: encode(steps.Show(key))}))


@point("faults", "weak-key")
def weak_key_regroups(version):
    script = cups(version).run_to("pass")
    weak = replace(steps.read_pass(script.honest_move(0)), cup_key=bytes(32))
    return until_the_end(script.step({0: encode(weak)}))


@point("faults", "invalid-entry", until=2)
def shares_of_a_reroll(version):
    """Seat 2 wins only by a beacon with the share of seat 1, which resigns, and without 0's."""
    for seed in count():
        script = cups(version, 4, seed).run_to("reroll")
        best = max(FACES, key=hand(script, 2).count)
        script.step({2: Reroll(tuple(die for die in hand(script, 2) if die != best))})
        needless_key = replace(steps.read_opened(script.honest_move(0)), answer_key=b"\x09" * 32)
        script.step({0: encode(needless_key), 1: script.resigning(1)}).step()
        if script.referee.outcome == ((2,), "rolled"):
            return script


@point("faults", "illegal-move")
def witness_is_out_of_the_ring_and_accused(version):
    script = cups(version, 4, rounds=2).at("pass", {0: Pass(())})
    script.at("reroll", {1: Reroll((), "empty-cup")}).at("pass")
    return until_the_end(script.at("reroll", {1: Reroll((), "no-dice", 0)}))


@point("clean")
def safe_moves_with_no_dice(version):
    script = cups(version, rounds=3).at("pass").run_to("pass")
    script.step({0: Pass(()), 1: Pass(hand(script, 1))}).run_to("pass")
    assert hand(script, 1) == ()
    return until_the_end(script)


def with_a_false_key(table):
    first, *rest = table.entrants
    return replace(table, entrants=(replace(first, will_key=b"\x09" + bytes(31)), *rest))


@point("faults", "false-key")
def false_key(version):
    return cups(version, altered=with_a_false_key).run_to("roll-seal").record(secrets=range(3))


@point("unfinished")
def false_key_before_the_seating(version):
    return cups(version, altered=with_a_false_key).step().record(secrets=range(3))


def leaving_a_will(version):
    return samples.empty_cup_called(rounds=1, version=version).step()


@point("faults", "false-will", until=2)
def false_will_for_step_999999(version):
    return until_the_end(leaving_a_will(version).leave_will(0, step=999_999))


@point("faults", "false-will", until=2, in_1="unverified")
def will_that_names_its_signer(version):
    script = leaving_a_will(version)
    script.leave_will(0, pieces=(Piece(script.game.signers[0], bytes(80)),))
    return until_the_end(script).record(secrets=[1, 2])


def sealed(version, choice, seats=4, **rules):
    """With `choice` sealed. Also gives the mover, and the seats to its left."""
    script = dice(version, seats, **rules)
    mover = script.referee.bidding.turn
    return script.step({mover: choice}), *((mover + n) % seats for n in range(3))


@point("faults", "invalid-entry", since=2)
def clear_move_before_bystanders(version):
    script = dice(version)
    return script.step({script.referee.bidding.turn: encode(ClearMove(bytes((2, 0, 0))))})


@point("faults", "illegal-move", since=2)
def illegal_clear_move(version):
    script = Script("dudo", 2, version=version).run_to("turn")
    return script.move(Bid(1, 1))


@point("unfinished", since=2)
def opening_withheld(version):
    script, mover, *_ = sealed(version, Bid(1, 3))
    return samples.called(script.step({mover: ABSENT}).step().move(Bid(1, 2))).step()


@point("unfinished", since=2)
def opening_carried_by_a_caller(version):
    script, mover, _, caller = sealed(version, Bid(4, 6))
    return script.preview().step({mover: ABSENT, caller: Bluff()}).step()


@point("faults", "invalid-entry", since=2)
def call_without_the_key(version):
    script, _, _, caller = sealed(version, Bid(1, 3))
    return script.preview().step({caller: CALL_BLUFF})


@point("unfinished", since=2)
def showdown_in_two_blocks(version):
    """The mover shows its dice and its share, and is gone when the rest are asked again."""
    script, mover, unaware, _ = sealed(version, SpotOn(), dice=2)
    script.preview().step({unaware: b""}).step({mover: ABSENT})
    return samples.called(script.move(Bid(1, 2))).step()


@point("clean", since=2)
def dudo(version):
    """With a palifico round and a right calza."""
    for seed in count():
        script = Script("dudo", 3, seed=seed, version=version, dice=2).finish()
        deals = script.referee.deals
        if any(d.rules.one_face for d in deals) and any(d.showdown.loser is None for d in deals):
            return script


@point("clean", since=2)
def mixed_rules(version):
    mix = {"wild": 6, "half_wilds": "on", "lower_face": "off", "opener": "loser", "palifico": "on"}
    return Script("liars-dice", 4, seed=3, version=version, dice=2, stake=5, **mix).finish()
