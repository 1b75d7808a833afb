"""What a game is told when it reads a typed line, and what it may make of one besides a move."""

from dataclasses import dataclass
from typing import Literal

from protocol.dice import Dice
from protocol.engine.referee import Move


@dataclass(frozen=True)
class Situation:
    """As much of the table as can change what a line means."""

    game: str
    names: tuple[str, ...] = ()  # in play order, or as the lobby lists them
    dice: Dice = ()
    asked: tuple[str, ...] = ()  # the moves of the open prompt
    match_over: bool = False  # whether `yes` and `no` answer the offer of another game
    is_asked_to_play_on: bool = False  # whether they answer that, about a missing friend
    has_onlookers: bool = False  # whether there may be people who are not in `names`
    no_move: str = ""  # while no game is asking for moves, the hint in place of the game's own


@dataclass(frozen=True)
class Ask:
    """A question for the player's own program. The table hears nothing of it."""

    topic: Literal["help", "rules", "odds", "dice", "table", "scores", "repeat", "history"]
    about: Move | None = None  # for `odds`


@dataclass(frozen=True)
class Call:
    """A move against another player's, maybe out of turn. If that was named, it is for no other."""

    move: Move
    on: Move | None = None
