"""What the demo says of each step of Underground Movement."""

from p2p.kit.interface import GameNarration, Phase
from protocol.events import End, Event, Fault, NewDeal

_NO_CLAIM = "Nobody claims a win."
_PHASES = {
    "pass": Phase(
        "Sealed their passes",
        "All choose at once which dice to pass. Each choice is sealed before any cup moves, so "
        "nobody can look at the incoming cup first.",
        repeat=True,
    ),
    "cup": Phase(
        "Sent their cups",
        "Each cup is encrypted for the player on the left, who checks it against the sealed "
        "pass. A full cup and an empty one are the same size, so nobody else, and no spectator, "
        "sees what moved.",
        repeat=True,
    ),
    "claim": Phase(
        "Claimed a win, with their game secret",
        "Now whoever holds a winning hand claims it. A claim publishes the claimant's game "
        "secret, from which everyone replays that hand, so a false claim is caught at once.",
        repeat=True,
        if_none=_NO_CLAIM,
    ),
    "reroll": Phase(
        "Sealed their re-rolls and calls",
        "Each player seals which dice to roll again, any call, and a share for the roll. Nobody "
        "knows the new faces yet, and nobody can react to another's call.",
        repeat=True,
    ),
    "reroll-open": Phase(
        "Revealed their shares and calls",
        "The shares fix the new faces, which only their owner can work out. Which dice were "
        "rolled stays sealed until the game is over.",
    ),
    "show-cup": Phase(
        "Showed a cup",
        "An empty cup is called. Its receiver publishes the key to that one cup, so everyone can "
        "open it and see who is right.",
        repeat=True,
    ),
    "answer": Phase(
        "Answered an accusation",
        "A player is accused of keeping no dice. If guilty, they concede. If not, they open "
        "their cup counts, and no face, to the accuser alone.",
        repeat=True,
    ),
    "verdict": Phase(
        "Judged the answer",
        "The accuser adds up those counts, and either concedes or shows the answer to the table "
        "as proof that it is false.",
        repeat=True,
    ),
    "claim-rolled": Phase(
        "Claimed a win, with their game secret",
        "A hand that wins by the re-roll is claimed in the same way.",
        repeat=True,
        if_none=_NO_CLAIM,
    ),
}
_REPLAY = (
    "When the game is over the players publish their game secrets, and each replays every hidden "
    "pass and roll. A die that was passed but never held shows up here."
)
_NEW_DEAL = (
    "A seat that is put out like this may have forged dice, and need never show its secret. With "
    "new dice, nothing that decides the game rests on it."
)


def _aside(event: Event) -> str:
    if isinstance(event, NewDeal):
        return _NEW_DEAL
    is_forgery = isinstance(event, Fault) and event.kind == "forge-cup"
    return _REPLAY if is_forgery or isinstance(event, End) else ""


NARRATION = GameNarration(_PHASES, _aside)
