"""What one cheat, with puppets and made-up evenings, cannot do to the books."""

import shutil
from itertools import count

import pytest
from msgspec.structs import replace

from p2p.store.books import Copy, Shelved
from p2p.store.receipts import ReceiptBox
from p2p.store.vouched import answer, as_we_see_them
from p2p.ui.books.book import Book
from protocol.books import reunion
from protocol.books.attending import Attended
from protocol.books.company import Company
from protocol.books.ledger import Ledger
from protocol.books.people import People, name_ids
from protocol.books.receipts import Receipt
from protocol.books.reunion import BOOKS, Catalogue, Opening
from protocol.books.summary import Attendee, EveningSummary, GameSummary, Line, Tie, summarise
from protocol.crypto.signatures import SigningKey
from protocol.encoding import encode
from protocol.evening.commands import VouchFor
from protocol.evening.facts import Admission, Dealt, Outset, Vouch, signed
from protocol.evening.identity import Identity, badge_for
from protocol.evening.pool import Pool
from protocol.log.messages import Packet
from protocol.provenance import Card
from tests.books.test_commands import SAMPLES, export
from tests.books.test_pooling import a_new_bob
from tests.harness.party import Party
from tests.harness.room import make_keys

_serial = count(1)


def seat(key, name, *lasting_keys, old=False):
    return Attendee(key, name, lasting_keys, old)


def evening(winner, loser, chips, *others, ties=()):
    """Of one game, and later than any that was made before it."""
    time = next(_serial)
    lines = (
        Line(winner.name, winner.seat, False, "won", chips, 0),
        Line(loser.name, loser.seat, False, "lost", -chips, 0),
    )
    game = GameSummary(b"%d" % time, "liars-dice", time, chips, "counts", lines, (5, 0))
    return EveningSummary(game.table, (winner, loser, *others), ties, (game,), 0)


def dues(*evenings):
    return {(d.payer.name, d.payee.name): d.chips for d in Ledger(evenings, []).due}


def summary_of(laptop):
    return summarise(laptop.seat.pool, laptop.seat.archive.played, {}, {})


def held(summary, *seats):
    return Shelved(summary, tuple(Copy("1", "Ann", key, b"") for key in seats), {}, None)


def let_in(party, host, name, keys=None, owner=None):
    """Gives the guest, and the fact that admits it."""
    keys, host = keys or make_keys(party.rng), host.identity
    guest = Identity(name, "", keys, b"")
    admission = Admission(host.key, b"", badge_for(guest.entrant, keys, owner))
    return guest, signed(party.outset.id, admission, host.pen)


def give(laptop, *facts):
    for fact in facts:
        laptop.seat.pool.check(fact)
        laptop.seat.pool.add(fact)


def send(night, keepers, sender, receiver, *items):
    packet = encode(Packet(BOOKS, tuple(map(encode, items))))
    keepers[night[receiver].key][1].reunion.receive(night[sender].key, BOOKS, packet, night.now)


@pytest.fixture
def joined():
    """An evening of 0.2.0, and a later one at which Ann joined that name to her key."""
    old = evening(seat(b"a0", "Ann", old=True), seat(b"m0", "Mal", old=True), 3)
    was = name_ids([old])
    ties = Tie(b"a1", was[b"a0"], (b"a1", b"m1")), Tie(b"m1", was[b"m0"], (b"a1", b"m1"))
    return old, evening(seat(b"a1", "Ann", b"A"), seat(b"m1", "Mal", b"M"), 7, ties=ties)


@pytest.mark.parametrize(("version", "by_name"), [(2, {"p0", "p1", "Di"}), (3, set())])
def test_only_an_old_evening_knows_a_seat_by_its_name_and_only_one_seat(version, by_name):
    party = Party("liars-dice", 2, dice=1, version=version)
    party.run_to_between(1)
    give(party[0], *(let_in(party, party[1], name)[1] for name in ("Di", "P0", "Ed", "ed")))
    assert {each.name for each in summary_of(party[0]).attendees if each.goes_by_name} == by_name


def test_a_seat_without_a_card_is_not_whoever_had_its_name(joined):
    later = evening(seat(b"m2", "Mal", b"M"), seat(b"puppet", "Ann"), 900)
    assert dues(*joined, later) == {("Mal", "Ann"): 10, ("Ann (no key)", "Mal"): 900}


