"""Windows' Python, under Wine, at a table with Linux peers."""

import json
import socket

import pytest

from protocol.games import DEFAULT_GAME, GAMES
from tests.harness.processes import BOT, NAMES, rule_options
from tests.run.helpers import finish, name_of, on_turn, until_between

PATIENT = rule_options("grace=600", "turn=0")
every_game = pytest.mark.parametrize("game", GAMES)


def mixed_table(processes, game, systems, *arguments):
    """A seat on each of `systems`, all given `arguments`. The guests have only the code."""
    opening = ("open", game, "--seats", len(systems), *PATIENT)
    founder = processes.seat(NAMES[0], *opening, *arguments, **systems[0])
    code = founder.expect("lobby")["code"]
    guests = zip(NAMES[1:], systems[1:], strict=False)
    return [founder, *(processes.seat(name, "join", code, *arguments, **on) for name, on in guests)]


@every_game
@pytest.mark.parametrize("role", ["founds", "joins"])
def test_a_game_is_finished_by_code_and_both_systems_audit_it_alike(
    processes, windows, linux, game, role
):
    systems = [windows, linux, linux] if role == "founds" else [linux, linux, windows]
    seats = mixed_table(processes, game, systems, *BOT)
    for seat in seats:
        assert seat.wait() == 0, seat.describe()
    report = processes.audit(*(processes.record(name_of(seat)) for seat in seats))
    assert report["verdict"] == "clean"
    assert {seat.all("end")[-1]["head"] for seat in seats} == {report["head"]}
    # No shell expands this on Windows.
    assert json.loads(processes.run("audit", "*.record", "--json", **windows).stdout) == report


@every_game
def test_a_killed_seat_resumes_with_its_dice(processes, windows, linux, game):
    seats = mixed_table(processes, game, [linux, linux, windows])
    before = seats[2].expect("round")
    on_turn(seats)
    seats[2].kill()
    seats[2] = processes.resume(name_of(seats[2]), **windows)
    assert seats[2].expect("round") == before
    report = finish(processes, seats)
    assert (report["verdict"], report["absent"]) == ("clean", [])


@every_game
def test_its_own_bots_play_and_their_secrets_are_removed(processes, windows, linux, game):
    opening = ("open", game, "--seats", 4, "--bots", 2, *PATIENT)
    founder = processes.seat("Ann", *opening, *BOT, **windows)
    guest = processes.seat("Bob", "join", founder.expect("lobby")["code"], *BOT, **linux)
    assert (founder.wait(), guest.wait()) == (0, 0), founder.describe()
    assert guest.expect("start")["run_by"].count("Ann") == 2
    assert processes.audit(processes.record("Ann"), processes.record("Bob"))["verdict"] == "clean"
    assert list(founder.home.glob("seats/*/*bots")) == []
    assert (
        guest.expect("start")["table"][:8] in processes.run("games", home="Ann", **windows).stdout
    )


def test_a_demo_catches_its_cheat(processes, windows):
    demo = processes.run("demo", "--cheat", "forge-cup", "--pace", 0, **windows)
    assert "The cheat, forge-cup" in demo.stdout


def test_network_errors_are_put_in_words(processes, windows):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        closed = f"127.0.0.1:{held.getsockname()[1]}"
        joining = ("join", "7-amber-otter-lamp", "--at")
        assert "nothing listens" in processes.run(*joining, closed, status=4, **windows).stderr
        held.listen()
        refusal = processes.run("open", DEFAULT_GAME, "--bind", closed, status=4, **windows).stderr
        assert "in use" in refusal
    no_route = "from p2p.net.errors import cause_of; print(cause_of(OSError(0, '', None, 10051)))"
    assert "unreachable" in processes.run(**windows | {"program": ("-c", no_route)}).stdout


def test_a_folder_is_removed_though_its_last_user_lets_go_late(processes, windows):
    program = """if True:
        import pathlib, threading
        from p2p.store.home import remove_folder
        folder = pathlib.Path("bots")
        folder.mkdir()
        threading.Timer(0.3, (folder / "seat.sqlite").open("w").close).start()
        remove_folder(folder)
    """
    processes.run(**windows | {"program": ("-c", program)})
    assert list(processes.folder.glob("*bots")) == []


def test_it_stays_for_an_evening_of_every_game_and_audits_it(processes, windows, linux):
    first, *later = GAMES
    seats = mixed_table(processes, first, [linux, linux, windows], "--stay")
    for seat in seats:
        seat.autoplay()
    for played, game in enumerate(later, 1):
        until_between(seats, played)
        seats[2].send({"move": "propose", "game": game, "rules": {"stake": "6", "grace": "600"}})
        for seat in seats[:2]:
            seat.expect("between", game=game)
            seat.send({"move": "ready"})
    until_between(seats, len(GAMES))
    scores, table = seats[0].all("scores")[-1], seats[2].expect("start")["table"]
    assert seats[2].all("scores")[-1] == scores
    processes.run("export", table, "night", "--evening", home=NAMES[2], **windows)
    found = json.loads(processes.run("audit", "--evening", "night", "--json", **windows).stdout)
    assert found["chips"] == dict(zip(scores["names"], scores["chips"], strict=True))
    assert found == json.loads(processes.run("audit", "--evening", "night", "--json").stdout)
