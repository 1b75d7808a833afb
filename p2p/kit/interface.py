"""What a game's package provides: six modules, each with one constant of its own name.

Wherever a callable takes `Any`, that is the game's own type of house rules, prompt or call.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, NoReturn, TypeAlias, TypeVar

from p2p.kit.moments import Replaying

if TYPE_CHECKING:
    from random import Random

    from textual.content import Content

    from p2p.kit.habits import Habit
    from p2p.kit.report.explanation import Explanation
    from p2p.kit.screen.draft import Draft
    from p2p.kit.screen.state import ScreenState
    from p2p.kit.strategy import Strategy
    from p2p.kit.typed import Ask, Call, Situation
    from p2p.kit.view import TableView
    from protocol.audit import Audit
    from protocol.engine.referee import Move
    from protocol.events import Event, Prompt, Start

View = TypeVar("View", bound="TableView")
Section: TypeAlias = tuple[str, Iterable[str]]  # a title and its lines


@dataclass(frozen=True)
class GameWording(Generic[View]):
    """`wording.WORDING`: the sentences that every front end shares."""

    view: type[View]
    pitch: Callable[[Any], str]  # one line, for a list of games
    primer: Callable[[Any], list[str]]  # enough of the rules for a first game
    rules: Callable[[Any], Iterable[Section]]
    # For `Round` and the game's own events. A call's first line says it, and its last settles it.
    describe: Callable[[Event, View], list[str]]
    checked: str  # what the audit checks: "every showdown"
    about_bots: Sequence[str] = ()  # follows the primer, at a table that has any
    # What speaks for a move that a hint names, in a line. None is to let a prompt go by.
    reason_for: Callable[[View, Any], str] = lambda view, move: ""
    has_story: bool = False  # whether it ends with its report's `story`
    tip: str = ""  # house rules that are worth a try, for the menu
    out_labels: Mapping[str, str] = field(default_factory=dict)  # by the game's own `Out.reason`
    # The clause for the game's own `End.reason`: how it was won, or why it is a draw.
    ending: Callable[[Any, str], str] = lambda rules, reason: reason
    call_name: Callable[[str, str], str] = lambda game, call: call
    why_lapsed: str = "a player has left"
    # The game's own house rules by name: what a value means, in a few words. "ones wild"
    rule_words: Mapping[str, Callable[[str], str]] = field(default_factory=dict)
    rule_labels: Mapping[str, str] = field(default_factory=dict)  # where a name is no clear label
    # Words about a house rule, as the named variant would put them.
    own_words: Callable[[str, str], str] = lambda game, words: words


@dataclass(frozen=True)
class GamePlain(Generic[View]):
    """`plain.PLAIN`: what plain mode asks, and how it reads the answer."""

    help: Callable[[View], Sequence[str]]  # for the moves that are asked for now, or else all
    question: Callable[[Any, View], str]
    read: Callable[[str, Situation], Move | Call | Ask]  # may raise as `typed.parse` does
    # The move to send, or `IllegalMove`. The flag says that the prompt came too lately to be read.
    aim: Callable[[Any, View, bool], Move] = lambda typed, view, is_fresh: typed
    odds: Callable[[View, Any], str] = lambda view, about: "This game has no odds to show."
    # Told when a move is taken, if the table will not answer it until the others have moved.
    confirm: Callable[[Any, View], str] = lambda move, view: ""


class Phase(NamedTuple):
    label: str  # stands before the values that were published
    why: str  # told the first time only
    repeat: bool = False  # whether the values are shown every time
    if_none: str = ""  # told the first time, if nothing was published
    after_call: bool = False  # told after the call that it settles, which reads better


@dataclass(frozen=True)
class GameNarration:
    """`narration.NARRATION`: what `undercup demo` explains."""

    phases: Mapping[str, Phase]
    aside: Callable[[Event], str] = lambda event: ""  # told once, before the first such event
    demo_rules: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class GameScreen(Generic[View]):
    """`screen.SCREEN`: the game's share of the full-screen table. An `int` is a width or a seat."""

    new_draft: Callable[[Any, View], Draft | None]
    controls: Callable[[View, ScreenState, int], list[Content]]  # while a draft is open
    felt: Callable[[View, ScreenState, int], list[Content]]
    seat: Callable[[View, ScreenState, int, int], Content]  # the line under a seat's name
    card: Callable[[Any, View, int, int], list[Content]]  # a settled call, by width and height
    task: Callable[[View], str]  # follows "Your turn: "
    odds: Callable[[View, ScreenState], str]
    round_note: Callable[[View], str]  # follows the round's number in the title
    # The bids or the cups so far, by width and the most height, and their heading.
    tally: Callable[[View, ScreenState, int, int], list[Content]]
    tally_title: Callable[[View], str]
    needs_tally: bool = False  # whether it takes room from the log in a small window
    # The log's lines for one of the game's events, if not those of `describe`.
    log_lines: Callable[[Event, View], list[str] | None] = lambda event, view: None
    takes_turns: bool = False  # rather than all choosing at once
    card_covers_log: bool = False
    when_hidden: Mapping[type[Event], str] = field(default_factory=dict)  # log lines without dice
    # Moves that take one key and no draft: their buttons, and why one is not made at this time.
    call_keys: Mapping[str, Move] = field(default_factory=dict)
    calls: Callable[[View, ScreenState], list[Content]] = lambda view, state: []
    why_no_call: Callable[[View, ScreenState, Move, float], str] = lambda view, state, move, at: ""


