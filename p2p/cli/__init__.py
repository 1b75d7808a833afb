"""The `undercup` command. Each subcommand is imported only when it is run."""

import errno
import gc
import io
import signal
import sys

from p2p.cli.status import Status

# What a write gives on Windows when a pipe is closed, and elsewhere when the terminal is.
_OUTPUT_CLOSED = errno.EINVAL if sys.platform == "win32" else errno.EIO


def main() -> None:
    # Start-up makes many objects and no garbage, and by default is searched for it every 700.
    gc.set_threshold(200_000)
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
    except OSError as error:
        if error.errno != _OUTPUT_CLOSED:
            raise
        status = Status.UNFINISHED
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    _drop_unwritable_output()
    gc.freeze()  # or Python would search everything for garbage several times on its way out
    sys.exit(status)


def _drop_unwritable_output() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            from p2p.ui.lines import discard_output

            discard_output(stream)
