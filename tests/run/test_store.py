import contextlib
import os
import shutil
import sqlite3
import stat

import pytest
from msgspec.structs import replace

from p2p.store import database as stores
from p2p.store.database import DATABASE, MARK, SeatInUse, Store, StoredSeat, StoreError
from p2p.store.files import write_whole
from p2p.store.home import Home
from p2p.store.saved import SavedGame, SavedSeat
from protocol.errors import BadSetting
from protocol.journal import Batch, Saved
from tests.run.helpers import signed_table

JOURNAL = Saved([b"first", b"second", b"third"], [b"later", b"last"])


def batch(keep=(), scratch=(), clear=False):
    return Batch(keep=list(keep), clear_scratch=clear, scratch=list(scratch), send=[], events=[])


def filled(folder, **rules):
    store = Store(folder, SavedSeat.new("Ann"))
    store.add_game(SavedGame(signed_table(**rules), store.seat.next_secret, 1.0))
    store.save(0, batch([b"first"], [b"early"]))
    store.save(0, batch([b"second", b"third"], [b"later"], clear=True))
    store.save(0, batch(scratch=[b"last"]))
    return store


@pytest.fixture
def folder(tmp_path):
    filled(tmp_path / "seat").close()
    return tmp_path / "seat"


def alter(folder, statement):
    with contextlib.closing(sqlite3.connect(folder / DATABASE)) as db, db:
        db.execute(statement)


def read_everything(folder):
    with StoredSeat(folder) as stored:
        return stored.seat, [(stored.game(n), stored.journal(n)) for n in stored.games]


def test_a_journal_comes_back_in_order(folder):
    with Store(folder) as store:
        assert store.journal(0) == JOURNAL


def test_games_keep_apart_and_a_secret_is_used_once(folder):
    with Store(folder) as store:
        assert store.seat.next_secret is None
        second = store.add_game(SavedGame(signed_table(4), bytes(32), 2.0))
        store.save(second, batch([b"other"], clear=True))
        assert (store.journal(0), store.journal(second)) == (JOURNAL, Saved([b"other"], []))


def test_commits_are_synced_and_files_are_private(tmp_path):
    with filled(tmp_path / "home" / "seat") as store:
        assert store._db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert store._db.execute("PRAGMA synchronous").fetchone() == (2,)
        paths = list(tmp_path.rglob("*"))
        assert store.folder / f"{DATABASE}-wal" in paths
        if os.name == "posix":  # on Windows it is the user's folder that is private
            assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths} == {0}


def test_a_save_takes_as_many_database_steps_in_a_long_game(tmp_path):
    def steps():
        counted = []
        store._db.set_progress_handler(lambda: counted.append(1), 1)
        store.save(0, batch([b"block"], [b"entry"], clear=True))
        store._db.set_progress_handler(None, 1)
        return len(counted)

    with filled(tmp_path / "seat") as store:
        steps()
        early = steps()
        store.save(0, batch([b"block"] * 20_000))
        assert steps() <= early * 1.1


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM keep WHERE id = 2",
        "DELETE FROM keep WHERE id = 0",
        "DELETE FROM scratch",
        "UPDATE scratch SET row = 'text'",
        "UPDATE keep SET id = 7 WHERE id = 0",
        "DELETE FROM facts WHERE name = 'game/0'",
        "DELETE FROM facts WHERE name = 'tally/0'",
        "UPDATE facts SET value = x'00' WHERE name = 'seat'",
        "DROP TABLE scratch",
    ],
)
def test_missing_or_altered_rows_are_noticed(folder, statement):
    alter(folder, statement)
    with pytest.raises(StoreError, match="damaged"):
        read_everything(folder)


def test_no_flipped_byte_is_read_back_as_something_else(folder):
    truth, original = read_everything(folder), (folder / DATABASE).read_bytes()
    used = [at for at, byte in enumerate(original) if byte]
    refused = 0
    for at in used[::5]:
        flipped = original[:at] + bytes([original[at] ^ 0x81]) + original[at + 1 :]
        (folder / DATABASE).write_bytes(flipped)
        try:
            assert read_everything(folder) == truth
        except StoreError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_a_write_ahead_log_cut_short_by_a_crash_is_noticed(tmp_path, kept):
    filled(tmp_path / "seat").close()
    with Store(tmp_path / "seat") as store:
        store.save(0, batch(scratch=[b"signed and sent"]))
        crashed = shutil.copytree(store.folder, tmp_path / "crashed")
    log = crashed / f"{DATABASE}-wal"
    log.write_bytes(log.read_bytes()[: int(kept * log.stat().st_size)])
    with pytest.raises(StoreError, match="latest saves are missing"):
        Store(crashed)


