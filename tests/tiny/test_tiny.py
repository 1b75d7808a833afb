"""A game is added to the two lists, and to nothing else."""

import ast
import re
import sys
from collections import Counter

import pytest

from p2p import games
from protocol.games import GAMES
from tests.harness.processes import BOT, ROOT, Processes

TINY = {"program": (sys.executable, "-m", "tests.tiny")}
SOURCES = sorted((ROOT / "p2p").rglob("*.py"))


def test_a_new_game_plays_in_plain_mode_in_json_and_by_a_bot_and_is_audited(tmp_path):
    with Processes(tmp_path) as processes:
        record, page = processes.record("Ann"), tmp_path / "page.html"
        opening = ("open", "Last Die", "--rule=pile=6", "--name=Ann", "--record", record)
        ann = processes.start(*opening, **TINY)
        where = re.search(r"join (\S+ --at \S+)", ann.expect_text("--at"))[1].split()
        bob = processes.seat("Bob", "join", *where, **TINY)
        cy = processes.seat("Cy", "join", *where, *BOT, **TINY)

        answered, typed = set(), set()

        def play_on():
            for prompt in bob.all("prompt"):
                if prompt["id"] not in answered:
                    answered.add(prompt["id"])
                    bob.send({"id": prompt["id"], "move": "take", "count": 1})
            asked = ann.stdout.count("Your turn.")
            if asked and asked not in typed:
                typed.add(asked)
                ann.send(["take nine", "Take three!", "1"][asked - 1])
            return bob.all("end")

        (end,) = bob.until(play_on, "the end")
        assert [seat.wait() for seat in (ann, bob, cy)] == [0, 0, 0]
        assert sorted(event["count"] for event in cy.all("taken")) == [1, 1, 1, 3]
        assert end["winners"] == [cy.all("taken")[-1]["seat"]]
        for told in ("a pile of 6", "Refused: take at most 3.", "You take 3.", "with the last die"):
            assert told in ann.stdout

        audit = processes.run("audit", record, processes.record("Cy"), "--html", page, **TINY)
        assert audit.lines[0].startswith("Verdict: clean") and end["head"] in audit.stdout
        assert "Last Die, with house rules pile=6" in page.read_text("utf-8")
        assert "upgrade" in processes.run("audit", record, status=2).stdout.lower()


def test_the_two_lists_hold_the_same_games_with_every_part():
    assert list(games.PACKAGES) == list(GAMES)
    for game in GAMES:
        for part in ("wording", "plain", "narration", "screen", "report", "levels"):
            assert type(getattr(games, f"{part}_of")(game)).__module__ == "p2p.kit.interface"


def test_shared_code_names_no_game():
    names = re.compile(r"liar.?s.?dice|underground|dudo|calza|palifico|bluff|spot.on", re.I)
    shared = [path for path in SOURCES if ROOT / "p2p/games" not in path.parents]
    assert shared and [path for path in shared if names.search(path.read_text("utf-8"))] == []


def test_no_class_name_is_defined_twice_among_the_front_ends():
    ours = [path for path in SOURCES if {"ui", "games", "cli"} & set(path.relative_to(ROOT).parts)]
    trees = (ast.parse(path.read_text("utf-8")) for path in ours)
    found = Counter(node.name for t in trees for node in t.body if isinstance(node, ast.ClassDef))
    assert found and [name for name, count in found.items() if count > 1] == []


@pytest.mark.parametrize("game", ["dudo", "underground"])
def test_plain_mode_and_bots_load_no_screen_and_no_page(tmp_path, game):
    code = (
        "import sys, p2p.bot_process, p2p.bots.seat, p2p.cli.demo, p2p.cli.seats, p2p.games as g;"
        "import p2p.ui.json_lines, p2p.ui.plain;"
        f"[part({game!r}) for part in (g.wording_of, g.plain_of, g.narration_of, g.levels_of)];"
        "print(*sys.modules, sep=chr(10))"
    )
    with Processes(tmp_path) as processes:
        loaded = set(processes.run(program=(sys.executable, "-c", code)).lines)
    assert "p2p.ui.plain" in loaded and not {"textual", "rich", "jinja2"} & loaded
