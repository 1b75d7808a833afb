"""Killed processes, full disks and damaged stores."""

import random
import resource
import sys
import time

import psutil
import pytest

from p2p.store.database import DATABASE
from tests.harness.processes import legal_move
from tests.run.helpers import (
    audited,
    children_of,
    finish,
    name_of,
    on_turn,
    open_prompt,
    wait_until_gone,
)

PATIENT = ("grace=600", "turn=0")


def slow_move(prompt):
    """Changes no hand and calls late, so that the game outlasts the test."""
    command = {"id": prompt["id"]}
    if "total" not in prompt:
        return command | {"move": prompt["moves"][0], "dice": []}
    amount = prompt["bid"][0] + 1 if prompt["bid"] else 1
    return command | (
        {"move": "bid", "amount": amount, "face": 3} if amount < 5 else {"move": "bluff"}
    )


@pytest.mark.parametrize(("game", "kills"), [("liars-dice", 50), ("underground", 20)])
def test_random_kills_lose_nothing(processes, game, kills):
    chance = random.Random(game)
    dice = "dice=7" if game == "liars-dice" else "dice=5"
    seats = processes.table(game, 3, dice, *PATIENT, each=())
    lives = [[seat] for seat in seats]
    for seat in seats:
        seat.expect("round")
    for _ in range(kills):
        victim = chance.randrange(3)
        if chance.random() < 0.8:
            mover, prompt = on_turn(seats)
            mover.send(slow_move(prompt))
            time.sleep(chance.expovariate(100))  # into the steps that the move sets off
        else:
            time.sleep(chance.uniform(0, 0.3))  # perhaps into a seat's own restart
        seats[victim].kill()
        seats[victim] = processes.resume(name_of(seats[victim]))
        lives[victim].append(seats[victim])
    report = finish(processes, seats)
    assert (report["verdict"], report["absent"]) == ("clean", [])
    for life in lives:
        told = [event for process in life for event in process.events]
        assert len({event["seat"] for event in told if event["event"] == "start"}) == 1
        deals = {(event["round"], *event["dice"]) for event in told if event["event"] == "round"}
        assert len(deals) == len({deal[0] for deal in deals}) > 1
        bids = [tuple(event.values()) for event in told if event["event"] == "bid"]
        assert len(bids) == len(set(bids))
        answered = [e["id"] for e in told if e["event"] == "closed" and e["why"] == "answered"]
        assert len(answered) == len(set(answered))


@pytest.mark.parametrize(("game", "dice"), [("liars-dice", 2), ("underground", 5)])
def test_every_seat_killed_at_once_comes_back_to_the_same_dice(processes, game, dice):
    seats = processes.table(game, 3, f"dice={dice}", *PATIENT, each=())
    before = [(seat.expect("start"), seat.expect("round")) for seat in seats]
    for seat in seats:
        seat.popen.kill()
    for seat in seats:
        seat.kill()
    seats = [processes.resume(name_of(seat)) for seat in seats]
    assert [(seat.expect("start"), seat.expect("round")) for seat in seats] == before
    assert finish(processes, seats)["verdict"] == "clean"


def test_a_bid_made_while_another_seat_restarts_applies_once(processes):
    seats = processes.table("liars-dice", 3, "dice=1", *PATIENT, each=())
    bidder, prompt = on_turn(seats)
    victim = next(seat for seat in seats if seat is not bidder)
    victim.kill()
    bidder.send(legal_move(prompt))
    bidder.expect("closed", id=prompt["id"])
    seats[seats.index(victim)] = processes.resume(name_of(victim))
    assert finish(processes, seats)["verdict"] == "clean"
    assert [len(seat.all("bid", round=1)) for seat in seats] == [1, 1, 1]


@pytest.mark.parametrize("game", ["liars-dice", "underground"])
def test_the_others_finish_when_the_founder_is_killed_for_good(processes, game):
    founder, *others = processes.table(game, 3, "grace=3", each=())
    seat = founder.expect("start")["seat"]
    # It has committed to its dice, or to its pass, and will never reveal them.
    prompt = founder.expect("round") and open_prompt(founder)
    if prompt:
        founder.send(legal_move(prompt))
        founder.expect("closed", id=prompt["id"])
    founder.kill()
    report = finish(processes, others)
    assert (report["verdict"], report["absent"], report["faults"]) == ("clean", [seat], [])
    assert others[0].all("out", seat=seat, reason="absent")


