"""The typed-move parser: any line is read or refused with a hint, and what is read is usable.

An input is one byte that picks the situation, and then the line.
"""

from p2p.frontend import Say, TurnAway
from p2p.kit.typed import Situation
from p2p.kit.typed.words import Unreadable
from p2p.ui.typed import parse
from protocol.encoding import encode
from protocol.errors import IllegalMove
from protocol.games import GAMES
from protocol.games.liars_dice.moves import Bid
from protocol.games.underground.moves import Pass, Reroll
from protocol.text import check_chat

NAMES = ("Ann", "Bob Lee", "李🎲", "José", "6", "reroll", "Bob", "x[/y]")
HAND = (1, 2, 2, 5, 6)
SITUATIONS = (
    Situation("liars-dice", NAMES, HAND),
    Situation("liars-dice", match_over=True),
    Situation("underground", NAMES, HAND, asked=("pass",)),
    Situation("underground", NAMES, HAND),
    Situation("underground"),
)
LINES = (
    "3 4|three fours|3x4|bid 3 4's|a pair of sixes|twenty-one ⚃|٣ ٤|Spot on!|liar|odds on 3 4|"
    "pass 2 2 5|pass all but the twos|pass nothing|keep 225|reroll 1 6, call empty cup|"
    "accuse ann|accuse #2 and reroll two fives|bob lee has no dice|say hello|kick josé|yes|?|"
    "propose dudo stake=24, wild ones|add easy bot|drop bot bob|sit out"
)


def seeds():
    return [
        bytes([at]) + line.encode() for at in range(len(SITUATIONS)) for line in LINES.split("|")
    ]


def check(data):
    situation = SITUATIONS[sum(data[:1]) % len(SITUATIONS)]
    try:
        typed = parse(data[1:].decode(errors="surrogateescape"), situation)
    except (Unreadable, IllegalMove) as refusal:
        assert str(refusal)
        return
    read_move = GAMES[situation.game].read_move
    match typed:
        case Bid():
            # An impossible bid is for the rules to refuse, but it must survive the way there.
            assert situation.game == "liars-dice" and read_move(encode(typed)) == typed
        case Pass() | Reroll():
            assert situation.game == "underground" and read_move(encode(typed)) == typed
            assert getattr(typed, "accused", None) in (None, *range(len(situation.names)))
        case Say(text):
            check_chat(text)
        case TurnAway(name):
            assert name in situation.names
        case _:
            assert typed is not None
