"""What people who meet again give each other, and what they do not."""

import json
from shutil import copytree

import pytest
from msgspec.structs import replace

from protocol.books.receipts import Receipt
from protocol.books.reunion import BOOKS, Catalogue, Want
from protocol.encoding import encode
from protocol.evening.commands import Resign, VouchFor
from protocol.evening.events import Strangers
from protocol.evening.sync import Hello
from protocol.events import Out
from protocol.log.messages import Packet


def test_an_early_leaver_s_payments_stand_and_the_rest_comes_next_week(group):
    night = group.night("Ann", "Bob", "Cy").games(1)
    night.go_home("Cy")
    night.games(4).save()
    fixed = {pair: chips for pair, chips in group.dues("Cy").items() if "Cy" in pair}
    assert group.games("Cy") == {"Ann": 1, "Bob": 1, "Cy": 1}
    assert fixed == {pair: chips for pair, chips in group.dues("Ann").items() if "Cy" in pair}

    group.night("Cy", "Ann").games(1).save(pools=True)
    assert group.games("Cy") == group.games("Ann") == {"Ann": 5, "Bob": 4, "Cy": 2}
    assert group.dues("Cy") == group.dues("Ann")


def test_nothing_of_an_evening_goes_to_one_who_was_not_there(group, at):
    first = group.night("Ann", "Bob").games(1).save()
    at("Ann", "paid", "Bob", 5)
    night = group.night("Ann", "Di").games(1)
    keepers = night.keepers()
    evening, ann, di = first.outset.id, keepers[night["Ann"].key][1], night["Di"].key
    night.pool(keepers, 0.5)
    asking = (Catalogue(((evening, bytes(32)),), b"", True), Want(evening))
    hello = Hello(None, bytes(32), (), None)
    for table, items in [(BOOKS, asking), (evening, [hello])] * 2:
        ann.reunion.receive(di, table, encode(Packet(table, tuple(map(encode, items)))), night.now)
        night.pool(keepers, 0.5)
    to_di = b"".join(packet for home, packet in night.sent if home == "Di")
    to_di = to_di.replace(encode(Want(evening)), b"")  # she is asked this of any id that she lists
    bob = first["Bob"].identity
    assert to_di and not any(each in to_di for each in (evening, bob.key, bob.card.person))


def test_a_receipt_reaches_the_payer_and_a_common_friend_and_only_the_payee_can_sign(group, at):
    group.night("Ann", "Bob", "Cy", stake=0).games(1).save()
    assert "You now owe Bob 5" in at("Ann", "paid", " BOB ", "5 chips")
    group.night("Ann", "Cy", stake=0).games(1).save(pools=True)
    night = group.night("Cy", "Bob", stake=0).games(1)
    keepers = night.keepers()
    night.pool(keepers)
    ann, bob = (group.home(name).lasting_key(name) for name in ("Ann", "Bob"))
    forged = replace(Receipt.made(bob, bob.public, 99, 0, bytes(32)), payee=ann.public)
    packet = encode(Packet(BOOKS, (encode(forged),)))
    keepers[night["Cy"].key][1].reunion.receive(night["Bob"].key, BOOKS, packet, night.now)
    assert group.dues("Ann") == group.dues("Bob") == group.dues("Cy") == {("Ann", "Bob"): 5}
    assert "square" in at("Bob", "paid", "Ann", 5)


def test_a_secret_that_comes_a_week_late_settles_a_pending_win(group, at):
    night = group.night("Ann", "Bob", "Cy", game="underground", version=2, grace=2)
    night.plays = False
    night.run_until(lambda: night["Cy"].prompt)
    night.kill(night["Cy"])
    night.play()
    night.run_until(lambda: night["Ann"].seen(Out))
    night.do(night["Bob"], Resign())
    night.run_to_between(1, [night["Ann"]])
    night.save()
    assert group.ledger("Ann").evenings[0].games[0].status == "pending"
    assert "  Ann: won 0 of 0" in at("Ann", "games")
    assert "won 0 of 0 (and 1 pending)" in at("Ann", "games")
    group.night("Ann", "Cy").games(1).save(pools=True)
    assert group.ledger("Ann").evenings[0].games[0].status == "counts"
    assert group.dues("Ann") == group.dues("Cy")


