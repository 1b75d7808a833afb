"""`books`, `paid`, `import` and `games`, on homes that hold real evenings."""

import csv
import json
import re
import shutil
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from p2p.cli.dates import day_named
from p2p.store.reopening import Reopened
from p2p.ui.books.words import game_line
from protocol.books.ledger import Ledger
from protocol.books.receipts import name_and_chips
from protocol.books.summary import summarise
from protocol.errors import BadSetting
from protocol.evening import limits
from protocol.evening.commands import Resign
from protocol.evening.facts import GaveUp
from tests.evening.test_cheats import by, send
from tests.harness.processes import ROOT

SAMPLES = ROOT / "tests/run/samples"


def books(at, home, *options):
    return json.loads(at(home, "books", "--json", *options))


def files_of(home):
    saved = (path for path in home.path.rglob("seat.*") if path.suffix in (".sqlite", ".mark"))
    return {path: path.read_bytes() for path in saved}


def export(at, night, home="Ann", to="night"):
    at(home, "export", night.outset.signed.table.id.hex(), to, "--evening")
    return sorted(Path(to).glob("*.rec"))


def test_the_sums_are_the_tables_own(group, at):
    nights = [group.night("Ann", "Bob", "Cy").games(3), group.night("Ann", "Bob").games(1)]
    scores = [night.save()["Ann"].scores for night in nights]
    found = books(at, "Ann")
    assert [each["chips"] for each in found["evenings"]] == [
        dict(zip(each.names, each.chips, strict=True)) for each in scores
    ]
    people = {each["name"]: each for each in found["people"]}
    assert [people[name]["expected"] for name in ("Ann", "Bob", "Cy")] == [1.5, 1.5, 1]
    assert sum(each["wins"] for each in people.values()) == 4
    assert sum(each["habits"].get("calls won", {"of": 0})["of"] for each in people.values()) >= 7
    for name, person in people.items():
        sides = (p["chips"] * ((p["to"] == name) - (p["from"] == name)) for p in found["payments"])
        assert sum(sides) == person["balance"] == person["chips"]
    lately = books(at, "Ann", "--since", found["evenings"][1]["date"])
    assert [each["games"] for each in lately["people"]] == [1, 1]
    assert lately["payments"] == found["payments"]


def test_habits_of_underground_movement_agree_with_its_audit(group, at):
    group.night("Ann", "Bob", "Cy", game="underground", rounds=6).games(1).save()
    found = json.loads(at("Ann", "audit", "--json"))
    for person in books(at, "Ann")["people"]:
        seat = found["seats"].index(person["name"])
        empty = [c for c in found["permitted"] if (c["seat"], c["kind"]) == (seat, "empty-cup")]
        assert person["habits"]["cups passed were empty"]["times"] == len(empty)
    assert found["permitted"]


def test_practice_stays_out_and_a_bot_s_chips_are_its_owner_s(group, at):
    group.night("Ann", "Pip", bots=("p1",)).games(1).save()
    assert books(at, "Ann") == {"people": [], "evenings": [], "payments": []}
    night = group.night("Ann", "Bob", "Pip", bots=("p2",)).games(1).save()
    bob = dict(zip(night["Ann"].scores.names, night["Ann"].scores.chips, strict=True))["Bob"]
    assert books(at, "Ann")["evenings"][0]["chips"] == {"Ann": -bob, "Bob": bob}


def test_a_game_that_you_left_is_lost_and_a_game_fetched_is_not_your_last(group, at, tmp_path):
    night = group.night("Ann", "Bob", "Cy", dice=3, grace=2)
    night.plays = False
    night.run(1)
    night.do(night["Cy"], Resign())
    night.run(1)
    night.kill(night["Cy"])
    night.play()
    night.games(2).save()
    assert "Cy: won 0 of 1" in at("Cy", "games") and "unfinished" not in at("Cy", "games")
    export(at, night)
    at("Cy", "import", "night")
    shutil.copytree(group.home("Cy").path, group.home("Cy~copy").path, copy_function=shutil.copy)
    first = night.outset.signed.table.id.hex()
    assert json.loads(at("Cy~copy", "audit", "--json"))["table"] == first