@pytest.mark.parametrize("name", [DATABASE, MARK])
def test_a_missing_file_is_noticed(folder, name):
    (folder / name).unlink()
    with pytest.raises(StoreError, match="damaged"):
        Store(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    alter(folder, f"PRAGMA user_version = {stores.FORMAT_VERSION + 1}")
    with pytest.raises(StoreError, match="upgrade"):
        Store(folder)


def test_a_batch_that_does_not_fit_is_not_saved_at_all(folder):
    with Store(folder) as store:
        store._db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match="the disk is full"):
            store.save(0, batch([b"small"], [bytes(100_000)], clear=True))
        assert store.journal(0) == JOURNAL


def test_a_seat_has_one_writer_and_any_number_of_readers(folder):
    with Store(folder) as store, StoredSeat(folder) as reader:
        with pytest.raises(SeatInUse):
            Store(folder, patience=0)
        store.save(0, batch([b"unseen"]))
        assert reader.journal(0) == JOURNAL
    Store(folder, patience=0).close()


def test_secrets_stay_out_of_repr(folder):
    seat, [(game, _)] = read_everything(folder)
    assert repr(seat.signing_seed) not in repr(seat)
    assert repr(game.secret) not in repr(game)


def test_resume_takes_the_latest_seat_that_is_neither_over_nor_in_use(tmp_path):
    home = Home(tmp_path)
    with contextlib.ExitStack() as opened:
        old, new, over, running = (
            opened.enter_context(filled(tmp_path / "seats" / str(n), dice=n + 1)) for n in range(4)
        )
        filled(new.folder / "bots" / "pip").close()
        over.update_seat(replace(over.seat, closed=True))
        for store in (old, new, over):
            store.close()
        assert opened.enter_context(home.resume(None)).folder == new.folder
        assert opened.enter_context(home.resume(None)).folder == old.folder
        with pytest.raises(SeatInUse):
            home.resume(running.game(0).signed.table.id.hex()[:9].upper())
    with pytest.raises(BadSetting, match="is over"):
        home.resume(signed_table(dice=3).table.id.hex())


def test_a_store_whose_making_was_cut_short_is_passed_over(tmp_path):
    (tmp_path / "seats" / "1").mkdir(parents=True)
    for name in (MARK, DATABASE):
        (tmp_path / "seats" / "1" / name).touch()
    home = Home(tmp_path)
    assert (home.games(), home.problems) == ([], [])


def test_an_ambiguous_table_is_refused(tmp_path):
    for dice in range(1, 11):
        for wild in "12":
            filled(tmp_path / "seats" / f"{dice}-{wild}", dice=dice, wild=wild).close()
    digits = [past.table[0] for past in Home(tmp_path).games()]
    with pytest.raises(BadSetting, match="could be the table"):
        Home(tmp_path).find(max(digits, key=digits.count))


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    def chunks():
        yield b"half"
        raise OSError("no space")

    (tmp_path / "record").write_bytes(b"old")
    with pytest.raises(OSError, match="no space"):
        write_whole(tmp_path / "record", chunks())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_save_without_a_sync_is_kept_but_may_be_lost_without_damage(tmp_path):
    folder, after_the_cut = tmp_path / "seat", tmp_path / "copy"
    with filled(folder) as store:
        shutil.copytree(folder, after_the_cut)
        with store.transaction(sync=False):
            store.save(0, batch([b"unsynced"]))
        shutil.copy(folder / MARK, after_the_cut)
        assert read_everything(folder)[1][0][1].keep[-1] == b"unsynced"
        assert read_everything(after_the_cut)[1][0][1] == JOURNAL
        store.save(0, batch([b"synced"]))
        assert store._db.execute("PRAGMA synchronous").fetchone() == (2,)
