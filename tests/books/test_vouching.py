"""A friend on a new machine, in the middle of an evening."""

from dataclasses import replace
from itertools import combinations

import pytest

from protocol.crypto.signatures import SigningKey
from protocol.errors import Malformed
from protocol.evening import limits
from protocol.evening.claims import Claim, Claims
from protocol.evening.commands import BeReady, HandOver, VouchFor
from protocol.evening.events import StoodIn, Strangers
from protocol.evening.facts import Vouch, signed
from protocol.provenance import Card
from tests.harness.party import NEW_YEAR, Party


def give_card(laptop, seed):
    card = Card.made(laptop.identity.pen, SigningKey(bytes([seed]) * 32), NEW_YEAR)
    laptop.identity = replace(laptop.identity, card=card)


def after_a_laptop_died(seats=3, new_key=99, has_no_past=True):
    party = Party("liars-dice", seats, dice=1, stake=10, grace=3)
    for number in range(seats):
        give_card(party[number], number)
    party.run_to_between(1)
    party.kill(party[0])
    party.run(6)
    guest = party.arrive(party[1], "p0")
    give_card(guest, new_key)
    party.run(0)
    guest.seat.vouching.has_no_past = has_no_past
    party.run(2)
    return party, guest


def chips(laptop):
    return dict(zip(laptop.scores.names, laptop.scores.chips, strict=True))


def test_a_guest_waits_for_most_of_the_others_and_then_has_the_scores():
    party, guest = after_a_laptop_died()
    before = chips(party[1])
    assert party[2].seen(Strangers)[-1].names == ("p0 2",)
    assert any("waits until" in note for note in guest.notes)
    party.do(guest, VouchFor("p0"))
    party.do(guest, BeReady())
    party.do(party[1], VouchFor(" P0 "))
    party.run(1)
    assert party[2].states["p0 2"] == "sitting-out"

    party.do(party[2], VouchFor("p0"))
    party.run(1)
    assert chips(guest) == before and party[2].seen(Strangers)[-1].names == ()
    assert party.deal() == ["p0", "p1", "p2"]
    party.run_to_between(2)
    second = guest.games[1].result.chips()
    assert chips(party[1]) == {name: before[name] + second[name] for name in before}
    assert party.audit(guest).scores.chips == party[1].scores.chips


def test_a_seat_that_a_bot_played_is_not_said_to_be_taken_back_when_it_vanishes():
    party = Party("liars-dice", 3, dice=1, grace=3)
    party.run_to_between(1)
    party.do(party[0], HandOver())
    party.run(1)
    party.kill(party[0])
    party.run_until(lambda: party[1].states["p0"] == "away")
    assert [each.playing for each in party[1].seen(StoodIn)] == [True]


def test_the_same_lasting_key_needs_no_vote():
    party, _ = after_a_laptop_died(new_key=0)
    assert party.deal() == ["p0", "p1", "p2"]


def test_the_last_one_there_is_most_of_the_others():
    party, _ = after_a_laptop_died(seats=2)
    party.do(party[1], VouchFor("p0"))
    assert party.deal() == ["p0", "p1"]


def test_the_old_key_refuses_when_it_finds_another_in_its_place():
    party, guest = after_a_laptop_died()
    for voter in (1, 2):
        party.do(party[voter], VouchFor("p0"))
    party.run(1)
    party.start(party[0])
    party.run(4)
    assert guest.seat.pool.heirs == {}
    assert party.deal() == ["p0", "p0 2", "p1", "p2"]


def vouch_by(party, signer, seat, was):
    vouch = Vouch(signer.identity.key, b"", seat, was, "yes", ())
    return signed(party.outset.id, vouch, signer.identity.pen)


def test_one_signer_cannot_leave_the_others_out_of_the_vote():
    party, guest = after_a_laptop_died()
    claim = Claim(guest.identity.key, bytes(32))
    party[1].seat._offer(vouch_by(party, party[1], *claim))
    party.run(1)
    assert claim in guest.seat.pool.claims.vouches
    assert not any(each.seat.pool.claims.stands(claim) for each in party.alive)


def test_nobody_is_given_another_s_debts_unasked():
    party = Party("liars-dice", 2, dice=1, stake=10)
    party.run_to_between(1)
    victim, cheat = party[0], party[1]
    party.leave(victim)
    party.run(4)
    puppet = party.arrive(cheat, "p0")
    party.run(1)
    claim = Claim(victim.identity.key, puppet.identity.key)
    cheat.seat._offer(vouch_by(party, cheat, *claim))
    party.kill(puppet)
    party.start(victim)
    party.run(4)
    assert claim in victim.seat.pool.claims.vouches and victim.seat.pool.heirs == {}


def test_a_later_guest_does_not_reopen_the_vote():
    party, guest = after_a_laptop_died(seats=2)
    party.do(party[1], VouchFor("p0"))
    late = party.arrive(party[1], "Di")
    party.run(2)
    assert late.seat.pool.heirs == {party[0].identity.key: guest.identity.key}


def test_an_evening_votes_on_only_so_many_keys():
    party, guest = after_a_laptop_died(seats=2)
    pool = party[1].seat.pool
    with pytest.raises(Malformed, match="at most"):
        for number in range(limits.MAX_CLAIMS + 1):
            vouch = vouch_by(party, party[1], guest.identity.key, bytes([number]) * 32)
            pool.check(vouch)
            pool.add(vouch)
    assert len(pool.claims.vouches) == limits.MAX_CLAIMS + 1
    pool.add(vouch_by(party, party[1], guest.identity.key, party[0].identity.key))
    assert pool.heirs == {} and not pool.awaiting_a_vouch


def test_a_guest_with_a_past_of_its_own_takes_a_namesakes_place_only_by_its_own_word():
    party, guest = after_a_laptop_died(seats=2, has_no_past=False)
    party.do(party[1], VouchFor("p0"))
    party.run(1)
    assert party[1].seat.pool.heirs == {} and guest.seen(Strangers)[-1].names == ("p0 2",)
    assert any("own word: vouch p0" in note for note in guest.notes)
    party.do(guest, VouchFor("p0"))
    party.run(1)
    assert party[1].seat.pool.heirs == {party[0].identity.key: guest.identity.key}


def test_vouches_past_the_limit_give_one_answer_in_any_order():
    seat, was, voter = (bytes([number]) * 32 for number in range(3))
    lists = [(), (seat,), (voter,), (was,), (bytes([9]) * 32,)]
    answers = set()
    for kept in combinations(lists, limits.MAX_VOUCHES + 1):
        claims = Claims()
        claims.add(Vouch(seat, b"", seat, was, "yes", ()))
        for present in kept:
            claims.add(Vouch(voter, b"", seat, was, "yes", present))
        answers.add(claims.stands(Claim(seat, was)))
    assert answers == {False}
