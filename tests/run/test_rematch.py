"""The agreement on the next table, in virtual time."""

import random

import pytest
from msgspec.structs import replace

from protocol.encoding import Decoder
from protocol.games import rules_of
from protocol.seat.rematch import Answer, Gossip, Message, Offer, Rematch, Started
from protocol.table import SignedTable, new_table
from protocol.validity import check_signed_table
from tests.run.helpers import fixed_keys, signed_table

GRACE, TURN = 4, 20
decode = Decoder(Message)


class Evening:
    def __init__(self, size, expelled=(), game="liars-dice", loss=0.0, seed=0):
        self.table = signed_table(size, game, grace=GRACE, turn=TURN).table
        self.now, self.loss, self.random = 0.0, loss, random.Random(seed)
        self.expelled, self.saved, self.cut, self.seats = expelled, {}, set(), {}
        for signer in range(size):
            self.restart(signer)

    def restart(self, signer, keys=None):
        keys = keys or fixed_keys(signer, game=1)
        saved = self.saved.get(signer)
        self.seats[signer] = Rematch(self.table, keys, self.expelled, self.now, saved)

    def offer(self, *signers):
        for signer in signers or self.seats:
            self.seats[signer].offer(self.now)

    def speak(self, sender):
        self.seats[sender].tick(self.now)
        saved, packets = self.seats[sender].take(self.now)
        self.saved[sender] = saved or self.saved.get(sender)
        for receiver, packet in packets:
            linked = receiver in self.seats and frozenset((sender, receiver)) not in self.cut
            if linked and self.random.random() >= self.loss:
                self.seats[receiver].receive(sender, decode(packet), self.now)

    def run(self, seconds):
        for _ in range(round(seconds * 4)):
            self.now += 0.25
            for sender in self.random.sample(list(self.seats), len(self.seats)):
                self.speak(sender)

    def members(self, *signers):
        """The names at the one table that these seats have all started."""
        (signed,) = {self.seats[signer].agreed for signer in signers}
        check_signed_table(signed)
        return [entrant.name for entrant in signed.table.entrants]


def test_all_go_on_with_new_secrets_and_the_same_links():
    evening = Evening(3)
    evening.offer()
    evening.run(1)
    assert evening.members(0, 1, 2) == ["Ann", "Bob", "Cy"]
    table = evening.seats[0].agreed.table
    assert (table.number, table.previous) == (1, evening.table.id)
    for old, new in zip(evening.table.entrants, table.entrants, strict=True):
        assert (old.link_key, old.signing_key) == (new.link_key, new.signing_key)
        assert old.secret_hash != new.secret_hash


def test_nobody_waits_for_a_seat_that_declines_or_was_expelled():
    evening = Evening(4, expelled={3})
    evening.seats[0].decline(0)
    evening.offer(1, 2, 3)
    evening.run(1)
    assert evening.members(1, 2) == ["Bob", "Cy"]
    assert evening.seats[3].hopeless


def test_a_silent_seat_is_dropped_after_grace_and_told_so_when_it_returns():
    evening = Evening(3)
    del evening.seats[2]
    evening.offer()
    evening.run(GRACE - 1)
    assert evening.seats[0].waiting_for == (2,)
    evening.run(2)
    assert evening.members(0, 1) == ["Ann", "Bob"]
    evening.restart(2)
    evening.offer(2)
    evening.run(1)
    assert evening.seats[2].left_out and evening.seats[2].hopeless


def test_a_seat_that_is_thinking_gets_a_turn_and_no_more_even_behind_a_relay():
    evening = Evening(3)
    evening.cut.add(frozenset((0, 2)))
    evening.offer(0, 1)
    evening.run(TURN)
    assert [seat.agreed for seat in evening.seats.values()] == [None] * 3
    assert evening.seats[2].willing == (0, 1)
    evening.run(GRACE + 2)
    assert evening.members(0, 1) == ["Ann", "Bob"]


def test_two_seats_with_no_link_agree_through_a_third():
    evening = Evening(3)
    evening.cut.add(frozenset((0, 2)))
    evening.offer()
    evening.run(2)
    assert evening.members(0, 1, 2) == ["Ann", "Bob", "Cy"]


