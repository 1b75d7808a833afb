"""The real program on a pseudo-terminal."""

import os
import re
import select
import signal

import psutil
import pytest

from tests.harness.processes import Processes, wait_until

pty = pytest.importorskip("pty", reason="this platform has no pseudo-terminals")
termios = pytest.importorskip("termios")


def modes_of(terminal):
    modes = termios.tcgetattr(terminal)
    modes[3] &= ~termios.PENDIN  # which macOS sets when canonical mode is turned back on
    return modes


def stop_and_go_on(program, stop):
    program.popen.send_signal(stop)
    wait_until(lambda: psutil.Process(program.popen.pid).status() == psutil.STATUS_STOPPED)
    program.popen.send_signal(signal.SIGCONT)


def test_enter_enter_starts_a_game_that_can_be_left_for_later(tmp_path):
    ours, theirs = pty.openpty()
    modes = modes_of(theirs)
    output = bytearray()

    def after(words, keys):
        def shown():
            while select.select([ours], [], [], 0)[0]:
                output.extend(os.read(ours, 65536))
            return words.encode() in output

        wait_until(shown, lambda: f"{words!r} in {bytes(output[-2000:])}")
        assert b"Traceback" not in output and not re.search(rb"\x1b\[>[0-9]+u", output)
        output.clear()
        os.write(ours, keys)

    try:
        with Processes(tmp_path) as processes:
            env = {"TERM": "xterm", "COLUMNS": "80", "LINES": "24", "PYTHONUTF8": "1"}
            program = processes.start(env=env, stdin=theirs, stdout=theirs, stderr=theirs)
            after("Play against bots", b"\r")
            after("House rules", b"\r")
            after("Bid higher", b"\x0c")
            for stop in (signal.SIGSTOP, signal.SIGTSTP):
                after("Bid higher", b"")  # drawn again, after Ctrl-L and after a stop
                stop_and_go_on(program, stop)
            after("Bid higher", b"q")
            after("Come back later", b"l")
            after("Press Enter for the menu", b"")
            # Ctrl-Z and fg would run the handlers of a table that is gone.
            program.popen.send_signal(signal.SIGCONT)
            os.write(ours, b"\r")
            after("1 unfinished game", b"q")
            after("\x1b[?1049l", b"")  # back on the shell's own screen
            assert program.wait() == 0
        assert modes_of(theirs) == modes
    finally:
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize(("options", "bells"), [((), 1), (("--no-bell",), 0)])
def test_plain_mode_rings_a_terminals_bell_on_your_turn(tmp_path, options, bells):
    ours, theirs = pty.openpty()
    output = bytearray()

    def is_asked():
        while select.select([ours], [], [], 0)[0]:
            output.extend(os.read(ours, 65536))
        return b"Your turn" in output

    try:
        with Processes(tmp_path) as processes:
            playing = ("play", "--bots=1", "--pace=0", "--ui=plain", *options)
            processes.start(*playing, stdin=theirs, stdout=theirs)
            wait_until(is_asked)
        assert output.count(b"\a") == bells
    finally:
        os.close(ours)
        os.close(theirs)
