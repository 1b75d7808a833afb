"""Options, errors and exit statuses."""

import signal
import socket
import sys

import pytest
from msgspec.structs import replace

from p2p.cli.group import run
from p2p.store.database import Store
from p2p.store.home import Home
from p2p.store.saved import Outcome, SavedGame, SavedSeat
from tests.run.helpers import signed_table

CODE = "7-amber-otter-lamp"


@pytest.fixture
def undercup(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, and gives its status and all that it printed."""
    monkeypatch.setenv("UNDERCUP_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("UNDERCUP_BIND", "127.0.0.1")
    monkeypatch.setenv("UNDERCUP_NO_DISCOVERY", "1")
    monkeypatch.chdir(tmp_path)
    return lambda line: (run(line.split(" ") if line else []), "".join(capsys.readouterr()))


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("shuffle", "No such command"),
        ("play poker", "liars-dice, dudo or underground"),
        ("play --bots 16", "1<=x<=15"),
        ("play underground --bots 1", "two-seats=on"),
        ("play --rule dice", "NAME=VALUE"),
        ("play --rule dice=11", "1 to 10"),
        ("play --rule rounds=3", "it has dice, wild"),
        ("play --level hard", "'easy', 'normal', 'strong'"),
        ("play --ui gui", "'tui', 'plain', 'json'"),
        ("play --ui tui", "needs a full-screen terminal"),
        ("play --pace -1", "0<=x<=3600"),
        ("play --pace nan", "0<=x<=3600"),
        ("play --name A\x1b[2J", "control characters"),
        ("play --name=", "may not be empty"),
        ("play --record nowhere/game", "cannot write"),
        ("play --record .", "is a directory"),
        ("open", "Missing argument"),
        ("open liars-dice --seats 17", "2<=x<=16"),
        ("open liars-dice --seats 3 --bots 3", "0 to 2"),
        ("open liars-dice --bind nonsense", "--bind"),
        ("join hello", "a code is a number and three words"),
        (f"join {CODE} --at nonsense", "--at"),
        ("resume", "no unfinished game"),
        ("resume abc", "no saved game"),
        ("export abc file", "no saved game"),
        ("demo --cheat peek", "'false-dice'"),
        ("demo underground --cheat withhold", "is a cheat in liars-dice"),
        ("demo --cheat withhold --seats 2", "at least 3 seats"),
        ("demo --cheat deny-guilt --rule rounds=1", "rounds=2"),
    ],
)
def test_bad_usage_says_what_is_allowed_and_leaves_nothing(undercup, tmp_path, line, hint):
    status, said = undercup(line)
    assert status == 2
    assert hint in said
    assert not list(tmp_path.iterdir())


def test_without_a_terminal_the_bare_command_gives_help_for_every_command(undercup):
    status, said = undercup("")
    commands = [line.split()[0] for line in said.split("Commands:\n")[1].splitlines()]
    assert status == 0
    assert sorted(commands) == sorted(
        "play demo open join resume watch tables games export audit replay review rules "  # noqa: SIM905
        "doctor books paid vouch import".split()
    )
    for command in commands:
        assert "--home" in undercup(f"{command} --help")[1]
    assert undercup("--version")[1].startswith("undercup")


def test_rules_follow_the_house_rules(undercup):
    assert "Ones are wild" in undercup("rules liars-dice --rule wild=1")[1]


def test_the_list_of_games_says_which_are_tainted_or_pending(undercup, tmp_path):
    with Store(tmp_path / "home" / "seats" / "1", replace(SavedSeat.new("Ann"), closed=True)) as s:
        for n, result in enumerate(("verified", "unverified", "tainted", "unverified"), 1):
            outcome = Outcome(("Bob",), "passed", result, excused=n == 4)
            s.add_game(SavedGame(signed_table(dice=n), bytes(32), n, outcome))
    status, said = undercup("games")
    assert status == 0
    assert "tainted, so it does not count" in said
    assert said.count("but pending") == said.count("counted by agreement") == 1


def test_a_name_is_remembered_and_a_spoilt_one_is_not_used(tmp_path):
    assert Home(tmp_path).player_name("李🎲") == Home(tmp_path).player_name() == "李🎲"
    (tmp_path / "name").write_bytes(b"\x1b[2J")
    assert Home(tmp_path).player_name().isprintable()


def test_a_home_that_cannot_be_made_is_a_clear_error(undercup, tmp_path):
    (tmp_path / "file").touch()
    status, said = undercup("play --home file/home")
    assert status == 3
    assert "cannot be saved" in said


def test_a_wrong_code_fails_leaves_no_seat_and_the_table_stays_open(processes):
    ann = processes.seat("Ann", "open", "liars-dice", "--seats=2")
    lobby = ann.expect("lobby")
    wrong = lobby["code"].split("-")[0] + "-zebra-zebra-zebra"
    refused = processes.run("join", wrong, "--at", lobby["address"], home="Bob", status=4)
    assert "code" in refused.stderr
    assert not list((refused.home / "seats").iterdir())
    processes.join(ann, "Bob").expect("start")


@pytest.mark.parametrize("command", ["join", "watch"])
def test_ctrl_c_while_dialling_does_not_wait_for_the_dial(processes, command):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        mute.settimeout(120)
        dialling = processes.start(command, CODE, f"--at=127.0.0.1:{mute.getsockname()[1]}")
        with mute.accept()[0]:
            dialling.signal(signal.SIGINT)
            assert dialling.wait() == 3  # 4 if it had waited
    assert dialling.stderr == ""


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ("games", "zmq textual zeroconf jinja2"),
        ("rules underground", "zmq textual zeroconf jinja2 cryptography"),
        ("play --ui json", "textual zeroconf jinja2"),
    ],
)
def test_a_command_imports_only_what_it_needs(processes, arguments, unwanted):
    program = (sys.executable, "-X", "importtime", "-m", "p2p")
    process = processes.start(*arguments.split(), program=program)
    process.close_input()
    process.wait()
    imported = {line.split("|")[-1].strip() for line in process.stderr.splitlines()}
    assert "click" in imported
    assert not imported & set(unwanted.split())


def test_bare_rules_lists_the_games(capsys):
    assert run(["rules"]) == 0
    listed = [line.split()[0] for line in capsys.readouterr().out.splitlines()[:6:2]]
    assert listed == ["liars-dice", "dudo", "underground"]
    assert run(["rules", "--rule=dice=2"]) == 2
