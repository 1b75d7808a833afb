"""Upgrading from the real releases, which are taken from the git history."""

import subprocess
from contextlib import contextmanager

import pytest

from tests.harness.processes import legal_move
from tests.harness.release import unpacked_release
from tests.run.helpers import audited, finish, name_of, on_turn


@contextmanager
def running(version):
    """What makes a process run that release."""
    try:
        with unpacked_release(version) as folder:
            yield {"env": {"PYTHONPATH": str(folder)}}
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this needs git, and the project's history")


@pytest.fixture(scope="module")
def old():
    with running("0.1.0") as options:
        yield options


def test_a_program_of_the_last_release_is_told_to_upgrade_at_the_door_of_an_evening(processes):
    ann, _ = processes.table("liars-dice", 2, each=("--stay",))
    ann.expect("start")
    with running("0.2.0") as older:
        guest = processes.join(ann, "Cy", "--stay", **older)
        assert guest.wait() == 4
    assert "version 3 and this program uses 2; you need to upgrade" in guest.stderr


def test_whoever_joins_is_told_which_side_must_upgrade_and_so_is_a_newer_founder(processes, old):
    opening = ("open", "liars-dice", "--seats=2")
    newer, older = processes.seat("Ann", *opening), processes.seat("Bob", *opening, **old)
    guests = processes.join(newer, "Cy", **old), processes.join(older, "Di")
    assert [guest.wait() for guest in guests] == [4, 4]
    assert "version 3 and this program uses 1; you need to upgrade" in guests[0].stderr
    assert "version 1 and this program uses 3; its founder needs to upgrade" in guests[1].stderr
    assert "they need to upgrade" in newer.expect("note")["message"]


def stopped_in_game_two(processes, old, game, *rules):
    seats = processes.table(game, 2, "wins=2", "turn=0", *rules, each=(), **old)
    while not all(seat.all("start")[1:] for seat in seats):
        seat, prompt = on_turn(seats)
        if not seat.all("start")[1:]:
            seat.send(legal_move(prompt))
            seat.expect("closed", id=prompt["id"])
    on_turn(seats)
    return seats


@pytest.mark.parametrize(
    ("game", "rules"), [("liars-dice", ["dice=1"]), ("underground", ["two-seats=on", "rounds=200"])]
)
def test_its_saved_match_is_listed_exported_and_played_out(processes, old, game, rules):
    seats = stopped_in_game_two(processes, old, game, *rules)
    first, second = (start["table"] for start in seats[0].all("start"))
    for seat in seats:
        seat.kill()
    # Ann dropped out of the second game, which now counts as lost until it is played out.
    then = processes.run("games", home="Ann", **old).lines
    then = [line.replace("of 1", "of 2") if line.startswith("  Ann:") else line for line in then]
    assert processes.run("games", home="Ann").lines[:-1] == then
    processes.run("export", first, "first", home="Ann")
    assert audited(processes.folder / "first")["verdict"] == "clean"
    resumed = [processes.resume(name_of(seat)) for seat in seats]
    assert resumed[0].expect("start")["table"] == second
    assert finish(processes, resumed)["verdict"] == "clean"
    scores = resumed[0].all("scores")[-1]
    assert scores == resumed[1].all("scores")[-1] and max(scores["wins"]) == 2
    ends = [*seats[0].all("end"), *resumed[0].all("end")]
    assert sum(scores["wins"]) == sum(len(end["winners"]) for end in ends)
