"""The date and the lasting keys in a record, by our audit and by the second verifier."""

import io
from pathlib import Path

import msgpack
import pytest

from protocol.audit import audit
from protocol.audit.copies import without_chat
from protocol.record import frames
from tests.audit.script import payloads_of
from tests.audit.verifier.log import Log

RELEASED = Path(__file__).parent / "released"
FIRST, LATER = ((RELEASED / f"{n}-game-format-3.rec").read_bytes() for n in ("first", "later"))


@pytest.mark.parametrize("record", [FIRST, LATER], ids=["first", "later"])
def test_both_verifiers_read_the_same_date_and_people(record):
    ours, theirs = audit(io.BytesIO(without_chat(record))), Log(record)
    assert ours.played and ours.played == theirs.played
    assert ours.people == tuple(theirs.people[bytes.fromhex(key)].hex() for key in ours.keys)


def backdate_the_deal(origin):
    origin[1][5][0][3] -= 1


def swap_a_lasting_key(origin):
    origin[2][0][2] = origin[2][1][2]


def repeat_a_card(origin):
    origin[2].append(origin[2][-1])


def add_the_card_of_one_who_had_left(origin):
    origin[2] = msgpack.unpackb(payloads_of(FIRST)[2])[2]


@pytest.mark.parametrize(
    "forge",
    [backdate_the_deal, swap_a_lasting_key, repeat_a_card, add_the_card_of_one_who_had_left],
)
def test_a_false_origin_is_damage(forge):
    payloads = payloads_of(LATER)
    forge(origin := msgpack.unpackb(payloads[2]))
    forged = b"".join(frames([*payloads[:2], msgpack.packb(origin), *payloads[3:]]))
    assert "date or its lasting keys" in audit(io.BytesIO(forged)).message
    with pytest.raises(AssertionError):
        Log(forged)
