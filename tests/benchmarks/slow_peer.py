"""Runs whichever Undercup is on the path with its links through a relay, and with a slow sync.

Arguments: the relay's port, the seconds that a sync takes, and then Undercup's own.
"""

import sqlite3
import sys
import time
from functools import partial

import zmq

from p2p.cli import main

RELAY_PORT, SYNC_SECONDS = sys.argv.pop(1), float(sys.argv.pop(1))
FULL = 2  # the level of `synchronous` at which SQLite syncs each commit


class SlowConnection(sqlite3.Connection):
    def __exit__(self, *error):
        (level,) = self.execute("PRAGMA synchronous").fetchone()
        super().__exit__(*error)
        if level >= FULL:
            time.sleep(SYNC_SECONDS)


def connect_through_relay(socket, address, connect=zmq.Socket.connect):
    socket.socks_proxy = f"127.0.0.1:{RELAY_PORT}".encode()
    return connect(socket, address)


if __name__ == "__main__":
    sqlite3.connect = partial(sqlite3.connect, factory=SlowConnection)
    zmq.Socket.connect = connect_through_relay
    main()
