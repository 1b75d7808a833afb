"""The record reader: any bytes get a verdict, and nothing but a cheat's own signature blames it.

An input is a whole file; or, to get past the checksums, payloads with `JOINT` between them.
"""

from functools import cache

from p2p.ui.report.calls import call_text
from p2p.ui.report.text import summary
from protocol.record import MAGIC
from tests.audit import samples
from tests.audit.script import framed, judged, payloads_of

JOINT = b"\xc1\xc1\xc1\xc1\xc1"  # a byte that starts nothing in msgpack


@cache
def originals():
    """By table: the record, and its audit."""
    unfinished = samples.bidding(2, seed=21, dice=1)
    scripts = (
        samples.smallest(),
        samples.double_signed(),
        samples.withheld(),
        samples.underground(),
        samples.walked_out()[0],
        samples.false_win(),
    )
    records = [script.record() for script in scripts]
    records.append(unfinished.record(posted=[unfinished.post(0, None)]))
    return {found.table: (record, found) for record in records if (found := judged(record))}


def seeds():
    records = [record for record, _ in originals().values()]
    return [records[0], *(JOINT.join(payloads_of(record)) for record in records)]


def culprits(found):
    return {found.seats[fault.seat] for fault in found.faults}


def check(data):
    is_raw = data.startswith(MAGIC[:8])
    record = data if is_raw else framed(data.split(JOINT))
    found = judged(record)
    assert summary(found).startswith(f"Verdict: {found.verdict}.")
    if found.verdict == "damaged":
        assert found.to_json().keys() == {"verdict", "message"}
        return
    original, truth = originals()[found.table]
    assert not is_raw or record == original
    assert culprits(found) <= culprits(truth)
    assert found.calls == truth.calls[: len(found.calls)]
    assert found.owed or (found.head, found.winners) == (truth.head, truth.winners)
    for number in range(len(found.calls)):
        call_text(found, number + 1)
