"""A progress bar for a job that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

QUIET_SECONDS = 0.5  # a job that is done sooner shows nothing, and does not load Rich


@contextmanager
def _drawn(doing: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Takes the work done and its total, or 0 for no known end. It shows on a terminal alone."""
    due = time.monotonic() + QUIET_SECONDS
    is_watched = sys.stderr and sys.stderr.isatty()
    update: Callable[[int, int], None] | None = None

    def show(done: int, total: int) -> None:
        nonlocal update
        if is_watched and time.monotonic() >= due:
            update = update or drawing.enter_context(_drawn(doing))
            update(done, total)

    with ExitStack() as drawing:
        yield show
