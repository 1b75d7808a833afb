"""Runs the real program in separate processes, on loopback, and reads what it prints.

    with Processes(tmp_path) as processes:
        seats = processes.table("liars-dice", 3, "dice=1")
        assert [seat.wait() for seat in seats] == [0, 0, 0]

Every wait is for a condition, and fails with the process's last output.
"""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = (sys.executable, "-m", "p2p")
PATIENCE = 120
BOT = ("--bot", "normal", "--pace", "0")
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", *(f"Guest{n}" for n in range(7, 17))]


def wait_until(condition, what="a condition", timeout=PATIENCE):
    """The first true value of `condition()`. `what` is text, or a function that makes it."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.01)
    return value


def environment(home):
    """Keeps a process to loopback, with no multicast, and to its own home."""
    return {
        **os.environ,
        "PYTHONPATH": str(ROOT),
        "UNDERCUP_HOME": str(home),
        "UNDERCUP_BIND": "127.0.0.1",
        "UNDERCUP_NO_DISCOVERY": "1",
    }


def rule_options(*rules):
    return [word for rule in rules for word in ("--rule", rule)]


def legal_move(prompt):
    """A JSON command that answers `prompt` and keeps a game short."""
    command = {"id": prompt["id"]}
    if "bluff" in prompt["moves"]:
        return command | {"move": "bluff"}
    if "bid" in prompt["moves"]:
        return command | {"move": "bid", "amount": 1, "face": 2}
    dice = prompt["dice"]
    odd = [face for face in dice if face != max(dice, key=dice.count)]
    if "pass" in prompt["moves"]:
        return command | {"move": "pass", "dice": (odd or dice)[:1]}
    return command | {"move": "reroll", "dice": odd}


class Process:
    """One run of the program. `lines` is its output so far, and `events` the JSON among it."""

    def __init__(self, command, home, **options):
        self.home = home
        self.lines = []
        self.events = []
        self._errors = []
        self._answering = False
        self._lock = threading.RLock()
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.popen = subprocess.Popen(command, **(pipes | options))
        self._readers = [
            threading.Thread(target=self._read, args=(stream, take), daemon=True)
            for stream, take in (
                (self.popen.stdout, self._take_line),
                (self.popen.stderr, self._errors.append),
            )
            if stream
        ]
        for reader in self._readers:
            reader.start()

    def _read(self, stream, take):
        with stream:
            for line in stream:
                take(line.decode(errors="replace").rstrip("\r\n"))

    def _take_line(self, line):
        with self._lock:
            self.lines.append(line)
            try:
                event = json.loads(line)
            except ValueError:
                return
            if isinstance(event, dict) and "event" in event:
                self.events.append(event)
                self._answer(event)

    def _answer(self, event):
        if self._answering and event["event"] == "prompt" and event["turn"]:
            with contextlib.suppress(OSError, ValueError):  # it has just been stopped
                self.send(legal_move(event))

    @property
    def stdout(self):
        return "\n".join(self.lines)

    @property
    def stderr(self):
        return "\n".join(self._errors)

    @property
    def running(self):
        return self.popen.poll() is None

    def describe(self):
        tail = "\n".join([*self.lines[-15:], "-- standard error --", *self._errors[-30:]])
        return f"{' '.join(self.popen.args)} (status {self.popen.poll()})\n{tail}"

    def all(self, kind, **fields):
        wanted = {"event": kind, **fields}.items()
        return [event for event in list(self.events) if wanted <= event.items()]

    def until(self, condition, what="a condition", timeout=PATIENCE):
        """As `wait_until`, but fails at once when the process has no more to say."""

        def check():
            silent = not any(reader.is_alive() for reader in self._readers)
            value = condition()
            assert value or not silent, f"ended before {what}: {self.describe()}"
            return value

        return wait_until(check, lambda: f"{what}: {self.describe()}", timeout)

    def expect(self, kind, nth=1, timeout=PATIENCE, **fields):
        """The `nth` event of this kind with these fields, counted from the first line."""
        what = f"{kind} {fields} number {nth}"
        return self.until(lambda: self.all(kind, **fields)[nth - 1 :], what, timeout)[0]

    def expect_text(self, text, timeout=PATIENCE):
        """The first line, on either stream, that holds `text`."""

        def found():
            return [line for line in (*self.lines, *self._errors) if text in line]

        return self.until(found, repr(text), timeout)[0]

    def send(self, command):
        """Writes one line: text as it is, and anything else as JSON."""
        line = command if isinstance(command, str) else json.dumps(command)
        with self._lock:
            self.popen.stdin.write(line.encode() + b"\n")
            self.popen.stdin.flush()

    def autoplay(self, on=True):
        """Answers the latest prompt, if it is open, and every later one with `legal_move`."""
        with self._lock:
            self._answering = on
            for prompt in self.all("prompt")[-1:]:
                if not self.all("closed", id=prompt["id"]):
                    self._answer(prompt)
        return self

    def close_input(self):
        if self.popen.stdin:
            with contextlib.suppress(OSError):
                self.popen.stdin.close()

    def signal(self, number):
        self.popen.send_signal(number)

    def kill(self):
        self.popen.kill()
        self.popen.wait()
        self.close_input()
        for reader in self._readers:
            reader.join(PATIENCE)

    def wait(self, timeout=PATIENCE):
        """The exit status, once all output is read. A traceback is never acceptable."""
        wait_until(lambda: not self.running, lambda: f"the exit of {self.describe()}", timeout)
        for reader in self._readers:
            reader.join(timeout)
        assert "Traceback" not in self.stderr, self.describe()
        return self.popen.returncode


class Processes:
    """Starts processes with their homes under `folder`, and kills what is left of them."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            process.kill()

    def start(self, *arguments, home="home", prefix=(), env=None, program=PROGRAM, **options):
        """`prefix` goes before the command, and None in `env` unsets. `options` are Popen's."""
        home = self.folder / home
        variables = environment(home) | (env or {})
        process = Process(
            [str(word) for word in (*prefix, *program, *arguments)],
            home,
            env={name: value for name, value in variables.items() if value is not None},
            **({"cwd": self.folder} | options),
        )
        self._started.append(process)
        return process

    def run(self, *arguments, status=0, **options):
        """Runs a command that needs no input to its end, and checks its exit status."""
        process = self.start(*arguments, stdin=subprocess.DEVNULL, **options)
        assert process.wait() == status, process.describe()
        return process

    def seat(self, name, *arguments, **options):
        """`open` or `join` as `name`, on `--ui json`, recording to `record(name)`."""
        return self._json_seat(name, *arguments, "--name", name, **options)

    def resume(self, name, *arguments, **options):
        return self._json_seat(name, "resume", *arguments, **options)

    def _json_seat(self, name, *arguments, **options):
        extra = ("--ui", "json", "--record", self.record(name))
        return self.start(*arguments, *extra, **({"home": name} | options))

    def record(self, name):
        return self.folder / f"{name}.record"

    def join(self, founder, name, *arguments, **options):
        lobby = founder.expect("lobby")
        where = (lobby["code"], "--at", lobby["address"])
        return self.seat(name, "join", *where, *arguments, **options)

    def table(self, game, seats, *rules, each=BOT, **options):
        """A process for each of the first `seats` of NAMES. With `each=()` the test plays."""
        opening = ("open", game, "--seats", seats, *rule_options(*rules))
        founder = self.seat(NAMES[0], *opening, *each, **options)
        return [founder, *(self.join(founder, name, *each, **options) for name in NAMES[1:seats])]

    def audit(self, *records):
        """What `audit --json` says."""
        process = self.start("audit", *records, "--json", stdin=subprocess.DEVNULL)
        process.wait()
        return json.loads(process.stdout)
