"""Whole evenings, in real processes."""

import json
import shutil
import signal

from tests.harness.processes import BOT, legal_move
from tests.run.helpers import audited, children_of, name_of, on_turn, until_between, wait_until_gone

STAY = ("--stay",)


def states(seat):
    told = seat.all("between")[-1:]
    return {each["name"]: each["state"] for between in told for each in between["players"]}


def until_states(seat, **wanted):
    seat.until(lambda: states(seat) == wanted, f"the states {wanted}")


def by_name(scores, field):
    return dict(zip(scores["names"], scores[field], strict=True))


def test_a_whole_evening_outlives_its_founder_and_is_audited(processes):
    ann, bob, cy = processes.table("liars-dice", 3, "dice=1", "turn=0", each=STAY)
    code, table = ann.expect("lobby")["code"], bob.expect("start")["table"]
    late = ("join", code, "--at", cy.expect("seated", code=code)["address"])
    assert processes.seat("Ed", *late).wait() == 4, "without --stay it is refused, as released"
    taken = processes.seat("bob", *late, *STAY)
    assert taken.wait() == 4 and "taken" in taken.stderr
    twice = processes.seat("Bob", *late, *STAY)
    assert twice.wait() == 4 and "still running on this machine" in twice.stderr
    di = processes.seat("Di", *late, *STAY)
    di.expect("queued")
    assert di.expect("start", table=table)["seat"] is None
    ann.until(lambda: any("Di has joined" in n["message"] for n in ann.all("note")), "Di's arrival")
    di.send({"move": "say", "text": "sorry I'm late"})
    assert bob.expect("chat", name="Di")["seat"] is None
    for seat in (ann, bob, cy, di):
        seat.autoplay()
    until_between((ann, bob, cy, di), 1)

    ann.send({"move": "leave"})
    assert ann.wait() == 0
    bob.send({"move": "propose", "game": "poker"})
    assert "the game may be" in bob.expect("error")["message"]
    bob.send(
        {"move": "propose", "game": "dudo", "rules": {"dice": "1", "stake": "24", "turn": "0"}}
    )
    until_states(di, Ann="away", Bob="ready", Cy="choosing", Di="choosing")
    until_states(cy, Ann="away", Bob="ready", Cy="choosing", Di="choosing")
    cy.send({"move": "sit-out"})
    di.send({"move": "ready"})
    assert sorted(cy.expect("start", game="dudo")["seats"]) == ["Bob", "Di"]
    until_between((bob, cy, di), 2)
    scores = di.all("scores")[-1]
    assert scores == bob.all("scores")[-1] == cy.all("scores")[-1]
    assert sorted(scores["chips"]) == [-24, 0, 0, 24]

    processes.run("export", table, "night", "--evening", home="Di")
    early = processes.run("export", table, "night", "--evening", home="Ann", status=2)
    assert "holds more of this evening" in early.stderr

    ann = processes.seat("Ann", *late, *STAY)
    until_states(ann, Ann="choosing", Bob="choosing", Cy="choosing", Di="choosing")
    assert ann.all("scores")[-1] == scores

    processes.run("export", table, "night", "--evening", home="Di")
    found = json.loads(processes.run("audit", "--evening", "night", "--json").stdout)
    assert found["games"] == [start["table"] for start in bob.all("start")]
    assert (found["wins"], found["chips"]) == (by_name(scores, "evening"), by_name(scores, "chips"))
    assert "24 chips" in processes.run("audit", "--evening", "night", "--html", "page.html").stdout
    assert "Dudo" in (processes.folder / "page.html").read_text("utf-8")
    shutil.move(next((processes.folder / "night").glob("game-001*")), processes.folder)
    assert table[:8] in processes.run("audit", "--evening", "night", status=2).stdout


def test_a_break_lets_its_asker_quit_and_come_back_by_join_and_a_bot_can_stand_in(processes):
    options = (*STAY, "--pace=0")
    ann, bob, cy = processes.table("liars-dice", 3, "dice=1", "grace=2", each=options)
    seat, dice = bob.expect("start")["seat"], bob.expect("round")["dice"]
    bob.send({"move": "break"})
    assert ann.expect("break", seat=seat)["seconds"] > 590
    bob.send({"move": "leave"})
    assert bob.wait() == 3
    assert ann.expect("waiting", seats=[seat])["seconds"] is None
    bob = processes.join(ann, "Bob", *options)
    assert bob.expect("round")["dice"] == dice and bob.expect("break")["seconds"]
    bob.send({"move": "back"})
    cy.expect("break", seconds=0)
    bob.send({"move": "hand-over"})
    ann.expect("stand-in", name="Bob", playing=True)
    ann.autoplay(), cy.autoplay()
    until_between((ann, bob, cy), 1)
    assert not ann.all("out", reason="absent")