def test_importing_twice_changes_nothing_and_damage_is_refused_whole(group, at):
    night = group.night("Ann", "Bob").games(3).save()
    export(at, night)
    last = export(at, night, to="bad")[-1]
    last.write_bytes(last.read_bytes()[:-30])
    assert "nothing was imported" in at("Di", "import", "night", "bad", status=2)
    assert files_of(group.home("Di")) == {}
    at("Ann", "audit", "night", "--html", "night.html")
    assert "Added" in at("Di", "import", "night.html")
    before = files_of(group.home("Di"))
    assert "Added" not in at("Di", "import", "night", "night.html", *Path("night").glob("*.rec"))
    assert files_of(group.home("Di")) == before and books(at, "Di") == books(at, "Ann")


def test_single_games_join_their_evening_or_give_way_to_it(group, at):
    night = group.night("Ann", "Bob").games(3).save()
    records = export(at, night)
    at("Di", "import", *records[::-1])
    at("Ed", "import", records[2])
    assert books(at, "Ed")["evenings"][0]["date"] == books(at, "Ann")["evenings"][0]["date"]
    at("Ed", "import", "night")
    assert books(at, "Di") == books(at, "Ed") == books(at, "Ann")


@pytest.mark.parametrize("sample", ["went-on", "coming-and-going", "carried", "excused"])
def test_an_export_of_0_2_0_is_imported_with_its_chips(at, sample):
    folder = ROOT / f"tests/evening/released/format-1-{sample}"
    at("Di", "import", folder)
    then, found = json.loads(folder.with_suffix(".json").read_text()), books(at, "Di")
    assert found["people"] and not any(each["keys"] for each in found["people"])
    due = sum(each["chips"] for each in found["people"] if each["chips"] > 0)
    assert bool(due) == any(then["chips"].values())
    assert "Added" not in at("Di", "import", folder)


@pytest.mark.parametrize(
    ("vector", "line", "games", "due"),
    [
        (
            "fork",
            "forked, so it counts for nobody",
            {"Ann": 0, "Bob": 0, "Cy": 0},
            {("Cy", "Ann"): 15, ("Cy", "Bob"): 15},
        ),
        (
            "given-up-with-a-forfeit",
            "given up, and forfeited by Cy",
            {"Ann": 0, "Bob": 0, "Cy": 1},
            {("Cy", "Ann"): 2, ("Cy", "Bob"): 3},
        ),
    ],
)
def test_a_game_without_an_end_says_why_its_chips_moved(group, at, vector, line, games, due):
    at("Di", "import", ROOT / "tests/audit/vectors/evenings" / vector)
    players, _, result = game_line(group.ledger("Di").evenings[0].games[0]).partition("; ")
    assert result == line and f"Cy -{sum(due.values())}" in players
    assert (group.games("Di"), group.dues("Di")) == (games, due)


def test_saved_evenings_of_0_2_0_are_in_the_books_by_name_and_can_be_paid(group, at):
    sample = SAMPLES / "evening-format-2-in-a-game"
    for name in ("Ann", "Bob"):
        shutil.copytree(sample / name, group.home(name).path)
    before = books(at, "Ann")
    assert before["evenings"] == books(at, "Bob")["evenings"] and before["payments"]
    assert "no lasting key: " in at("Ann", "books")
    at("Ann", "paid", "Bob", 1)
    balances = [{p["name"]: p["balance"] for p in b["people"]} for b in (before, books(at, "Ann"))]
    assert balances[1]["Bob"] == balances[0]["Bob"] + 1


def test_a_game_of_0_1_0_is_in_the_books(group, at):
    at("Di", "import", ROOT / "tests/audit/released/liars-dice-format-1.rec")
    assert sum(each["wins"] for each in books(at, "Di")["people"]) == 1
    shutil.copytree(SAMPLES / "liars-dice-format-1", group.home("Ann").path)
    assert "Liar's Dice" in at("Ann", "games") and at("Ann", "books")