@pytest.mark.parametrize("reused", [b"m0", b"m1"])
def test_a_seat_that_comes_again_under_another_name_joins_no_two_people(joined, reused):
    made_up = evening(seat(reused, "Ann", old=True), seat(b"x", "X", old=True), 0)
    people = People([*joined, made_up])
    assert people[b"a1"].lasting_keys == {b"A"} and people[b"a1"] is people[b"a0"]


def test_nobody_is_offered_a_cardless_puppet_to_vouch_for():
    past = evening(seat(b"m1", "Mal", b"M"), seat(b"puppet", "Ann"), 900)
    tonight = evening(seat(b"a2", "Ann", b"A"), seat(b"b2", "Bob", b"B"), 1)
    assert list(Company([past], tonight, b"b2").namesakes()) == []


def test_an_old_evening_that_we_never_sat_at_is_not_ours_until_we_say_so(group, joined):
    made_up = evening(seat(b"m2", "Mal", old=True), seat(b"puppet", "Ann", old=True), 900)
    home, shelf = group.home("Ann"), [held(joined[0], b"a0"), held(joined[1], b"a1"), held(made_up)]
    seen, (doubt,) = as_we_see_them(home, shelf)
    assert dues(*seen) == {("Mal", "Ann"): 10, ("Ann (no key)", "Mal"): 900}
    answer(home, doubt, is_us=True)
    seen, doubts = as_we_see_them(home, shelf)
    assert (dues(*seen), doubts) == ({("Ann", "Mal"): 890}, [])


def test_the_books_ask_about_an_old_evening_under_our_name(group, at):
    shutil.copytree(SAMPLES / "evening-format-2-in-a-game/Ann", group.home("Ann").path)
    before = group.games("Ann")["Ann"]
    at("Ann", "import", SAMPLES / "../../evening/released/format-1")
    assert "has your name in an old evening" in at("Ann", "books")
    assert group.games("Ann")["Ann"] == before
    book = Book(group.home("Ann"))
    at("Ann", "vouch", book.ledger.people[book.doubts[0].tie.seat].short_id)
    assert group.games("Ann")["Ann"] > before


def test_a_new_machine_guards_every_key_that_it_had_before(group):
    mal = seat(b"m", "Mal", b"M")
    second = evening(seat(b"a2", "Ann", b"A2"), mal, 3, ties=(Tie(b"a2", b"A1", (b"a2", b"m")),))
    third = evening(seat(b"a3", "Ann", b"A3"), mal, 7, ties=(Tie(b"a3", b"A2", (b"a3", b"m")),))
    for was in (b"A1", b"A2", b"a2"):
        tie = Tie(b"puppet", was, (b"puppet", b"m"))
        cheated = evening(mal, seat(b"puppet", "Ann", b"P"), 900, ties=(tie,))
        shelf = [held(second), held(third, b"a3"), held(cheated)]
        seen, doubts = as_we_see_them(group.home("Ann"), shelf)
        assert [each.tie for each in doubts] == [tie]
        assert dues(*seen) == {("Mal", "Ann"): 10, ("Ann 2", "Mal"): 900}


def test_a_puppet_that_is_vouched_in_as_us_tonight_does_not_speak_for_us(group):
    group.night("Ann", "Bob").games(1).save()
    night = group.night("Ann", "Mal").games(1)
    puppet, admission = let_in(night, night["Mal"], "Ann")
    was, pens = night["Ann"].identity.card.person, (puppet.pen, night["Mal"].identity.pen)
    vouches = (Vouch(pen.public, b"", puppet.key, was, "yes", ()) for pen in pens)
    give(night["Ann"], admission, *map(signed, [night.outset.id] * 2, vouches, pens))
    assert summary_of(night["Ann"]).ties
    people = night.keepers()[night["Ann"].key][1]._ledger().people
    assert people[puppet.key] is not people[night["Ann"].identity.key]


def test_an_heir_who_turns_into_a_bot_keeps_its_debts(group):
    night = group.night("Ann", "Mal").games(1)
    ann, mal, keys = night["Ann"], night["Mal"], make_keys(night.rng)
    before = dues(summary_of(ann))
    heir, admission = let_in(night, mal, "Mal", keys)
    card = Card.made(heir.pen, group.home("Mal").lasting_key("Mal"), 5)
    vouch = Vouch(heir.key, b"", heir.key, mal.identity.key, "yes", ())
    give(ann, admission, card, signed(night.outset.id, vouch, heir.pen))
    give(ann, let_in(night, mal, "Mal", keys, mal.identity.key)[1])
    assert ann.seat.pool.heirs == {mal.identity.key: heir.key}
    assert dues(summary_of(ann)) == before != {}
    assert heir.key in {each.seat for each in summary_of(ann).attendees}


