"""What an Entry holds in a turn of Liar's Dice."""

from protocol.crypto.sealing import Sealed
from protocol.encoding import Decoder, Wire, encode
from protocol.engine.referee import Move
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


CALL_BLUFF = encode(CallBluff())
read_turn: Decoder[SealedMove | Quote] = Decoder(SealedMove | Quote)

_BLUFF, _SPOT_ON = bytes((2, 0, 0)), bytes((3, 0, 0))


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
