"""Whole games among real processes."""

import os
import signal
import subprocess

import pytest

from tests.harness.processes import BOT, NAMES
from tests.run.helpers import audited, children_of, finish, name_of, on_turn, wait_until_gone


@pytest.mark.parametrize(
    ("game", "size", "dice"),
    [
        ("liars-dice", 2, 5),
        ("liars-dice", 3, 2),
        ("liars-dice", 6, 1),
        ("dudo", 3, 2),
        ("underground", 3, 5),
        ("underground", 6, 5),
    ],
)
def test_all_end_on_one_head_and_the_audit_agrees(processes, game, size, dice):
    seats = processes.table(game, size, f"dice={dice}")
    report = finish(processes, seats)
    assert report["verdict"] == "clean"
    assert sorted(report["seats"]) == sorted(NAMES[:size])
    assert processes.audit(processes.record("Bob"))["head"] == report["head"]


def test_sixteen_seats_end_on_one_head(processes):
    # Played by the test, in rounds of one bid, because bots would take minutes of this machine.
    seats = processes.table("liars-dice", 16, "dice=1", "out-of-turn=off", each=())
    report = finish(processes, seats)
    assert (report["verdict"], len(report["calls"]), report["absent"]) == ("clean", 15, [])


def test_play_runs_each_bot_in_a_process_of_its_own(processes):
    seat = processes.seat("Pip", "play", "--bots=2", "--pace=0", "--rule=dice=1")
    start = seat.expect("start")
    bots = children_of(seat, 2)
    assert len(set(start["seats"])) == 3
    assert sorted(start["run_by"]) == ["", "Pip", "Pip"]
    assert {link.laddr.ip for bot in bots for link in bot.net_connections()} == {"127.0.0.1"}
    assert {bot.cmdline()[-1] for bot in bots} == {"p2p.bot_process"}
    assert finish(processes, [seat])["verdict"] == "clean"
    wait_until_gone(bots)
    assert not list(seat.home.rglob("bots"))


def test_a_bad_move_is_refused_and_the_prompt_stays_open(processes):
    seats = processes.table("liars-dice", 2, "dice=1", each=())
    seat, prompt = on_turn(seats)
    seat.send({"id": prompt["id"], "move": "bid", "amount": 11, "face": 2})
    seat.send({"id": prompt["id"] - 1, "move": "bid", "amount": 1, "face": 2})
    seat.send({"move": "start"})
    seat.expect("error", nth=3)
    assert [error["id"] for error in seat.all("error")] == [prompt["id"], prompt["id"] - 1, None]
    assert finish(processes, seats)["verdict"] == "clean"


def test_chat_reaches_all_and_a_spectator_sees_no_dice_and_stalls_nothing(processes):
    seats = processes.table("underground", 3, each=())
    lobby = seats[0].expect("lobby")
    watching = ("watch", *lobby["code"].upper().split("-"), "--at", lobby["address"], "--ui=json")
    leaver, stayer = (processes.start(*watching, stdin=subprocess.DEVNULL) for _ in range(2))
    speaker = seats[1].expect("start")["seat"]
    seats[1].send({"move": "say", "text": "李🎲 [b]hi"})
    for listener in (*seats, leaver, stayer):
        listener.expect("chat", seat=speaker, text="李🎲 [b]hi")
    leaver.kill()
    report = finish(processes, seats)
    assert stayer.wait() == 0
    assert stayer.expect("end")["head"] == report["head"]
    assert stayer.expect("start")["seat"] is None
    assert not {event["event"] for event in stayer.events} & {"prompt", "cup", "rolled", "passed"}
    assert not any(event["dice"] for event in stayer.all("round"))


@pytest.mark.parametrize(("size", "status"), [(2, 0), (3, 3)])
def test_resigning_ends_the_program_for_good(processes, size, status):
    quitter, *others = processes.table("liars-dice", size, "dice=1", each=())
    on_turn([quitter, *others])
    quitter.send({"move": "resign"})
    assert quitter.wait() == status
    others[0].expect("out", seat=quitter.expect("start")["seat"], reason="resigned")
    assert finish(processes, others)["verdict"] == "clean"
    assert "no unfinished game" in processes.run("resume", home="Ann", status=2).stderr


def test_the_bots_of_a_player_who_resigns_do_not_keep_the_others_waiting(processes):
    rules = ("--rule=dice=1", "--rule=grace=600", "--pace=60")
    owner = processes.seat("Ann", "open", "liars-dice", "--seats=4", "--bots=2", *rules)
    guest = processes.join(owner, "Bob")
    owner.expect("round")
    owner.send({"move": "resign"})
    assert guest.wait() == 0
    assert [out["reason"] for out in guest.all("out")] == ["resigned"] * 3
    assert owner.wait() == 3


@pytest.mark.parametrize("how", ["end of input", signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_leaving_keeps_the_seat_and_writes_an_unfinished_record(processes, how):
    seats = processes.table("liars-dice", 2, "dice=1", each=())
    leaver, prompt = on_turn(seats)
    seats.remove(leaver)
    leaver.close_input() if how == "end of input" else leaver.signal(how)
    assert leaver.wait() == 3
    assert "undercup resume" in leaver.stderr
    assert audited(processes.record(name_of(leaver)))["verdict"] == "unfinished"
    back = processes.resume(name_of(leaver))
    assert back.expect("prompt") == prompt
    assert finish(processes, [*seats, back])["verdict"] == "clean"


def test_a_seat_under_nohup_plays_on_after_a_hangup(processes):
    seats = processes.table("liars-dice", 2, "dice=1", each=(), prefix=("nohup",))
    mover, _ = on_turn(seats)
    mover.signal(signal.SIGHUP)
    assert finish(processes, seats)["verdict"] == "clean"


def test_a_closed_output_ends_the_program_quietly(processes):
    ours, theirs = os.pipe()
    os.close(ours)
    opening = ("open", "liars-dice", "--ui=json", *BOT)
    for arguments in (opening, ("rules", "underground"), ("demo", "--pace=0")):
        assert processes.run(*arguments, stdout=theirs, status=3).stderr == ""
    os.close(theirs)


def test_a_default_name_that_is_taken_gets_a_number_and_a_chosen_one_is_refused(processes):
    name = "A name of 24 characters!"
    options = ("--ui=json", *BOT)
    founder = processes.start(
        "open", "liars-dice", "--seats=3", "--rule=dice=1", "--name", name, *options
    )
    lobby = founder.expect("lobby")
    join = ("join", lobby["code"], "--at", lobby["address"], *options)
    assert "taken" in processes.run(*join, "--name", name, status=4).stderr
    guests = [processes.start(*join) for _ in range(2)]
    seats = founder.expect("start")["seats"]
    assert set(seats) == {name, f"{name[:22]} 2", f"{name[:22]} 3"}
    assert [seat.wait() for seat in (founder, *guests)] == [0, 0, 0]
    assert (founder.home / "name").read_text() == name
