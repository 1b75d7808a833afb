"""`undercup audit`: its arguments, its output and its exit status."""

import gzip
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from msgspec.structs import replace

from p2p.cli import progress
from p2p.cli.group import run
from p2p.store.database import Store
from p2p.store.home import Home
from p2p.store.saved import SavedGame, SavedSeat
from p2p.ui.report.calls import call_json, call_text
from protocol.journal import Batch
from tests.audit import samples
from tests.audit.script import Script, judged
from tests.harness.room import Room

ROOT = Path(__file__).parents[2]


@pytest.fixture
def undercup(capsys, tmp_path, monkeypatch):
    """Runs the command in a folder that holds `game.rec`. Gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UNDERCUP_HOME", str(tmp_path / "home"))
    Path("game.rec").write_bytes(samples.smallest().record())

    def audit(*arguments):
        return run(["audit", *arguments]), *capsys.readouterr()

    return audit


@pytest.mark.parametrize(
    ("record", "verdict", "status"),
    [
        (lambda: samples.smallest().record(), "clean", 0),
        (lambda: samples.false_dice().record(), "faults", 1),
        (lambda: b"", "damaged", 2),
        (lambda: samples.bidding().record(), "unfinished", 3),
        (lambda: samples.walked_out()[0].record(secrets=[0, 1]), "unverified", 3),
    ],
)
def test_each_verdict_has_its_status(undercup, record, verdict, status):
    Path("other.rec").write_bytes(record())
    given, out, errors = undercup("other.rec")
    assert (given, errors) == (status, "") and out.startswith(f"Verdict: {verdict}.")
    given, out, _ = undercup("other.rec", "--json", "--html", "page.html")
    assert (given, json.loads(out)["verdict"]) == (status, verdict)
    assert f"<h1>Verdict: {verdict}</h1>" in Path("page.html").read_text("utf-8")


def test_json_has_the_fields_that_programs_depend_on(undercup):
    found = json.loads(undercup("game.rec", "--json")[1])
    promised = "verdict table head game seats winners calls faults absent unverified"
    assert found.keys() >= set(promised.split())
    (call,) = found["calls"]
    assert call["event"] == "showdown"
    assert call.keys() >= {"round", "call", "caller", "bidder", "amount", "face", "dice", "loser"}


def test_a_call_as_text_and_as_json(undercup):
    status, out, _ = undercup("game.rec", "--call", "1")
    assert status == 0 and out.split("\n\n")[-1].startswith("Call 1 of 1, round 1: ")
    explained = json.loads(undercup("game.rec", "--call", "1", "--json")[1])["explained"]
    assert explained["hashes"] and all(each["sha256"] in out for each in explained["hashes"])
    assert explained["lines"] and all(line in out for line in explained["lines"])


def test_a_call_of_a_damaged_record_reports_the_damage(undercup):
    Path("junk").write_bytes(b"junk")
    status, out, _ = undercup("junk", "--call", "1")
    assert status == 2 and out.startswith("Verdict: damaged.")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "you have played no game yet"),
        (["missing.rec"], "no such file as 'missing.rec'"),
        ([""], "no such file"),
        (["."], "is a directory"),
        (["game.rec/below"], "game.rec/below"),
        (["beef"], "no file 'beef', and no saved game"),
        (["game.rec", "--call", "2"], "--call may be 1 to 1"),
        (["game.rec", "--call", "0"], "--call may be 1 to 1"),
        (["game.rec", "--call", "-1", "--json"], "--call may be 1 to 1"),
        (["game.rec", "--call", "first"], "not a valid integer"),
        (["game.rec", "--html", "nowhere/page.html"], "cannot write"),
        (["game.rec", "--html", "."], "is a directory"),
    ],
)
def test_bad_usage_is_a_clear_error(undercup, arguments, words):
    status, out, errors = undercup(*arguments)
    assert (status, out) == (2, "") and words in errors


@pytest.mark.parametrize("page", ["junk.rec", "./junk.rec", "link", "game.rec"])
def test_the_page_never_overwrites_an_input_or_any_other_record(undercup, page):
    Path("junk.rec").write_bytes(b"damaged at its very start")
    os.link("junk.rec", "link")
    before = Path(page).read_bytes()
    status, _, errors = undercup("junk.rec", "--html", page)
    assert status == 2 and "would overwrite" in errors
    assert Path(page).read_bytes() == before


def test_several_files_are_merged(undercup):
    for name, side in zip("xy", samples.forked(), strict=True):
        Path(name).write_bytes(side.record())
    assert [undercup(*files)[0] for files in ("x", "y", "xy")] == [0, 0, 1]


def test_a_past_game_is_found_by_the_start_of_its_table(undercup, tmp_path):
    room = Room("liars-dice", 2, dice=1)
    end, peer = room.finish(), room.peers[0]
    with Store(Home(tmp_path / "mine").new_seat_folder(), SavedSeat.new("p0")) as store:
        index = store.add_game(SavedGame(room.signed, peer.keys.game_secret, 0.0))
        store.save(index, Batch(keep=peer.saved.keep))
    prefix = room.signed.table.id.hex()[:6].upper()
    Path("theirs.rec").write_bytes(room.record(room.peers[1]))
    for others in ([], ["theirs.rec"]):
        status, out, _ = undercup(prefix, *others, "--json", "--home", "mine")
        assert (status, json.loads(out)["head"]) == (0, end.head)
    (database,) = tmp_path.glob("mine/**/*.sqlite")
    assert "would overwrite" in undercup(prefix, "--home", "mine", "--html", str(database))[2]


def keep_a_game(seed, code):
    room = Room("liars-dice", 2, dice=1, seed=seed)
    room.finish()
    peer, seat = room.peers[0], replace(SavedSeat.new("p0"), code=code)
    with Store(Home(Path("home")).new_seat_folder(), seat) as store:
        index = store.add_game(SavedGame(room.signed, peer.keys.game_secret, float(seed)))
        store.save(index, Batch(keep=peer.saved.keep))
    return judged(room.record(peer))


def test_the_last_game_needs_no_name_and_words_name_any(undercup):
    first, last = keep_a_game(1, "7-amber-otter-lamp"), keep_a_game(2, "8-amber-otter-lamp")
    assert json.loads(undercup("--json")[1])["table"] == last.table != first.table
    words = first.fingerprint.split()
    for name in (
        words,
        [first.fingerprint],
        ["-".join(words).upper()],
        ["7-amber-otter-lamp"],
        ["7", "Amber", "otter", "lamp"],
        ["\uff17-amber-otter-lamp"],
        ["undercup join 7-amber-otter-lamp --at 192.168.1.9:4000"],
    ):
        assert json.loads(undercup(*name, "--json")[1])["table"] == first.table
    status, _, errors = undercup("9-amber-otter-lamp")
    assert status == 2 and "no saved game" in errors


@pytest.mark.parametrize("kind", ["zip", "gzip", "web page"])
def test_a_file_of_another_kind_is_named(undercup, kind):
    if kind == "zip":
        with zipfile.ZipFile("sent", "w") as archive:
            archive.write("game.rec")
    elif kind == "gzip":
        Path("sent").write_bytes(gzip.compress(Path("game.rec").read_bytes()))
    else:
        Path("sent").write_text("<!doctype html>\n<html><h1>Verdict: clean</h1></html>")
    status, out, _ = undercup("sent")
    assert status == 2 and out.startswith("Verdict: damaged") and f" {kind}" in out


@pytest.mark.parametrize(
    ("game", "seats"), [("liars-dice", 2), ("dudo", 6), ("liars-dice", 16), ("underground", 5)]
)
def test_a_calls_explanation_is_the_last_screen(game, seats):
    names = [f"Player number {seat:02}" for seat in range(seats)]
    found = Script(game, seats, seed=1, names=names, dice=2 if seats > 5 else 5).finish().audit()
    assert found.calls
    for number in range(1, len(found.calls) + 1):
        text, told = call_text(found, number), call_json(found, number)["lines"]
        screen = text.split("\n\n")[-1].splitlines()
        assert screen[0].startswith(f"Call {number} of") and "The rule, and who loses:" in screen
        assert sum(-(-len(line) // 80) for line in screen) < 24
        assert all(line in text for line in told)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_progress_is_shown_on_a_terminal_alone_and_then_wiped(undercup, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    assert undercup("game.rec")[2] == ""
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    assert undercup("game.rec", "--json")[1].startswith("{")
    drawn, _, wipe = terminal.getvalue().rpartition("100%")
    assert "Checking the record" in drawn and wipe.endswith("\x1b[2K")


def as_process(path, **options):
    program = [sys.executable, "-m", "p2p", "audit", str(path)]
    return subprocess.run(program, cwd=ROOT, stderr=subprocess.PIPE, timeout=120, **options)


def test_a_name_that_cp1252_lacks_is_escaped(tmp_path):
    path = tmp_path / "game.rec"
    path.write_bytes(Script("liars-dice", 2, names=("李🎲", "José"), dice=1).finish().record())
    ran = as_process(path, stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert "José" in ran.stdout.decode("cp1252") and b"\\u674e" in ran.stdout


def test_a_closed_pipe_does_not_change_the_status(tmp_path):
    path = tmp_path / "game.rec"
    path.write_bytes(samples.false_dice().record())
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed:
        ran = as_process(path, stdout=closed)
    assert (ran.returncode, ran.stderr) == (1, b"")
