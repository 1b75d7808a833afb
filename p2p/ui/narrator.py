"""`undercup demo`: a game as a spectator sees it, with what happens under the cups explained."""

import textwrap
from collections import Counter
from typing import NamedTuple, TextIO

from p2p.frontend import Scores, Submit
from p2p.ui import wording
from p2p.ui.line_front_end import LineFrontEnd
from p2p.ui.lines import Line
from p2p.ui.view import TableView
from protocol import events
from protocol.events import Event
from protocol.games.liars_dice.events import Showdown
from protocol.games.liars_dice.options import LIARS_DICE
from protocol.games.underground.options import UNDERGROUND

WIDTH = 79
HASH_DIGITS = 8
_UNBROKEN = "\0"  # never wrapped at, and printed as a space like any control character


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
        "Claimed a win, with their game secret",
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
        "Claimed a win, with their game secret",
        "A hand that wins by the re-roll is claimed in the same way.",
        repeat=True,
    ),
}

_OPENING = (
    "Each bot is a process of its own and knows only its own dice. You are a spectator, and see "
    "only what is public. Lines with a bar explain; lines with a dot show the first digits of "
    "what was published."
)
_GAMES = {
    LIARS_DICE: "The game: everyone has hidden dice. A bid of 3 fours claims at least three "
    "fours on the whole table. The next player raises it, or calls bluff (there are fewer) or "
    "spot on (exactly that many). Whoever was wrong loses a die.",
    UNDERGROUND: "The game: everyone has hidden dice, and wants exactly {dice}, all alike. In "
    "each round all pass some dice to the left and re-roll any others. Passing none or all is a "
    "cheat that the game allows, and that the others may call.",
}
_FAULT = (
    "No honest program signs such a thing, and the signature says whose it is. The evidence "
    "stays in the record, where anyone can check it."
)
_ABSENT = (
    "Silence proves nothing, since a crash looks just the same, so this is not called cheating. "
    "But it costs the seat, and the others play on."
)
_REPLAY = (
    "When the game is over the players publish their game secrets, and each replays every hidden "
    "pass and roll. A die that was passed but never held shows up here."
)


class Narrator(LineFrontEnd):
    def __init__(self, stdout: TextIO | None = None) -> None:
        super().__init__(read_input=False, stdout=stdout)
        self._view = TableView()
        self._seen: Counter[str] = Counter()
        self._lifted: events.Step | None = None

    async def take(self, line: Line, submit: Submit) -> None:
        """A demo reads no input."""

    def tell(self, event: Event) -> None:
        if not self._seen:
            self._explain_once("opening", _OPENING)
        view = self._view
        view.apply(event)
        lines = wording.describe(event, view)
        if self._lifted:
            # A call is known only once its cups are lifted, but it reads better before that.
            if isinstance(event, Showdown):
                self._wrapped(lines.pop(0))
            self._step(self._lifted)
            self._lifted = None
        match event:
            case events.Step(phase="showdown"):
                self._lifted = event
            case events.Step():
                self._step(event)
            case events.End() | events.Fault(kind="forge-cup") if not view.is_liars_dice:
                self._explain_once("replay", _REPLAY)
            case Scores(needed=1):
                return
        follows_its_roll = view.is_liars_dice and self._seen["roll-seal"] > 1
        if isinstance(event, events.Start | events.End) or (
            isinstance(event, events.Round) and not follows_its_roll
        ):
            self._writer.write("")
        for line in lines:
            self._wrapped(line)
        if isinstance(event, events.Start):
            self._explain_once("game", _GAMES[view.rules.game].format(dice=view.rules.dice))
        elif isinstance(event, events.Fault):
            self._explain_once("fault", _FAULT)
        elif isinstance(event, events.Out) and event.reason == "absent":
            self._explain_once("absent", _ABSENT)

    def _step(self, step: events.Step) -> None:
        phase = _PHASES[step.phase]
        first = self._explain_once(step.phase, phase.why)
        if step.phase == "roll-seal" and not first:
            self._writer.write("")
        if step.shown and (first or phase.repeat):
            values = (f"{name}{_UNBROKEN}{value[:HASH_DIGITS]}" for name, value in step.shown)
            self._wrapped(f"{phase.label}: {', '.join(values)}", "  . ", "    ")
        elif first and step.phase.startswith("claim"):
            self._wrapped("Nobody claims a win.")

    def _explain_once(self, topic: str, text: str) -> bool:
        self._seen[topic] += 1
        if self._seen[topic] == 1:
            self._writer.write("")
            self._wrapped(text, "  | ", "  | ")
        return self._seen[topic] == 1

    def _wrapped(self, text: str, first: str = "", later: str = "  ") -> None:
        self._writer.write(
            *textwrap.wrap(
                text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
            )
        )
