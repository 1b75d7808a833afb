"""From typing `undercup join CODE` to being seated, between hosts in network namespaces."""

import signal
import tempfile
import time
from statistics import median

from tests.harness.lan import Lan, why_unavailable

JOINS = 10
TARGET_SECONDS = 3.0
EXIT_TARGET_SECONDS = 2.0


def seconds_to_be_seated(lan):
    """Each guest types the command the moment that the one before is seated.

    That is the worst case, since mDNS gives the same answer at most once a second.
    """
    founder, guest = lan.hosts(2)
    code = founder.open("liars-dice", JOINS + 2).code
    for number in range(JOINS):
        typed = time.perf_counter()
        guest.seat("join", code, name=f"Guest{number}", home=f"guest{number}").expect("roster")
        yield time.perf_counter() - typed


def seconds_to_stop_dialling(lan):
    dead, guest = lan.hosts(2)
    dead.block_inbound()
    dialling = guest.seat("join", "7-amber-otter-lamp", "--at", f"{dead.address}:4000")
    dialling.until(guest.is_dialling)
    pressed = time.perf_counter()
    dialling.signal(signal.SIGINT)
    dialling.wait()
    return time.perf_counter() - pressed


def measure() -> list[str]:
    if reason := why_unavailable():
        return [f"join by code: not measured ({reason})"]
    with tempfile.TemporaryDirectory() as folder, Lan(folder) as lan:
        stopping = seconds_to_stop_dialling(lan)
        joins = list(seconds_to_be_seated(lan))
    return [
        f"join by code alone, from the command to a seat: median {median(joins):.2f} s, "
        f"worst of {JOINS} {max(joins):.2f} s (target: {TARGET_SECONDS:.0f} s)",
        f"Ctrl-C while dialling a dead address, to exit: {stopping:.2f} s "
        f"(target: {EXIT_TARGET_SECONDS:.0f} s)",
    ]


if __name__ == "__main__":
    print("\n".join(measure()))
