"""Evenings that come apart, in real processes. `tests/evening/` has many more, in memory."""

import json
import random
import resource
import time

import psutil

from tests.harness.processes import wait_until
from tests.run.helpers import children_of, name_of, until_between
from tests.run.test_evening import STAY, by_name, states, until_states

RULES = ("dice=1", "turn=0", "stake=5")


def after_one_game(processes, *rules):
    seats = processes.table("liars-dice", 3, *RULES, *rules, each=STAY)
    until_between([seat.autoplay() for seat in seats], 1)
    return seats


def play_together(seats):
    """Everyone says yes until they have all finished one match, and have the same scores."""
    names = {name_of(seat) for seat in seats}
    for seat in seats:  # one that has been resumed first tells of the game that it was in
        seat.expect("start")
    before = {start["table"] for seat in seats for start in seat.all("start")}

    def finished(seat):
        starts = [each for each in seat.all("start") if names <= set(each["seats"])]
        return {each["table"] for each in starts} - before

    def is_whole():
        asked = [states(seat) for seat in seats]
        is_one_table = all(each.get(name, "away") != "away" for each in asked for name in names)
        if is_one_table and not any(map(finished, seats)):
            for seat in seats:
                if states(seat)[name_of(seat)] != "ready":
                    seat.send({"move": "ready"})
            time.sleep(0.05)  # for the answers to be told, or they would be sent many times
        return set.intersection(*map(finished, seats))

    def describe():
        return "one table: " + "\n".join(seat.describe() for seat in seats)

    table = min(wait_until(is_whole, describe, 60))

    def scores_after(seat):
        told = list(seat.events)
        start = next(at for at, event in enumerate(told) if event.get("table") == table)
        ends = [at for at in range(start, len(told)) if told[at]["event"] == "end"]
        scores = [each for each in told[ends[0] :] if each["event"] == "scores"] if ends else []
        return json.dumps(scores[-1]) if scores and scores[-1]["match_over"] else None

    wait_until(lambda: len(held := set(map(scores_after, seats))) == 1 and all(held), describe, 60)
    return seats[0].all("scores")[-1]


def test_two_who_died_come_back_one_by_one_to_the_third_who_went_on(processes):
    ann, bob, cy = after_one_game(processes, "grace=2")
    bob.kill(), cy.kill()
    ann.expect("waiting", paused=True)
    ann.send({"move": "give-up"})
    until_states(ann, Ann="choosing", Bob="away", Cy="away")
    bob = processes.resume("Bob", *STAY).autoplay()
    bob.expect("between")
    cy = processes.resume("Cy", *STAY).autoplay()
    assert sum(play_together([ann, bob, cy])["evening"]) == 2


def test_everyone_leaves_at_once_and_comes_back_by_resume_or_join(processes):
    seats = after_one_game(processes)
    code = seats[0].expect("lobby")["code"]
    for seat in seats:
        seat.send({"move": "leave"})
    assert [seat.wait() for seat in seats] == [0, 0, 0]
    ann, bob = (processes.resume(name, *STAY).autoplay() for name in ("Ann", "Bob"))
    cy = processes.seat("Cy", "join", code, "--at", ann.expect("seated")["address"], *STAY)
    assert sum(play_together([ann, bob, cy.autoplay()])["evening"]) == 2


def test_two_people_add_a_bot_at_once_and_a_full_disk_is_an_error(processes):
    ann, bob, cy = after_one_game(processes)
    ann.send({"move": "add-bot"}), bob.send({"move": "add-bot"})
    cy.until(lambda: len(states(cy)) == 5, "two bots")
    assert children_of(ann, 1) and children_of(bob, 1)

    psutil.Process(cy.popen.pid).rlimit(resource.RLIMIT_FSIZE, (1024, 1024))
    cy.send({"move": "add-bot"})
    cy.expect_text("cannot be saved")
    cy.close_input()
    cy.wait()
    cy = processes.resume("Cy", *STAY)
    cy.until(lambda: len(states(cy)) == 5, "the same table")


COMMANDS = [
    *({"move": move} for move in ("ready", "ready", "ready", "sit-out", "give-up", "play-on")),
    *({"move": move} for move in ("break", "back", "back", "hand-over", "take-back")),
    {"move": "say", "text": "anyone?"},
    {"move": "propose", "rules": {"stake": "7"}},
    {"move": "propose", "rules": {"wins": "2"}},
]


def test_random_commands_and_kills_end_at_one_table_with_one_set_of_scores(processes):
    chance = random.Random(19)
    seats = after_one_game(processes, "grace=2")
    for _ in range(60):
        at, luck = chance.randrange(len(seats)), chance.random()
        if luck < 0.12:
            seats[at].kill()
            assert "Traceback" not in seats[at].stderr
            seats[at] = processes.resume(name_of(seats[at]), *STAY, "--pace=0").autoplay()
        else:
            seats[at].send(chance.choice(COMMANDS))
        time.sleep(chance.expovariate(12))  # into whatever that set off
    for seat in seats:
        seat.expect("seated")
        seat.send({"move": "back"}), seat.send({"move": "take-back"})
    scores = play_together(seats)
    assert sum(scores["chips"]) == 0 and not scores["owing"]

    table, found = seats[0].all("start")[-1]["table"], []
    for seat in seats:
        seat.kill()
    for name in map(name_of, seats):
        processes.run("export", table, f"from-{name}", "--evening", home=name)
        audit = processes.start("audit", "--evening", f"from-{name}", "--json")
        audit.wait()
        found.append(json.loads(audit.stdout))
    assert not any(each["at_fault"] or each["verdict"] == "damaged" for each in found)
    assert all(each["chips"] == by_name(scores, "chips") for each in found)
