"""A log counts its peers by number, and the network by link key."""

from collections.abc import Iterable, Iterator
from itertools import count

from protocol.limits import MAX_SEATS

_MOST_ONLOOKERS = 64


class Numbering:
    """Signers have their own numbers. Anyone else gets one from 16 up."""

    def __init__(self, signers: Iterable[bytes]) -> None:
        self.signers = list(signers)
        self._onlookers: dict[bytes, int] = {}
        self._unused = count(MAX_SEATS)

    def number(self, key: bytes) -> int:
        if key in self.signers:
            return self.signers.index(key)
        # The one that was used longest ago comes first, and is the one to be forgotten.
        number = self._onlookers[key] = self._onlookers.pop(key, 0) or next(self._unused)
        if len(self._onlookers) > _MOST_ONLOOKERS:
            del self._onlookers[next(iter(self._onlookers))]
        return number

    def addressed(self, packets: Iterable[tuple[int, bytes]]) -> Iterator[tuple[bytes, bytes]]:
        for number, packet in packets:
            if number < len(self.signers):
                yield self.signers[number], packet
            else:
                yield from ((key, packet) for key, n in self._onlookers.items() if n == number)
