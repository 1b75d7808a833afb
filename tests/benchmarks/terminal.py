"""Runs the program in an 80×24 pseudo-terminal, whose output is read and thrown away."""

import os
import pty
import subprocess
import termios
import threading
from contextlib import contextmanager, suppress

from tests.harness.processes import PROGRAM, ROOT, environment


class Screen:
    def __init__(self, process, descriptor):
        self.process = process
        self.recent = b""
        self._descriptor = descriptor
        self._changed = threading.Condition()

    def drain(self):
        with suppress(OSError):
            while data := os.read(self._descriptor, 65536):
                with self._changed:
                    self.recent = self.recent[-200_000:] + data
                    self._changed.notify_all()

    def wait_for(self, pattern):
        with self._changed:
            found = self._changed.wait_for(lambda: pattern.search(self.recent), 60)
        assert found, f"the screen never showed {pattern}"
        return found


@contextmanager
def in_terminal(home, *arguments):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    variables = environment(home) | {"TERM": "xterm-256color"}
    process = subprocess.Popen([*PROGRAM, *arguments], cwd=ROOT, env=variables, **streams)
    os.close(theirs)
    screen = Screen(process, ours)
    reader = threading.Thread(target=screen.drain)
    reader.start()
    try:
        yield screen
    finally:
        process.kill()
        process.wait()
        reader.join()
        os.close(ours)
