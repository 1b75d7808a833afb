"""How a command ends: its exit status, and its last words."""

import contextlib
import enum
import sys

from p2p.peer import signals

_LAST_WORDS_SECONDS = 0.5


class Status(enum.IntEnum):
    """Other programs depend on these numbers."""

    DONE = 0
    FAULTS = 1
    BAD_USAGE = 2
    UNFINISHED = 3
    UNREACHABLE = 4


def complain(message: str) -> None:
    if signals.received.is_set() and sys.stderr:
        from p2p.ui.spool import Spool

        spool = Spool(sys.stderr)  # a stopped terminal must not hold up the exit
        spool.write(f"{message}\n")
        spool.wait(_LAST_WORDS_SECONDS)
    else:
        with contextlib.suppress(OSError):  # the terminal may have been closed
            print(message, file=sys.stderr)