def test_a_win_is_paid_at_once_though_a_seat_has_vanished(processes):
    rules = ("grace=2", "turn=0", "stake=24", "two-seats=on")
    ann, bob, cy = processes.table("underground", 3, *rules, each=STAY)
    table = cy.expect("prompt") and cy.expect("start")["table"]
    cy.kill()
    for seat in (ann, bob):
        seat.send(legal_move(seat.expect("prompt")))
    ann.expect("out", reason="absent")
    bob.send({"move": "resign"})
    settled = ann.expect("scores")
    assert by_name(settled, "chips") == {"Ann": 48, "Bob": -24, "Cy": -24}
    assert bob.wait() == 0
    assert settled["champions"] == ["Ann"]
    processes.run("export", table, "first", home="Ann")
    assert audited(processes.folder / "first")["verdict"] == "clean"
    assert "Ann: won 1 of 1" in processes.run("games", home="Ann").stdout


def test_bots_are_added_and_dropped_between_games_and_keep_their_scores(processes):
    seat = processes.seat("Ann", "play", "--bots=1", "--pace=0", "--rule=dice=1", *STAY).autoplay()
    until_states(seat, Ann="choosing", Pip="ready")
    first = children_of(seat, 1)
    seat.send({"move": "add-bot"})
    until_states(seat, Ann="choosing", Pip="ready", Moss="ready")
    seat.send({"move": "drop-bot", "name": "pip"})
    until_states(seat, Ann="choosing", Moss="ready")
    wait_until_gone(first)
    seat.send({"move": "add-bot"})
    until_states(seat, Ann="choosing", Pip="ready", Moss="ready")
    seat.send({"move": "ready"})
    until_between([seat], 2)
    assert sorted(seat.all("start")[1]["seats"]) == ["Ann", "Moss", "Pip"]
    assert sum(seat.all("scores")[-1]["evening"]) == 2
    seat.close_input()
    assert seat.wait() == 0


def test_seats_that_do_not_stay_leave_the_rest_a_quorum_and_the_lobby_has_chat(processes):
    ann = processes.seat("Ann", "open", "liars-dice", "--seats=5", "--rule=dice=1", *STAY)
    bob = processes.join(ann, "Bob", *STAY)
    bob.expect("roster")
    bob.send({"move": "say", "text": "anyone else?"})
    assert ann.expect("chat", name="Bob")["text"] == "anyone else?"
    others = [processes.join(ann, name, *BOT) for name in ("Cy", "Di", "Ed")]
    ann.autoplay(), bob.autoplay()
    assert [each.wait() for each in others] == [0, 0, 0]
    assert {each.events[-1]["event"] for each in others} == {"scores"}
    for seat in (ann, bob):
        until_states(seat, Ann="choosing", Bob="choosing")
    for seat in (ann, bob):
        seat.send({"move": "ready"})
    assert sorted(ann.expect("start", nth=2)["seats"]) == ["Ann", "Bob"]


def test_your_own_bots_wait_while_you_are_stopped(processes):
    # Not a name of the other table's, or the two would write one record.
    seat = processes.seat("Di", "play", "--pace=0", "--rule=dice=1", "--rule=grace=3")
    on_turn([seat])
    bots = children_of(seat, 2)
    seat.signal(signal.SIGSTOP)
    # Another table, begun later, shows by voting a seat out that enough time has gone by.
    others = processes.table("liars-dice", 3, "grace=5", each=(), home="other")
    others[0].expect("round")
    others[2].kill()
    others[0].autoplay(), others[1].autoplay()
    others[0].expect("out", reason="absent")
    seat.signal(signal.SIGCONT)
    assert all(bot.is_running() for bot in bots)
    assert seat.autoplay().wait() == 0
    assert audited(processes.record(name_of(seat)))["absent"] == []
