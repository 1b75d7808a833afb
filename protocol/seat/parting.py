"""When a seat may go: the others may have nobody else to get the last of the log from."""

from collections.abc import Collection

from protocol.log.replica import Replica

LINGER_SECONDS = 5.0


class Parting:
    def __init__(self, replica: Replica, now: float) -> None:
        self._since = now
        self._step = replica.position.step

    def is_over(self, replica: Replica, leavers: Collection[int], now: float) -> bool:
        """`leavers` usually go home, so their silence is soon believed."""
        relay = replica.relay
        patience = dict.fromkeys(leavers, 2 * replica.presence.gap)
        listening = {
            peer: report
            for peer, report in relay.reports.items()
            if now - report.when < patience.get(peer, LINGER_SECONDS)
        }
        # A member that we have no link to is left to the seats that have one.
        served = {signer for report in listening.values() for signer in report.status.hears}
        peers = ((replica.members - served) | listening.keys()) - {replica.me}
        is_level = replica.me is None or all(relay.is_level(peer, self._step) for peer in peers)
        return is_level or now >= self._since + LINGER_SECONDS
