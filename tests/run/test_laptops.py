"""Paths, disks and permissions, as they are on the machines that people bring."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys

import pytest

from p2p.cli.group import run
from p2p.net import finding
from p2p.net.addresses import LOOPBACK, Address
from p2p.net.doctor import examine
from p2p.net.errors import Unreachable
from tests.harness.processes import ROOT

SAVED = ROOT / "tests/run/samples/liars-dice-format-1"


@pytest.fixture
def home(tmp_path):
    return shutil.copytree(SAVED, tmp_path / "home")


def table_in(home, capsys):
    assert run(["games", "--home", str(home)]) == 0
    return capsys.readouterr().out.split()[0]


def test_every_path_may_start_with_a_tilde_and_records_may_be_a_pattern(
    home, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    table = table_in(home, capsys)
    for name in ("a.rec", "[b].rec"):
        assert run(["export", table, f"~/{name}", "--home=~/home"]) == 0
    status = run(["audit", str(tmp_path / "a.rec")])
    assert status != 2
    assert run(["audit", "~/[b].rec"]) == status
    assert run(["audit", "~/*.rec", "--html=~/page.html"]) == status
    assert (tmp_path / "page.html").exists()
    assert run(["audit", "~/*.none"]) == 2
    assert "no such file" in capsys.readouterr().err


def test_a_demo_syncs_nothing_but_its_record_and_leaves_no_folder(processes, tmp_path):
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    calls, scratch = tmp_path / "calls", tmp_path / "scratch"
    scratch.mkdir()
    tracing = ("strace", "--seccomp-bpf", "-fyo", calls, "-e", "trace=fsync,fdatasync")
    env = {"HOME": str(tmp_path), "TMPDIR": str(scratch)}
    demo = ("demo", "--seats=2", "--rule=dice=1", "--pace=0", "--record=~/x.rec")
    processes.run(*demo, prefix=tracing, env=env)
    synced = [line for line in calls.read_text().splitlines() if "sync(" in line]
    assert synced and [line for line in synced if str(scratch) in line] == []
    assert (tmp_path / "x.rec").exists() and list(scratch.iterdir()) == []


def without_privilege():
    if os.geteuid() != 0:
        return ()
    return ("setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all")


def test_games_are_listed_and_exported_from_a_read_only_home(processes, home, capsys):
    table = table_in(home, capsys)
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    listed = processes.run("games", prefix=without_privilege())
    assert listed.stdout.startswith(table) and not listed.stderr
    processes.run("export", table, "game.rec", prefix=without_privilege())


@pytest.mark.parametrize(("closed", "status"), [("seats", 3), ("seats/1", 0)])
def test_a_home_that_cannot_be_read_is_not_called_empty(processes, home, closed, status):
    (home / closed).chmod(0)
    listed = processes.run("games", prefix=without_privilege(), status=status)
    (home / closed).chmod(0o700)
    assert "Permission denied" in listed.stderr and "No games" not in listed.stdout


@pytest.mark.parametrize(
    ("platform", "setting"), [("darwin", "Local Network"), ("win32", "Allow an app")]
)
def test_a_table_that_does_not_answer_names_this_systems_permission(monkeypatch, platform, setting):
    async def advice():
        monkeypatch.setattr(sys, "platform", platform)
        with pytest.raises(Unreachable) as failure:
            await finding.knock([silent], seconds=0.05)
        monkeypatch.setattr(finding.knock, "__defaults__", (None, 0.05))
        return str(failure.value), str((await examine(LOOPBACK, at=silent))[-1])

    with socket.create_server(("127.0.0.1", 0)) as server:
        silent = Address(*server.getsockname())
        assert all(setting in words for words in asyncio.run(advice()))