def a_new_bob(group, *vouchers):
    group.night("Ann", "Bob", "Cy").games(2).save()
    night = group.night("Ann", "Bob~new", "Cy").games(1)
    keepers = night.keepers()
    night.pool(keepers, 1)
    assert night["Cy"].seen(Strangers)[-1].names == ("Bob",)
    assert any("Bob has come with another key" in note for note in night["Bob~new"].notes)
    for home in vouchers:
        night.do(night[home], VouchFor("bob"))
    night.pool(keepers)
    for _, keeper in keepers.values():
        keeper.close()
    return night.save()


def test_a_stranger_under_a_regular_s_name_is_kept_apart(group, at):
    a_new_bob(group, "Ann")  # which is not most of two
    assert group.games("Ann") == {"Ann": 3, "Bob": 2, "Bob 2": 1, "Cy": 3}
    assert group.games("Bob~new") == {"Ann": 1, "Bob": 1, "Cy": 1}
    assert "kept apart" in at("Ann", "books")
    assert "Bob: another key than the Bob of your game of" in at("Ann", "audit")
    assert "ambiguous" in at("Ann", "paid", "Bob", 1, status=2)
    assert "from Bob 2" in at("Ann", "paid", "Bob 2", 1)


def test_a_friend_who_is_vouched_for_gets_their_evenings_back(group):
    a_new_bob(group, "Ann", "Cy")
    assert group.games("Bob~new") == group.games("Ann") == {"Ann": 3, "Bob": 3, "Cy": 3}
    assert group.dues("Bob~new") == group.dues("Cy")


def test_the_old_machine_is_asked_before_it_counts_a_vouch(group, at):
    night = a_new_bob(group, "Ann", "Cy")
    at("Ann", "export", night.outset.signed.table.id.hex(), "night", "--evening")
    at("Bob", "import", "night")
    assert "vouched that Bob 2 is you" in at("Bob", "books")
    at("Bob", "vouch", "Bob")
    assert json.loads(at("Bob", "books", "--json")) == json.loads(at("Ann", "books", "--json"))


def test_one_who_had_gone_home_can_refuse_a_vouch_for_everyone(group, at):
    night = group.night("Ann", "Bob").games(1)
    night.go_home("Bob")
    puppet = night.arrive(night["Ann"], "Bob~puppet")
    night.run(2)
    night.do(night["Ann"], VouchFor("Bob"))
    night.do(puppet, VouchFor("Bob"))
    night.run(1)
    night.games(2).save()
    group.night("Ann", "Bob").games(1).save(pools=True)
    assert (group.games("Ann")["Bob"], group.games("Bob")["Bob"]) == (3, 2)
    at("Bob", "vouch", "Bob 2", "--no")
    group.night("Ann", "Bob").games(1).save(pools=True)
    assert group.games("Ann") == group.games("Bob") == {"Ann": 4, "Bob": 3, "Bob 2": 1}


def test_a_key_that_is_carried_to_a_new_machine_gets_its_evenings_back_from_anyone(group, at):
    group.night("Ann", "Bob").games(1).save()
    late = group.night("Ann", "Cy").games(1)
    late.arrive(late["Ann"], "Bob")
    late.run(2)
    late.games(2).save()
    at("Ann", "paid", "Bob", 5)
    copytree(group.home("Bob").path / "people", group.home("Bob~new").path / "people")
    group.night("Ann", "Bob~new").games(1).save(pools=True)
    assert group.games("Bob~new") == group.games("Ann") == {"Ann": 4, "Bob": 3, "Cy": 2}
    assert group.dues("Bob~new") == group.dues("Ann")


def test_an_old_machine_is_told_how_to_get_what_was_played_on_the_new_one(group, at):
    a_new_bob(group, "Ann", "Cy")
    night = group.night("Ann", "Bob").games(1)
    night.pool(keepers := night.keepers())
    (note,) = [note for home, note in night.told if home == "Bob"]
    assert not keepers[night["Ann"].key][1].reunion.is_busy([night["Bob"].key], night.now)
    for _, keeper in keepers.values():
        keeper.close()
    night.save()
    at("Ann", *note.partition(": undercup ")[2].split())
    at("Bob", "import", "DIR")
    at("Bob", "vouch", "Bob")
    assert group.dues("Bob") == group.dues("Ann")


@pytest.mark.parametrize(("home", "names"), [("Bob~new", [("Bob",)]), ("Bob", [])])
def test_the_second_key_of_a_name_is_announced_at_every_evening(group, home, names):
    a_new_bob(group)
    night = group.night("Ann", home, "Cy").games(1).save(pools=True)
    assert [each.names for each in night["Cy"].seen(Strangers)] == names
