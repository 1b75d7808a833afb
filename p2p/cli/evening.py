"""`export --evening` and `audit --evening`: a whole evening as a folder of records."""

from functools import partial
from pathlib import Path
from typing import BinaryIO

from p2p.store.database import StoredSeat
from p2p.store.files import write_whole
from p2p.store.home import SHORT_ID, PastGame, record_of
from protocol.audit.evening import EveningAudit, audit_evening
from protocol.errors import BadSetting
from protocol.evening.record import export_evening
from protocol.evening.shelf import EVENING

EVENING_FILE = "evening.log"


def _open(path: Path) -> BinaryIO:
    return path.open("rb")


def write_evening(copies: list[PastGame], folder: Path, with_secret: bool) -> None:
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
            record = record_of(stored, index, with_secret)
            write_whole(folder / name, record, 0o600 if with_secret else 0o666)
        write_whole(folder / EVENING_FILE, [log])


def judge_evening(folder: Path) -> EveningAudit:
    if folder.name == EVENING_FILE and folder.is_file():
        folder = folder.parent
    if not (folder / EVENING_FILE).is_file():
        raise BadSetting(
            f"{folder} is no folder with an {EVENING_FILE}; "
            "`undercup export TABLE DIR --evening` writes one"
        )
    try:
        records = {
            path.name: partial(_open, path)
            for path in folder.iterdir()
            # A Mac leaves a hidden companion beside each file on a memory stick.
            if path.suffix.lower() == ".rec" and path.is_file() and not path.name.startswith("._")
        }
        with _open(folder / EVENING_FILE) as log:
            return audit_evening(log, records)
    except OSError as error:
        raise BadSetting(f"cannot read {error.filename or folder}: {error.strerror}") from None
