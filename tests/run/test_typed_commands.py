"""Commands as people really type or paste them, and those that the program prints."""

import shlex
import shutil
import sys
from types import SimpleNamespace

import pytest

from p2p import invocation
from p2p.cli.group import run
from p2p.net.code import parse_invitation
from tests.harness.processes import ROOT

SAVED = ROOT / "tests/run/samples/liars-dice-format-1"
CODE = "7-amber-otter-lamp"
POSIX = pytest.mark.skipif(sys.platform == "win32", reason="reads a command as a POSIX shell does")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (f"join {CODE} --name Mary Jane", "Mary Jane"),
        (f"join --name Mary Jane {CODE}", "Mary Jane"),
        (f"join {CODE} --name=Ann 2 --ui json", "Ann 2"),
        ("open --name Mary Jane Doe dudo", "Mary Jane Doe"),
        ("play --name Mary Jane", "Mary Jane"),
    ],
)
def test_a_name_with_a_space_is_told_to_take_quotes(line, name, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("UNDERCUP_BIND", "127.0.0.1")
    monkeypatch.setenv("UNDERCUP_NO_DISCOVERY", "1")
    assert run([*line.split(), "--home", str(tmp_path)]) == 2
    assert f'--name "{name}"' in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("pasted", "address"),
    [
        (f"undercup join {CODE}", None),
        (f"$ Undercup JOIN '{CODE.upper()}' --name Bob\n", None),
        (f"The table is open. The others run: undercup join {CODE}.", None),
        (f"`undercup join {CODE} --at 10.0.0.7:4000`", "10.0.0.7:4000"),
        ("undercup watch 7 amber otter lamp —at=10.0.0.7:4000.", "10.0.0.7:4000"),
        (f"{CODE} --at 10.0.0.7:4000", "10.0.0.7:4000"),
        (
            f"undercup join {CODE}\r\nIf that finds nothing, add: --at 10.0.0.7:4000",
            "10.0.0.7:4000",
        ),
    ],
)
def test_a_pasted_command_is_read_as_its_code_and_address(pasted, address):
    code, at = parse_invitation(pasted)
    assert (str(code), at and str(at)) == (CODE, address)


def test_a_printed_invitation_joins_a_taken_name_is_not_saved_and_a_watcher_can_leave(processes):
    opening = ("open", "underground-movement", "--name", "Ann", "--ui", "plain")
    founder = processes.start(*opening, home="Ann")
    invitation = founder.expect_text("--at").partition(": ")[2]
    refused = processes.run("join", invitation, "--name", "ann", home="Bob", status=4)
    assert "taken" in refused.stderr and not (refused.home / "name").exists()
    guest = processes.start(*invitation.split()[1:], "--name", "Mary Jane", home="Bob")
    guest.expect_text("Underground Movement, with standard rules. 2 of 3")
    watchers = {
        line: processes.start("watch", invitation, "--ui", ui)
        for ui, line in (("json", '{"move": "leave"}'), ("plain", "quit"))
    }
    for line, watcher in watchers.items():
        watcher.expect_text("not started")
        watcher.send(line)
        assert watcher.wait() == 3


@POSIX
def test_the_printed_way_back_works_from_another_folder(processes):
    playing = ("play", "Liar's Dice", "--bots=1", "--rule", "wild=ones", "--home", "Ann's h")
    first = processes.start(*playing, env={"UNDERCUP_HOME": None})
    first.expect_text("A game of Liar's Dice, with ones wild.")
    first.send("quit")
    assert first.wait() == 3
    program, *words = shlex.split(first.stderr.partition("again: ")[2])
    assert program == "undercup"
    processes.start(*words, cwd=ROOT).expect_text("A game of Liar's Dice, with ones wild.")


@POSIX
@pytest.mark.parametrize("file", ["my game; $x.rec", "-x.rec"])
def test_the_other_printed_commands_work_as_printed(file, tmp_path, monkeypatch, capsys):
    def printed(before):
        return shlex.split(capsys.readouterr().err.partition(before)[2].strip("`\n"))[1:]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UNDERCUP_HOME", str(tmp_path / "empty"))
    shutil.copytree(SAVED, tmp_path / "a home")
    assert run(["export", "ffff", "x", "--home", "a home"]) == 2
    assert run(printed("see `")) == 0
    table = capsys.readouterr().out.split()[0]
    assert run(["export", "--home", "a home", "--", table, file]) == 0
    assert run(printed("with: ")) == 3  # the sample is an unfinished game


def test_piped_plain_input_that_stays_plays_a_second_game(processes):
    rules = ("--rule=dice=1", "--rule=stake=4")
    seat = processes.start("play", "--bots=1", "--pace=0", "--stay", "--name=Ann", *rules)
    seat.send("hand over")
    seat.expect_text("Type ready")
    seat.send("propose dudo dice=1")
    seat.expect_text("A game of Dudo, with 1 die each and a stake of 4 chips.")
    seat.until(lambda: seat.stdout.count("Type ready") >= 2, "the second offer")
    seat.close_input()
    assert seat.wait() == 0 and "To settle up" in seat.stdout


@pytest.mark.parametrize(
    ("word", "printed"),
    [("game.rec", "game.rec"), ("R&D", '"R&D"'), ("a;b", '"a;b"'), ("Tom & Ann", '"Tom & Ann"')],
)
def test_a_command_printed_on_windows_quotes_what_its_shells_act_on(word, printed, monkeypatch):
    monkeypatch.setattr(invocation, "sys", SimpleNamespace(platform="win32"))
    assert invocation.command("audit", word) == f"undercup audit {printed}"