class Chosen(NamedTuple):
    """A move in a past game, with the prompt that it answered."""

    prompt: Prompt
    move: Move


@dataclass(frozen=True)
class Coaching:
    """How the coach follows a game. Each `Any` is the game's view, and then its move."""

    retell: Callable[[Audit, int], Iterable[Event | Chosen]]  # as one seat saw it, in order
    words: Callable[[Any, Any], str]  # "bid 3 fours"
    odds: Callable[[Any, Any], str]  # of the move, from the view alone


def _no_calls(audit: Audit, call: Any) -> NoReturn:
    raise TypeError("a game that settles calls must also report them")


@dataclass(frozen=True)
class GameReport:
    """`report.REPORT`: the game's share of the audit's text and page."""

    duties: Mapping[str, str]  # by phase: what a seat owes in it
    call_line: Callable[[Audit, Any], str] = _no_calls
    how_to_win: Callable[[Any], str] = lambda rules: ""  # for a reader who has never played
    lapsed_line: Callable[[Audit, Any], str] = _no_calls
    explain: Callable[[Audit, Any], Explanation] = _no_calls
    grounds: Mapping[str, str] = field(default_factory=dict)  # by the game's own kinds of fault
    won_by: Mapping[str, str] = field(default_factory=dict)  # by its own `End.reason`
    sections: Callable[[Audit], Iterable[Section]] = lambda audit: ()
    # For the table, once the game has ended: what had been hidden, briefly.
    story: Callable[[Audit], Iterable[Section]] = lambda audit: ()
    # A package whose `templates/` replace the empty `game.html` and `game.css`, and what they call.
    templates: str = ""
    helpers: Mapping[str, object] = field(default_factory=dict)
    replaying: Replaying = field(default_factory=Replaying)  # by default, the public events alone
    habits: Callable[[Audit], Iterable[Habit]] = lambda audit: ()  # for the books
    coaching: Coaching | None = None  # its `strong` bot must then be an `Adviser`


@dataclass(frozen=True)
class GameBots:
    """`levels.LEVELS`: who plays at each level, and in `demo`."""

    strategies: Mapping[str, type[Strategy]]
    moves_on: tuple[type[Event], ...] = ()  # after these, nobody is still reading the last call
    in_demo: Callable[[Start, Strategy], Strategy] = lambda start, bot: bot  # with no `--cheat`
    scripted: Callable[[str, str, Start, Random], Strategy] | None = None  # by cheat and cheater
    check_cheat: Callable[[str, Any], None] = lambda kind, rules: None  # raises `BadSetting`
