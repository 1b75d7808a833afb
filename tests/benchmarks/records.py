"""A record of Liar's Dice and the time to audit it, against 0.1.0's for a game of as many bids.

0.1.0's record is a game at a version 1 table, and 0.1.0 itself audits it.
"""

import subprocess
import sys
from itertools import count

from protocol.games.liars_dice.events import BidMade
from protocol.games.liars_dice.moves import Bid, Bluff
from tests.harness.processes import ROOT
from tests.harness.release import unpacked_release
from tests.harness.room import Room
from tests.sim.run import remembering

BIDS_A_ROUND = 4  # about what normal bots make at four seats
AUDIT = """
import io, sys, time
from protocol.audit import audit
record, seconds = sys.stdin.buffer.read(), []
for _ in range(2):
    started = time.process_time()
    assert audit(io.BytesIO(record)).verdict == "clean"
    seconds.append(time.process_time() - started)
print(min(seconds))
"""


def choose(_peer, prompt):
    """Low bids, then the highest, which is called. So two games have the same course."""
    if not prompt.turn:
        return None
    face = prompt.bid[1] if prompt.bid else 0
    if face == 6:
        return Bluff()
    return Bid(1, face + 1) if face < BIDS_A_ROUND - 1 else Bid(prompt.total, 6)


def played(seats, version, seed=0):
    with remembering():
        room = Room("liars-dice", seats, seed=seed, version=version)
        room.autoplay(choose)
        room.finish()
    return len(room.peers[0].seen(BidMade)), room.record(room.peers[0])


def audit_seconds(source, record):
    return float(subprocess.check_output([sys.executable, "-c", AUDIT], input=record, cwd=source))


def measure():
    with unpacked_release() as release:
        for seats in (2, 4, 8):
            bids, old = played(seats, 1)
            games = (played(seats, 2, seed) for seed in count())
            new = next(record for as_many, record in games if as_many == bids)
            pairs = [(audit_seconds(ROOT, new), audit_seconds(release, old)) for _ in range(3)]
            now, then = map(min, zip(*pairs, strict=True))
            yield (
                f"{seats} seats, {bids} bids: {len(new) / 1000:.0f} kB against "
                f"{len(old) / 1000:.0f} kB = {len(new) / len(old):.2f}x; audited in "
                f"{now * 1000:.0f} ms against {then * 1000:.0f} ms = {now / then:.2f}x"
            )
    yield "target: 0.6x at most for both"