def test_names_stay_text_in_the_sheet_and_on_the_page(group, at):
    names = ("Zoë", "=1+1", "<img src=x>;@a")
    group.night(*names).games(2).save()
    at("Zoë", "books", "--csv", "books.csv", "--html", "books.html")
    assert Path("books.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(Path("books.csv").read_text("utf-8-sig").splitlines()))
    assert {row["name"] for row in rows} == {"Zoë", "'=1+1", "<img src=x>;'@a"} and len(rows) == 6
    page = Path("books.html").read_text("utf-8")
    assert page.count("<polyline") == 3 and not re.search(r"<(img|script|link)|url\(", page)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("books", "--since", "soon"), "is no date"),
        (("books", "--since", "2026-02-30"), "is no date"),
        (("books", "--since", "01/02/2026"), "day or the month first"),
        (("paid", "Zed", "5"), "nobody in your books"),
        (("paid", "Ann", "5"), "that is you"),
        (("paid", "Bob"), "how many"),
        (("vouch", "Bob"), "at the table"),
        (("import", "nothing"), "cannot read"),
        *((("paid", "Bob", n), "amount") for n in ("0", "-5", "1.5", "1,00", "ten", "9" * 30)),
    ],
)
def test_bad_input_changes_nothing(group, at, arguments, words):
    group.night("Ann", "Bob").games(1).save()
    before = books(at, "Ann")
    assert words in at("Ann", *arguments, status=2) and books(at, "Ann") == before


@pytest.mark.parametrize(
    "typed",
    ["2026-12-22", " 2026/12/22 ", "22 December", "22nd of dec. 2026", "Dec 22, 2026", "20261222"],
)
def test_a_date_as_people_type_it(typed):
    assert day_named(typed, date(2027, 1, 5)) == date(2026, 12, 22)


def test_an_amount_as_people_type_it():
    assert name_and_chips(" Mary  Ann\u00a0\uff12\uff10 Chips\r") == ("Mary Ann", 20)
    assert name_and_chips("Bob 1,500") == ("Bob", 1500)
    with pytest.raises(BadSetting):
        name_and_chips("Bob 1 000")


def test_a_damaged_cache_or_receipt_loses_nothing_else(group, at):
    group.night("Ann", "Bob").games(1).save()
    before = books(at, "Ann")
    at("Ann", "paid", "Bob", 3)
    home = group.home("Ann").path
    for file in (*home.glob("books/*"), *home.glob("receipts/*")):
        file.write_bytes(file.read_bytes().replace(b"\x03", b"\x04"))
    assert books(at, "Ann") == before


def test_an_import_keeps_the_fact_that_shows_a_flooder(group, at, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FACTS_EACH", 3)
    night = group.night("Ann", "Mal").games(1)
    mal, table = night["Mal"], night.outset.signed.table.id
    flood = [by(night, mal, GaveUp(b"", b"", table, step, ())) for step in range(5)]
    send(night, mal, flood, night["Ann"])
    assert night["Ann"].seat.pool.flooders == {mal.identity.key}
    export(at, night.save())
    at("Di", "import", "night")
    (folder,) = group.home("Di").folders()
    with closing(Reopened(folder)) as imported:
        assert imported.past.pool.flooders == {mal.identity.key}


def test_an_evening_is_exported_by_the_id_that_the_json_gives(group, at):
    group.night("Ann", "Bob").games(2).save()
    group.night("Ann", "Bob").games(1).save()
    first, _ = books(at, "Ann")["evenings"]
    at("Ann", "export", first["id"][:8].upper(), "night", "--evening")
    at("Di", "import", "night")
    assert books(at, "Di")["evenings"] == [first]


@pytest.mark.parametrize(("option", "other"), [("--csv", "--html"), ("--html", "--csv")])
def test_the_books_replace_only_what_they_wrote(group, at, option, other):
    group.night("Ann", "Bob").games(1).save()
    Path("notes").write_text("milk")
    at("Ann", "books", other, "other")
    (key,) = group.home("Ann").path.glob("people/*.key")
    for file in (Path("notes"), Path("other"), key):
        before = file.read_bytes()
        assert "something other" in at("Ann", "books", option, file, status=2)
        assert file.read_bytes() == before
    at("Ann", "books", option, "books")
    group.night("Ann", "Cy").games(1).save()
    at("Ann", "books", option, "books")
    assert "Cy" in Path("books").read_text("utf-8")


def test_one_who_resigns_has_lost_the_stakes_of_their_bots_too(group):
    night = group.night("Ann", "Bob", "Cy", "Pip", bots=("p3",))
    night.plays = False
    night.run(1)
    played = {night.outset.signed.table.id: night["Ann"].seat.current.sitting.played()}
    left = {(table, night["Ann"].identity.key): "resigned" for table in played}
    ledger = Ledger([summarise(night["Ann"].seat.pool, played, {}, left)], ())
    chips = {each.person.name: each.chips for each in ledger.records}
    assert chips == {"Ann": -20, "Bob": 0, "Cy": 0}