def test_a_seat_voted_out_while_away_is_told_so_and_watches(processes):
    away, *others = processes.table("liars-dice", 3, "dice=1", "grace=3", each=())
    seat = away.expect("round") and away.expect("start")["seat"]
    away.kill()
    while not others[0].all("out"):
        others[0].until(lambda: others[0].all("out") or any(map(open_prompt, others)), "a change")
        for other in others:
            if not other.all("out") and (prompt := open_prompt(other)):
                other.send(legal_move(prompt))
                other.expect("closed", id=prompt["id"])
    back = processes.resume("Ann")
    back.expect("out", seat=seat, reason="absent")
    assert finish(processes, [*others, back])["absent"] == [seat]


def test_a_paused_table_says_whom_it_awaits_resumes_by_itself_and_can_be_given_up(processes):
    ann, bob = processes.table("liars-dice", 2, "grace=1", each=())
    missing = [bob.expect("round") and bob.expect("start")["seat"]]
    ann.send({"move": "give-up"})
    assert "not paused" in ann.expect("error")["message"]
    bob.kill()
    assert ann.expect("waiting", paused=True, seats=missing)["names"] == ["Bob"]
    bob = processes.resume("Bob")
    ann.until(lambda: not ann.all("waiting")[-1]["seats"], "the end of the pause")
    bob.kill()
    ann.until(lambda: ann.all("waiting")[-1]["paused"], "a second pause")
    ann.send({"move": "give-up"})
    assert ann.wait() == 3
    assert (ann.events[-1]["event"], ann.events[-1]["reason"]) == ("end", "abandoned")
    assert audited(processes.record("Ann"))["verdict"] == "unfinished"
    assert "given up" in processes.run("games", home="Ann").stdout


def test_bots_stop_with_a_killed_owner_and_resume_restarts_them(processes):
    owner = processes.seat("Ann", "play", "underground", "--pace=0", "--rule=rounds=4")
    prompt, bots = owner.expect("prompt"), children_of(owner, 2)
    owner.kill()
    wait_until_gone(bots)
    back = processes.resume("Ann")
    assert back.expect("prompt") == prompt
    assert finish(processes, [back])["verdict"] == "clean"


def test_a_guest_killed_between_signing_and_saving_the_table_gets_its_seat(processes):
    doomed = "import os, p2p.cli, p2p.peer.seating as s; s._save_table = lambda *_: os._exit(9)"
    ann = processes.seat("Ann", "open", "liars-dice", "--seats=2", "--rule=dice=1")
    bob = processes.join(ann, "Bob", program=(sys.executable, "-c", f"{doomed}; p2p.cli.main()"))
    assert bob.wait() == 9
    assert finish(processes, [ann, processes.resume("Bob")])["verdict"] == "clean"


def test_seats_share_a_home_and_a_second_process_on_one_is_refused(processes):
    seats = processes.table("liars-dice", 2, "dice=1", *PATIENT, each=(), home="both")
    before = seats[0].expect("round")
    seats[1].expect("round")
    assert "already being played" in processes.run("resume", home="both", status=4).stderr
    seats[0].kill()
    seats[0] = processes.resume("Ann", home="both")
    assert seats[0].expect("round") == before
    for seat in seats:
        seat.autoplay()
    assert [seat.wait() for seat in seats] == [0, 0]
    assert "Bob: won" in processes.run("games", home="both").stdout.split("Scores")[1]


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs per-process file limits")
def test_a_move_that_cannot_be_saved_is_not_sent(processes):
    seats = processes.table("liars-dice", 2, "dice=1", "grace=1", "turn=0", each=())
    mover, prompt = on_turn(seats)
    (other,) = set(seats) - {mover}
    psutil.Process(mover.popen.pid).rlimit(resource.RLIMIT_FSIZE, (1024, 1024))
    mover.send({"id": prompt["id"], "move": "bid", "amount": 2, "face": 6})
    assert mover.wait() == 3
    assert "cannot be saved" in mover.stderr and "disk" in mover.stderr
    other.expect("waiting", paused=True)
    # Had the lost bid been sent, this other one would be signed proof of cheating.
    back = processes.resume(name_of(mover))
    assert back.expect("prompt") == prompt
    assert finish(processes, [other, back])["verdict"] == "clean"
    assert [(bid["amount"], bid["face"]) for bid in other.all("bid")] == [(1, 2)]


@pytest.mark.parametrize("damage", ["log lost", "overwritten"])
def test_a_damaged_store_is_refused_with_a_clear_error(processes, damage):
    seat = processes.seat("Ann", "play", "--bots=1")
    seat.expect("round")
    seat.kill()
    (folder,) = (seat.home / "seats").iterdir()
    (folder / f"{DATABASE}-wal").unlink()
    if damage == "overwritten":
        (folder / DATABASE).write_bytes(b"junk" * 2000)
    refused = processes.run("resume", home="Ann", status=3)
    assert "is damaged" in refused.stderr and refused.stdout == ""
    assert "is damaged" in processes.run("games", home="Ann").stderr
