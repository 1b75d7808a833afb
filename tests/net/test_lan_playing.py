"""Whole games on untidy networks: real processes on hosts of their own."""

import sys
import time

import pytest

from protocol.audit import audit
from tests.harness.lan import MDNS, MULTICAST, TEN_PERCENT, between, patched
from tests.harness.processes import legal_move, wait_until

JUNK = """
import os, socket, sys
host = sys.argv[1]
for port in map(int, sys.argv[2:]):
    for start in (b"", b"\\xff", b"undercup\\0\\1"):
        for size in (0, 9, 100, 1_000_000) * 5:
            try:
                with socket.create_connection((host, port), 5) as connection:
                    connection.sendall(start + os.urandom(size))
            except OSError:
                pass
for size in range(200):
    socket.socket(type=socket.SOCK_DGRAM).sendto(os.urandom(size), (host, 5353))
"""


def started(seats):
    """Waits until the first round is dealt. Nobody moves before `finish`."""
    for seat in seats:
        seat.expect("round")
    return seats


def play_until(seats, kind):
    """Each seat stops moving at its first event of this kind, so the game cannot run ahead."""
    answered = set()

    def all_there():
        for seat in seats:
            for prompt in seat.all("prompt", turn=True)[-1:]:
                if not seat.all(kind) and (seat, prompt["id"]) not in answered:
                    answered.add((seat, prompt["id"]))
                    seat.send(legal_move(prompt))
        return all(seat.all(kind) for seat in seats)

    wait_until(all_there, kind)


def finish(seats):
    """Plays to one end, with nobody voted out."""
    for seat in seats:
        seat.autoplay()
    assert [seat.wait() for seat in seats] == [0] * len(seats)
    assert len({seat.expect("end")["head"] for seat in seats}) == 1
    assert not [out for seat in seats for out in seat.all("out", reason="absent")]
    return seats[0].expect("end")


def test_seats_that_block_inbound_connections_still_play(lan):
    hosts = lan.hosts(3)
    hosts[1].block_inbound(MDNS)
    hosts[2].block_inbound(MDNS)
    finish(lan.table(hosts, "liars-dice", "dice=1"))


def test_one_open_port_at_the_founder_is_enough(lan):
    ann, bob = lan.hosts(2)
    ann.block_inbound("tcp dport 4000")
    bob.block_inbound()
    founder = ann.open("liars-dice", 2, "dice=1", options=("--bind", ":4000"))
    finish([founder, bob.seat("join", founder.code, "--at", founder.at)])


def test_a_third_seat_relays_at_once_between_two_that_cannot_reach_each_other(lan):
    # Once the first round is dealt, nothing is resent on the timer: only relaying at once is left.
    no_resending = patched(
        "from protocol.log.relay import Relay; lacking = Relay._lacking;"
        "Relay._lacking = lambda self, peer, status, agreement:"
        " lacking(self, peer, status, agreement) if status.step < 4 else ()"
    )
    hosts = lan.hosts(3)
    lan.drop(*between([hosts[1]], [hosts[2]]))
    seats = started(lan.table(hosts, "liars-dice", "dice=2", program=no_resending))
    seats[1].send({"move": "say", "text": "round the corner"})
    seats[2].expect("chat", text="round the corner")
    finish(seats)


def test_a_seat_whose_address_changes_in_mid_round_keeps_its_place(lan):
    hosts = lan.hosts(2)
    seats = started(lan.table(hosts, "liars-dice", "dice=1"))
    hosts[1].move("10.77.0.102")
    finish(seats)


def test_seats_that_all_come_back_from_new_addresses_find_each_other(lan):
    hosts = lan.hosts(2)
    before = started(lan.table(hosts, "liars-dice", "dice=2"))
    for number, (host, seat) in enumerate(zip(hosts, before, strict=True)):
        seat.kill()
        host.move(f"10.77.0.{101 + number}")
    after = started([host.resume() for host in hosts])
    assert [seat.expect("round") for seat in after] == [seat.expect("round") for seat in before]
    finish(after)


