"""Files that are private, written whole, or locked, in ways that work on every platform."""

import contextlib
import os
import secrets
import sqlite3
from collections.abc import Iterable
from pathlib import Path


def make_private_folder(folder: Path, durable: bool = True) -> None:
    for parent in reversed((folder, *folder.parents)):
        if not parent.is_dir():
            parent.mkdir(mode=0o700, exist_ok=True)
            if durable:
                sync_folder(parent.parent)


def sync_folder(folder: Path) -> None:
    """Makes a new name in `folder` last through a power cut, where the platform has a way."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _draft_of(path: Path) -> Path:
    return path.with_name(f".undercup-{secrets.token_hex(6)}.part")


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which must be written to rather than replaced."""
    return path.exists() and not path.is_file()


def check_writable(path: Path) -> None:
    """Raises `OSError` if `write_whole` could not make its file."""
    if not _is_stream(path):
        draft = _draft_of(path.resolve())
        draft.touch(exist_ok=False)
        draft.unlink()


def write_whole(path: Path, chunks: Iterable[bytes], mode: int = 0o666) -> None:
    """Leaves either the old file or the complete new one."""
    if _is_stream(path):
        with path.open("wb") as stream:
            stream.writelines(chunks)
        return
    path = path.resolve()
    draft = _draft_of(path)
    try:
        draft.touch(mode, exist_ok=False)
        with draft.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def take_lock(path: Path, patience: float) -> sqlite3.Connection | None:
    """A lock that lasts until it is closed or the process dies, or None if another holds it.

    It is a transaction on an empty database, since SQLite knows each platform's file locks.
    """
    with contextlib.suppress(FileExistsError):
        # Never opens a file that exists: on POSIX, closing it would drop this process's locks.
        path.touch(0o600, exist_ok=False)
    lock = sqlite3.connect(path, timeout=patience, isolation_level=None)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return None
        raise
    return lock
