"""Plain mode and the narrated demo, as real processes."""

import re

import pytest

from tests.harness.processes import Processes, rule_options

ENDINGS = re.compile(r"wins? the game|share the win|A draw")


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as started:
        yield started


def play(processes, game, bots, *rules, name="Ann", **options):
    seat = ("--name", name, "--bots", bots, "--pace", "0")
    return processes.start("play", game, *seat, *rule_options(*rules), **options)


def questions(player):
    """Each line that asks for a move, until the game ends."""
    at = 0
    while True:
        line = player.until(lambda at=at: player.lines[at : at + 1], "another line")[0]
        at += 1
        if ENDINGS.search(line):
            return
        if line.startswith("Your turn."):
            yield line


def answer(question):
    """A move as a person might type it, from what the question says and nothing else."""
    dice = re.findall(r"\d", re.search(r"Your dice: ([^.]*)", question)[1])
    odd = [die for die in dice if die != max(dice, key=dice.count)]
    if "Open with" in question:
        return "  ONE two\r"
    if "The bid is" in question:
        return "Liar!"
    if "reroll" in question:
        return f"Re-roll {', '.join(odd) or 'none'}"
    return f"pass {(odd or dice or ['nothing'])[0]}"


@pytest.mark.parametrize(
    ("game", "rule", "environment", "name"),
    [
        ("liars-dice", "dice=2", {"PYTHONIOENCODING": "cp1252"}, r"\u674e\U0001f3b2"),
        ("dudo", "dice=2", {"PYTHONIOENCODING": "utf-8"}, "李🎲"),
        ("underground", "rounds=4", {"PYTHONIOENCODING": "utf-8", "TERM": "dumb"}, "李🎲"),
    ],
)
def test_a_game_is_played_to_the_end(processes, game, rule, environment, name):
    player = play(processes, game, 2, rule, name="李🎲", env=environment)
    for question in questions(player):
        player.send(answer(question))
    assert player.wait() == 0
    assert f"{name} (you)" in player.stdout
    assert "Verified" in player.stdout and "Your time ran out" not in player.stdout
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f]", player.stdout + player.stderr)


def two_people(processes, *rules):
    """The player who opens the bidding, in plain mode, and the other."""
    opening = ("open", "liars-dice", "--seats", 2, *rule_options(*rules))
    ann = processes.start(*opening, "--name", "Ann", home="Ann")
    where = re.search(r"join (\S+ --at \S+)", ann.expect_text("--at"))[1].split()
    bob = processes.start("join", *where, "--name", "Bob", home="Bob")
    return (ann, bob) if "You open" in ann.expect_text("Round 1.") else (bob, ann)


def test_an_illegal_bid_gets_the_reason_and_the_lowest_bid_and_the_prompt_stays_open(processes):
    opener, other = two_people(processes)
    opener.expect_text("Your turn")
    opener.send("11 2")
    assert "only 10 dice on the table; the lowest legal bid is 1×1" in opener.expect_text("Refused")
    opener.send("two fives")
    other.expect_text("The bid is 2 fives")
    other.send("2x4")
    assert "does not raise 2×5; the lowest legal bid is 2×6" in other.expect_text("Refused")
    other.send("bid 2 6's")
    opener.expect_text("bids 2 sixes")
    other.send("say well played")
    opener.expect_text("says: well played")
    other.send("resign")
    other.close_input()
    assert "You win the game" in opener.expect_text("the game")
    assert opener.wait() == 0


def test_a_long_think_shows_a_countdown_and_is_not_taken_for_a_lost_connection(processes):
    opener, other = two_people(processes, "turn=39", "grace=7")
    assert "You have 39 seconds" in opener.expect_text("Your turn")
    opener.expect_text("30 seconds left")
    other.expect_text("is still choosing")
    opener.send("1 2")
    other.expect_text("bids 1 two")
    assert not re.search("Waiting|Paused|is out|are out", opener.stdout + other.stdout)
    other.close_input()
    assert other.wait() == 3


@pytest.mark.parametrize(
    ("game", "rule", "explained"),
    [
        ("liars-dice", "dice=2", ("Committed to the roll", "Revealed their roll secrets")),
        ("perudo", "dice=2", ("Committed to the roll", "Revealed their roll secrets")),
        ("underground", "rounds=3", ("Sealed their passes", "Sent their cups")),
    ],
)
def test_a_demo_shows_what_is_committed_and_explains_it_once(processes, game, rule, explained):
    demo = processes.run("demo", game, "--seats", 3, "--pace", 0, "--rule", rule)
    for label in explained:
        assert re.search(rf"{label}: .+ [0-9a-f]{{8}}", demo.stdout)
    assert demo.stdout.count("To roll, each player commits") == 1
    assert ENDINGS.search(demo.stdout)
    assert all(len(line) < 80 for line in demo.lines if line.startswith(("  |", "  .")))
