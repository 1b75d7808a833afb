"""A page that holds its record, and `export`, which loses nothing."""

import json
import re
import shutil
import time
from pathlib import Path

import pytest

from p2p.cli.sources import ONLY_THE_RECORD
from p2p.store import pages
from p2p.store.home import Home
from p2p.store.sent import read_sent
from protocol.audit.copies import without_chat
from protocol.events import Chat
from tests.audit import samples
from tests.audit.script import Script, judged
from tests.audit.test_page import Page
from tests.harness.kept import Kept

EVENINGS = Path(__file__).parents[1] / "evening" / "released"
SAVED_EVENING = Path(__file__).parents[1] / "run" / "samples" / "evening-format-2-in-a-game"
CHAT = "thanks for nothing"


def page_of(command, record, *flags):
    Path("game.rec").write_bytes(record)
    command("audit", "game.rec", "--html", "page.html", *flags)
    return Path("page.html")


def inside(page):
    return {name: opener().read() for name, opener in read_sent(page).files()}


def at_home(script):
    with Kept(script, Home(Path("home")).new_seat_folder()) as kept:
        return kept


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("cp1252", "replace"),
        lambda text: text.replace("\n", "\r\r\n").encode("utf-16"),
        lambda text: f"\n<!-- saved from url=x -->\n{text.replace(chr(10), ' ')}".encode(),
        lambda text: text.replace("Verdict: clean", "Verdict: faults").encode(),
    ],
)
def test_a_page_is_judged_by_its_record_however_it_was_saved(command, saved_as):
    page = page_of(command, samples.smallest().record())
    page.write_bytes(saved_as(page.read_text("utf-8")))
    status, out, errors = command("audit", page, "--json")
    assert (status, out) == command("audit", "game.rec", "--json")[:2]
    assert errors.strip() == ONLY_THE_RECORD
    assert command("audit", page)[1] == f"{command('audit', 'game.rec')[1]}{ONLY_THE_RECORD}\n"


def test_the_coach_takes_a_page_and_is_on_one_only_when_asked(command):
    record = samples.smallest().record()
    assert "The coach" not in page_of(command, record).read_text("utf-8")
    assert "The coach on Ann" in page_of(command, record, "--coach").read_text("utf-8")
    status, out, _ = command("review", "page.html", "--name", "Ann")
    assert status == 0 and "The coach on Ann" in out and ONLY_THE_RECORD in out
    assert "need --html" in command("audit", "game.rec", "--coach")[2]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[: text.index("<!-- undercup")], "has no record inside"),
        (lambda text: text[:-200], "cut short"),
        (lambda text: text[:-200] + "é" + text[-199:], "has been altered"),
        (lambda text: text[:-200] + "AB"[text[-200] == "A"] + text[-199:], "checksum"),
    ],
)
def test_a_page_without_a_whole_record_is_damaged(command, change, words):
    page = page_of(command, samples.smallest().record())
    text = re.sub(r"(?<=[\w+/]{76})\n", "", page.read_text("utf-8"))
    page.write_text(change(text), "utf-8")
    for name in ("audit", "review"):
        status, out, _ = command(name, page)
        assert status == 2 and out.startswith("Verdict: damaged") and words in out


def test_past_the_limits_a_record_stays_outside_and_a_page_is_refused(command, monkeypatch):
    monkeypatch.setattr(pages, "MAX_ENCLOSED_BYTES", 100)
    page = page_of(command, samples.smallest().record())
    assert "This page holds no record" in page.read_text("utf-8")
    monkeypatch.setattr(pages, "MAX_PAGE_BYTES", 1000)
    assert "larger than the limit" in command("audit", page)[1]


def test_chat_cannot_pass_for_a_record_and_a_stray_file_is_not_enclosed(command):
    script = samples.smallest().say(1, "<!-- undercup record name=x QUJD -->")
    assert list(inside(page_of(command, script.record())).values()) == [script.record()]
    assert "undercup record name" not in page_of(command, b"my diary").read_text("utf-8")


def test_a_page_of_several_copies_holds_them_all(command):
    for name, side in zip("xy", samples.forked(), strict=True):
        Path(name).write_bytes(side.record())
    merged = command("audit", "x", "y", "--json", "--html", "page.html")
    assert merged[0] == 1 and command("audit", "page.html", "--json")[:2] == merged[:2]


def test_a_page_opens_on_who_when_how_to_win_the_result_the_chips_and_the_calls(command):
    kept = at_home(Script("liars-dice", 2, dice=1, stake=5).finish())
    command("audit", "--html", "page.html")
    assert list(inside(Path("page.html")).values()) == [kept.record]
    source = Path("page.html").read_text("utf-8")
    opening = " ".join(Page(source[: source.index("<details")]).texts)
    winner = kept.audit.seats[kept.audit.winners[0]]
    year = time.strftime("%B %Y", time.localtime(0))
    told = ("undercup audit", "Ann", year, "last with dice", f"{winner} won", "+5", "Call 1")
    assert [words for words in told if words not in opening] == []
    assert not re.search("[0-9a-f]{64}", re.sub("(?s)<details.*?</details>|<!--.*", "", source))


