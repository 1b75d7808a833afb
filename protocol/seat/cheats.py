"""Modified programs for `demo --cheat`, each breaking one rule so that it can be seen caught."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from protocol.crypto.sealing import seal
from protocol.encoding import encode
from protocol.engine.definition import DemoCheat
from protocol.engine.referee import Player
from protocol.engine.rolling import seal_roll
from protocol.errors import Deviation
from protocol.games import GAMES
from protocol.log.messages import Body
from protocol.seat.node import Node

_SPARE_SHARE = bytes(32)


def modified_node(cheat: DemoCheat) -> type[Node]:
    class Modified(Node):
        def player_type(self) -> type[Player[Any]]:
            return cheat.player if cheat.player and self.game.seating else super().player_type()

        def post(self, body: Body, now: float) -> bool:
            if cheat.silent_in and self.signer is not None:  # its own call may start that phase
                self.preview(self.signer, body.move, now)
            return self.game.referee.phase != cheat.silent_in and super().post(body, now)

    return Modified


class DoubleSigningNode(Node):
    """Seals a spare share for the first roll too, and shows that one to a single peer."""

    def post(self, body: Body, now: float) -> bool:
        referee, player, pen = self.game.referee, self._player, self.replica.pen
        assert player and pen
        if referee.phase == "roll-seal":
            binding = referee.binding("share", player.seat, referee.step)
            spare = replace(seal_roll(player), share=seal(_SPARE_SHARE, binding))
            twin = self.game.position.post(pen, encode(replace(body, move=encode(spare))))
            self.replica.relay.send([min(self.replica.members - {pen.signer})], encode(twin))
        elif referee.phase == "roll-open" and body.move:
            # It opens whichever share the table took, so that signing twice is its only fault.
            with suppress(Deviation):
                spare_opening = body.move.replace(
                    player.key("share", referee.step - 1), _SPARE_SHARE
                )
                referee.read(player.seat, spare_opening, self.game.open_entry)
                body = replace(body, move=spare_opening)
        return super().post(body, now)


@dataclass(frozen=True)
class CheatingNode:
    games: tuple[str, ...]
    node: type[Node]
    fewest_seats: int
    explanation: str


def _of_every_game() -> dict[str, CheatingNode]:
    cheats = {}
    for game in GAMES.values():
        for kind, cheat in game.cheats.items():
            games = tuple(each.name for each in GAMES.values() if kind in each.cheats)
            cheats[kind] = CheatingNode(
                games, modified_node(cheat), cheat.fewest_seats, cheat.explanation
            )
    return cheats


CHEATS = _of_every_game() | {
    "double-sign": CheatingNode(
        tuple(GAMES),
        DoubleSigningNode,
        3,
        "The cheat signed two different Entries for one step, and told its peers different "
        "things. Peers pass on what they hear, so the two met. An honest program signs one Entry "
        "for a step, ever: the pair of signatures is the whole proof.",
    ),
}
