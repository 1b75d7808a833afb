"""Matches of seats that do not stay, and past games."""

import signal
import sys

from p2p.store.home import Home
from tests.run.helpers import audited, finish, name_of, on_turn


def dying_in(function):
    """The program, which dies on reaching this function in `protocol.evening`."""
    trap = f"protocol.evening.{function} = lambda *_: os._exit(9)"
    imports = "import os, p2p.cli, protocol.evening.seat"
    return (sys.executable, "-c", f"{imports}; {trap}; p2p.cli.main()")


def watching(processes, founder):
    lobby = founder.expect("lobby")
    return processes.start("watch", lobby["code"], "--at", lobby["address"], "--ui=json")


def test_a_match_is_played_out_listed_and_exported(processes):
    seats = processes.table("liars-dice", 3, "dice=1", "wins=2")
    finish(processes, seats)
    ann = seats[0]
    tables = [start["table"] for start in ann.all("start")]
    scores = ann.all("scores")
    assert len(set(tables)) == len(scores) > 1
    assert [each["match_over"] for each in scores] == [False] * (len(tables) - 1) + [True]
    assert all(seat.all("scores") == scores for seat in seats)
    listing = processes.run("games", home="Ann")
    assert [line[:8] for line in listing.lines[: len(tables)]] == [table[:8] for table in tables]
    assert f"  {scores[-1]['champions'][0]}: won 2 of {len(tables)}" in listing.lines
    processes.run("export", tables[0][:8].upper(), "first", home="Ann")
    first = audited(processes.folder / "first")
    assert (first["verdict"], first["head"]) == ("clean", ann.expect("end")["head"])


def test_a_match_survives_kills_between_games_and_in_a_later_one(processes):
    ann = processes.seat("Ann", "open", "liars-dice", "--seats=2", "--rule=dice=1", "--rule=wins=3")
    ann.autoplay()
    # Before it has said that it is ready, and then when it has signed the next table.
    bob = processes.join(ann, "Bob", program=dying_in("choosing.Chooser.answer")).autoplay()
    assert bob.wait() == 9
    ann.autoplay(False)
    bob = processes.resume("Bob", program=dying_in("choosing.Chooser._still_want"))
    assert bob.wait() == 9
    bob = processes.resume("Bob")
    assert bob.expect("scores") == ann.expect("scores")
    second = ann.expect("start", nth=2)["table"]
    bob.expect("start", table=second)
    ann.kill()
    ann = processes.resume("Ann")
    assert ann.expect("start")["table"] == second
    report = finish(processes, [ann, bob])
    assert report["verdict"] == "clean"
    assert ann.all("scores")[-1] == bob.all("scores")[-1]
    assert max(ann.all("scores")[-1]["wins"]) == 3
    assert sum(ann.all("scores")[-1]["wins"]) == len(ann.all("end")) + 1


def test_a_late_spectator_learns_the_scores_and_follows_to_the_end_of_the_match(processes):
    seats = processes.table("liars-dice", 2, "dice=1", "wins=3", each=())
    for _ in ("a bid", "a bluff"):
        seat, prompt = on_turn(seats)
        move = {"move": "bluff"} if prompt["bid"] else {"move": "bid", "amount": 1, "face": 1}
        seat.send({"id": prompt["id"], **move})
        seat.expect("closed", id=prompt["id"])
    second = seats[0].expect("start", nth=2)
    watcher = watching(processes, seats[0])
    watcher.expect("start", table=second["table"])
    finish(processes, seats)
    assert watcher.wait() == 0
    assert watcher.all("scores") == seats[0].all("scores")[1:]


def test_a_seat_that_returns_too_late_is_shown_the_end_of_its_game(processes):
    away, *others = processes.table("liars-dice", 3, "dice=1", "wins=2", "grace=3", each=())
    away.expect("round")
    away.kill()
    for seat in others:
        seat.autoplay()
    end = others[0].expect("end")
    for seat in others:
        seat.autoplay(False)
    for index, seat in enumerate(others):
        assert "Ann" not in seat.expect("start", nth=2)["seats"]
        seat.kill()  # so that the first game has to be read back from its store
        others[index] = processes.resume(name_of(seat))
        others[index].expect("start")
    back = processes.resume("Ann")
    assert back.wait() == 3
    assert back.expect("end") == end
    assert "has started without you" in back.stderr


def test_a_match_ends_when_too_few_are_left(processes):
    ann, bob = processes.table("liars-dice", 2, "wins=2", each=())
    watcher = watching(processes, ann)
    watcher.expect("round")
    bob.send({"move": "resign"})
    assert (ann.wait(), bob.wait(), watcher.wait()) == (0, 0, 0)
    assert "Too few players" in watcher.stderr
    assert "Too few players are left to finish the match" in ann.stderr


def test_an_unfinished_game_is_exported_without_its_secret_unless_asked(processes):
    seat = processes.seat("Ann", "play", "underground")
    table = seat.expect("start")["table"]
    seat.expect("prompt")
    processes.run("export", table, "plain", home="Ann")
    processes.run("export", table, "telling", "--with-secret", home="Ann")
    seat.signal(signal.SIGTERM)
    assert seat.wait() == 3
    secret = Home(seat.home).games()[0].game.secret
    files = [
        processes.folder / "plain",
        processes.record(name_of(seat)),
        processes.folder / "telling",
    ]
    assert [secret in file.read_bytes() for file in files] == [False, False, True]
    assert {audited(file)["verdict"] for file in files} == {"unfinished"}
    assert "can be resumed" in processes.run("games", home="Ann").stdout
