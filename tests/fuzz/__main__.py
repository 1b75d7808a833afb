"""Fuzzes one target: python -m tests.fuzz TARGET CORPUS_FOLDER [libFuzzer's options]

A target is a module here with `check(data)`, which raises on a finding, and `seeds()`.
"""

import hashlib
import importlib
import sys
from pathlib import Path

import atheris

TARGETS = ("messages", "records", "typed_moves")


def main():
    if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    with atheris.instrument_imports(include=["protocol", "p2p"]):
        target = importlib.import_module(f"tests.fuzz.{sys.argv[1]}")
    corpus = Path(sys.argv[2])
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in target.seeds():
        (corpus / hashlib.sha256(seed).hexdigest()).write_bytes(seed)
    defaults = ["-max_total_time=600", "-timeout=60", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], *defaults, *sys.argv[2:]], target.check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
