"""What travels beside the log: notices, wills, secrets and chat, by author and in order."""

from collections.abc import Iterator, Sequence

from protocol.log.messages import (
    BoardItem,
    ChatLine,
    FaultProof,
    Notice,
    Secret,
    Statement,
    Will,
)

SHELVES = (FaultProof, Statement, Will, Secret, ChatLine)  # a Statement here is a resignation


class Board:
    """Holds one item of a kind for each signer, or for chat a numbered run of them."""

    def __init__(self, signers: int) -> None:
        self._signers = signers
        self._shelves: list[list[bytes]] = [[] for _ in range(len(SHELVES) * signers)]
        self.counts = (0,) * len(self._shelves)
        self.notices: dict[int, Notice] = {}

    def _shelf(self, kind: type[BoardItem], signer: int) -> list[bytes]:
        return self._shelves[SHELVES.index(kind) * self._signers + signer]

    def count(self, kind: type[BoardItem], signer: int) -> int:
        return len(self._shelf(kind, signer))

    def is_proven(self, signer: int) -> bool:
        return isinstance(self.notices.get(signer), FaultProof)

    def is_next(self, item: BoardItem) -> bool:
        number = item.number if isinstance(item, ChatLine) else 0
        fits = item.signer < self._signers
        return fits and self.count(type(item), item.signer) == number

    def post(self, item: BoardItem, data: bytes) -> None:
        self._shelf(type(item), item.signer).append(data)
        self.counts = tuple(map(len, self._shelves))
        if isinstance(item, FaultProof):
            self.notices[item.signer] = item
        elif isinstance(item, Statement):
            self.notices.setdefault(item.signer, item)

    def lacking(self, counts: Sequence[int]) -> Iterator[bytes]:
        """What a peer with these counts has not got."""
        if counts != self.counts:
            for shelf, count in zip(self._shelves, counts, strict=False):
                yield from shelf[count:]