def test_a_seat_that_offers_and_dies_is_dropped():
    evening = Evening(3)
    evening.offer(2)
    evening.speak(2)
    del evening.seats[2]
    evening.offer()
    evening.run(GRACE + 2)
    assert evening.members(0, 1) == ["Ann", "Bob"]


def test_too_few_seats_is_final_only_if_they_refused():
    evening = Evening(3, game="underground")
    away = evening.seats.pop(2)
    evening.offer()
    evening.run(GRACE + 1)
    assert evening.seats[0].stuck and not evening.seats[0].hopeless
    evening.seats[2] = away
    away.decline(evening.now)
    evening.run(1)
    assert evening.seats[0].hopeless


def test_a_cheat_cannot_have_a_rival_left_out():
    evening = Evening(3)
    evening.expelled = {0}
    evening.restart(2)
    evening.offer()
    evening.run(2 * GRACE + 7)
    assert evening.members(0, 1) == ["Ann", "Bob"]


def test_a_seat_that_makes_two_offers_is_dropped():
    evening = Evening(3)
    for receiver, secret in ((0, 7), (1, 8)):
        evening.restart(2, fixed_keys(2, game=secret))
        evening.offer(2)
        _, packets = evening.seats[2].take(0)
        evening.seats[receiver].receive(2, decode(packets[0][1]), 0)
    del evening.seats[2]
    evening.offer()
    evening.run(2)
    assert evening.members(0, 1) == ["Ann", "Bob"]


def test_a_weak_key_is_not_seated():
    evening = Evening(3)
    evening.seats[2]._answer(Offer(bytes(32), b"h" * 32), 0)
    evening.offer()
    evening.run(1)
    assert evening.members(0, 1) == ["Ann", "Bob"]


def test_a_copied_offer_unseats_nobody():
    evening = Evening(3)
    evening.offer(0, 1)
    evening.run(0.5)
    evening.seats[2]._answer(evening.seats[2]._offer_of(0), evening.now)
    evening.run(1)
    assert evening.members(0, 1) == ["Ann", "Bob", "Cy"]


def test_an_offer_that_is_late_for_some_and_not_for_others_does_not_split_the_table():
    evening = Evening(4)
    evening.offer(0, 1, 2)
    evening.run(TURN + GRACE - 0.25)
    slow = evening.seats[3]
    slow.offer(evening.now)
    evening.seats[1].receive(3, slow._gossip(evening.now), evening.now)
    evening.now += 0.25
    for signer in (0, 2):
        evening.seats[signer].tick(evening.now)
    assert [len(evening.seats[signer]._members) for signer in range(3)] == [3, 4, 3]
    evening.run(2)
    assert evening.members(0, 1, 2) == ["Ann", "Bob", "Cy"]
    assert slow.left_out


def test_forged_and_foreign_messages_change_nothing():
    evening = Evening(3)
    table, seat = evening.table, evening.seats[0]
    forged = (Answer(1, None, bytes(64)), Answer(9, None, bytes(64)))
    seat.receive(2, Gossip(table.id, forged, (9,), (), ((9, bytes(64)),)), 0)
    unsigned = new_table(rules_of(table), table.entrants[1:], table)
    seat.receive(2, Started(SignedTable(unsigned, (bytes(64),) * 2)), 0)
    seat.receive(2, Started(replace(signed_table(2), signatures=())), 0)
    evening.offer()
    evening.run(1)
    assert evening.members(0, 1, 2) == ["Ann", "Bob", "Cy"]


@pytest.mark.parametrize("seed", range(25))
def test_loss_and_restarts_never_split_the_table(seed):
    evening = Evening(4, loss=0.3, seed=seed)
    for _ in range(6):
        signer = evening.random.randrange(4)
        evening.offer(signer)
        evening.run(0.25)
        evening.restart(evening.random.randrange(4))
    evening.offer()
    evening.run(GRACE)
    assert evening.members(0, 1, 2, 3) == ["Ann", "Bob", "Cy", "Di"]
