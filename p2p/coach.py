"""The coach: the strong bot, shown only what one player saw, gives its view of their moves."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import msgspec

from p2p.bots.levels import strategy_for
from p2p.games import blank_view, report_of, wording_of
from p2p.kit.interface import Chosen
from p2p.kit.report.facts import working_of
from p2p.kit.strategy import Adviser
from protocol.audit import Audit
from protocol.dice import Dice
from protocol.engine.referee import Move
from protocol.errors import BadSetting
from protocol.events import Event, Prompt, Start

COSTLIEST = 3
# A smaller cost is within the error of the bot's own estimates.
_LEAST_COST = 0.01


class Judged(msgspec.Struct, frozen=True):
    round: int
    dice: Dice  # held at the time
    move: Move
    advice: Move | None  # None: let the bid go by, out of turn
    cost: float
    odds: str
    move_words: str
    advice_words: str


@dataclass(frozen=True)
class Review:
    table: str
    game: str
    name: str
    cost_unit: str  # reads on from "the chance of"
    moves: tuple[Judged, ...]

    @property
    def costliest(self) -> list[Judged]:
        costly = [each for each in self.moves if each.cost >= _LEAST_COST]
        return sorted(costly, key=lambda each: -each.cost)[:COSTLIEST]

    def to_json(self) -> dict[str, Any]:
        plain: dict[str, Any] = msgspec.to_builtins(self)
        return plain


def can_coach(game: str) -> bool:
    return report_of(game).coaching is not None


class Coach:
    """Follows one seat through one game."""

    def __init__(self, start: Start) -> None:
        # Seeded, so that a game gets the same review every time. Nothing here is a secret.
        adviser = strategy_for("strong", start, Random(start.table))
        coaching = report_of(start.game).coaching
        if coaching is None or not isinstance(adviser, Adviser):
            raise BadSetting("this game has no coach")
        self.adviser, self.coaching = adviser, coaching
        self._view = blank_view().after(start)

    def see(self, event: Event) -> None:
        """Takes each event after `Start`."""
        self.adviser.see(event)
        self._view.after(event)

    def hint(self, prompt: Prompt) -> str:
        move, view = self.adviser.advise(prompt).move, self._view.after(prompt)
        reason = wording_of(view.rules.game).reason_for(view, move)
        return f"The strong bot would {self._words(move)}. {reason}".strip()

    def judge(self, prompt: Prompt, move: Move) -> Judged:
        self._view.after(prompt)
        advice, cost = self.adviser.advise(prompt, move)
        odds = self.coaching.odds(self._view, move)
        words = self._words(move), self._words(advice)
        return Judged(prompt.round, prompt.dice, move, advice, round(cost, 4), odds, *words)

    def _words(self, move: Move | None) -> str:
        return self.coaching.words(self._view, move) if move else "wait"


def review(
    audit: Audit, seat: int, on_progress: Callable[[int, int], None] = lambda done, total: None
) -> Review:
    """The moves that `seat` made with dice that the record shows."""
    starts = (told.event for told in working_of(audit).story if isinstance(told.event, Start))
    if (start := next(starts, None)) is None:
        raise BadSetting("this game stopped before anybody moved, so there is nothing to review")
    coach = Coach(msgspec.structs.replace(start, seat=seat))
    retold = list(coach.coaching.retell(audit, seat))
    total, moves = sum(isinstance(each, Chosen) for each in retold), []
    for each in retold:
        if isinstance(each, Chosen):
            moves.append(coach.judge(*each))
            on_progress(len(moves), total)
        else:
            coach.see(each)
    return Review(audit.table, audit.game, audit.seats[seat], coach.adviser.COST_UNIT, tuple(moves))
