"""Modified programs for `demo --cheat`, in Underground Movement."""

from protocol.dice import FACES, Dice
from protocol.encoding import encode
from protocol.engine.definition import DemoCheat
from protocol.engine.referee import NOTHING
from protocol.games.underground.player import UndergroundPlayer
from protocol.games.underground.rules import PASS_LIMIT
from protocol.games.underground.steps import WinClaim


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


CHEATS = {
    "forge-cup": DemoCheat(
        2,
        "The cheat passed dice that it did not hold. Nobody could see that during play. "
        "Afterwards every game secret was published and every hand replayed, and the cheat's own "
        "secret shows its signed cup holding dice that it never had. The game does not count.",
        ForgingPlayer,
    ),
    "false-win": DemoCheat(
        2,
        "The cheat claimed a win. A claim must publish the claimant's game secret, from which "
        "every peer replayed that hand at once and found no win. The signed claim is the "
        "evidence. The others were dealt new dice, and played on.",
        FalseWinPlayer,
    ),
    "deny-guilt": DemoCheat(
        2,
        "The cheat passed all its dice, which the game allows, but when accused it sent its "
        "accuser a proof of innocence that did not add up. The accuser published its one-time "
        "key, so that everyone could read the cheat's signed answer and do the same sum.",
        DenyingPlayer,
    ),
}
