"""Games and books that were saved by a release must open in every later one."""

import json
import shutil

import pytest

from p2p.store.database import FORMAT_VERSION
from p2p.store.home import Home
from protocol.games import GAMES
from tests.run.helpers import audited
from tests.run.make_samples import BOOKS, SAMPLES


@pytest.mark.parametrize(
    "sample",
    [
        *(f"{game}-format-1" for game in ("liars-dice", "underground")),
        *(f"{game}-format-{n}" for game in GAMES for n in range(2, FORMAT_VERSION + 1)),
    ],
)
def test_a_saved_game_resumes_where_it_stopped(processes, sample):
    home = shutil.copytree(SAMPLES / sample, processes.folder / "Ann")
    seat = processes.resume("Ann")
    for line in (home / "events.json").read_text().splitlines():
        then = json.loads(line)
        assert then.items() <= seat.expect(then["event"]).items()
    seat.close_input()
    assert seat.wait() == 3
    report = audited(processes.record("Ann"))
    assert (report["verdict"], report["faults"]) == ("unfinished", [])


def test_the_books_keep_their_people_receipts_and_vouches(processes):
    home = Home(shutil.copytree(BOOKS, processes.folder / "Ann"))
    then = json.loads(BOOKS.with_suffix(".json").read_text())
    now = json.loads(processes.run("books", "--json", home="Ann").stdout)
    for evening in then["evenings"]:
        del evening["date"]  # which depends on the time zone
    for part, rows in then.items():
        for old, new in zip(rows, now[part], strict=True):
            assert old.items() <= new.items()
    (ann,) = (person for person in now["people"] if person["name"] == "Ann")
    assert ann["balance"] == ann["chips"] - 7
    assert len(ann["keys"]) == 2 and home.lasting_key("ann").public.hex() == ann["id"]
