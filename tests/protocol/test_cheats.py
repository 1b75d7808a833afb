"""Each cheat of the demo is caught as what it is, and nobody else is blamed."""

import pytest

from protocol.games.underground.events import PassPrompt
from protocol.games.underground.moves import Pass, Reroll
from protocol.seat.cheats import CHEATS
from tests.harness.room import Room
from tests.protocol.scripts import faults


@pytest.mark.parametrize("seats", [0, 5])
@pytest.mark.parametrize(
    ("kind", "game"), [(kind, game) for kind, cheat in CHEATS.items() for game in cheat.games]
)
def test_the_cheat_is_caught(kind, game, seats):
    rules = {"two_seats": "on", "rounds": 2} if game == "underground" else {"dice": 1}
    seats = seats or CHEATS[kind].fewest_seats
    room = Room(game, seats, nodes={1: CHEATS[kind].node}, grace=2, **rules)
    accuser, cheat = room.peers[0], room.peers[1]

    def staged(peer, prompt):
        if isinstance(prompt, PassPrompt):
            return Pass(prompt.dice if peer is cheat and prompt.round == 2 else ())
        accuses = kind == "deny-guilt" and peer is accuser and prompt.round == 2
        return Reroll((), "no-dice", cheat.seat) if accuses else Reroll(())

    room.autoplay(staged if game == "underground" else None)
    room.finish()
    verdict = room.audit(accuser)
    if kind == "withhold":
        assert (verdict.verdict, verdict.absent) == ("clean", (cheat.seat,))
    else:
        assert (faults(verdict), verdict.absent) == ({(cheat.seat, kind)}, ())
    assert accuser.node.ending.expelled == (set() if kind == "withhold" else {cheat.signer})
