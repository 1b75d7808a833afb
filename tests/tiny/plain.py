from p2p.kit.interface import GamePlain
from p2p.kit.typed.words import Unreadable, amount, split, without_opening
from tests.tiny.definition import Take

_HELP = "Type take and a number."


def _read(line, situation):
    if (count := amount(without_opening(split(line), "take"))) is None:
        raise Unreadable(_HELP)
    return Take(count)


PLAIN = GamePlain(help=lambda view: [_HELP], question=lambda prompt, view: _HELP, read=_read)
