"""Bytes for each move and each record, by table size, in games between normal bots."""

from statistics import median

from protocol import events
from protocol.games import GAMES
from protocol.games.liars_dice.events import BidMade, Showdown
from protocol.games.underground.options import UNDERGROUND
from tests.benchmarks.games import BotRoom
from tests.sim.run import remembering


def played(game, seats, seed):
    with remembering():
        room = BotRoom(game, seats, seed)
        room.finish()
    peer = room.peers[0]
    kinds = BidMade | Showdown if game != UNDERGROUND else events.Round
    moves, record = len(peer.seen(kinds)), len(room.record(peer))
    return moves, room.bytes_sent / moves / seats, record / moves, record


def measure():
    lines = []
    for game in GAMES:
        unit = "move" if game != UNDERGROUND else "round"
        for seats in (3, 4, 8, 16):
            seeds = range(1 if game != UNDERGROUND and seats == 16 else 3)
            games = zip(*(played(game, seats, seed) for seed in seeds), strict=True)
            moves, sent, kept, record = (median(figures) for figures in games)
            lines.append(
                f"{game}, {seats:2} seats, {moves:4.0f} {unit}s: for each a seat sends "
                f"{sent / 1000:.1f} kB and records {kept / 1000:.1f} kB; "
                f"the record is {record / 1000:.0f} kB"
            )
    return lines
