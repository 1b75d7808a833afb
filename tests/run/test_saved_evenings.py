"""Evenings that were killed under release 0.2.0 go on, with their people, wins and chips.

Each sample has a home for every person, and `shown.json` has what 0.2.0 showed them. Their address
books were emptied, so that no test dials the ports that those evenings happened to use.
"""

import json
import shutil
from pathlib import Path

SAMPLES = Path(__file__).with_name("samples")


class SavedEvening:
    """Ann resumes, and the others come back by her door."""

    def __init__(self, processes, sample):
        shutil.copytree(SAMPLES / sample, processes.folder, dirs_exist_ok=True)
        self.shown = json.loads((processes.folder / "shown.json").read_text())
        self.ann = processes.resume("Ann", "--stay")
        self._processes = processes

    def bring_back(self, name):
        door = ("--at", self.ann.expect("seated")["address"])
        return self._processes.seat(name, "join", self.shown["code"], *door, "--stay")


def tally(scores):
    fields = ("wins", "evening", "unverified", "chips")
    by_name = {field: dict(zip(scores["names"], scores[field], strict=True)) for field in fields}
    return by_name | {"owing": scores["owing"]}


def scores_after(seat, **end):
    after = seat.events.index(seat.expect("end", **end))

    def found():
        return [event for event in seat.events[after:] if event["event"] == "scores"]

    return tally(seat.until(found, "the scores")[0])


def until_scores(seat, wanted):
    """A seat that is catching up may be shown earlier ones first."""
    seat.until(lambda: [wanted] == [*map(tally, seat.all("scores")[-1:])], f"the scores {wanted}")


def test_a_match_that_was_killed_in_its_third_game_is_played_on(processes):
    evening = SavedEvening(processes, "evening-format-2-in-a-game")
    seats = {"Ann": evening.ann, "Bob": evening.bring_back("Bob"), "Cy": evening.bring_back("Cy")}
    shown = evening.shown
    for name, seat in seats.items():
        assert seat.expect("start")["table"] == shown["tables"][2]
        assert seat.expect("round")["dice"] == shown["dice"][name]
        seat.autoplay()
    end = evening.ann.expect("end")
    winner = evening.ann.expect("start")["seats"][end["winners"][0]]
    expected = shown["scores"]
    for name in seats:
        expected["wins"][name] += name == winner
        expected["evening"][name] += name == winner
        expected["chips"][name] += 12 if name == winner else -6
    assert [scores_after(seat, head=end["head"]) for seat in seats.values()] == [expected] * 3


def test_an_evening_that_was_killed_between_games_keeps_its_guest_bot_and_pending_win(processes):
    evening = SavedEvening(processes, "evening-format-2-between-games")
    seats = [evening.ann, evening.bring_back("Bob"), evening.bring_back("Di")]
    for seat in seats:
        assert tally(seat.expect("scores")) == evening.shown["scores"]
    seats.append(evening.bring_back("Cy"))
    for seat in seats:
        until_scores(seat, evening.shown["once_cy_is_back"])
    everyone = {"Ann": "", "Bob": "", "Cy": "", "Di": "", "Pip": "Ann"}

    def are_all_here(seat):
        players = [each for between in seat.all("between")[-1:] for each in between["players"]]
        here = {each["name"]: each["run_by"] for each in players if each["state"] != "away"}
        return here == everyone

    for seat in seats:
        seat.until(lambda seat=seat: are_all_here(seat), "everyone")
    for seat in seats:
        seat.send({"move": "ready"})

    def dealt():
        starts = evening.ann.all("start")
        return [start for start in starts if start["table"] not in evening.shown["tables"]]

    assert set(evening.ann.until(dealt, "a new game")[0]["seats"]) == set(everyone)
