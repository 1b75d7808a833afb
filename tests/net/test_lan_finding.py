"""Finding and joining a table: real processes on hosts of their own."""

import signal
import sys

from p2p.net.code import Code, parse_code
from protocol.words import WORDS
from tests.harness.lan import MDNS, MULTICAST, patched
from tests.harness.processes import BOT

QUICK = ("dice=1",)
FAST_JSON = ("--pace", 0, "--ui", "json")
PCAP_HEADER_BYTES = 24


def refusal(process):
    assert process.wait() == 4, process.describe()
    return process.stderr


def test_two_tables_with_one_number_do_not_collide_and_only_live_open_ones_are_listed(lan):
    ann, bob, cy, di = lan.hosts(4)
    same_number = patched("import p2p.net.code as c; c.HIGHEST_NUMBER = 1")
    first, second = (
        host.open(game, seats, *rules, program=same_number)
        for host, game, seats, rules in ((ann, "liars-dice", 2, QUICK), (bob, "underground", 3, ()))
    )
    assert cy.run("tables").lines == [
        f"table 1: Liar's Dice, 1 of 2 seats taken, at {first.at}",
        f"table 1: Underground Movement, 1 of 3 seats taken, at {second.at}",
    ]
    cys, dis = cy.seat("join", first.code.upper().replace("-", " ")), di.seat("join", second.code)
    assert cys.expect("start")["table"] == first.expect("start")["table"]
    assert dis.expect("roster")["game"] == "underground"

    second.kill()
    assert "the founder left" in refusal(dis)
    assert "table 1" not in di.run("tables").stdout


def test_each_refusal_has_its_own_message(lan):
    ann, bob, cy = lan.hosts(3)
    founder = ann.open("liars-dice", 3, *QUICK)
    code = parse_code(founder.code)
    other = next(word for word in WORDS if word != code.words[0])
    guess = cy.seat("join", Code(code.number, (other, *code.words[1:])))
    namesake = bob.seat("join", founder.code, name="ann", home="namesake")
    assert "name is taken" in refusal(namesake)
    newer = patched("import protocol.limits as l; l.PROTOCOL_VERSION += 1")
    from_the_future = bob.seat("join", founder.code, "--at", founder.at, program=newer)
    assert "protocol version" in refusal(from_the_future)
    assert "wrong code" in refusal(guess)
    assert "Ann" not in guess.stdout + guess.stderr
    founder.expect("note", message=f"Someone at {cy.address} tried a wrong code.")

    bobs = bob.seat("join", founder.code)
    founder.until(lambda: len(founder.all("roster")[-1]["players"]) == 2)
    founder.send({"move": "turn-away", "name": "Bob"})
    assert "turned you away" in refusal(bobs)

    cys = cy.seat("join", founder.code)
    founder.until(lambda: founder.all("roster")[-1]["players"][-1]["name"] == "Cy")
    founder.send({"move": "start"})
    assert sorted(cys.expect("start")["seats"]) == ["Ann", "Cy"]
    assert "already started" in refusal(bob.seat("join", founder.code))


def test_a_full_table_says_so(lan):
    ann, bob, cy, di = lan.hosts(4)
    patient = patched(
        "from p2p.net import channel, founder;"
        "channel.SILENCE_SECONDS = founder.SIGNING_SECONDS = 1000"
    )
    founder = ann.open("liars-dice", 3, program=patient)
    slow = bob.seat("join", founder.code)
    slow.expect("roster")
    slow.signal(signal.SIGSTOP)  # so the table stays full, and yet does not start
    cy.seat("join", founder.code).expect("roster")
    assert "table is full" in refusal(di.seat("join", founder.code))


def test_the_lobby_says_whose_machine_runs_a_bot(lan):
    ann, bob = lan.hosts(2)
    founder = ann.open("liars-dice", 3, *QUICK, options=("--bots", 1, *BOT))
    guest = bob.start("join", founder.code, "--name", "Bob", "--ui", "json", *BOT)
    assert guest.expect("start")["fingerprint"] == founder.expect("start")["fingerprint"]
    roster = guest.all("roster")[-1]
    assert sorted(player["run_by"] for player in roster["players"]) == ["", "", "Ann"]
    assert roster["rules"]["dice"] == "1"
    assert [guest.wait(), founder.wait()] == [0, 0]


