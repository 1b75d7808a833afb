"""What an Entry holds in the steps of Liar's Dice."""

from typing import Annotated

from msgspec import Meta

from protocol.crypto.sealing import Sealed
from protocol.encoding import Bytes32, Decoder, Wire, encode
from protocol.engine.referee import Move
from protocol.engine.rolling import RollSeal
from protocol.errors import Deviation
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.log.messages import Entry

MOVE_WIDTH = 3


class SealedMove(Wire, frozen=True, tag=1):
    """Sealed, so that nobody can see the raise and then call the old bid "at the same time"."""

    sealed: Sealed


class Quote(Wire, frozen=True, tag=2):
    """The seat on turn yields to this call."""

    entry: Entry


class CallBluff(Wire, frozen=True, tag=3):
    pass


class ClearMove(Wire, frozen=True, tag=4):
    """From version 2, where nobody else may call."""

    packed: Annotated[bytes, Meta(min_length=MOVE_WIDTH, max_length=MOVE_WIDTH)]


class Following(Wire, frozen=True):
    """From version 2: the key to the sealed move, and this seat's part in what follows it."""

    key: Bytes32
    then: bytes


class Dealing(Wire, frozen=True):
    """From version 2: opens a share of this roll, and seals the next."""

    share: Bytes32
    seal: RollSeal


class Showing(Wire, frozen=True):
    """From version 2: opens this round's dice and a share of the next, and seals the one after."""

    roll_secret: Bytes32
    share: Bytes32
    seal: RollSeal


CALL_BLUFF = encode(CallBluff())
read_turn: Decoder[SealedMove | Quote] = Decoder(SealedMove | Quote)
read_sealed: Decoder[SealedMove] = Decoder(SealedMove)
read_clear: Decoder[ClearMove] = Decoder(ClearMove)
read_following: Decoder[Following] = Decoder(Following)
read_dealing: Decoder[Dealing] = Decoder(Dealing)
read_showing: Decoder[Showing] = Decoder(Showing)

_BLUFF, _SPOT_ON = bytes((2, 0, 0)), bytes((3, 0, 0))


def following(key: bytes | None, move: bytes) -> bytes:
    """`move`, with the key of the move that it follows if no block holds that yet."""
    return encode(Following(key, move)) if key else move


def pack_move(move: Move) -> bytes:
    if isinstance(move, Bid):
        return bytes((1, move.amount, move.face))
    return _BLUFF if isinstance(move, Bluff) else _SPOT_ON


def unpack_move(packed: bytes) -> Bid | Bluff | SpotOn:
    if packed[0] == 1:
        return Bid(packed[1], packed[2])
    if packed in (_BLUFF, _SPOT_ON):
        return Bluff() if packed == _BLUFF else SpotOn()
    raise Deviation("illegal-move", "opened a move that is neither a bid nor a call")