@pytest.mark.parametrize("puppet_games", [1, 5])
def test_a_real_game_in_a_made_up_evening_is_paid_once(group, puppet_games):
    night = group.night("Ann", "Mal").games(3)
    ann, real = night["Ann"].seat, summary_of(night["Ann"])
    table = real.games[1].table
    pool = Pool(Outset(ann.pool.games[table].signed), lambda fork: False)
    stolen = summarise(pool, {table: ann.archive.played[table]}, {}, {})
    puppet, mal = seat(b"puppet", "Pup"), stolen.attendees[1]
    added = (evening(mal, puppet, 0).games[0] for _ in range(puppet_games))
    made_up = replace(stolen, attendees=(*stolen.attendees, puppet), games=(*stolen.games, *added))
    assert dues(real, made_up) == dues(made_up, real) == dues(real) != {}
    assert [
        len(each.games) for each in Ledger([real, made_up], []).evenings if each.id == real.id
    ] == [3]
    assert list(dues(made_up).values()) == [10]


def test_an_old_game_that_is_dealt_in_two_evenings_is_paid_once():
    ann, mal = seat(b"a", "Ann", old=True), seat(b"m", "Mal", old=True)
    games = tuple(evening(mal, ann, chips).games[0] for chips in (1, 20, 300, 4000))
    whole = EveningSummary(b"whole", (ann, mal), (), games[:3], 0)
    later = EveningSummary(b"later", (ann, mal), (), games[1:], 1)
    assert dues(whole, later) == {("Ann", "Mal"): 4321}


def test_a_game_imported_alone_is_settled_and_then_gives_way(group, at):
    records = export(at, group.night("Ann", "Bob").games(3).save())
    at("Di", "import", records[1])
    assert list(group.dues("Di").values()) == [10]
    at("Di", "import", records[0])
    at("Di", "import", "night")
    assert group.dues("Di") == group.dues("Ann")


def hand_over(night, keepers, sender, receiver, opening):
    keeper = keepers[night[receiver].key][1]
    for item in (Catalogue(((opening.outset.id, bytes(32)),), b"", False), opening):
        night.run(0.2)
        keeper.take(night.now)
        send(night, keepers, sender, receiver, item)
    return keeper


def proof_of(night, home):
    return Attended.by_one_of({night[home].identity.card.person}, night[home].seat.pool)


@pytest.mark.parametrize(("sender", "is_taken"), [("Mal", False), ("Ann", True)])
def test_a_new_machine_takes_new_evenings_only_from_those_who_vouched(group, sender, is_taken):
    a_new_bob(group, "Ann", "Cy")
    made_up = group.night(sender, "Pup").games(1)
    night = group.night("Bob~new", "Mal", "Ann").games(1)
    opening = Opening(made_up.outset, proof_of(made_up, sender), None)
    bob = hand_over(night, night.keepers(), sender, "Bob~new", opening)
    assert (made_up.outset.id in bob._shelves.fingerprints) == is_taken
    bob.close()


def bob_moves_his_key(group):
    real = group.night("Ann", "Bob").games(3).save()
    shutil.copytree(group.home("Bob").path / "people", group.home("Bob~new").path / "people")
    return real


@pytest.mark.parametrize("bob", ["Bob", "Bob~new"])
def test_one_games_record_does_not_open_the_whole_evening(group, bob):
    """It holds the first table and both cards, and so all that Ann would show."""
    real = bob_moves_his_key(group)
    night = group.night("Mal", bob).games(1)
    keepers = night.keepers()
    opening = Opening(real.outset, proof_of(real, "Ann"), proof_of(real, "Bob"))
    reunion = hand_over(night, keepers, "Mal", bob, opening).reunion
    assert not reunion._may_have(night["Mal"].key, real.outset.id) and not reunion._open


