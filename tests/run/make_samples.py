"""Saves an unfinished game of each kind, as this release does, for later releases to open.

Run `python -m tests.run.make_samples` only before a format is first released. After that, keep
the old samples and add new ones beside them.
"""

import json
import shutil
import tempfile
from pathlib import Path

from msgspec.structs import replace

from p2p.store.database import FORMAT_VERSION, LOCK
from p2p.store.home import Home
from protocol.games import GAMES
from tests.harness.processes import Processes, legal_move
from tests.run.helpers import on_turn

SAMPLES = Path(__file__).with_name("samples")


def make(game, processes):
    seats = processes.table(game, 3, "turn=0", each=())
    while True:
        seat, prompt = on_turn(seats)
        if prompt["round"] == 2:
            break
        seat.send(legal_move(prompt) | ({"dice": []} if "reroll" in prompt["moves"] else {}))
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


if __name__ == "__main__":
    for kind in GAMES:
        with tempfile.TemporaryDirectory() as folder, Processes(folder) as started:
            make(kind, started)
