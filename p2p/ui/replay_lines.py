"""A replay as lines: straight through, in words or as JSON, or a step at each Enter."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from p2p.phrases import counted, listed
from p2p.ui.json_lines import event_line
from p2p.ui.past_game import CannotLookBack
from p2p.ui.replay import Replay
from protocol.text import place_of_name

_HELP = (
    "Enter shows the next move, and back the one before.",
    "round goes to the next round, round 3 to that one, and start or end to either.",
    "call goes to the next call or cheat, and call 2 to that call.",
    "At a call, explain says how it was settled, and proof gives its hashes.",
    "as and a name shows only what that player saw, with the coach's view. all shows every cup.",
    "repeat says this move again, play tells all the rest, and quit leaves.",
)
_FILLERS = ("go", "to", "the", "show", "please", "number")
_WORDS = {
    "next": ("", "n", "forward", "move"),
    "back": ("b", "previous", "prev"),
    "round": ("r",),
    "call": ("c", "cheat"),
    "start": ("first", "home", "beginning"),
    "end": ("last", "result"),
    "explain": ("x", "why"),
    "proof": ("prove",),
    "all": ("everyone", "cups"),
    "repeat": ("again",),
    "play": ("rest",),
    "quit": ("q", "exit", "leave", "stop"),
    "help": ("h", "?"),
}
_MEANINGS = {word: meant for meant, words in _WORDS.items() for word in (meant, *words)}


def json_lines(replay: Replay, viewer: int | None) -> Iterator[str]:
    """A spectator's events, and a `hands` event wherever the hands change."""
    number, seats = 0, range(len(replay.game.audit.seats))
    for step, moment in enumerate(replay.moments):
        shown, told = replay.seen(step, viewer), list(map(event_line, moment.public))
        number = next((getattr(e, "round", number) for e in moment.public), number)
        if moment.name and shown.hands:
            hands = {
                "event": "hands",
                "round": number,
                "after": moment.name,
                "hands": [shown.hands.get(seat) for seat in seats],
                "cups": [{"from": c.passer, "to": c.receiver, "dice": c.dice} for c in shown.cups],
            }
            told.insert(0 if moment.heading else 1, json.dumps(hands))
        yield from told


def all_words(replay: Replay, viewer: int | None, first: int = 0) -> Iterator[str]:
    paragraphs = {0, *replay.rounds, replay.last}
    for step, scene in islice(enumerate(replay.scenes(0, viewer)), first, None):
        yield from [""] * (step in paragraphs)
        yield from replay.words(scene, viewer)


class Stepper:
    """Answers each typed line. `review` has the coach go through a seat's moves."""

    def __init__(self, replay: Replay, viewer: int | None, review: Callable[[int], None]) -> None:
        self._replay, self._viewer, self._review = replay, viewer, review
        self._step = 0
        self.is_done = False

    def opening(self) -> list[str]:
        return [*self._here(), "Press Enter for each move. Type help for more, or quit."]

    def _here(self) -> list[str]:
        replay = self._replay
        lines = replay.words(replay.scene(self._step, self._viewer), self._viewer)
        if number := replay.call_number(self._step):
            lines.append(f"That was call {number}. Type explain or proof for more.")
        return lines + ["That is the end. Enter or quit leaves."] * (self._step == replay.last)

    def _go(self, step: int | None, otherwise: str) -> list[str]:
        if step is None or not 0 <= step <= self._replay.last:
            return [otherwise]
        self._step = step
        return self._here()

    def _jump(self, what: str, number: int | None, forward: bool) -> list[str]:
        replay = self._replay
        numbered = replay.rounds if what == "round" else replay.calls
        if number is not None:
            step = numbered[number - 1] if 1 <= number <= len(numbered) else None
            return self._go(step, f"This game has {counted(len(numbered), what)}.")
        marks, what = (numbered, what) if what == "round" else (replay.highlights, "call or cheat")
        none = f"There is no {'later' if forward else 'earlier'} {what}."
        return self._go(replay.beyond(marks, self._step, forward), none)

    def _look_as(self, name: str) -> list[str]:
        names = self._replay.game.audit.seats
        if (seat := place_of_name(names, name)) is None:
            return [f"The players were {listed(names)}. Type as, and one of those names."]
        self._review(seat)
        self._viewer = seat
        return [f"You now see what {names[seat]} saw.", *self._here()]

    def _about_a_call(self, what: str, number: int | None) -> list[str]:
        game = self._replay.game
        if number is None and (number := self._replay.call_number(self._step)) is None:
            return [f"This move is no call. Type call for the next, or {what} and a call's number."]
        try:
            return game.proof(number) if what == "proof" else game.explanation(number)
        except CannotLookBack as problem:
            return [str(problem)]

    def answer(self, line: str) -> Iterable[str]:
        if named := re.fullmatch(r"\s*as\b\s*(.*?)\s*", line, re.IGNORECASE):
            return self._look_as(named[1])
        words = [w for w in re.findall(r"\d{1,9}|[^\W\d]+|\?", line.lower()) if w not in _FILLERS]
        number = next((int(word) for word in words if word.isdecimal()), None)
        meant = {_MEANINGS.get(word, word) for word in words if not word.isdecimal()}
        meant -= {"?"} if len(words) > 1 else set()
        return self._do(meant if line.strip() else {"next"}, number, is_bare=not line.strip())

    def _do(self, meant: set[str], number: int | None, is_bare: bool) -> Iterable[str]:
        replay = self._replay
        if asked := sorted(meant & {"explain", "proof"}):
            return self._about_a_call(asked[-1], number)
        if marks := sorted(meant & {"round", "call"}):
            return self._jump(marks[0], number, forward=not meant & {"back", "end"})
        match sorted(meant):
            case ["next"] if is_bare and self._step == replay.last:
                self.is_done = True
                return []
            case ["next"]:
                return self._go(self._step + 1, "That was the last move.")
            case ["back"]:
                return self._go(self._step - 1, "This is the start.")
            case ["start" | "end" as which]:
                return self._go(replay.last * (which == "end"), "")
            case ["repeat"]:
                return self._here()
            case ["all"]:
                self._viewer = None
                return ["You now see every cup.", *self._here()]
            case ["play"]:
                first, self._step = self._step + 1, replay.last
                return [*all_words(replay, self._viewer, first), "That is the end."]
            case ["quit"]:
                self.is_done = True
                return []
            case ["help"]:
                return _HELP
        return ["That is not a word of the replay. Type help to hear them."]
