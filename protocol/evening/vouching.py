"""One seat's part in saying that a newcomer is a friend on a new machine."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from protocol.errors import IllegalMove, Malformed
from protocol.evening.attendance import Attendance
from protocol.evening.claims import Claim
from protocol.evening.events import Strangers
from protocol.evening.facts import Fact, Stance, Vouch, signed
from protocol.evening.identity import Identity
from protocol.evening.pool import Pool
from protocol.evening.storage import Outbox
from protocol.provenance import MAX_PRESENT
from protocol.text import place_of_name


class Vouching:
    def __init__(
        self,
        identity: Identity | None,
        pool: Pool,
        who: Attendance,
        outbox: Outbox,
        publish: Callable[[Fact], None],
    ) -> None:
        """`publish` raises `Malformed` if the pool refuses a fact."""
        self.has_no_past = False  # our books are empty, as those of a new machine are
        self._identity = identity
        self._pool = pool
        self._claims = pool.claims
        self._who = who
        self._outbox = outbox
        self._publish = publish
        self._me = identity.key if identity and not identity.run_by else None
        self._namesakes: dict[bytes, Sequence[bytes]] = {}
        self._seen = set(pool.claims)
        self._asked = Strangers(())

    def say(self, claim: Claim, stance: Stance) -> None:
        assert self._identity
        if self._identity.key not in self._claims.saying(claim, stance):
            present = tuple(sorted(self._who.people_here))[:MAX_PRESENT]
            vouch = Vouch(self._identity.key, b"", claim.seat, claim.was, stance, present)
            self._publish(signed(self._pool.id, vouch, self._identity.pen))

    def know_another(self, seat: bytes, keys: Sequence[bytes], is_news: bool) -> None:
        """Our books have this seat's name for somebody with those lasting `keys`."""
        self._namesakes[seat] = keys
        is_raised = any(Claim(seat, key) in self._claims.vouches for key in keys)
        if is_news and self._me and not (is_raised or self._of_tonight(seat)):
            with suppress(Malformed):
                self.say(Claim(seat, keys[0]), "present")

    def _of_tonight(self, seat: bytes) -> list[Claim]:
        return [each for each in self._claims if each.seat == seat and self._pool.is_rivalry(each)]

    def _to_vote_on(self, seat: bytes) -> list[Claim]:
        """Another's word for the old key is taken only if we know of none, and hear of no other."""
        raised = [each for each in self._claims if each.seat == seat]
        known = [Claim(seat, key) for key in self._namesakes.get(seat, ())]
        ours = self._of_tonight(seat) or [each for each in known if each in raised] or known[:1]
        return ours or raised * (len(raised) == 1)

    def vouch(self, name: str) -> None:
        pool, name = self._pool, name.strip()
        people = [key for key in self._who.people if self._to_vote_on(key)] + self._who.people
        # One who waits is shown with a number, and is vouched for by the name that they asked for.
        names = [each for key in people for each in (pool.names[key], pool.members[key].name)]
        if (place := place_of_name(names, name)) is None:
            raise IllegalMove(f"no person called {name!r:.40} is at the table")
        seat = people[place // 2]
        if self._me is None:
            raise IllegalMove("only people can vouch for somebody")
        if not (claims := self._to_vote_on(seat)):
            raise IllegalMove(f"{pool.names[seat]} needs no vouching: you know of no other key")
        if any(map(self._claims.is_refused, claims)):
            raise IllegalMove(f"the old key has refused, so {pool.names[seat]} is somebody else")
        for claim in claims:
            self.say(claim, "yes")

    def review(self, is_news: bool) -> None:
        """A claim that was raised before we came is left to those who were there."""
        for claim in self._claims if self._me else ():
            with suppress(Malformed):
                if claim.seat == self._me:
                    if self._goes_without_saying(claim):
                        self.say(claim, "yes")
                elif self._me in self._claims.holders(claim):
                    if self._who.where.get(claim.seat) == "here":  # nobody sits in two places
                        self.say(claim, "no")
                elif is_news and claim not in self._seen and self._is_left_out(claim):
                    self.say(claim, "present")
            self._seen.add(claim)

    def _goes_without_saying(self, claim: Claim) -> bool:
        """That we ask for it. Anyone who has played, tonight or before, must say so themselves."""
        pool, keys = self._pool, self._claims.lasting_keys
        if claim.was not in pool.members:
            return self.has_no_past
        is_ours = not keys.get(claim.seat, set()).isdisjoint(keys.get(claim.was, ()))
        is_a_newcomer = pool.is_rivalry(claim) and not pool.has_been_dealt(claim.seat)
        return is_a_newcomer and (self.has_no_past or is_ours)

    def _is_left_out(self, claim: Claim) -> bool:
        return self._me not in self._claims.voters(claim)

    def tell(self) -> list[str]:
        """Shows whom we could vouch for, and returns the lines that hold now."""
        claims, names = self._claims, self._pool.names
        live = [each for each in claims if each.seat in self._who.counted]
        asked = (
            names[each.seat]
            for each in live
            if self._me not in (None, *claims.saying(each, "yes"))
            and (each.seat != self._me or claims.saying(each, "yes"))
            and not (claims.stands(each) or claims.is_refused(each))
        )
        if (strangers := Strangers(tuple(dict.fromkeys(asked)))) != self._asked:
            self._asked = strangers
            self._outbox.show(strangers)
        return [line for claim in live for line in self._lines(claim)]

    def _lines(self, claim: Claim) -> Iterator[str]:
        pool, claims = self._pool, self._claims
        name, shown = pool.members[claim.seat].name, pool.names[claim.seat]
        if claims.is_refused(claim):
            yield f"The old key of {name} has refused, so {shown} is somebody else."
        elif claims.stands(claim):
            yield f"{shown} is the same person on a new machine, with the same scores and debts."
        else:
            how = f"most of the others say that it is the same person: vouch {name}"
            if claim.seat in pool.awaiting_a_vouch:
                yield f"A guest with another key asks for {name}'s place, and waits until {how}"
            else:
                yield f"{name} has come with another key. The books keep two apart unless {how}"
            agreed = claims.saying(claim, "yes")
            for voter in sorted(agreed - {claim.seat}):
                yield f"{pool.names[voter]} vouches for {name}."
            if agreed and claim.seat not in agreed:
                yield f"It also takes {shown}'s own word: vouch {name}"
