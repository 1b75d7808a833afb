"""Hosts in network namespaces, joined by a bridge that is in a namespace of its own.

Each namespace is nameless, and held by a process that ends when its input closes. So tests
cannot collide, and a killed test run leaves nothing behind.
"""

import contextlib
import functools
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from tests.harness.processes import NAMES, Processes, rule_options

_TOOLS = ("unshare", "nsenter", "ip", "nft", "tcpdump")


@functools.cache
def why_unavailable():
    """None if this user can build a LAN here."""
    if missing := [tool for tool in _TOOLS if not shutil.which(tool)]:
        return f"needs Linux with {', '.join(missing)}"
    script = (
        "ip link add name br0 type bridge && ip link add name a0 type veth peer name b0 "
        "&& nft add table bridge lan"
    )
    trial = subprocess.run(["unshare", "--net", "sh", "-c", script], capture_output=True, text=True)
    if trial.returncode:
        return f"cannot use network namespaces and nftables: {trial.stderr.strip()}"
    return None


class Namespace:
    def __init__(self):
        self._holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo ready; exec cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout.readline() == b"ready\n"
        self.pid = self._holder.pid
        self.prefix = ["nsenter", "--target", str(self.pid), "--net"]
        self.ip("link set lo up")

    def ip(self, *commands):
        self._feed(["ip", "-batch", "-"], commands)

    def filter(self, family, hook, *rules):
        """Replaces this namespace's nftables rules."""
        chain = f"chain rules {{ type filter hook {hook} priority 0;"
        self._feed(
            ["nft", "-f", "-"], ["flush ruleset", f"table {family} t {{", chain, *rules, "}\n}"]
        )

    def _feed(self, command, lines):
        subprocess.run(
            [*self.prefix, *command], input="\n".join(lines) + "\n", text=True, check=True
        )

    def close(self):
        self._holder.communicate()


class Host(Namespace):
    """One player's machine. Its programs bind every interface, as they do by default."""

    def __init__(self, lan, name, address):
        super().__init__()
        self.name = name
        self.address = address
        self.port = f"to{address.rpartition('.')[2]}"  # its cable's end at the bridge
        self._processes = lan.processes
        defaults = {"UNDERCUP_BIND": None, "UNDERCUP_NO_DISCOVERY": None}
        self._options = {"home": name, "prefix": self.prefix, "env": defaults}
        lan.switch.ip(
            f"link add name {self.port} type veth peer name eth0 netns {self.pid}",
            f"link set {self.port} master br0 up",
        )
        self.ip(f"address add {address}/24 dev eth0", "link set eth0 up")

    def move(self, address):
        self.ip(f"address del {self.address}/24 dev eth0", f"address add {address}/24 dev eth0")
        self.address = address

    def add_dead_end(self, name, address, *, up=True):
        """An interface whose cable leads nowhere."""
        self.ip(
            f"link add name {name} type veth peer name {name}-end",
            f"address add {address} dev {name}",
            *((f"link set {name}-end up", f"link set {name} up") if up else ()),
        )

    def block_inbound(self, *exceptions):
        """A usual desktop firewall."""
        accepted = ("iif lo", "ct state established,related", *exceptions)
        self.filter("inet", "input", *(f"{match} accept" for match in accepted), "drop")

    def _tcp_ports(self, state):
        rows = map(str.split, Path(f"/proc/{self.pid}/net/tcp").read_text().splitlines()[1:])
        return [int(row[1].partition(":")[2], 16) for row in rows if row[3] == state]

    def listening_ports(self):
        return self._tcp_ports("0A")

    def is_dialling(self):
        return bool(self._tcp_ports("02"))

    def start(self, *arguments, **options):
        return self._processes.start(*arguments, **self._options | options)

    def run(self, *arguments, status=0):
        return self._processes.run(*arguments, status=status, **self._options)

    def seat(self, *arguments, name=None, **options):
        return self._processes.seat(name or self.name, *arguments, **self._options | options)

    def open(self, game, seats, *rules, options=(), **how):
        """Returns once the table is open, with its `code` and `at` on the process."""
        founder = self.seat("open", game, "--seats", seats, *rule_options(*rules), *options, **how)
        lobby = founder.expect("lobby")
        founder.code, founder.at = lobby["code"], lobby["address"]
        return founder

    def resume(self, *arguments):
        return self._processes.resume(self.name, *arguments, **self._options)


class Lan(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.processes = Processes(folder)
        self.switch = self.enter_context(contextlib.closing(Namespace()))
        self.switch.ip("link add name br0 type bridge mcast_snooping 0", "link set br0 up")
        self.enter_context(self.processes)
        self._count = 0

    def host(self, name=None):
        self._count += 1
        host = Host(self, name or NAMES[self._count - 1], f"10.77.0.{self._count}")
        return self.enter_context(contextlib.closing(host))

    def hosts(self, count):
        return [self.host() for _ in range(count)]

    def table(self, hosts, game, *rules, each=(), **how):
        """The first host opens it, and the others join by its code alone."""
        founder = hosts[0].open(game, len(hosts), *rules, options=each, **how)
        return [founder, *(host.seat("join", founder.code, *each, **how) for host in hosts[1:])]

    def drop(self, *matches):
        """From now on the bridge drops these packets, and no others."""
        self.switch.filter("bridge", "forward", *(f"{match} counter drop" for match in matches))

    def dropped(self):
        """Packets, since the last call of `drop`."""
        rules = subprocess.check_output([*self.switch.prefix, "nft", "list", "ruleset"], text=True)
        return sum(map(int, re.findall(r"packets (\d+)", rules)))

    @contextlib.contextmanager
    def capture(self, path, *only):
        command = [
            "tcpdump",
            "-i",
            "br0",
            "-Z",
            "root",
            "--immediate-mode",
            "-B",
            "65536",
            "-w",
            path,
            *only,
        ]
        with subprocess.Popen([*self.switch.prefix, *command], stderr=subprocess.PIPE) as tcpdump:
            try:
                assert any(b"listening on" in line for line in tcpdump.stderr)
                yield
            finally:
                tcpdump.send_signal(signal.SIGINT)
                summary = tcpdump.stderr.read()
        assert b"\n0 packets dropped by kernel" in summary


def patched(statement):
    """The program, with one thing changed before it starts."""
    return (
        sys.executable,
        "-c",
        f"{statement}\nimport runpy; runpy.run_module('p2p', None, '__main__')",
    )


MULTICAST = "ip daddr 224.0.0.0/4"
MDNS = "udp dport 5353"
TEN_PERCENT = "numgen random mod 10 0"


def between(some, others):
    """Matches what passes between two groups of hosts, either way."""
    return [
        f'iifname "{source.port}" oifname "{target.port}"'
        for one in some
        for other in others
        for source, target in ((one, other), (other, one))
    ]
