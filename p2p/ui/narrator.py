"""`undercup demo`: a game as a spectator sees it, with what happens under the cups explained."""

import textwrap
from collections import Counter
from typing import NamedTuple, TextIO

from p2p.ui import wording
from p2p.ui.line_front_end import LineFrontEnd
from p2p.ui.view import TableView
from protocol import events
from protocol.events import Event

WIDTH = 79
HASH_DIGITS = 8


class _Phase(NamedTuple):
    label: str  # stands before the values that were published
    why: str  # told the first time only
    repeat: bool = False  # whether the values are shown every time


_PHASES = {
    "seating-seal": _Phase(
        "Committed to a share of the seating draw",
        "There is no host, so the players draw the seating together. Each picks a random share "
        "and publishes only its hash. This commitment hides the share, and no other share fits it.",
    ),
    "seating-open": _Phase(
        "Revealed their shares",
        "Everyone checks each share against its commitment. Mixed together, the shares give the "
        "seating. Nobody saw another share before fixing their own, so nobody could steer it.",
    ),
    "roll-seal": _Phase(
        "Committed to the roll",
        "To roll, each player commits to two things: a private roll secret, and a new share.",
        repeat=True,
    ),
    "roll-open": _Phase(
        "Revealed their shares",
        "A player's dice follow from their own secret and all the shares. The secret stays "
        "hidden, so nobody else knows those dice. It was fixed before the shares were known, so "
        "its owner could not pick them.",
    ),
    "turn": _Phase(
        "Sealed a move",
        "The player on turn first seals a move. Whoever calls bluff out of turn does so in this "
        "same step, without seeing it, so no clock has to say who was first.",
    ),
    "move-open": _Phase(
        "Revealed the move",
        "The key opens the sealed move. Every bid is sealed and opened like this, and every "
        "player signs every step, so nobody can later deny what they said.",
    ),
    "showdown": _Phase(
        "Revealed their roll secrets",
        "A call lifts the cups. Everyone checks each secret against the commitment from before "
        "the bidding, and works out the dice. Other dice would need a secret that does not fit.",
        repeat=True,
    ),
    "pass": _Phase(
        "Sealed their passes",
        "All choose at once which dice to pass. Each choice is sealed before any cup moves, so "
        "nobody can look at the incoming cup first.",
        repeat=True,
    ),
    "cup": _Phase(
        "Sent their cups",
        "Each cup is encrypted for the player on the left, who checks it against the sealed "
        "pass. A full cup and an empty one are the same size, so nobody else, and no spectator, "
        "sees what moved.",
        repeat=True,
    ),
    "claim": _Phase(
        "Claimed",
        "Now whoever holds a winning hand claims it. A claim publishes the claimant's game "
        "secret, from which everyone replays that hand, so a false claim is caught at once.",
        repeat=True,
    ),
    "reroll": _Phase(
        "Sealed their re-rolls and calls",
        "Each player seals which dice to roll again, any call, and a share for the roll. Nobody "
        "knows the new faces yet, and nobody can react to another's call.",
        repeat=True,
    ),
    "reroll-open": _Phase(
        "Revealed their shares and calls",
        "The shares fix the new faces, which only their owner can work out. Which dice were "
        "rolled stays sealed until the game is over.",
    ),
    "show-cup": _Phase(
        "Showed a cup",
        "An empty cup is called. Its receiver publishes the key to that one cup, so everyone can "
        "open it and see who is right.",
        repeat=True,
    ),
    "answer": _Phase(
        "Answered an accusation",
        "A player is accused of keeping no dice. If guilty, they concede. If not, they open "
        "their cup counts, and no face, to the accuser alone.",
        repeat=True,
    ),
    "verdict": _Phase(
        "Judged the answer",
        "The accuser adds up those counts, and either concedes or shows the answer to the table "
        "as proof that it is false.",
        repeat=True,
    ),
    "claim-rolled": _Phase(
        "Claimed", "A hand that wins by the re-roll is claimed in the same way.", repeat=True
    ),
}

_OPENING = (
    "Each bot is a process of its own and knows only its own dice. You are a spectator, and see "
    "only what is public. Lines with a bar explain; lines with a dot show the first digits of "
    "what was published."
)
_GAMES = {
    True: "The game: everyone has hidden dice. A bid of 3 fours claims at least three fours on "
    "the whole table. The next player raises it or calls it, and whoever was wrong loses a die.",
    False: "The game: everyone has hidden dice, and wants exactly {dice}, all alike. In each round "
    "all pass some dice to the left and re-roll any others. Passing none or all is a cheat that "
    "the game allows, and that the others may call.",
}
_FAULT = (
    "No honest program signs such a thing, and the signature says whose it is. The evidence "
    "stays in the record, where anyone can check it."
)
_REPLAY = (
    "With the game over, the players publish their game secrets, and each replays every hidden "
    "pass and roll. A die that was passed but never held would show up here."
)


class Narrator(LineFrontEnd):
    def __init__(self, stdout: TextIO | None = None) -> None:
        super().__init__(read_input=False, stdout=stdout)
        self._view = TableView()
        self._seen: Counter[str] = Counter()

    def tell(self, event: Event) -> None:
        if not self._seen:
            self._explain_once("opening", _OPENING)
        self._view.apply(event)
        if isinstance(event, events.Step):
            self._step(event)
            return
        if isinstance(event, events.End) and not self._view.is_liars_dice:
            self._explain_once("replay", _REPLAY)
        if isinstance(event, events.Start | events.Round | events.End):
            self._writer.write("")
        for line in wording.describe(event, self._view):
            self._wrapped(line, "", "  ")
        if isinstance(event, events.Start):
            rules = _GAMES[self._view.is_liars_dice].format(dice=self._view.rules.dice)
            self._explain_once("game", rules)
        elif isinstance(event, events.Fault):
            self._explain_once("fault", _FAULT)

    def _step(self, step: events.Step) -> None:
        phase = _PHASES[step.phase]
        first = self._explain_once(step.phase, phase.why)
        if step.shown and (first or phase.repeat):
            values = ", ".join(f"{name} {value[:HASH_DIGITS]}" for name, value in step.shown)
            self._wrapped(f"{phase.label}: {values}", "  . ", "    ")

    def _explain_once(self, topic: str, text: str) -> bool:
        self._seen[topic] += 1
        if self._seen[topic] == 1:
            self._writer.write("")
            self._wrapped(text, "  | ", "  | ")
        return self._seen[topic] == 1

    def _wrapped(self, text: str, first: str, later: str) -> None:
        self._writer.write(
            *textwrap.wrap(
                text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
            )
        )
