"""Damage is not guilt."""

import functools
import io
import re
from itertools import combinations

import msgpack
import pytest
from msgspec.structs import replace

from p2p.ui.report.text import summary
from protocol import record as record_format
from protocol.audit import audit
from protocol.crypto import private, signatures
from protocol.encoding import encode
from protocol.limits import MAX_MESSAGE_BYTES
from protocol.log.chain import statements_in
from protocol.log.messages import FaultProof, read_block
from protocol.record import MAGIC
from tests.audit import samples
from tests.audit.script import framed, judged, payloads_of


@pytest.fixture(autouse=True)
def remember_checks(monkeypatch):
    """These are pure, and would be asked the same thing thousands of times."""
    monkeypatch.setattr(signatures, "verify", functools.cache(signatures.verify))
    monkeypatch.setattr(private, "is_weak", functools.cache(private.is_weak))


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]


def test_flipping_any_byte_is_damage_that_says_where_and_blames_nobody():
    record = samples.smallest().record()
    assert judged(record).verdict == "clean"
    starts = [0, len(MAGIC)]
    for payload in payloads_of(record):
        starts.append(starts[-1] + 4 + len(payload) + 8)
    for at in range(len(record)):
        found = judged(flipped(record, at))
        assert found.to_json() == {"verdict": "damaged", "message": found.message}
        start = max(start for start in starts if start <= at)
        assert found.message.endswith(f"byte {start})")


def test_flipping_any_byte_is_damage_even_with_the_checksums_made_again():
    payloads = payloads_of(samples.double_signed().record())
    for frame, payload in enumerate(payloads):
        for at in range(len(payload)):
            altered = [*payloads[:frame], flipped(payload, at), *payloads[frame + 1 :]]
            assert judged(framed(altered)).verdict == "damaged", (frame, at)


def test_dropping_repeating_or_moving_frames_blames_nobody_and_changes_no_result():
    script = samples.underground()
    payloads, truth = payloads_of(script.record()), script.audit()
    altered = []
    for at, payload in enumerate(payloads):
        rest = payloads[:at] + payloads[at + 1 :]
        altered += [rest, *([*each[:2], payload, *each[2:]] for each in (rest, payloads))]
        altered += [[*each[:-1], payload, each[-1]] for each in (rest, payloads)]
    for found in map(judged, map(framed, altered)):
        assert not found.faults
        assert found.verdict == "damaged" or (found.head, found.calls) == (truth.head, truth.calls)


def test_no_two_statements_of_an_honest_seat_make_a_proof():
    script = samples.withheld()
    table = script.game.position.table
    said = [each for row in script.rows[7:10] for each in statements_in(table, read_block(row))]
    head = payloads_of(script.record())[:2]
    whole = payloads_of(type(script)("liars-dice", 3, seed=12, dice=1).record())[2:]
    for first, second in combinations([each for each in said if each.signer == 0], 2):
        for forged in (second, replace(second, parent=first.parent, step=first.step)):
            proof = encode(FaultProof(first, forged))
            assert "does not match" in judged(framed([*head, proof, *whole])).message


def test_a_record_cut_short_anywhere_is_damaged():
    record = samples.double_signed().record()
    for size in range(0, len(record), 7):
        found = judged(record[:size])
        assert found.verdict == "damaged" and re.search("cut short|does not begin", found.message)


def test_dropping_the_last_blocks_is_damage():
    payloads = payloads_of(samples.smallest().record())
    assert "last blocks are missing" in judged(framed([*payloads[:-2], payloads[-1]])).message


def test_more_after_the_end_is_damage():
    assert "more after its end" in judged(samples.smallest().record() + b"\n").message


def test_a_newer_format_or_protocol_asks_for_an_upgrade():
    script = samples.smallest()
    newer = replace(script.signed, table=replace(script.signed.table, version=4))
    for payloads in ([encode(2), b"anything"], [encode(1), encode(newer)]):
        found = judged(framed(payloads))
        assert found.verdict == "damaged" and "upgrade Undercup" in found.message
        assert summary(found).endswith("Nobody is blamed.")


class Endless(io.RawIOBase):
    """A pipe that gives `start` and then never ends, a few bytes at a time if it is told to."""

    def __init__(self, start, most=MAX_MESSAGE_BYTES):
        self.start, self.most, self.given = start, most, 0

    def read(self, size):
        size = min(size, self.most)
        self.given += size
        return self.start[self.given - size : self.given].ljust(size, b"\x91")


@pytest.mark.parametrize("frames_kept", [None, 0, 1, 2, 5])
@pytest.mark.parametrize("length", [b"", MAX_MESSAGE_BYTES.to_bytes(4, "big")])
def test_endless_junk_is_refused_within_one_frame(frames_kept, length):
    payloads = payloads_of(samples.double_signed().record())
    start = b"" if frames_kept is None else framed(payloads[:frames_kept]) + length
    stream = Endless(start)
    assert audit(stream).verdict == "damaged"
    assert stream.given <= len(start) + MAX_MESSAGE_BYTES + 8


@pytest.mark.parametrize("frame", [0, 1, 2])
@pytest.mark.parametrize(
    "junk",
    [
        pytest.param(b"\x91" * MAX_MESSAGE_BYTES, id="nested arrays"),
        pytest.param(b"\x96\x04" + b"\x81\x00" * 500_000, id="nested maps"),
        pytest.param(b"\xdd\xff\xff\xff\xff" * 10_000, id="huge arrays"),
        pytest.param(b"\xc6\xff\xff\xff\xff", id="huge bytes"),
        pytest.param(msgpack.packb(["\x1b[2J\u202e"]), id="escape codes"),
    ],
)
def test_junk_with_good_checksums_is_refused(frame, junk):
    found = judged(framed([*payloads_of(samples.double_signed().record())[:frame], junk]))
    assert found.verdict == "damaged" and found.message.isprintable()
    assert f"frame {frame + 1}," in found.message


def test_a_record_over_the_limit_is_refused_from_a_file_or_a_pipe(monkeypatch):
    record = samples.smallest().record()
    monkeypatch.setattr(record_format, "MAX_RECORD_BYTES", len(record) - 1)
    assert judged(record).message.endswith("bytes (from byte 0)")
    assert "larger than the limit" in audit(Endless(record, most=5)).message
