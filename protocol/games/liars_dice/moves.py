"""The moves of Liar's Dice."""

from protocol.engine.referee import Move


class Bid(Move, frozen=True, tag="bid"):
    amount: int
    face: int

    def __str__(self) -> str:
        return f"{self.amount}×{self.face}"


class Bluff(Move, frozen=True, tag="bluff"):
    pass


class SpotOn(Move, frozen=True, tag="spot-on"):
    pass
