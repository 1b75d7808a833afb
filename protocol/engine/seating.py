"""The first joint roll, which gives the seating, the first opener and the fingerprint.

There are no seats yet, so here a seat's number is its signer number.
"""

from typing import NamedTuple

from protocol.crypto import rolls
from protocol.encoding import encode
from protocol.engine.referee import Move, OpenEntry, Played, Player, Referee
from protocol.engine.rolling import Roll, RollSeal, open_key, read_key, read_roll_seal, seal_roll
from protocol.log.messages import Entry
from protocol.words import WORDS


class Seating(NamedTuple):
    signers: tuple[int, ...]  # by seat
    opener: int
    fingerprint: str


def draw_seating(beacon: bytes, seats: int) -> Seating:
    stream = rolls.byte_stream("seating", beacon)
    signers = rolls.shuffled(seats, stream)
    opener = rolls.draw_below(seats, stream)
    return Seating(signers, opener, " ".join(WORDS[next(stream)] for _ in range(4)))


class SeatingReferee(Referee):
    def __init__(self, table: bytes, seats: int) -> None:
        super().__init__(table, seats, 0, "seating-seal")
        self.roll = Roll(table, 0, {})
        self.seating: Seating | None = None

    @property
    def sealing(self) -> bool:
        return self.phase == "seating-seal"

    def read(self, seat: int, move: bytes, open_entry: OpenEntry) -> RollSeal | bytes:
        if self.sealing:
            return read_roll_seal(move)
        return self.roll.check_share(self, seat, read_key(move))

    def play(self, played: Played) -> None:
        if not self.sealing or not self.players:
            self.roll.join({} if self.sealing else played.moves)
            self.seating = draw_seating(self.roll.beacon, self.seats)
        elif not played.regrouped:
            self.roll = Roll(self.table, self.step, played.moves)
            self.phase = "seating-open"

    def end_if_deserted(self) -> None:
        """Even a last player needs a seat to win from, so the game decides this."""


class SeatingPlayer(Player[SeatingReferee]):
    def move(self, choice: Move | None, urging: Entry | None) -> bytes:
        if self.referee.sealing:
            return encode(seal_roll(self))
        return open_key(self, "share", self.referee.roll.step)
