"""Whatever happens to its terminal, a seat plays on or leaves properly."""

import contextlib
import fcntl
import os
import pty
import random
import select
import signal
import struct
import termios

import pytest

from p2p.store.home import Home
from tests.harness.processes import BOT, rule_options, wait_until

FULL_SCREEN = {"TERM": "xterm", "COLUMNS": None, "LINES": None, "PYTHONUTF8": "1"}
PATIENT = rule_options("grace=600", "turn=0")


class Terminal:
    def __init__(self):
        self._ours, self._theirs = pty.openpty()
        termios.tcsetwinsize(self._theirs, (24, 80))
        self.output = bytearray()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self._theirs)
        self.options = streams | {"env": FULL_SCREEN}

    def own(self):
        """The options for a program that is hung up on when this terminal closes."""

        def take():
            fcntl.ioctl(0, termios.TIOCSCTTY, struct.pack("i", 0))

        return self.options | {"start_new_session": True, "preexec_fn": take}

    def read(self):
        while select.select([self._ours], [], [], 0)[0]:
            self.output.extend(os.read(self._ours, 65536))
        return self.output

    def after(self, words, keys=b""):
        self.wait_for(lambda: words.encode() in self.output)
        self.output.clear()
        self.type(keys)

    def type(self, keys):
        os.write(self._ours, keys)

    def wait_for(self, condition):
        """Takes the program's output meanwhile, as a real terminal does."""

        def check():
            self.read()
            return condition()

        wait_until(check, lambda: f"a condition, after {self.output[-2000:]}", 60)

    def has_unread_input(self):
        return bool(select.select([self._theirs], [], [], 0)[0])

    def stop_output(self):
        termios.tcflow(self._theirs, termios.TCOOFF)

    def start_output(self):
        termios.tcflow(self._theirs, termios.TCOON)

    def close(self):
        if self._ours is not None:
            os.close(self._ours)
            os.close(self._theirs)
            self._ours = None


@pytest.fixture
def terminal():
    with contextlib.closing(Terminal()) as opened:
        yield opened


def guest_on(terminal, processes, ui, *rules, founder=BOT):
    """A founder whose output is read, and a bot's seat at its table that writes to `terminal`."""
    opening = ("open", "liars-dice", "--seats", 2, *PATIENT, *rule_options(*rules))
    host = processes.seat("Ann", *opening, *founder)
    lobby = host.expect("lobby")
    joining = ("join", lobby["code"], "--at", lobby["address"], "--name", "Bob", "--ui", ui)
    return host, processes.start(*joining, *BOT, **terminal.options)


@pytest.mark.parametrize(("ui", "last"), [("json", '"end"'), ("tui", "the game")])
def test_a_seat_whose_output_is_stopped_plays_on_and_shows_it_later(processes, terminal, ui, last):
    terminal.stop_output()
    founder, guest = guest_on(terminal, processes, ui, "dice=3")
    assert founder.expect("end", timeout=60)["result"] == "verified"
    assert guest.running and not terminal.read()
    terminal.start_output()
    terminal.after(last)
    terminal.wait_for(lambda: not guest.running)
    assert guest.wait() == 0


@pytest.mark.parametrize(("ui", "number"), [("plain", signal.SIGINT), ("tui", signal.SIGTERM)])
def test_one_signal_ends_a_seat_whose_output_is_stopped(processes, terminal, ui, number):
    terminal.stop_output()
    founder, guest = guest_on(terminal, processes, ui, founder=())
    founder.expect("round", timeout=60)
    guest.signal(number)
    assert guest.wait(30) == 3


@pytest.mark.parametrize("hangs_up", [True, False])
def test_closing_a_busy_terminal_ends_the_program_and_frees_the_seat(processes, terminal, hangs_up):
    program = processes.start(**(terminal.own() if hangs_up else terminal.options))
    terminal.after("Play against bots", b"\r")
    terminal.after("House rules", b"\r")
    terminal.after("Liar's Dice")
    terminal.wait_for(Home(program.home).games)
    terminal.stop_output()
    terminal.type(b"\r" + b"\x1b[C?" * 100)
    terminal.close()
    assert program.wait(30) == 3
    Home(program.home).resume(None).close()


def test_no_input_bytes_end_the_game(processes, terminal):
    program = processes.start("play", "--bots", 1, *PATIENT, **terminal.options)
    terminal.after("Liar's Dice")
    malformed = [
        b"\xe9",
        b"\xff\xfe\xed\xa0\x80",
        b"\x1b[99999999999u",
        b"\x1b[97;1;55296u",
        b"\x1b[48;0;0;0;0t\x1b[<0;5;5M",
        b"\x1b[48;99999;99999;1;1t",
        b"\x1b[48;24;80;480;800t",
        bytes(random.Random(1).choices(range(128, 256), k=500)),
    ]
    for data in malformed:
        terminal.type(data)
        terminal.wait_for(lambda: not terminal.has_unread_input())
    terminal.type(b"\xe9\x03")
    terminal.after("Come back later", b"l")
    terminal.after("undercup resume")
    assert program.wait() == 3
