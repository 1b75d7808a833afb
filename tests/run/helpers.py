"""What several of these tests ask of running seats."""

import os
import threading

import psutil

from protocol.audit import audit
from protocol.games import house_rules
from protocol.table import Keys, SignedTable, new_table
from tests.harness.processes import NAMES, wait_until


def fixed_keys(seat, game=0):
    return Keys(bytes([seat, 1]) * 16, bytes([2, seat]) * 16, bytes([seat, game, 3, 3]) * 8)


def signed_table(seats=3, game="liars-dice", **rules):
    keys = [fixed_keys(seat) for seat in range(seats)]
    chosen = house_rules(game, {name: str(value) for name, value in rules.items()})
    table = new_table(chosen, [each.entrant(name) for each, name in zip(keys, NAMES, strict=False)])
    return SignedTable(table, tuple(each.sign_table(table) for each in keys))


def name_of(seat):
    return seat.home.name


def audited(*records):
    files = [record.open("rb") for record in records]
    try:
        return audit(*files).to_json()
    finally:
        for file in files:
            file.close()


def open_prompt(seat):
    """The prompt that the table waits for this seat to answer, if there is one."""
    for prompt in seat.all("prompt")[-1:]:
        if prompt["turn"] and not seat.all("closed", id=prompt["id"]):
            return prompt
    return None


def on_turn(seats):
    """A seat that must choose, and its prompt."""

    def found():
        return [(seat, prompt) for seat in seats if (prompt := open_prompt(seat))]

    return wait_until(found, lambda: "\n".join(seat.describe() for seat in seats))[0]


def until_between(seats, games):
    """Every seat has been asked what comes after so many games."""
    for seat in seats:

        def is_asked(seat=seat):
            kinds = [
                event["event"]
                for event in list(seat.events)
                if event["event"] in ("end", "between")
            ]
            return kinds[-1:] == ["between"] and kinds.count("end") >= games

        seat.until(is_asked, f"the choice after game {games}")


def finish(processes, seats):
    """Plays to the end, checks that all agree, and returns the audit of their records together."""
    for seat in seats:
        seat.autoplay()
    for seat in seats:
        assert seat.wait() == 0, seat.describe()
    ends = [seat.all("end")[-1] for seat in seats]
    report = audited(*(processes.record(name_of(seat)) for seat in seats))
    assert {end["head"] for end in ends} == {report["head"]}
    assert {tuple(end["winners"]) for end in ends} == {tuple(report["winners"])}
    return report


def children_of(seat, count):
    def found():
        children = psutil.Process(seat.popen.pid).children()
        return len(children) == count and children

    return wait_until(found, f"{count} bots")


def wait_until_gone(children):
    def is_gone(child):
        try:
            return not child.is_running() or child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(is_gone, children)), "the bots to stop")


class Keyboard:
    """A terminal for a process's input, since only there is a rematch offered."""

    def __init__(self):
        import pty

        self._ours, self.theirs = pty.openpty()
        self._echo = threading.Thread(target=self._drain, daemon=True)
        self._echo.start()

    def _drain(self):
        try:
            while os.read(self._ours, 4096):
                pass
        except OSError:
            return

    def type(self, line):
        os.write(self._ours, line.encode() + b"\n")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self.theirs)
        self._echo.join(1)
        os.close(self._ours)
