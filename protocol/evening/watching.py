"""Which game a seat follows when it plays none."""

from collections import Counter

from protocol.evening.archive import Archive
from protocol.evening.attendance import Attendance
from protocol.evening.notes import NoteBoard
from protocol.evening.pool import DealtGame, Pool
from protocol.evening.standings import Standings


def games_in_play(
    pool: Pool, notes: NoteBoard, who: Attendance, standings: Standings
) -> Counter[bytes]:
    """How many of its players say that they are in each, by table."""
    said = ((key, pool.games.get(notes.of(key).playing or b"")) for key in who.those("here"))
    return Counter(
        game.id
        for key, game in said
        if game and key in game.keys.values() and not standings.is_closed(game.id)
    )


def for_a_sitter(in_play: Counter[bytes], pool: Pool, archive: Archive) -> DealtGame | None:
    """The largest, if two sides are playing at once. Never one that we played, and left."""
    others = (
        table for table in in_play if not (table in archive.kept and archive.kept[table].secret)
    )
    table = max(others, key=lambda table: (in_play[table], table), default=None)
    return pool.games[table] if table else None


def for_a_spectator(
    first: bytes, last: DealtGame | None, in_play: Counter[bytes], pool: Pool, archive: Archive
) -> list[DealtGame]:
    """Each game in turn, so that one who lags behind quick bots misses none."""
    if first not in pool.games:
        return []
    shown = (last or pool.games[first]).table.number
    started = (pool.games[table] for table in {*in_play, *archive.unchecked()})
    later = sorted((game for game in started if game.table.number > shown), key=lambda g: g.rank)
    return later if last else [pool.games[first], *later]
