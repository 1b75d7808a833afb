"""The `undercup` command. Each subcommand is imported only when it is run."""

import contextlib
import io
import os
import signal
import sys

from p2p.cli.status import Status


def main() -> None:
    # Until a game takes over the signals, and afterwards, both end the program quietly.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name may be in any script
    try:
        from p2p.cli.group import run

        status = run(sys.argv[1:])
    except (KeyboardInterrupt, BrokenPipeError):
        status = Status.UNFINISHED
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    _drop_unwritable_output()
    sys.exit(status)


def _drop_unwritable_output() -> None:
    """Python would otherwise try it again on exit, print that failure, and change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with contextlib.suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
