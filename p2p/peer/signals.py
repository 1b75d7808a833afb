"""The signals that ask the program to end."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")

# Once this is set, nothing may wait for the terminal or for the person at it.
received = threading.Event()


@contextlib.contextmanager
def handled_by(handler: Callable[[], object]) -> Iterator[None]:
    def handle(*_: object) -> None:
        received.set()
        handler()

    with contextlib.ExitStack() as restore:
        for name in _NAMES:
            number = getattr(signal, name, None)
            if number is None or (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
                continue  # not on this platform, or under nohup
            restore.callback(signal.signal, number, signal.signal(number, handle))
        yield
    if received.is_set() and hasattr(signal, "SIGHUP"):
        # A closed terminal sends one and its shell another, and the record is still to be written.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
