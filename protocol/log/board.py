"""What travels beside the log: notices, wills, secrets and chat, by author and in order."""

from collections.abc import Iterator, Sequence

from protocol.log.messages import (
    BoardItem,
    ChatLine,
    FaultProof,
    Memo,
    Notice,
    Secret,
    Statement,
    Will,
)

SHELVES = (FaultProof, Statement, Will, Secret, ChatLine)  # a Statement here is a resignation


class Board:
    """Holds one item of a kind for each signer, or for chat and memos a numbered run of them."""

    def __init__(self, signers: int, kinds: Sequence[type[BoardItem]] = SHELVES) -> None:
        self._kinds = kinds
        self._signers = signers
        self._shelves: list[list[bytes]] = [[] for _ in range(len(kinds) * signers)]
        self.counts = (0,) * len(self._shelves)
        self.notices: dict[int, Notice] = {}

    def _shelf(self, kind: type[BoardItem], signer: int) -> list[bytes]:
        return self._shelves[self._kinds.index(kind) * self._signers + signer]

    def count(self, kind: type[BoardItem], signer: int) -> int:
        return len(self._shelf(kind, signer))

    def is_proven(self, signer: int) -> bool:
        return isinstance(self.notices.get(signer), FaultProof)

    def is_next(self, item: BoardItem) -> bool:
        number = item.number if isinstance(item, ChatLine | Memo) else 0
        fits = item.signer < self._signers and type(item) in self._kinds
        return fits and self.count(type(item), item.signer) == number

    def post(self, item: BoardItem, data: bytes) -> None:
        self._shelf(type(item), item.signer).append(data)
        self.counts = tuple(map(len, self._shelves))
        if isinstance(item, FaultProof):
            self.notices[item.signer] = item
        elif isinstance(item, Statement):
            self.notices.setdefault(item.signer, item)

    def clear(self, signer: int) -> None:
        for kind in self._kinds:
            self._shelf(kind, signer).clear()
        self.notices.pop(signer, None)
        self.counts = tuple(map(len, self._shelves))

    def lacking(self, counts: Sequence[int]) -> Iterator[bytes]:
        """What a peer with these counts has not got."""
        if counts != self.counts:
            for shelf, count in zip(self._shelves, counts, strict=False):
                yield from shelf[count:]
