"""`export --evening`: a whole evening as a folder of records."""

from pathlib import Path

from p2p.cli.exporting import RecordWriter
from p2p.store.database import StoredSeat
from p2p.store.files import write_whole
from p2p.store.home import SHORT_ID, PastGame
from p2p.store.sent import EVENING_FILE
from protocol.errors import BadSetting
from protocol.evening.record import export_evening
from protocol.evening.shelf import EVENING


def write_evening(copies: list[PastGame], folder: Path, writer: RecordWriter) -> None:
    """Of the seats that this home had at the table, takes the one that saw most.

    Raises `OSError` or `StoreError`.
    """

    def extent(past: PastGame) -> int:
        with StoredSeat(past.folder) as stored:
            return len(stored.journal(EVENING).keep) if stored.seat.outset else -1

    past = max(copies, key=extent)
    with StoredSeat(past.folder) as stored:
        outset, first = stored.seat.outset, stored.seat.first_game
        if outset is None or past.index < first:
            raise BadSetting(
                "that game was played by Undercup 0.1.0, which kept no record of its evening; "
                "export it by itself"
            )
        names = {
            index: f"game-{index - first + 1:03}-{table.id.hex()[:SHORT_ID]}.rec"
            for index in stored.games[first:]
            for table in [stored.game(index).signed.table]
        }
        if (folder / EVENING_FILE).exists() and not (folder / names[first]).exists():
            raise BadSetting(f"{folder} holds another evening; choose a new folder")
        log = b"".join(export_evening(outset, stored.journal(EVENING)))
        if (folder / EVENING_FILE).exists() and (folder / EVENING_FILE).stat().st_size > len(log):
            raise BadSetting(f"{folder} already holds more of this evening; choose a new folder")
        folder.mkdir(parents=True, exist_ok=True)
        for index, name in names.items():
            writer.write(folder / name, stored, index)
        write_whole(folder / EVENING_FILE, [log])
