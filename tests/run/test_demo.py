import json

import pytest

from protocol.seat.cheats import CHEATS
from tests.run.helpers import audited, children_of, wait_until_gone


def demo(processes, *arguments):
    scratch = processes.folder / "scratch"
    scratch.mkdir()
    record = processes.record("demo")
    run = processes.run(
        "demo", *arguments, "--pace=0", "--record", record, env={"TMPDIR": str(scratch)}
    )
    assert not list(scratch.iterdir()) and not run.home.exists()
    return run, audited(record)


@pytest.mark.parametrize("kind", CHEATS)
def test_each_cheat_is_listed_where_it_belongs(processes, kind):
    run, report = demo(processes, "--cheat", kind, "--ui=json")
    assert [json.loads(line) for line in run.lines] == run.events
    start, cheat = (event for event in run.events if event["event"] in ("start", "cheat"))
    assert run.events[run.events.index(start) + 1] == cheat
    assert (start["seat"], cheat["kind"]) == (None, kind)
    blamed = {fault["seat"] for fault in report["faults"]}
    if kind == "withhold":
        assert (report["verdict"], blamed, report["absent"]) == ("clean", set(), [cheat["seat"]])
    else:
        assert (report["verdict"], blamed, report["absent"]) == ("faults", {cheat["seat"]}, [])
    assert run.expect("end")["head"] == report["head"]


def test_a_cheat_at_dudo_is_caught_too(processes):
    run, report = demo(processes, "dudo", "--cheat=false-dice", "--ui=json")
    assert report["game"] == "dudo"
    assert [fault["seat"] for fault in report["faults"]] == [run.expect("cheat")["seat"]]


def test_the_record_of_a_match_with_a_cheat_is_of_the_game_that_caught_it(processes):
    run, report = demo(processes, "--cheat=false-dice", "--rule=wins=2", "--ui=json")
    assert len(run.all("end")) > 1
    assert (report["verdict"], report["head"]) == ("faults", run.all("end")[0]["head"])


def test_the_spectator_misses_nothing_of_a_fast_match(processes):
    run, report = demo(processes, "--seats=2", "--rule=wins=2", "--rule=dice=3", "--ui=json")
    last_start = run.events.index(run.all("start")[-1])
    assert [e for e in run.events[last_start:] if e["event"] == "showdown"] == report["calls"]
    assert len(run.all("end")) == sum(run.all("scores")[-1]["wins"]) > 1


def test_the_narration_ends_with_the_audit_and_the_evidence(processes):
    run, report = demo(processes, "underground", "--cheat=double-sign")
    text = " ".join(run.stdout.split())
    assert (
        text.index("Committed") < text.index("The audit judges") < text.rindex(report["head"][:8])
    )
    assert text.endswith(CHEATS["double-sign"].explanation)


def test_a_demo_whose_bot_dies_says_so(processes):
    run = processes.start("demo", "--pace=60", "--ui=json")
    run.expect("round")
    bots = children_of(run, 3)
    bots[0].kill()
    assert run.wait() == 3
    assert "stopped" in run.stderr
    wait_until_gone(bots)
