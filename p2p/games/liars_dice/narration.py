"""What the demo says of each step of Liar's Dice and Dudo."""

from p2p.kit.interface import GameNarration, Phase

_PHASES = {
    "turn": Phase(
        "Sealed a move",
        "Every player signs every step, so nobody can later deny what they said. While nobody "
        "else may call, as before the first bid, the player on turn moves in the open.",
    ),
    "move-open": Phase(
        "Revealed a move, and sealed the next",
        "Where others may call out of turn, a move is sealed until they have had their say, so "
        "no clock has to tell who was first. Its key then comes in the next player's step.",
    ),
    "showdown": Phase(
        "Revealed their roll secrets",
        "A call lifts the cups. Everyone checks each secret against the commitment from before "
        "the bidding, and works out the dice. Other dice would need a secret that does not fit. "
        "The same step opens the shares of the next roll, which were sealed a round ago.",
        repeat=True,
        after_call=True,
    ),
}

NARRATION = GameNarration(_PHASES, demo_rules={"dice": "2"})
