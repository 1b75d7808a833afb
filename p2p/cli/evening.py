"""`export --evening`: a whole evening as a folder of records."""

import io
from pathlib import Path

from p2p.cli.exporting import RecordWriter
from p2p.store.database import EVENING, FORMAT_VERSION, OLD_LOG, StoredSeat
from p2p.store.files import write_whole
from p2p.store.home import SHORT_ID, PastGame
from p2p.store.sent import EVENING_FILE
from protocol.crypto.signatures import SigningKey
from protocol.errors import BadSetting, Malformed
from protocol.evening.copies import GameCopy
from protocol.evening.facts import Outset, id_of
from protocol.evening.record import EveningReader, export_evening, export_old_evening


def _journal(stored: StoredSeat) -> list[bytes]:
    return stored.journal(EVENING if stored.version == FORMAT_VERSION else OLD_LOG).keep


def _extent(past: PastGame) -> tuple[bool, int, int, int]:
    with StoredSeat(past.folder) as stored:
        rows = len(_journal(stored)) if stored.seat.outset else -1
        return bool(stored.seat.name), stored.version, rows, len(stored.games)


def _contents(stored: StoredSeat, outset: Outset) -> tuple[bytes, list[int]]:
    """The evening's own record, and the indexes of the games that go with it, in order."""
    games = {index: stored.game(index) for index in stored.games[stored.seat.first_game :]}
    if stored.version < FORMAT_VERSION:
        return b"".join(export_old_evening(outset, _journal(stored))), list(games)
    tables = {index: game.signed.table for index, game in games.items()}
    steps = {
        index: game.played.steps
        if game.played
        else GameCopy(tables[index], stored.journal(index).keep).steps
        for index, game in games.items()
    }
    entered = [index for index, game in games.items() if game.secret][-1:]
    on = [n for n in entered if not (games[n].outcome or games[n].is_left or games[n].resigned)]
    started = sorted(
        (n for n in games if steps[n] or n in on), key=lambda n: (tables[n].number, tables[n].id)
    )
    listed = ((tables[index].id, steps[index]) for index in started)
    playing, pen = tables[on[0]].id if on else None, SigningKey(stored.seat.signing_seed)
    return b"".join(export_evening(outset, _journal(stored), listed, playing, pen)), started


def _held(log: bytes) -> tuple[bytes, int, set[bytes]]:
    """The evening's id, the format, and a name for each thing in the record."""
    reader = EveningReader(io.BytesIO(log))
    evening = reader.outset().id
    if reader.version == 1:
        return evening, 1, {block.parent for block in reader.blocks()}
    facts = set(map(id_of, reader.facts(evening)))
    return evening, reader.version, facts.union(table for table, _ in reader.listed.games)


def _check_nothing_is_lost(folder: Path, log: bytes) -> None:
    evening, version, held = _held(log)
    try:
        old_evening, old_version, old = _held((folder / EVENING_FILE).read_bytes())
    except FileNotFoundError:
        return
    except Malformed:
        old_evening, old_version, old = b"", version, set()
    if old_evening != evening:
        raise BadSetting(f"{folder} holds another evening; choose a new folder")
    if old_version != version or old - held:
        raise BadSetting(f"{folder} already holds more of this evening; choose a new folder")


def write_evening(copies: list[PastGame], folder: Path, writer: RecordWriter) -> None:
    """Of the seats that this home had at the table, takes the one that saw most.

    Raises `OSError` or `StoreError`.
    """
    past = max(copies, key=_extent)
    with StoredSeat(past.folder) as stored:
        if stored.seat.outset is None or past.index < stored.seat.first_game:
            raise BadSetting(
                "that game was played by Undercup 0.1.0, which kept no record of its evening; "
                "export it by itself"
            )
        if not stored.seat.name:
            raise BadSetting(
                "an evening's export is signed by a seat of it, and this home had none; ask "
                "somebody who was there, or export its games one by one"
            )
        log, games = _contents(stored, stored.seat.outset)
        _check_nothing_is_lost(folder, log)
        folder.mkdir(parents=True, exist_ok=True)
        first = stored.seat.outset.signed.table.number
        for index in games:
            # By the table's own number, so that a fuller export finds each file where it was.
            table = stored.game(index).signed.table
            name = f"game-{table.number - first + 1:03}-{table.id.hex()[:SHORT_ID]}.rec"
            writer.write(folder / name, stored, index)
        write_whole(folder / EVENING_FILE, [log])
