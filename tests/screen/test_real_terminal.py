"""The real program on a pseudo-terminal."""

import os
import select

import pytest

from tests.harness.processes import Processes, wait_until

pty = pytest.importorskip("pty", reason="this platform has no pseudo-terminals")
termios = pytest.importorskip("termios")


def test_enter_enter_starts_a_game_that_can_be_left_for_later(tmp_path):
    ours, theirs = pty.openpty()
    modes = termios.tcgetattr(theirs)
    output = bytearray()

    def after(words, keys):
        def shown():
            while select.select([ours], [], [], 0)[0]:
                output.extend(os.read(ours, 65536))
            return words.encode() in output

        wait_until(shown, lambda: f"{words!r} in {bytes(output[-2000:])}")
        output.clear()
        os.write(ours, keys)

    try:
        with Processes(tmp_path) as processes:
            env = {"TERM": "xterm", "COLUMNS": "80", "LINES": "24", "PYTHONUTF8": "1"}
            program = processes.start(env=env, stdin=theirs, stdout=theirs, stderr=theirs)
            after("Play against bots", b"\r")
            after("House rules", b"\r")
            after("Bid higher", b"q")
            after("Come back later", b"l")
            after("Press Enter for the menu", b"\r")
            after("1 unfinished game", b"q")
            after("\x1b[?1049l", b"")  # back on the shell's own screen
            assert program.wait() == 0
        assert termios.tcgetattr(theirs) == modes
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
