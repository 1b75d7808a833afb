"""The audit, and a verifier that knows only docs/, give what each evening's vector expects."""

import json
from pathlib import Path
from typing import get_args

import pytest

from p2p.cli.sources import judge_sent_evening
from p2p.store.sent import read_sent
from protocol.evening.facts import Fact
from tests.audit.verifier import evening as verifier
from tests.audit.verifier.values import frames

HERE = Path(__file__).parent
FOLDER = HERE / "vectors" / "evenings"
MANIFEST = json.loads((FOLDER / "manifest.json").read_bytes())
CASES = {case["name"]: case for case in MANIFEST["cases"]}
DAMAGED = [name for name, case in CASES.items() if "message" in case]
SOUND = [name for name, case in CASES.items() if name not in DAMAGED and "needs" not in case]


@pytest.mark.parametrize("name", CASES)
def test_the_audit_gives_what_is_expected(name):
    case, audit = CASES[name], judge_sent_evening(read_sent(FOLDER / name))
    found, scores = json.loads(json.dumps(audit.to_json())), audit.scores
    assert {field: found[field] for field in case["expect"]} == case["expect"]
    assert case.get("message", "") in found.get("message", "")
    if "match" in case:
        wins = {who: won for who, won in zip(scores.names, scores.wins, strict=True) if won}
        assert {"wins": wins, "champions": list(scores.champions)} == case["match"]


def judged(name):
    records = [path.read_bytes() for path in sorted((FOLDER / name).glob("*.rec"))]
    return verifier.judge((FOLDER / name / "evening.log").read_bytes(), records)


def expected(name, found):
    return CASES[name]["expect"] | {"match": CASES[name].get("match", found["match"])}


@pytest.mark.parametrize("name", SOUND)
def test_the_page_gives_what_is_expected(name):
    found = judged(name)
    assert found == expected(name, found)


@pytest.mark.parametrize("name", DAMAGED)
def test_the_page_finds_the_damage(name):
    with pytest.raises(AssertionError):
        judged(name)


def test_the_manifest_lists_every_folder_and_they_hold_every_kind_of_fact():
    assert {path.name for path in FOLDER.iterdir() if path.is_dir()} == CASES.keys()
    logs = ((FOLDER / name / "evening.log").read_bytes() for name in CASES.keys() - DAMAGED)
    tags = {fact[0] for log in logs for fact in list(frames(log, b"undercup evening"))[2:-2]}
    assert tags == {kind.__struct_config__.tag for kind in get_args(Fact)}


FINES = "self.pay(self.stake * len(self.players), fined, set(self.players) - fined)"
# The vector that refutes it, the verifier's module, and the words of that which it would change.
MISREADINGS = {
    "fines are divided one by one": (
        *("two-fines-are-pooled", "results", FINES),
        f"[{FINES.replace(', fined,', ', {one},')} for one in fined]",
    ),
    "the fined share the fines": (
        *("two-fines-are-pooled", "results", "set(self.players) - fined", "self.players"),
    ),
    "odd chips go by key": (
        *("two-fines-are-pooled", "results", "enumerate(payees)", "enumerate(sorted(payees))"),
    ),
    "one who never entered is a player": ("absent-at-step-0", "results", '(0, "absent")', "0"),
    "every game is replayed": (
        *("forgery-in-a-game-without-an-end", "results", "else in_play", "else replayed"),
    ),
    "those who name each other vote together": (
        *("everyone-names-everyone", "results", " if signer not in m and s not in missing", ""),
    ),
    "the first give-up counts": ("given-up-at-two-steps", "results", ", reverse=True", ""),
    "a closer spoils the count": (
        *(
            "given-up-together-with-a-closer",
            "results",
            "            if game == table.id and stands",
        ),
        "            if not stands:\n                return None\n            if game == table.id",
    ),
    "a vote never lapses": ("given-up-by-one-who-played-on", "results", " - played_on", ""),
    "a closer can name a later step": ("given-up-after-the-end", "results", " - closers", ""),
    "those who watched can undo an end": (
        *("given-up-by-those-who-only-watched", "results", "closers or log.step", "log.step"),
    ),
    "those who watched can name a step gone by": (
        *("given-up-by-watchers-at-a-step-gone-by", "results", " or log.step - 1 > step", ""),
    ),
    "an end stands unless somebody is named": (
        *("given-up-apart-and-ended-by-bots", "results", "if closers and", "if False and"),
    ),
    "any StoodDown waives": (
        *("stood-down-and-not-waived", "results", "(key, self.table.id, True) not in stood_down"),
        "all(each[0] != key for each in stood_down)",
    ),
    "everyone's chips are netted": (
        *("netted-only-within-companies", "evening", "map(voice, result.players)", "heirs"),
    ),
    "a game without chips makes a company": (
        *("game-without-chips-makes-no-company", "evening", " if any(each.chips.values())", ""),
    ),
    "there are no circles": ("circle-of-two", "evening", "(2, 3, 4)", "()"),
    "a bot pays for itself": ("guest-and-bot", "evening", "result.table.voice", "bytes"),
    "a guest has a row": (
        *("guests-who-never-played", "evening", "in result.players:\n            wins"),
        "in result.table.listed:\n            wins",
    ),
    "the last of two successors goes on": (
        *("match-with-two-successors", "evening", "len(successors) == 1:\n"),
        "successors := successors[::-1]:\n",
    ),
    "a claim needs no yes from its seat": (
        *("claim-that-its-seat-never-made", "facts", "seat in yes and ", ""),
    ),
    "only those who vouch are voters": ("claim-without-a-majority", "facts", ", *v[4])", ",)"),
}


@pytest.mark.parametrize("misreading", MISREADINGS)
def test_a_wrong_reading_fails_its_vector(misreading, monkeypatch):
    name, module, right, wrong = MISREADINGS[misreading]
    source, misread = (HERE / "verifier" / f"{module}.py").read_text("utf-8"), {}
    assert source.count(right) == 1
    exec(source.replace(right, wrong), misread)
    part = {"facts": "Facts", "results": "Result", "evening": "judge"}[module]
    monkeypatch.setattr(verifier, part, misread[part])
    found = judged(name)
    assert found != expected(name, found)
