"""`undercup demo`: a game as a spectator sees it, with what happens under the cups explained."""

import textwrap
from collections import Counter
from typing import TextIO

from p2p.frontend import Scores, Submit
from p2p.games import blank_view, narration_of
from p2p.kit.interface import Phase
from p2p.ui import wording
from p2p.ui.line_front_end import LineFrontEnd
from p2p.ui.lines import Line
from protocol import events
from protocol.events import Event

WIDTH = 79
HASH_DIGITS = 8
_UNBROKEN = "\0"  # never wrapped at, and printed as a space like any control character


PHASES = {
    "seating-seal": Phase(
        "Committed to a share of the seating draw",
        "There is no host, so the players draw the seating together. Each picks a random share "
        "and publishes only its hash. This commitment hides the share, and no other share fits it.",
    ),
    "seating-open": Phase(
        "Revealed their shares",
        "Everyone checks each share against its commitment. Mixed together, the shares give the "
        "seating. Nobody saw another share before fixing their own, so nobody could steer it.",
    ),
    "roll-seal": Phase(
        "Committed to the roll",
        "To roll, each player commits to two things: a private roll secret, and a new share.",
        repeat=True,
    ),
    "roll-open": Phase(
        "Revealed their shares",
        "A player's dice follow from their own secret and all the shares. The secret stays "
        "hidden, so nobody else knows those dice. It was fixed before the shares were known, so "
        "its owner could not pick them.",
    ),
}

_OPENING = (
    "Each bot is a process of its own and knows only its own dice. You are a spectator, and see "
    "only what is public. Lines with a bar explain; lines with a dot show the first digits of "
    "what was published."
)
_FAULT = (
    "No honest program signs such a thing, and the signature says whose it is. The evidence "
    "stays in the record, where anyone can check it."
)
_ABSENT = (
    "Silence proves nothing, since a crash looks just the same, so this is not called cheating. "
    "But it costs the seat, and the others play on."
)


class Narrator(LineFrontEnd):
    def __init__(self, stdout: TextIO | None = None) -> None:
        super().__init__(read_input=False, stdout=stdout)
        self._view = blank_view()
        self._seen: Counter[str] = Counter()
        self._roll_made_room = False  # whether the coming round already has its blank line
        self._held_back: events.Step | None = None

    async def take(self, line: Line, submit: Submit) -> None:
        """A demo reads no input."""

    def tell(self, event: Event) -> None:
        if not self._seen:
            self._explain_once("opening", _OPENING)
        view = self._view = self._view.after(event)
        lines = wording.describe(event, view)
        if self._held_back:
            # A call is known only once it is settled, but it reads better before that.
            if isinstance(event, events.Settled):
                self._wrapped(lines.pop(0))
            self._step(self._held_back)
            self._held_back = None
        match event:
            case events.Step() if self._phase(event).after_call:
                self._held_back = event
            case events.Step():
                self._step(event)
            case Scores(needed=1):
                return
            case _ if aside := narration_of(view.rules.game).aside(event):
                self._explain_once("aside", aside)
        if isinstance(event, events.Start | events.End | events.Round):
            if not (self._roll_made_room and isinstance(event, events.Round)):
                self._writer.write("")
            self._roll_made_room = False
        for line in lines:
            self._wrapped(line)
        if isinstance(event, events.Start):
            primer = wording.primer(view)
            self._explain_once("game", " ".join(primer))
        elif isinstance(event, events.Fault):
            self._explain_once("fault", _FAULT)
        elif isinstance(event, events.Out) and event.reason == "absent":
            self._explain_once("absent", _ABSENT)

    def _phase(self, step: events.Step) -> Phase:
        return PHASES.get(step.phase) or narration_of(self._view.rules.game).phases[step.phase]

    def _step(self, step: events.Step) -> None:
        phase = self._phase(step)
        first = self._explain_once(step.phase, phase.why)
        if step.phase == "roll-seal" and not first:
            self._writer.write("")
            self._roll_made_room = True
        if step.shown and (first or phase.repeat):
            values = (f"{name}{_UNBROKEN}{value[:HASH_DIGITS]}" for name, value in step.shown)
            self._wrapped(f"{phase.label}: {', '.join(values)}", "  . ", "    ")
        elif first and phase.if_none:
            self._wrapped(phase.if_none)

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