def test_without_multicast_the_message_suggests_at_which_works(lan):
    ann, bob = lan.hosts(2)
    lan.drop(MULTICAST)
    founder = ann.open("liars-dice", 2, *QUICK, options=BOT)
    lost, doctor = bob.seat("join", founder.code), bob.start("doctor", founder.code)
    assert "--at" in refusal(lost)
    assert doctor.wait() == 4
    assert "drop multicast" in doctor.stdout
    guest = bob.seat("join", founder.code, "--at", founder.at, *BOT)
    assert [guest.wait(), founder.wait()] == [0, 0]


def test_where_mdns_cannot_start_a_table_still_opens_and_at_is_suggested(lan):
    ann = lan.host()
    hog = (
        "import socket; held = socket.socket(type=socket.SOCK_DGRAM);"
        "held.bind(('', 5353)); input('held\\n')"
    )
    ann.start(program=(sys.executable, "-uc", hog)).expect_text("held")
    founder = ann.open("liars-dice", 2)
    assert "use --at" in refusal(ann.seat("join", founder.code, name="Bob", home="Bob"))
    doctor = ann.run("doctor", status=4).stdout
    assert "5353 is in use" in doctor and "firewall" not in doctor
    ann.seat("join", founder.code, "--at", founder.at, name="Bob", home="Bob").expect("start")
    assert founder.stderr == ""


def test_the_address_that_works_is_found_among_a_vpn_and_a_container_bridge(lan):
    hosts = lan.hosts(3)
    for number, host in enumerate(hosts, 1):
        host.add_dead_end("docker0", "172.17.0.1/16")
        host.add_dead_end("corp0", f"10.8.0.{number}/24")
        host.add_dead_end("eth1", f"10.9.0.{number}/24", up=False)
        host.ip("route add default via 10.8.0.254")
    seats = lan.table(hosts, "liars-dice", *QUICK, each=BOT)
    hosts_shown = [at.partition(":")[0] for at in seats[0].expect("lobby")["addresses"]]
    assert sorted(hosts_shown) == [hosts[0].address, "10.8.0.1", "172.17.0.1"]
    assert hosts_shown[-1] == "172.17.0.1"
    assert [seat.wait() for seat in seats] == [0, 0, 0]


def test_bind_overrides_the_choice_of_interface(lan):
    ann, bob = lan.hosts(2)
    ann.add_dead_end("corp0", "10.8.0.1/24")
    ann.ip("route add default via 10.8.0.254")
    hidden = ann.open("liars-dice", 2, options=("--bind", "10.8.0.1:4000"), home="hidden")
    shown = ann.open("liars-dice", 2, options=("--bind", f"{ann.address}:4001"))
    assert (hidden.at, shown.at) == ("10.8.0.1:4000", f"{ann.address}:4001")
    direct = bob.start("doctor", "--at", f"{ann.address}:4000")
    foreign = bob.seat("open", "liars-dice", "--seats", 2, "--bind", "10.8.0.1")
    assert [line.rpartition(" ")[2] for line in bob.run("tables").lines] == [shown.at]
    assert direct.wait() == 4
    assert "nothing listens" in direct.stdout
    assert "no such address" in refusal(foreign)


def test_a_machine_with_no_network_still_finds_its_own_table(lan):
    ann = lan.host()
    ann.ip("link set eth0 down")
    founder = ann.open("liars-dice", 2, *QUICK, options=BOT)
    doctor = ann.start("doctor")
    guest = ann.seat("join", founder.code, *BOT, name="Bob", home="Bob")
    assert [guest.wait(), founder.wait(), doctor.wait()] == [0, 0, 4]
    assert "no network interface is up" in doctor.stdout


def test_a_table_opened_before_the_network_is_up_warns_and_then_shows_its_address(lan):
    ann, bob = lan.hosts(2)
    ann.ip("link set eth0 down")
    founder = ann.open("liars-dice", 3, options=("--bots", 1))
    assert "no network" in founder.expect("note")["message"]
    ann.ip("link set eth0 up")
    assert founder.expect("lobby", 2)["address"].startswith(f"{ann.address}:")
    assert len(bob.seat("join", founder.code).expect("start")["seats"]) == 3
    assert not [note for note in founder.all("note") if "stopped" in note["message"]]


