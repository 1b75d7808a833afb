"""Reads a line as a player types it.

`parse` is pure, and raises only two errors: `Unreadable`, when the line has no single meaning,
and `IllegalMove`, when its meaning is clear and impossible. Most illegal moves are returned as
they are, for the rules to refuse.
"""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias

from p2p import frontend
from p2p.frontend import BeReady, Command, Leave, Say
from p2p.games import plain_of
from p2p.kit.typed import Ask, Call, Situation
from p2p.kit.typed.words import LEAD_INS, Unreadable, amount, fold, split, without_opening
from p2p.phrases import standing_alone
from p2p.ui.evening_words import NO_COUNT
from p2p.ui.typed.evening import read_naming
from protocol.engine.referee import Move
from protocol.errors import BadText
from protocol.text import check_chat, is_control

LONGEST_LINE = 400
LAYOUT_HINT = "Commands are in Latin letters: switch your keyboard layout to English."


@dataclass(frozen=True)
class Look:
    """A question that is answered from the saved game, or by the coach."""

    topic: Literal["calls", "explain", "proof", "story", "replay", "save", "review", "hint"]
    call: int | None = None  # by default, the last

    @property
    def needs_an_end(self) -> bool:
        """Whether it is about the last game that ended, rather than the latest."""
        return self.topic in ("story", "replay", "save", "review")


@dataclass(frozen=True)
class Bell:
    is_on: bool


Typed: TypeAlias = Move | Call | Ask | Look | Bell | Command

# Each is written without spaces, because spacing does not matter.
_PHRASES: dict[Typed, str] = {
    Ask("help"): "help h commands moves",
    Ask("rules"): "rules houserules showrules",
    Ask("odds"): "odds chances showodds",
    Ask("dice"): "dice mydice hand myhand showdice showmydice",
    Ask("table"): "table status players seats who bids look",
    Ask("scores"): "scores score chips settleup",
    Ask("repeat"): "repeat sayagain what",
    Ask("history"): "history log",
    Look("calls"): "calls showcalls listcalls audit lookback",
    Look("explain"): "why lastcall",
    Look("story"): "story whathappened whocheated",
    Look("replay"): "replay replaygame replaythegame",
    Look("save"): "save savegame savethegame export",
    Look("review"): "review coach reviewmymoves",
    Look("hint"): "hint ahint givemeahint advice",
    Bell(True): "bell bellon",
    Bell(False): "belloff nobell mute",
    frontend.Resign(): "resign forfeit gohome",
    frontend.GiveUp(): "giveup goon goonwithoutthem",
    frontend.PlayOn(): "playon playonwithoutthem carryon",
    Leave(): "quit exit leave",
    frontend.StartNow(): "start startnow begin",
    BeReady(): "ready amready again playagain rematch dealmein countmein",
    frontend.SitOneOut(): (
        "sitout sitoneout sitthisoneout sittingout dealmeout countmeout notready amnotready unready"
    ),
    frontend.TakeBreak(): "break takeabreak pause brb",
    frontend.Back(): "back amback endbreak endthebreak unpause",
    frontend.HandOver(True): "handover handovermyseat letabotplay",
    frontend.HandOver(False): "takeback takeitback takebackmyseat takemyseatback",
    frontend.Hurry(): "skip skiptotheend",
}
_YES = "yes y yeah yep sure"
_NO = "no n nope nah nothanks nothankyou notnow notthisone notthistime"
_AFTER_MATCH: dict[Typed, str] = {
    BeReady(): _YES,
    frontend.SitOneOut(): _NO,
    Leave(): "q",
}
_COUNT = ("count", "countit", "countwin", "countthewin")
_SAY = re.compile(r"\W*(?:say|chat)(?:\s*:|,|\s|$)(.*)", re.IGNORECASE | re.DOTALL)


def _say(text: str) -> Say:
    text = " ".join(text.split())
    try:
        check_chat(text)
    except BadText as error:
        raise Unreadable(f"Not sent: {error}.") from None
    return Say(text)


def _about_a_call(words: list[str]) -> Look | None:
    if not words or words[0] not in ("explain", "proof", "prove"):
        return None
    which = without_opening(words[1:], "of", "for", "the", "last", "call", "number")
    number = amount(which)
    if which and number is None:
        raise Unreadable(f"Type {words[0]} and a call's number, as in {words[0]} 2.")
    return Look("explain" if words[0] == "explain" else "proof", number)


def parse(line: str, situation: Situation) -> Typed:
    if said := _SAY.fullmatch(line):
        return _say(said[1])
    if len(line) > LONGEST_LINE or len(folded := fold(line)) > LONGEST_LINE:
        raise Unreadable("That line is too long to be a move.")
    if any(is_control(character) for character in folded):
        # What is left of an arrow key could pass for digits.
        raise Unreadable("That line holds a control key, such as an arrow. Type it again.")
    if naming := read_naming(folded, situation.names, not situation.has_onlookers):
        return naming
    if set(folded) == {"?"}:
        return Ask("help")
    answers = _AFTER_MATCH if situation.match_over else {}
    words = []
    with suppress(Unreadable):  # a game may still read it, as a player's name
        words = without_opening(split(line), *LEAD_INS)
    if situation.is_asked_to_play_on:
        answers = {frontend.PlayOn(): _YES}
        if "".join(words) in ("wait", *_NO.split()):
            raise Unreadable("Then the table waits. Type yes if you change your mind.")
    for typed, phrases in (*_PHRASES.items(), *answers.items()):
        if "".join(words) in phrases.split():
            return typed
    if "".join(words) in _COUNT:
        raise Unreadable(standing_alone(NO_COUNT))
    if look := _about_a_call(words):
        return look
    try:
        return plain_of(situation.game).read(line, situation)
    except Unreadable as hint:
        letters = [unicodedata.name(each, "") for each in folded if each.isalpha()]
        if letters and not any(name.startswith("LATIN") for name in letters):
            raise Unreadable(LAYOUT_HINT) from None
        raise Unreadable(situation.no_move or str(hint)) from None
