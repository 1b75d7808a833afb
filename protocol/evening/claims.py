"""Who is the same person under a new key, as a function of the vouches and cards alone."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from protocol.evening import limits
from protocol.evening.facts import Vouch


def is_most(some: Collection[bytes], everyone: Collection[bytes]) -> bool:
    return 2 * len(set(some).intersection(everyone)) > len(everyone)


class Claim(NamedTuple):
    """That a seat is the person who had another key: a seat's of this evening, or a lasting one."""

    seat: bytes
    was: bytes


class Claims:
    def __init__(self) -> None:
        self.vouches: dict[Claim, list[Vouch]] = {}
        # By seat. Only a cheat has two, and all of them count, so that order does not matter.
        self.lasting_keys: defaultdict[bytes, set[bytes]] = defaultdict(set)

    def __iter__(self) -> Iterator[Claim]:
        return iter(sorted(self.vouches))

    def add(self, vouch: Vouch) -> None:
        self.vouches.setdefault(Claim(vouch.seat, vouch.was), []).append(vouch)

    def holders(self, claim: Claim) -> set[bytes]:
        """The old key, and the other seats that it stands behind."""
        seats = (seat for seat, keys in self.lasting_keys.items() if claim.was in keys)
        return {claim.was, *seats} - {claim.seat}

    def _counted(self, claim: Claim) -> list[Vouch]:
        """Past a limit, seats hold whichever vouches came first, and so none of those may count."""
        vouches = self.vouches.get(claim, [])
        given = Counter(each.signer for each in vouches)
        return [each for each in vouches if given[each.signer] <= limits.MAX_VOUCHES]

    def saying(self, claim: Claim, stance: str) -> set[bytes]:
        return {each.signer for each in self._counted(claim) if each.stance == stance}

    def voters(self, claim: Claim) -> set[bytes]:
        """Whoever any vouch lists, so that no one signer can shrink the table to its friends."""
        listed = ((each.signer, *each.present) for each in self._counted(claim))
        return set[bytes]().union(*listed) - {claim.seat, *self.holders(claim)}

    def is_refused(self, claim: Claim) -> bool:
        has_objector = not self.saying(claim, "no").isdisjoint({claim.seat, *self.holders(claim)})
        return has_objector or len(self.vouches) > limits.MAX_CLAIMS

    def stands(self, claim: Claim) -> bool:
        old, new = (self.lasting_keys.get(key, set()) for key in (claim.was, claim.seat))
        is_agreed = is_most(self.saying(claim, "yes"), self.voters(claim))
        # Or others could hang somebody else's debts on a seat.
        is_asked_for = claim.seat in self.saying(claim, "yes")
        return is_asked_for and (is_agreed or bool(old & new)) and not self.is_refused(claim)

    def heirs(self, claims: Iterable[Claim]) -> dict[bytes, bytes]:
        """By those `claims`: for each seat whose person has a later one, the latest."""
        heirs: dict[bytes, bytes] = {}
        for claim in filter(self.stands, claims):
            old, new = heirs.get(claim.was, claim.was), heirs.get(claim.seat, claim.seat)
            if old != new:
                heirs = {key: new if heir == old else heir for key, heir in heirs.items()}
                heirs[old] = new
        return heirs