def test_a_table_bound_to_loopback_is_found_on_its_own_machine_alone(lan):
    ann, bob = lan.hosts(2)
    loopback = ("--bind", "127.0.0.1")
    founder = ann.open("liars-dice", 2, *QUICK, options=(*BOT, *loopback))
    here, elsewhere = ann.start("tables", *loopback), bob.start("tables")
    assert [here.wait(), elsewhere.wait(), ann.start("doctor", *loopback).wait()] == [0, 0, 0]
    assert founder.at in here.stdout
    assert "No open table" in elsewhere.stdout
    guest = ann.seat("join", founder.code, *BOT, *loopback, name="Bob", home="Bob")
    assert [guest.wait(), founder.wait()] == [0, 0]


def test_the_doctor_passes_a_good_network_and_names_each_firewall(lan):
    ann, bob, cy, di = lan.hosts(4)
    good, walled = ann.open("liars-dice", 2), cy.open("liars-dice", 2)
    cy.block_inbound(MDNS)
    di.block_inbound()
    well, blocked = bob.start("doctor", good.code), bob.start("doctor", "--at", walled.at)
    deaf = di.start("doctor")
    assert [well.wait(), blocked.wait(), deaf.wait()] == [0, 4, 4]
    assert f"eth0, {bob.address}: in use" in well.stdout
    assert f"answers at {good.at}, and accepts the code" in well.stdout
    assert "firewall must let in TCP" in blocked.stdout
    assert "Allow UDP port 5353" in deaf.stdout


def test_ctrl_c_while_dialling_a_dead_address_ends_the_program(lan):
    ann, bob = lan.hosts(2)
    ann.block_inbound()
    # With this much patience, only the signal can end it.
    patient = patched(
        "import p2p.net.finding as f; f.knock.__defaults__ = None, 999; f._CALL_SECONDS = 999"
    )
    guest = bob.seat("join", "7-amber-otter-lamp", "--at", f"{ann.address}:4000", program=patient)
    guest.until(bob.is_dialling, "a dial")
    guest.signal(signal.SIGINT)
    assert guest.wait(timeout=20) in (3, 4)


def test_play_and_demo_send_nothing_to_the_lan(lan, tmp_path):
    ann = lan.host()
    with lan.capture(tmp_path / "lan.pcap", "ip"):
        player = ann.start("play", "liars-dice", "--bots", 1, "--rule", *QUICK, *FAST_JSON)
        assert player.autoplay().wait() == 0
        ann.run("demo", "liars-dice", "--seats", 2, "--rule", *QUICK, *FAST_JSON)
    assert len((tmp_path / "lan.pcap").read_bytes()) == PCAP_HEADER_BYTES


ODD_ADVERTS = """
import socket, sys, time
from zeroconf import DNSNsec, DNSOutgoing, ServiceInfo

def advert(tag, address, link):
    kind = "_undercup._tcp.local."
    info = ServiceInfo(kind, f"7-{tag * 12}.{kind}", 4000, properties={"link": link},
                       server=f"{tag}.local.", parsed_addresses=address)
    no_address = DNSNsec(info.server, 47, 1, 120, info.server, [16])
    out = DNSOutgoing(0x8400)
    for record in (info.dns_pointer(), info.dns_service(), info.dns_text(),
                   *(info.dns_addresses() or [no_address])):
        out.add_answer_at_time(record, 0)
    return out.packets()[0]

me = sys.argv[1]
packets = [advert("a", [], "1"), advert("b", [me], "x"), advert("c", [me], "1"),
           advert("d", ["224.0.0.1"], "1"), advert("e", [me], "99999")]
sender = socket.socket(type=socket.SOCK_DGRAM)
sender.bind((me, 5353))
sender.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(me))
while True:
    for packet in packets:
        sender.sendto(packet, ("224.0.0.251", 5353))
    print("sent", flush=True)
    time.sleep(0.2)
"""


def test_broken_and_stale_adverts_are_passed_over(lan):
    """zeroconf fails a look-up without waiting when told that a host has no address."""
    ann, bob, odd = lan.hosts(3)
    odd.start(odd.address, program=(sys.executable, "-c", ODD_ADVERTS)).expect_text("sent")
    founder = ann.open("liars-dice", 2)
    listing = bob.start("tables")
    assert listing.wait(timeout=30) == 0
    assert [line.rpartition(" ")[2] for line in listing.lines] == [founder.at]
