"""A move, a resume and an audit after ten times the usual 90 bids of a four-seat game."""

import io
import tempfile
from pathlib import Path
from statistics import median

from p2p.store.database import DATABASE, StoredSeat
from p2p.store.home import record_of
from protocol.audit import audit
from protocol.seat.node import Node
from tests.benchmarks.driver import BiddingTable, best_of
from tests.harness.processes import NAMES

USUAL_BIDS = 90
SAMPLED_BIDS = 80


def resume(folder):
    """Reads the store back, checks it, and replays it to the open prompt."""
    with StoredSeat(folder) as stored:
        game = stored.game(0)
        Node(game.signed.table, stored.seat.keys(game.secret), 0, stored.journal(0))


def after(bids):
    with tempfile.TemporaryDirectory() as home:
        with BiddingTable(Path(home), 4) as table:
            move = median(table.bids(bids)[-SAMPLED_BIDS:])
        folder = next(Path(home, NAMES[0]).rglob(DATABASE)).parent
        with StoredSeat(folder) as stored:
            record = b"".join(record_of(stored, 0))
        return {
            "record, kB": len(record) / 1000,
            "a move, ms": move * 1000,
            "a resume, ms": best_of(5, lambda: resume(folder)) * 1000,
            "an audit, ms": best_of(3, lambda: audit(io.BytesIO(record))) * 1000,
        }


def measure():
    usual, long = after(USUAL_BIDS), after(10 * USUAL_BIDS)
    lines = [
        f"{what}: {long[what]:.1f} against {usual[what]:.1f} = {long[what] / usual[what]:.2f}x"
        for what in usual
    ]
    return [*lines, "target: 1x for a move, and 10x at most for the others"]