def test_no_chat_leaves_it_out_of_the_page_and_of_both_records(command):
    kept = at_home(samples.underground())
    assert CHAT in page_of(command, kept.record).read_text("utf-8")
    page = page_of(command, kept.record, "--no-chat")
    assert command("export", kept.audit.table, "quiet.rec", "--no-chat")[0] == 0
    quiet = Path("quiet.rec").read_bytes()
    assert CHAT.encode() not in page.read_bytes() + quiet and [quiet] == [*inside(page).values()]
    assert judged(quiet) == kept.audit
    assert not any(isinstance(event, Chat) for _, event in judged(quiet).working.story)


@pytest.mark.parametrize("name", ["pending", "went-on", "coming-and-going"])
def test_an_evenings_page_holds_its_files_and_leads_to_its_games(command, name):
    folder = EVENINGS / f"format-1-{name}"
    judged = command("audit", "--evening", folder, "--json", "--html", "night.html")[:2]
    assert inside(Path("night.html")) == {path.name: path.read_bytes() for path in folder.iterdir()}
    for flags in ((), ("--evening",)):
        assert command("audit", "night.html", "--json", *flags)[:2] == judged
    page, games = Page(Path("night.html").read_text("utf-8")), json.loads(judged[1])["games"]
    page.assert_inert()
    ids = [each["id"] for _, each in page.elements if "id" in each]
    links = {each.get("href") for _, each in page.elements}
    assert len(set(ids)) == len(ids) and f"#game-{len(games)}-top" in links
    assert json.loads(command("audit", "night.html", "--game", 2, "--json")[1])["table"] == games[1]
    assert f"--game may be 1 to {len(games)}" in command("audit", "night.html", "--game", 9)[2]
    assert "choose one with --game" in command("review", "night.html")[2]


def test_a_page_replaces_a_page_and_nothing_else_unless_forced(command):
    page_of(command, samples.smallest().record())
    assert command("audit", "game.rec", "--html", "page.html")[0] == 0
    Path("notes").write_text("my notes")
    for source, target in (("page.html", "page.html"), ("game.rec", "notes")):
        before = Path(target).read_bytes()
        status, _, errors = command("audit", source, "--html", target)
        assert status == 2 and "would overwrite" in errors and Path(target).read_bytes() == before
    assert command("audit", "game.rec", "--html", "notes", "--force")[0] == 0


@pytest.mark.parametrize(
    ("there", "words"),
    [
        (lambda: samples.smallest().record(), "another game"),
        (lambda: (EVENINGS / "format-1" / "evening.log").read_bytes(), "no record of this game"),
        (lambda: b"my notes", "no record of this game"),
        (lambda: samples.accusing().record()[:-20], "no record of this game"),
        (lambda: samples.accusing().step().record(), "this one lacks"),
        (lambda: samples.accusing().record(secrets=[1]), "this one lacks"),
        (lambda: samples.accusing().say(0, "hm").record(), "this one lacks"),
    ],
)
def test_export_replaces_nothing_that_would_be_lost_unless_forced(command, there, words):
    kept = at_home(samples.accusing())
    Path("game.rec").write_bytes(before := there())
    status, _, errors = command("export", kept.audit.table, "game.rec")
    assert status == 2 and words in errors and "--force" in errors
    assert Path("game.rec").read_bytes() == before
    assert command("export", kept.audit.table, "game.rec", "--force")[0] == 0
    assert Path("game.rec").read_bytes() == kept.record


def test_export_replaces_a_copy_that_is_no_fuller(command):
    script = samples.accusing()
    earlier = script.record(posted=[script.post(0, None)])
    kept = at_home(script.say(0, "hm").finish())
    for before in (b"", earlier, kept.record, without_chat(kept.record)):
        Path("game.rec").write_bytes(before)
        assert command("export", kept.audit.table, "game.rec")[0] == 0
        assert Path("game.rec").read_bytes() == kept.record


def test_an_evenings_export_keeps_a_stray_file_under_a_games_name(command):
    shutil.copytree(SAVED_EVENING / "Ann", "home")
    table = json.loads((SAVED_EVENING / "shown.json").read_text())["tables"][0]
    assert [command("export", table, "night", "--evening")[0] for _ in range(2)] == [0, 0]
    (second,) = Path("night").glob("game-002*")
    second.write_text("my notes")
    assert command("export", table, "night", "--evening")[0] == 2
    assert second.read_text() == "my notes"
