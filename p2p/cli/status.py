"""Exit statuses. Other programs depend on these numbers."""

import enum


class Status(enum.IntEnum):
    DONE = 0
    FAULTS = 1
    BAD_USAGE = 2
    UNFINISHED = 3
    UNREACHABLE = 4
