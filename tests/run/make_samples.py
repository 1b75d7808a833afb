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

from p2p.store.database import FORMAT_VERSION, LOCK
from p2p.store.home import Home
from protocol.evening.record import EVENING_VERSION
from protocol.games import GAMES
from protocol.limits import PROTOCOL_VERSION
from tests.harness.processes import Processes, legal_move
from tests.run.helpers import on_turn

SAMPLES = Path(__file__).with_name("samples")
RECORDS = Path(__file__).parents[1] / "audit" / "released"
EVENINGS = Path(__file__).parents[1] / "evening" / "released"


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
        # Or whoever opens the sample would dial the ports that this game happened to use.
        store.update_seat(replace(store.seat, address_book=b"", at=""))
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


if __name__ == "__main__":
    for make, kind in [*product((save_a_game, record_a_game), GAMES), (record_an_evening, "dudo")]:
        with tempfile.TemporaryDirectory() as folder, Processes(folder) as started:
            make(kind, started)
