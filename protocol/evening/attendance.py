"""Our own coming and going, and the knocks of others."""

from contextlib import suppress

from protocol.encoding import encode
from protocol.errors import Malformed
from protocol.evening import messages
from protocol.evening.identity import Identity
from protocol.evening.log import EveningLog
from protocol.evening.messages import Knock, read_knock
from protocol.evening.people import Objection
from protocol.evening.wishes import Wishes
from protocol.limits import MAX_SEATS
from protocol.log.signing import UNSIGNED
from protocol.seat.parting import Parting


class Attendance:
    def __init__(self, log: EveningLog, identity: Identity | None, wishes: Wishes | None) -> None:
        self.is_new = bool(identity) and log.me is None  # a guest, yet to be let in
        self.has_caught_up = log.me is not None  # or else the log is not news, but history
        self.refusal: Objection | None = None
        self._log = log
        self._evening = log.evening
        self._identity = identity
        self._wishes = wishes
        self._parting: Parting | None = None

    def take_knock(self, key: bytes, packet: bytes) -> None:
        if self._wishes and self._log.is_member and len(self._wishes.knocks) < MAX_SEATS:
            with suppress(Malformed):
                knock = read_knock(packet)
                if knock.entrant.link_key == key and self._evening.admits(knock):
                    self._wishes.knocks[key] = knock

    def leave(self, for_good: bool) -> None:
        """Takes us out of the quorum. Stay until `has_left`, or the others must wait us out."""
        if self._wishes and not (self._wishes.leave and self._wishes.leave.for_good):
            self._wishes.leave, self._log.replica.ended = messages.Leave(for_good), True
            self._log.replica.next_beat = 0.0

    def has_left(self, now: float) -> bool:
        log, replica, people = self._log, self._log.replica, self._evening.people
        if self._wishes is None or self._wishes.leave is None:
            return False
        if log.is_paused(now):
            return True
        reports = replica.relay.reports
        staying = [
            signer
            for signer in replica.members.intersection(log.heard(now))
            if log.me not in (people.signers[signer], people.owner(people.signers[signer].entrant))
            and not (signer in reports and reports[signer].status.ended)
        ]
        if log.is_member or (self._wishes.unsupplied() and not self.refusal):
            self._parting = None
            return not staying
        self._parting = self._parting or Parting(replica, now)
        gone = set(range(MAX_SEATS)) - replica.members
        is_level = log.is_level(now) or not staying
        return is_level and self._parting.is_over(replica, gone, now)

    def knock(self, now: float) -> bytes | None:
        """What to send to everyone, if we want to be let in."""
        wishes, log = self._wishes, self._log
        if not (wishes and self._identity and log.key) or log.is_member:
            return None
        entrant = self._identity.entrant
        objection = self._evening.people.objection(entrant)
        if objection == "turned-away" or log.is_level(now):
            self.refusal = objection
        if objection or not log.is_level(now) or (wishes.leave and not wishes.unsupplied()):
            return None
        knock = Knock(entrant, self._evening.position.step, UNSIGNED)
        knock = Knock(entrant, knock.step, log.key.sign(knock.signed_bytes(self._evening.id)))
        return encode(knock)
