"""Modified programs for `demo --cheat`, in Liar's Dice."""

from protocol.engine.definition import DemoCheat
from protocol.games.liars_dice.player import LiarsDicePlayer


class FalseDicePlayer(LiarsDicePlayer):
    def roll_secret(self) -> bytes:
        return self.key("luckier-roll", self.referee.roll.step)


CHEATS = {
    "false-dice": DemoCheat(
        2,
        "At the showdown the cheat opened a different roll secret, to get different dice. Before "
        "the roll it had signed the hash of its real one, and the new secret does not give that "
        "hash. Both Entries carry its signature, so anyone can check this.",
        FalseDicePlayer,
    ),
    "withhold": DemoCheat(
        3,
        "The cheat never opened its dice. Silence proves nothing, since a flat battery looks the "
        "same, so it is not called a fault: after the grace period a quorum signed a block "
        "without it, and it lost its seat as absent.",
        silent_in="showdown",
    ),
}
