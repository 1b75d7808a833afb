"""The fuzzers' own checks, on their seeds and on seeded changes to them. No atheris is needed."""

import random

import pytest

from tests.fuzz import messages, records, typed_moves

TELLING_BYTES = b"\x00\x01\x02\x10\x7f\x80\x90\x91\xc0\xc4\xcc\xdc\xff"


def changed(rng, data, other):
    at, size = rng.randrange(len(data)), rng.choice((1, 1, 2, 8, 40))
    start = rng.randrange(len(other))
    patches = (
        bytes([data[at] ^ 1 << rng.randrange(8)]),
        bytes([rng.choice(TELLING_BYTES)]),
        rng.randbytes(size),
        other[start : start + size],
    )
    patch = rng.choice(patches)
    return data[:at] + patch + data[at + rng.choice((len(patch), len(patch), 0, size + 1)) :]


@pytest.mark.parametrize(
    ("target", "changes"),
    [(messages, 300), (records, 250), (typed_moves, 4000)],
    ids=["messages", "records", "typed_moves"],
)
def test_the_target_holds_for_its_seeds_and_for_changes_to_them(target, changes):
    rng, seeds = random.Random(0), target.seeds()
    inputs = [*seeds, *(changed(rng, *rng.choices(seeds, k=2)) for _ in range(changes))]
    for data in inputs:
        try:
            target.check(data)
        except Exception as error:
            error.add_note(f"input: {data.hex()}")
            raise