def test_an_evening_that_was_cut_short_after_its_outset_is_finished_next_time(group):
    real = bob_moves_his_key(group)
    night = group.night("Ann", "Bob~new").games(1)
    opening = Opening(real.outset, proof_of(real, "Ann"), proof_of(real, "Bob"))
    bob = hand_over(night, night.keepers(), "Ann", "Bob~new", opening)
    assert real.outset.id in bob._shelves.fingerprints
    bob.close()
    night.save()
    group.night("Ann", "Bob~new").games(1).save(pools=True)
    assert group.games("Bob~new") == group.games("Ann") == {"Ann": 5, "Bob": 5}


def test_a_guest_who_changes_its_link_and_then_offers_an_evening_is_ignored(group):
    made_up = group.night("X", "Y").games(1).outset
    night = group.night("Ann", "Mal").games(1)
    mal, pup = night["Mal"], night.arrive(night["Mal"], "Pup")
    night.run(2)
    ann = hand_over(night, night.keepers(), "Pup", "Ann", Opening(made_up, None, None))
    other = replace(pup.identity.entrant, name="Aaa", link_key=night.rng.randbytes(32))
    admission = Admission(mal.identity.key, b"", badge_for(other, pup.identity.first, None))
    mal.seat._sync.publish(signed(night.outset.id, admission, mal.identity.pen))
    night.run(0.3)
    assert list(ann.reunion.unproven) and ann.take(night.now)[1] == []


def test_only_a_table_that_we_signed_for_an_evening_proves_that_we_were_there(group):
    real = group.night("Ann", "Bob").games(2)
    pool, bob = real["Ann"].seat.pool, {real["Bob"].identity.card.person}
    first = Attended.by_one_of(bob, pool)
    later = pool.games[real["Ann"].games[1].game.id]
    second = replace(first, dealt=Dealt(later.signed, later.deal))
    assert first.holds_for(bob, real.outset) and second.holds_for(bob, real.outset)

    made_up = group.night("Mal", "Pup").games(1)
    theirs = Dealt(made_up.outset.signed, None)
    unsigned = Dealt(replace(real.outset.signed, signatures=(bytes(64),) * 2), None)
    false_card = replace(made_up["Mal"].identity.card, person=first.card.person)
    for proof, outset in (
        (first, made_up.outset),
        (second, made_up.outset),
        (replace(first, dealt=theirs), made_up.outset),
        (Attended(false_card, theirs), made_up.outset),
        (Attended(made_up["Mal"].identity.card, theirs), made_up.outset),
        (replace(first, dealt=unsigned), Outset(unsigned.signed)),
        (replace(first, dealt=Dealt(later.signed, None)), Outset(later.signed)),
    ):
        assert not proof.holds_for(bob, outset)


def test_a_receipt_for_a_debt_from_before_lasting_keys_travels(group, at):
    for name in ("Ann", "Bob"):
        shutil.copytree(SAMPLES / "evening-format-2-in-a-game" / name, group.home(name).path)
    before = group.dues("Bob")
    at("Ann", "paid", "Bob", 1)
    night = group.night("Ann", "Bob", stake=0).games(1)
    keepers = night.keepers()
    night.pool(keepers, 0.5)
    for voter in ("Ann", "Bob"):
        for name in ("Ann", "Bob"):
            night.do(night[voter], VouchFor(name))
    night.pool(keepers, 1)
    for _, keeper in keepers.values():
        keeper.close()
    night.save()
    assert group.dues("Bob") == group.dues("Ann") != before


@pytest.mark.parametrize(("is_one_person", "kept"), [(True, 3), (False, 5)])
def test_more_keys_do_not_make_room_for_more_receipts(group, monkeypatch, is_one_person, kept):
    monkeypatch.setattr(reunion, "MAX_RECEIPTS_EACH", 3)
    monkeypatch.setattr(reunion, "MAX_RECEIPTS_A_NIGHT", 5)
    night = group.night("Ann", "Mal").games(1)
    pens = [SigningKey(bytes([number]) * 32) for number in range(8)]
    for number, pen in enumerate(pens):
        puppet, admission = let_in(night, night["Mal"], f"Pup {number}")
        holder = night["Mal"].identity if is_one_person else puppet
        give(night["Ann"], admission, Card.made(holder.pen, pen, 5))
    keepers = night.keepers()
    keepers[night["Ann"].key][1].take(night.now)
    payer = night["Ann"].identity.card.person
    send(night, keepers, "Mal", "Ann", *(Receipt.made(p, payer, 1, 0, bytes(32)) for p in pens))
    assert len(ReceiptBox(group.home("Ann")).receipts) == kept
