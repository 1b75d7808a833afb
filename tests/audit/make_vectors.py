"""Writes the vectors that are missing: python -m tests.audit.make_vectors"""

import json
from pathlib import Path

from msgspec.structs import replace

from protocol.encoding import encode
from protocol.limits import OLDEST_VERSION, PROTOCOL_VERSION
from protocol.log.chain import statements_in
from protocol.log.messages import FaultProof, Secret, read_block
from protocol.table import SignedTable
from tests.audit import (  # noqa: F401 (they add points)
    evening_facts,
    evening_scores,
    night,
    points,
    points_deal,
    points_dudo,
    samples,
)
from tests.audit.script import ABSENT, framed, judged, payloads_of

FOLDER = Path(__file__).with_name("vectors")


def _released_cases():
    """Each case's name, records, verdict and kinds of fault, as the top folder has them."""
    claiming = points.about_to_claim(PROTOCOL_VERSION)
    left_behind = samples.twin_of(claiming)
    theirs = claiming.step({2: ABSENT}).record(secrets=[0, 1])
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
    secretive = payloads_of(points.cups(PROTOCOL_VERSION).record())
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


def _cases_in(folder):
    folder.mkdir(exist_ok=True)
    manifest = folder / "manifest.json"
    return json.loads(manifest.read_bytes())["cases"] if manifest.exists() else []


def _write_manifest(folder, cases):
    lines = ",\n".join(json.dumps(case) for case in cases)
    (folder / "manifest.json").write_text(f'{{"cases": [\n{lines}\n]}}\n', "utf-8")


def _write(version, sound=(), damaged=()):
    """Adds the cases that the folder lacks. One that is there may have been released, and stays."""
    folder = FOLDER / f"version-{version}"
    cases = _cases_in(folder)
    there = {case["name"] for case in cases}

    def files(name, records):
        names = [f"{name}-{n}.rec" for n in range(1, len(records) + 1)]
        names = names if len(records) > 1 else [f"{name}.rec"]
        for file, record in zip(names, records, strict=True):
            (folder / file).write_bytes(record)
        return names

    for name, records, verdict, kinds in [*sound, *points.cases(version, but=there)]:
        if name not in there:
            found = judged(*records).to_json()
            faults = [{k: f[k] for k in ("seat", "kind", "step")} for f in found.get("faults", ())]
            came = (found["verdict"], [fault["kind"] for fault in faults])
            assert came == (verdict, kinds), (version, name, found)
            expect = found | {"faults": faults}
            cases.append({"name": name, "files": files(name, records), "expect": expect})
    for name, record, frame, words in [*damaged, *points.damaged(version)]:
        if name not in there:
            failure = {"expect": {"verdict": "damaged"}, "failure": name, "frame": frame}
            cases.append(
                {"name": name, "files": files(name, [record]), **failure, "message": words}
            )
    _write_manifest(folder, cases)


def _write_evenings():
    """What each case expects is stated by its story. No audit is asked."""
    folder = FOLDER / "evenings"
    cases = _cases_in(folder)
    for case, files in night.cases(but={case["name"] for case in cases}):
        (folder / case["name"]).mkdir(exist_ok=True)
        for name, data in files.items():
            (folder / case["name"] / name).write_bytes(data)
        cases.append(case)
    _write_manifest(folder, cases)


def main():
    for version in range(OLDEST_VERSION, PROTOCOL_VERSION):
        _write(version)
    _write(PROTOCOL_VERSION, _released_cases(), _damaged())
    _write_evenings()


if __name__ == "__main__":
    main()
