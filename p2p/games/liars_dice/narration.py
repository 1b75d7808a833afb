"""What the demo says of each step of Liar's Dice and Dudo."""

from p2p.games.interface import GameNarration, Phase

_PHASES = {
    "turn": Phase(
        "Sealed a move",
        "The player on turn first seals a move. Where calls out of turn are allowed, they come "
        "in this same step, before it is seen, so no clock has to say who was first.",
    ),
    "move-open": Phase(
        "Revealed the move",
        "The key opens the sealed move. Every bid is sealed and opened like this, and every "
        "player signs every step, so nobody can later deny what they said.",
    ),
    "showdown": Phase(
        "Revealed their roll secrets",
        "A call lifts the cups. Everyone checks each secret against the commitment from before "
        "the bidding, and works out the dice. Other dice would need a secret that does not fit.",
        repeat=True,
        after_call=True,
    ),
}

NARRATION = GameNarration(_PHASES, demo_rules={"dice": "2"})
