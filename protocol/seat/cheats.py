"""Modified programs for `demo --cheat`, each breaking one rule so that it can be seen caught."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from protocol.crypto.sealing import seal
from protocol.encoding import encode
from protocol.errors import Deviation
from protocol.games.liars_dice.player import LiarsDicePlayer
from protocol.games.referee import NOTHING, Player
from protocol.games.rolling import Opening, open_key, seal_roll
from protocol.games.underground.player import UndergroundPlayer
from protocol.games.underground.steps import WinClaim
from protocol.log.messages import Body, Entry
from protocol.rules.house import GAMES, LIARS_DICE, UNDERGROUND
from protocol.rules.moves import FACES, Dice, Move
from protocol.rules.underground import PASS_LIMIT
from protocol.seat.node import Node

_SPARE_SHARE = bytes(32)


class FalseDicePlayer(LiarsDicePlayer):
    def move(self, choice: Move | None, urging: Entry | None) -> bytes | None:
        if self.referee.phase == "showdown":
            return open_key(self, "luckier-roll", self.referee.roll.step)
        return super().move(choice, urging)


class ForgingPlayer(UndergroundPlayer):
    """The replay of its hand stops at the forgery, so it plays on with the dice that it had."""

    def seal_pass(self, dice: Dice) -> bytes:
        if self.referee.round == 1:
            dice = (min(FACES, key=self.hand.dice.count),) * PASS_LIMIT
        return super().seal_pass(dice)

    def _has_empty_cup(self) -> bool:
        return False

    def answer(self) -> bytes:
        return NOTHING


class FalseWinPlayer(UndergroundPlayer):
    def claim(self) -> bytes:
        return encode(WinClaim(self.secret))


class DenyingPlayer(UndergroundPlayer):
    def answer(self) -> bytes:
        return self.deny()


def playing_as(cheat: type[Player[Any]]) -> type[Node]:
    """A node that puts `cheat` in the place of the honest player that it extends."""

    class Impostor(Node):
        def player_type(self) -> type[Player[Any]]:
            honest = super().player_type()
            return cheat if issubclass(cheat, honest) else honest

    return Impostor


class WithholdingNode(Node):
    def post(self, body: Body, now: float) -> bool:
        return self.game.referee.phase != "showdown" and super().post(body, now)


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
        elif referee.phase == "roll-open":
            # It opens whichever share the table took, so that signing twice is its only fault.
            with suppress(Deviation):
                spare_opening = encode(Opening(_SPARE_SHARE))
                referee.read(player.seat, spare_opening, self.game.open_entry)
                body = replace(body, move=spare_opening)
        return super().post(body, now)


@dataclass(frozen=True)
class Cheat:
    games: tuple[str, ...]
    node: type[Node]
    fewest_seats: int  # with fewer, the rest are no quorum and the table would pause
    explanation: str


CHEATS = {
    "false-dice": Cheat(
        (LIARS_DICE,),
        playing_as(FalseDicePlayer),
        2,
        "At the showdown the cheat opened a different roll secret, to get different dice. Before "
        "the roll it had signed the hash of its real one, and the new secret does not give that "
        "hash. Both Entries carry its signature, so anyone can check this.",
    ),
    "withhold": Cheat(
        (LIARS_DICE,),
        WithholdingNode,
        3,
        "The cheat never opened its dice. Silence proves nothing, since a flat battery looks the "
        "same, so it is not called a fault: after the grace period a quorum signed a block "
        "without it, and it lost its seat as absent.",
    ),
    "double-sign": Cheat(
        GAMES,
        DoubleSigningNode,
        3,
        "The cheat signed two different Entries for one step, and told its peers different "
        "things. Peers pass on what they hear, so the two met. An honest program signs one Entry "
        "for a step, ever: the pair of signatures is the whole proof.",
    ),
    "forge-cup": Cheat(
        (UNDERGROUND,),
        playing_as(ForgingPlayer),
        2,
        "The cheat passed dice that it did not hold. Nobody could see that during play. "
        "Afterwards every game secret was published and every hand replayed, and the cheat's own "
        "secret shows its signed cup holding dice that it never had. The game does not count.",
    ),
    "false-win": Cheat(
        (UNDERGROUND,),
        playing_as(FalseWinPlayer),
        2,
        "The cheat claimed a win. A claim must publish the claimant's game secret, from which "
        "every peer replayed that hand at once and found no win. The signed claim is the "
        "evidence, and the others played on.",
    ),
    "deny-guilt": Cheat(
        (UNDERGROUND,),
        playing_as(DenyingPlayer),
        2,
        "The cheat passed all its dice, which the game allows, but when accused it sent its "
        "accuser a proof of innocence that did not add up. The accuser published its one-time "
        "key, so that everyone could read the cheat's signed answer and do the same sum.",
    ),
}
