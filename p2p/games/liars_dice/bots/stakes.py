"""What a round is played for. Its loser scores -1, and the others share +1."""

from protocol.games.liars_dice.options import LiarsDiceRules


def calza_worth(rules: LiarsDiceRules, own_dice: int, rivals_dice: int) -> float:
    """What a right spot on scores where it wins back a die. The rivals share the loss."""
    if not (rules.calza and rules.spot_on) or own_dice >= rules.dice:
        return 0.0
    # Against the last rival's last die, a won round is the game, and a die more is half of that.
    return 0.5 if rivals_dice == 1 else 1.0
