"""Writes a sample of each format, as this release does, for later releases to open.

Run `python -m tests.run.make_samples` only before a format is first released. After that, keep
the old samples and add new ones beside them.
"""

import json
import shutil
import tempfile
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from p2p.store.database import FORMAT_VERSION, LOCK, Store
from p2p.store.home import Home
from protocol.evening.record import EVENING_VERSION
from protocol.games import GAMES
from protocol.limits import PROTOCOL_VERSION
from tests.books.nights import go_home, hear, sit_down
from tests.harness.processes import Processes, legal_move
from tests.run.helpers import on_turn

SAMPLES = Path(__file__).with_name("samples")
RECORDS = Path(__file__).parents[1] / "audit" / "released"
EVENINGS = Path(__file__).parents[1] / "evening" / "released"
BOOKS = SAMPLES / "books-format-1"


def forget_addresses(store):
    """Or whoever opens the sample would dial the ports that this game happened to use."""
    store.update_seat(replace(store.seat, address_book=b"", at=""))


def save_a_game(game, processes):
    seats = processes.table(game, 3, "turn=0", each=())
    while True:
        seat, prompt = on_turn(seats)
        if prompt["round"] == 2:
            break
        move = legal_move(prompt) | ({"dice": []} if "reroll" in prompt["moves"] else {})
        if prompt.get("bid") == [1, 2]:  # a raise is sealed, which leaves rows of its own
            move |= {"move": "bid", "amount": 2, "face": 2}
        seat.send(move)
        seat.expect("closed", id=prompt["id"])
    seat.close_input()
    assert seat.wait() == 3
    with Home(seat.home).resume(None) as store:
        forget_addresses(store)
    sample = SAMPLES / f"{game}-format-{FORMAT_VERSION}"
    shutil.rmtree(sample, ignore_errors=True)
    shutil.copytree(store.folder, sample / "seats" / "1", ignore=shutil.ignore_patterns(LOCK))
    events = [seat.expect("start"), seat.expect("round", round=2), prompt]
    (sample / "events.json").write_text("".join(f"{json.dumps(each)}\n" for each in events))


def keep_audit(processes, sample, *flags):
    found = json.loads(processes.run("audit", *flags, str(sample), "--json").stdout)
    sample.with_suffix(".json").write_text(json.dumps(found, indent=1) + "\n")


def record_a_game(game, processes):
    sample = RECORDS / f"{game}-protocol-{PROTOCOL_VERSION}.rec"
    processes.run("demo", game, "--pace", "0", "--record", str(sample))
    keep_audit(processes, sample)


def record_an_evening(game, processes):
    seats = processes.table(game, 3, "dice=1", "wins=2", "stake=6")
    assert [seat.wait() for seat in seats] == [0, 0, 0]
    sample = EVENINGS / f"format-{EVENING_VERSION}"
    shutil.rmtree(sample, ignore_errors=True)
    EVENINGS.mkdir(exist_ok=True)
    table = seats[0].expect("start")["table"]
    processes.run("export", table, str(sample), "--evening", "--home", str(seats[0].home))
    keep_audit(processes, sample, "--evening")
    processes.run("audit", str(sample), "--html", str(sample.with_suffix(".html")))


def keep_books(_, processes):
    """Ann's home: her lasting key, an evening, a receipt, and her yes to an imported vouch."""
    go_home(*sit_down(processes, "Ann", "Bob", "Cy"))
    bob, cy, ann = sit_down(processes, "Bob", "Cy", "Ann-new")
    for seat in (bob, cy):
        seat.expect("strangers", names=["Ann"])
        seat.send({"move": "vouch", "name": "Ann"})
    hear(bob, "is the same person on a new machine")
    go_home(bob, cy, ann)
    processes.run("export", bob.expect("start")["table"], "missed", "--evening", home="Bob")
    for command in (("import", "missed"), ("vouch", "Ann"), ("paid", "Bob", "7")):
        processes.run(*command, home="Ann")
    home = Home(processes.folder / "Ann")
    for folder in home.folders():
        with Store(folder) as store:
            forget_addresses(store)
    shutil.rmtree(BOOKS, ignore_errors=True)
    shutil.copytree(home.path, BOOKS, ignore=shutil.ignore_patterns("*lock", "books"))
    found = json.loads(processes.run("books", "--json", home="Ann").stdout)
    BOOKS.with_suffix(".json").write_text(json.dumps(found, indent=1) + "\n")


if __name__ == "__main__":
    games = product((save_a_game, record_a_game), GAMES)
    for make, kind in [*games, (record_an_evening, "dudo"), (keep_books, None)]:
        with tempfile.TemporaryDirectory() as folder, Processes(folder) as started:
            make(kind, started)
