"""The two steps of a joint roll, which the seating and the games share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from protocol.crypto import rolls
from protocol.crypto.sealing import Sealed
from protocol.encoding import Bytes32, Decoder, Wire, encode
from protocol.engine.referee import Player, Referee, decode_move, expect_width


class RollSeal(Wire, frozen=True):
    roll: Sealed  # its key is the roll secret; what it masks, if anything, is which dice are rolled
    share: Sealed

    @property
    def published(self) -> bytes:
        return self.roll.commitment


class Opening(Wire, frozen=True):
    key: Bytes32


_read_seal: Decoder[RollSeal] = Decoder(RollSeal)
_read_opening: Decoder[Opening] = Decoder(Opening)


def read_roll_seal(move: bytes) -> RollSeal:
    sealed = decode_move(_read_seal, move)
    check_roll_seal(sealed, 0)
    return sealed


def check_roll_seal(sealed: RollSeal, width: int) -> None:
    expect_width(sealed.roll, width)
    expect_width(sealed.share, 0)


def read_key(move: bytes) -> bytes:
    return decode_move(_read_opening, move).key


def seal_roll(player: Player[Any], which: bytes = b"") -> RollSeal:
    return RollSeal(player.seal("roll", which), player.seal("share"))


def open_key(player: Player[Any], purpose: str, step: int) -> bytes:
    return encode(Opening(player.key(purpose, step)))


@dataclass
class Roll:
    table: bytes
    step: int  # the one that sealed it
    seals: Mapping[int, RollSeal]
    shares: Mapping[int, bytes] = field(default_factory=dict)
    beacon: bytes = b""

    def check_share(self, referee: Referee, seat: int, share: bytes) -> bytes:
        referee.opened(self.seals[seat].share, share, "share", seat, self.step)
        return share

    def join(self, shares: Mapping[int, bytes]) -> None:
        self.shares = shares
        self.beacon = rolls.beacon(self.table, self.step, shares)

    def faces(self, referee: Referee, seat: int, roll_secret: bytes) -> Iterator[int]:
        return rolls.faces(roll_secret, self.beacon, referee.binding("roll", seat, self.step))
