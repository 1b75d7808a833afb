"""What an Entry holds in each step of Underground Movement. Hidden values have a fixed width."""

from typing import Annotated

from msgspec import Meta

from protocol.crypto.private import OVERHEAD
from protocol.crypto.sealing import Sealed
from protocol.dice import FACES, Dice
from protocol.encoding import Bytes32, Decoder, Wire
from protocol.engine.rolling import RollSeal
from protocol.errors import Deviation
from protocol.games.underground.moves import Reroll
from protocol.games.underground.rules import Call

KEY_BYTES = 32
COUNT_WIDTH = 1
DICE_WIDTH = len(FACES)
CALL_WIDTH = 2
CUP_BYTES = 2 * KEY_BYTES + OVERHEAD


class SealedPass(Wire, frozen=True):
    count: Sealed  # apart from the faces, so that it can be opened to an accuser alone
    faces: Sealed
    cup_key: Bytes32

    @property
    def published(self) -> bytes:
        return self.count.commitment


class CupMessage(Wire, frozen=True):
    """The keys to the count and the faces, for the player on the left."""

    message: Annotated[bytes, Meta(min_length=CUP_BYTES, max_length=CUP_BYTES)]


class WinClaim(Wire, frozen=True, tag=1):
    game_secret: Bytes32

    @property
    def published(self) -> bytes:
        return self.game_secret


class Show(Wire, frozen=True, tag=2):
    """A one-time private key, which lets the table read the message that was sent to it."""

    key: Bytes32

    @property
    def published(self) -> bytes:
        return self.key


class SealedReroll(Wire, frozen=True):
    roll: RollSeal
    call: Sealed

    @property
    def published(self) -> bytes:
        return self.roll.published


class OpenedReroll(Wire, frozen=True):
    share: Bytes32
    call_key: Bytes32
    answer_key: Bytes32 | None  # given with a `no-dice` call, and only then


class Denial(Wire, frozen=True):
    """The keys to the counts of every cup that the accused passed and received, in private."""

    message: bytes


read_pass: Decoder[SealedPass] = Decoder(SealedPass)
read_cup: Decoder[CupMessage] = Decoder(CupMessage)
read_claim: Decoder[WinClaim | Show] = Decoder(WinClaim | Show)
read_win: Decoder[WinClaim] = Decoder(WinClaim)
read_show: Decoder[Show] = Decoder(Show)
read_reroll: Decoder[SealedReroll] = Decoder(SealedReroll)
read_opened: Decoder[OpenedReroll] = Decoder(OpenedReroll)
read_denial: Decoder[Denial] = Decoder(Denial)


def denial_bytes(round_of_deal: int) -> int:
    """One key for each pass since the deal, and one for each cup before this round's."""
    return (2 * round_of_deal - 1) * KEY_BYTES + OVERHEAD


def pack_dice(dice: Dice) -> bytes:
    return bytes(dice.count(face) for face in FACES)


def unpack_dice(packed: bytes) -> Dice:
    return tuple(face for face, count in zip(FACES, packed, strict=True) for _ in range(count))


def pack_call(move: Reroll) -> bytes:
    return bytes(((None, "empty-cup", "no-dice").index(move.call), move.accused or 0))


def unpack_call(packed: bytes, caller: int, passer: int) -> Call | None:
    match tuple(packed):
        case (0, 0):
            return None
        case (1, 0):
            return Call("empty-cup", caller, passer)
        case (2, accused):
            return Call("no-dice", caller, accused)
    raise Deviation("illegal-move", "opened a call that the game does not have")
