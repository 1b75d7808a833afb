"""Modified programs for `demo --cheat`, in Liar's Dice."""

from protocol.engine.definition import DemoCheat
from protocol.engine.referee import Move
from protocol.engine.rolling import open_key
from protocol.games.liars_dice.player import LiarsDicePlayer
from protocol.log.messages import Entry


class FalseDicePlayer(LiarsDicePlayer):
    def move(self, choice: Move | None, urging: Entry | None) -> bytes | None:
        if self.referee.phase == "showdown":
            return open_key(self, "luckier-roll", self.referee.roll.step)
        return super().move(choice, urging)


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
