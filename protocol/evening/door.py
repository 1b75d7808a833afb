"""Whom a seat lets in, and to whom it keeps a link."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from protocol.errors import Malformed
from protocol.evening.attendance import Attendance
from protocol.evening.claims import Claim
from protocol.evening.facts import ANY_EVENING, Admission, Badge, is_authentic, signed
from protocol.evening.identity import Identity
from protocol.evening.pool import PastALimit, Pool
from protocol.evening.sync import Sync
from protocol.evening.vouching import Vouching
from protocol.limits import MAX_SEATS
from protocol.text import name_key

Objection: TypeAlias = Literal["name-taken", "full", "bad-keys", "turned-away"]

_LAST_WORDS_SECONDS = 3.0  # in which somebody who is barred can still learn of it


class Door:
    def __init__(
        self, identity: Identity | None, pool: Pool, who: Attendance, sync: Sync, vouching: Vouching
    ) -> None:
        self.links: tuple[bytes, ...] = ()  # of everyone who was let in, here or not
        self.dropped: set[bytes] = set()  # but for those who are barred
        self._identity = identity
        self._pool = pool
        self._who = who
        self._sync = sync
        self._vouching = vouching
        self._barred_at: dict[bytes, float] = {}

    def admit(self, badge: Badge, is_back: bool = False) -> Objection | None:
        """The caller has proved the code and its link key, and for a bot that it is ours.

        One who `is_back` was let in by a seat whose word has not reached us. It cannot choose
        another name now, so if its own has been taken meanwhile, it gets a number.
        """
        pool, who, identity = self._pool, self._who, self._identity
        if identity is None or not is_authentic(ANY_EVENING, badge):
            return "bad-keys"
        if badge.signer in pool.members:
            return "turned-away" if who.where.get(badge.signer) == "barred" else None
        # A bot's name was free when we chose it. If two were chosen at once, one gets a number.
        wanted = None if badge.owner else name_key(badge.name)
        namesakes = [key for key, name in pool.names.items() if name_key(name) == wanted]
        if not all(map(self._may_be_claimed, namesakes)):
            if not is_back:
                return "name-taken"
            namesakes = []
        if badge.link_key in (member.link_key for member in pool.members.values()):
            return "bad-keys"
        newcomers = len(pool.members) - len(who.where)
        if len(who.counted) + newcomers >= MAX_SEATS:
            return "full"
        try:
            self._sync.publish(signed(pool.id, Admission(identity.key, b"", badge), identity.pen))
            for old in namesakes[:1]:
                self._vouching.say(Claim(badge.signer, pool.heirs.get(old, old)), "present")
        except PastALimit:
            return "full"
        except Malformed:
            return "bad-keys"
        return None

    def _may_be_claimed(self, key: bytes) -> bool:
        """The name of a person who is not here may be theirs again, on a new machine."""
        is_absent = self._who.where.get(key) in ("missing", "away", "gone")
        is_asked_by_a_person = self._identity is not None and not self._identity.run_by
        return is_absent and is_asked_by_a_person and not self._pool.members[key].owner

    def review(self, players: Collection[bytes], now: float) -> None:
        """Those who are in our game keep their links until it is over."""
        self._barred_at = {
            key: self._barred_at.get(key, now)
            for key in self._who.those("barred")
            if key not in players
        }
        dropped = {key for key, at in self._barred_at.items() if now >= at + _LAST_WORDS_SECONDS}
        members = self._pool.members
        kept = (members[key].link_key for key in members if key not in dropped)
        own = self._identity.entrant.link_key if self._identity else None
        self.links = tuple(link for link in dict.fromkeys(kept) if link != own)
        self.dropped = {members[key].link_key for key in dropped}.difference(self.links)
