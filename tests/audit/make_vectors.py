"""Writes the vectors again, but not those of 0.1.0: python -m tests.audit.make_vectors"""

import json
from pathlib import Path

from msgspec.structs import replace

from protocol.encoding import encode
from protocol.log.chain import statements_in
from protocol.log.messages import FaultProof, Secret, read_block
from protocol.table import SignedTable
from tests.audit import points, samples
from tests.audit.script import framed, judged, payloads_of

FOLDER = Path(__file__).with_name("vectors")


def _released_cases():
    """Each case's name, records, verdict and kinds of fault, as the top folder has them."""
    walked_out, left_behind = samples.walked_out()
    theirs = walked_out.record(secrets=[0, 1])
    waiting = samples.called(samples.bidding(2, seed=21, dice=1))
    yield "smallest", [samples.smallest().record()], "clean", []
    yield "liars-dice", [samples.liars_dice().record()], "clean", []
    yield "absent", [samples.withheld().record()], "clean", []
    yield "underground", [samples.underground().record(secrets=[1, 2])], "clean", []
    yield "unfinished", [waiting.record(posted=[waiting.post(0, None)])], "unfinished", []
    yield "unverified", [theirs], "unverified", []
    yield "late-secret", [theirs, left_behind.record(secrets=[2])], "clean", []
    yield "fork", [side.record() for side in samples.forked()], "faults", ["double-sign"]
    for kind, sample in (
        ("false-dice", samples.false_dice),
        ("double-sign", samples.double_signed),
        ("forge-cup", samples.forged_cup),
        ("false-win", samples.false_win),
        ("deny-guilt", samples.false_denial),
    ):
        yield kind, [sample().record()], "faults", [kind]


def _damaged():
    """Each case's failure, record, frame and the words of its message."""
    script = samples.smallest()
    record, signed = script.record(), script.signed
    version, table, first, second, *rest = payloads_of(record)
    block = read_block(first)
    entry, commit = block.entries[0], block.commits[0]
    said = next(statements_in(signed.table.id, block))

    def third(payload):
        return framed([version, table, payload, second, *rest])

    def first_block(**changes):
        return third(encode(replace(block, **changes)))

    start = framed([version, table])
    forged_entry = replace(entry, body=entry.body[:-4] + b"\0" + entry.body[-3:])
    unsigned = encode(replace(signed, signatures=signed.signatures[::-1]))
    secretive = payloads_of(samples.walked_out()[1].record())
    yield "not-a-record", b"undercup reword\n" + record[16:64], 0, "does not begin"
    yield "newer-format", framed([encode(2)]), 1, "upgrade Undercup"
    yield "bad-check", start[:-1] + bytes([start[-1] ^ 1]), 2, "checksum does not match"
    yield "cut-short", record[: len(start) + 50], 3, "cut short"
    yield "huge-frame", start + b"\x00\x20\x00\x01", 3, "more than the limit"
    yield "deep-nesting", third(b"\x91" * 200), 3, "cannot be read"
    yield "padded-integer", third(first[:2] + b"\xcc" + first[2:]), 3, "one valid encoding"
    yield "unsigned-table", framed([version, unsigned, first]), 2, "not signed by everyone"
    for name, changes, words in (
        ("newer-version", {"version": 1000}, "upgrade Undercup"),
        ("unknown-game", {"game": "poker"}, "upgrade Undercup"),
        ("unknown-rule", {"settings": (("jokers", "on"),)}, "upgrade Undercup"),
        ("unknown-value", {"settings": (("dice", "12"),)}, "upgrade Undercup"),
        ("unsorted-rules", {"settings": (("wild", "1"), ("dice", "1"))}, "one valid form"),
    ):
        other = replace(signed.table, **changes)
        resigned = SignedTable(other, tuple(keys.sign_table(other) for keys in script.keys))
        yield name, framed([version, encode(resigned)]), 2, words
    yield "missing-block", third(second), 3, "does not follow"
    yield "missing-commit", first_block(commits=(commit,)), 3, "too few Commits"
    yield "missing-entry", first_block(entries=(entry,)), 3, "certificate is missing"
    yield "forged-entry", first_block(entries=(forged_entry, block.entries[1])), 3, "signature"
    yield "false-proof", third(encode(FaultProof(said, said))), 3, "does not match"
    yield "false-secret", framed([*secretive[:2], encode(Secret(0, bytes(32)))]), 3, "secret"
    yield "no-last-block", framed([version, table, first, rest[-1]]), 5, "last blocks are missing"
    yield "more-after-the-end", record + b"\0", 5 + len(rest), "more after its end"


def _write(version, sound, damaged):
    folder = FOLDER / f"version-{version}"
    folder.mkdir(exist_ok=True)
    for old in folder.glob("*.rec"):
        old.unlink()
    written, cases = {}, []

    def files(name, records):
        for number, record in enumerate(records, 1):
            if record not in written:
                written[record] = f"{name}-{number}.rec" if len(records) > 1 else f"{name}.rec"
                (folder / written[record]).write_bytes(record)
        return [written[record] for record in records]

    for name, records, verdict, kinds in sound:
        found = judged(*records).to_json()
        came = (found["verdict"], [fault["kind"] for fault in found.get("faults", ())])
        assert came == (verdict, kinds), (version, name, found)
        found["faults"] = [{k: f[k] for k in ("seat", "kind", "step")} for f in found["faults"]]
        cases.append({"name": name, "files": files(name, records), "expect": found})
    for name, record, frame, words in damaged:
        failure = {"expect": {"verdict": "damaged"}, "failure": name, "frame": frame}
        cases.append({"name": name, "files": files(name, [record]), **failure, "message": words})
    lines = ",\n".join(json.dumps(case) for case in cases)
    (folder / "manifest.json").write_text(f'{{"cases": [\n{lines}\n]}}\n', "utf-8")


def main():
    _write(1, points.cases(1), points.damaged(1))
    _write(2, [*_released_cases(), *points.cases(2)], [*_damaged(), *points.damaged(2)])


if __name__ == "__main__":
    main()
