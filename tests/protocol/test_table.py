"""What a table, a name and an encoding must be."""

import random

import pytest
from msgspec.structs import replace

from protocol.crypto import private, signatures
from protocol.encoding import Decoder, encode
from protocol.errors import BadText, Malformed
from protocol.games import house_rules
from protocol.log.members import Members
from protocol.log.messages import Secret
from protocol.text import check_name
from protocol.validity import check_signed_table, check_table
from protocol.words import WORDS
from tests.harness.room import make_keys, make_table

PRIME = 2**255 - 19
ORDER_EIGHT = bytes.fromhex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a")


def little(number):
    return number.to_bytes(32, "little")


@pytest.fixture
def signed():
    rng = random.Random(0)
    return make_table(house_rules("liars-dice"), [make_keys(rng) for _ in range(3)])


def with_last(table, **changes):
    return replace(table, entrants=(*table.entrants[:2], replace(table.entrants[2], **changes)))


def test_a_table_needs_everyones_signature_over_all_of_it(signed):
    check_signed_table(signed)
    for changed in (
        replace(signed, signatures=signed.signatures[:2]),
        replace(signed, signatures=signed.signatures[::-1]),
        replace(signed, table=with_last(signed.table, name="other")),
    ):
        with pytest.raises(Malformed, match="not signed by everyone"):
            check_signed_table(changed)


@pytest.mark.parametrize("field", ["signing_key", "link_key", "will_key", "secret_hash"])
def test_a_copied_key_or_secret_hash_is_refused(signed, field):
    copied = getattr(signed.table.entrants[0], field)
    with pytest.raises(Malformed, match="already at the table"):
        check_table(with_last(signed.table, **{field: copied}))


@pytest.mark.parametrize(
    "key", [little(0), little(1), little(PRIME - 1), little(PRIME + 1), little(2**255), ORDER_EIGHT]
)
def test_a_small_order_signing_key_is_refused(signed, key):
    with pytest.raises(Malformed, match="weak key"):
        check_table(with_last(signed.table, signing_key=key))


@pytest.mark.parametrize("field", ["link_key", "will_key"])
@pytest.mark.parametrize("key", [little(0), little(1), little(PRIME - 1), little(2**255 + 9)])
def test_a_key_that_cannot_be_encrypted_to_is_refused(signed, field, key):
    with pytest.raises(Malformed, match="weak key"):
        check_table(with_last(signed.table, **{field: key}))


def test_real_keys_are_not_weak():
    rng = random.Random(1)
    for _ in range(200):
        seed = rng.randbytes(32)
        assert not signatures.is_weak(signatures.SigningKey(seed).public)
        assert not private.is_weak(private.public_key(seed))


@pytest.mark.parametrize("name", ["P0", "ｐ0", "p\u200d0"])
def test_a_name_that_reads_like_another_is_taken(signed, name):
    with pytest.raises(Malformed, match="is taken"):
        check_table(with_last(signed.table, name=name))


def test_house_rules_and_the_version_have_one_valid_form(signed):
    table = signed.table
    for changed in (
        replace(table, version=4),
        replace(table, version=0),
        replace(table, game="chess"),
        replace(table, settings=(("wild", "1"), ("dice", "3"))),
        replace(table, settings=(("dice", "05"), *table.settings[1:])),
        replace(table, entrants=table.entrants[:1]),
    ):
        with pytest.raises(Malformed):
            check_table(changed)


@pytest.mark.parametrize("name", ["李🎲", "x[/y]", "Zoë Ann", "می\u200cنا", "👩\u200d🔬"])
def test_a_name_may_be_in_any_script(name):
    assert check_name(name) is None


@pytest.mark.parametrize(
    "name", ["", " ", "\u200d", " a", "a\n", "\x1b[31m", "a\x9b", "a\u202eb", "\udc80", "x" * 25]
)
def test_a_name_that_could_mislead_a_terminal_is_refused(name):
    with pytest.raises(BadText):
        check_name(name)


def test_only_the_shortest_encoding_is_accepted():
    read, good = Decoder(Secret), encode(Secret(1, bytes(32)))
    assert read(good) == Secret(1, bytes(32))
    padded, boolean = good[:2] + b"\xcc\x01" + good[3:], good[:2] + b"\xc3" + good[3:]
    for bad in (padded, boolean, good + b"\0", b"\x94" + good[1:] + b"\0", b"\xdd\xff\xff\xff\xff"):
        with pytest.raises(Malformed):
            read(bad)


def test_any_two_quorums_share_a_member():
    for players in range(1, 6):
        for witnesses in range(4):
            size = players + witnesses
            members = Members(tuple(range(players)), tuple(range(players, size)))
            groups = [{n for n in range(size) if mask >> n & 1} for mask in range(2**size)]
            quorums = list(filter(members.is_quorum, groups))
            assert set(range(players)) in quorums
            assert all(one & other for one in quorums for other in quorums)


def test_there_is_one_word_for_each_byte():
    assert len(set(WORDS)) == len(WORDS) == 256