def test_a_seat_comes_back_from_a_new_address_without_multicast(lan):
    hosts = lan.hosts(2)
    anns, bobs = started(lan.table(hosts, "liars-dice", "dice=1"))
    bobs.kill()
    lan.drop(MULTICAST)
    hosts[1].move("10.77.0.102")
    finish([anns, hosts[1].resume()])


def test_a_spectator_finds_the_game_by_code_and_outlives_its_seat(lan):
    *hosts, gallery = lan.hosts(4)
    seats = started(lan.table(hosts, "liars-dice", "dice=1"))
    code, at = seats[0].code, seats[0].at
    early, leaver = (
        gallery.start("watch", code, *more, "--ui", "json") for more in (("--at", at), ())
    )
    assert early.expect("start")["table"] == leaver.expect("start")["table"]
    leaver.kill()
    seats[0].send({"move": "resign"})
    seats[0].wait()
    for seat in seats[1:]:
        seat.autoplay()
    assert early.expect("end")["head"] == seats[1].expect("end")["head"]
    assert early.wait() == 0


def test_junk_at_every_port_does_not_disturb_a_game(lan):
    *hosts, stranger = lan.hosts(3)
    seats = started(lan.table(hosts, "liars-dice", "dice=2"))
    ports = hosts[0].listening_ports()
    assert len(ports) == 2
    junk = stranger.start(hosts[0].address, *ports, program=(sys.executable, "-c", JUNK))
    while junk.running:
        nth = len(seats[1].all("chat")) + 1
        seats[0].send({"move": "say", "text": "still here"})
        seats[1].expect("chat", nth)
        time.sleep(0.2)
    assert junk.wait() == 0
    finish(seats)
    assert [seat.stderr for seat in seats] == ["", ""]


@pytest.mark.parametrize(
    ("game", "rules", "middle"),
    [("liars-dice", ["dice=1"], "showdown"), ("underground", ["dice=10", "rounds=2"], "rolled")],
)
def test_five_hosts_finish_through_loss_and_a_partition(lan, game, rules, middle):
    hosts = lan.hosts(5)
    seats = started(lan.table(hosts, game, *rules, "grace=60"))
    lan.drop(TEN_PERCENT)
    play_until(seats, middle)
    lan.drop(TEN_PERCENT, *between(hosts[:2], hosts[2:]))
    for seat in seats:
        seat.autoplay()
    time.sleep(10)
    assert not any(seat.all("end") for seat in seats)
    lan.drop(TEN_PERCENT)
    end = finish(seats)
    assert lan.dropped() > 0
    records = [lan.processes.record(host.name) for host in hosts]
    for record in records:
        with record.open("rb") as stream:
            verdict = audit(stream).to_json()
        assert (verdict["verdict"], verdict["head"]) == ("clean", end["head"])


def test_a_capture_of_a_whole_game_holds_nothing_in_the_clear(lan, tmp_path):
    names = ["Wilhelmina", "Bartholomew", "李小龍🎲"]
    hosts = [lan.host(name) for name in names]
    with lan.capture(tmp_path / "game.pcap"):
        seats = started(lan.table(hosts, "liars-dice", "dice=1", "lower-face=off"))
        seats[1].send({"move": "say", "text": "meet me at the old mill"})
        seats[0].expect("chat")
        end = finish(seats)
    wire = (tmp_path / "game.pcap").read_bytes()
    assert all(mark in wire for mark in (b"_undercup", b"undercup\0\3", b"CURVE", b"\x07MESSAGE"))

    start = seats[0].expect("start")
    # An open lobby tells any caller its game, so a house rule stands for the table's contents.
    texts = [*names, "old mill", "lower-face", seats[0].code.partition("-")[2], start["table"]]
    hashes = [bytes.fromhex(start["table"]), bytes.fromhex(end["head"])]
    assert not [
        secret for secret in (*(text.encode() for text in texts), *hashes) if secret in wire
    ]
