"""A past game to step through: what each step shows, to someone who sees all or to one player.

Any step costs the same, since it is worked out from the start of its own round.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice

import msgspec

from p2p import coach
from p2p.games import blank_view, report_of
from p2p.kit.moments import Moment, public_moments
from p2p.kit.report.facts import working_of
from p2p.kit.view import TableView
from p2p.ui import wording
from p2p.ui.past_game import CannotLookBack, OpenGame
from p2p.ui.report.review import advised
from protocol import events
from protocol.events import Event

_LEAVING = ("resigned", "absent")


@dataclass(frozen=True)
class Scene:
    """One step, with nothing in it that its viewer could not see."""

    moment: Moment
    view: TableView  # once the moment has happened
    told: Sequence[tuple[Event | None, str]]  # the moment in words
    earlier: Sequence[tuple[Event | None, str]]  # and its round until then

    @property
    def words(self) -> list[str]:
        return [line for _, line in self.told]


def _closing(game: OpenGame, last: Moment) -> Iterator[Moment]:
    """As a spectator's game ends: with any faults that only the secrets showed, and the result."""
    audit, working = game.audit, working_of(game.audit)
    found_in_play = {event for _, event in working.story if isinstance(event, events.Fault)}
    for fault in (fault for fault in audit.faults if fault not in found_in_play):
        yield Moment((fault,), hands=last.hands)
    if (ended := working.conclusion) and audit.reason:
        rest = (ended.unverified, ended.last_dice, ended.owing)
        end = events.End(audit.winners, audit.reason, ended.result, audit.head, *rest)
        yield Moment((end,), hands=last.hands, notes=dict.fromkeys(audit.winners, "wins"))
    elif game.has_ended:
        yield Moment((events.End((), "abandoned", "unverified", audit.head),), hands=last.hands)
    else:
        yield Moment(heading="The record stops here, and the game has not ended in it.")


def _goes_with(moment: Moment, before: Moment) -> bool:
    """Chat is no move, and nor is going out for a call that was lost or a fault."""
    event = moment.public[0] if moment.public else None
    if isinstance(event, events.Out) and event.reason not in _LEAVING:
        return any(isinstance(each, events.Settled | events.Fault) for each in before.public)
    return isinstance(event, events.Chat)


def _steps(start: events.Start, moments: Iterable[Moment]) -> list[Moment]:
    steps = [Moment((start,))]
    for moment in (each for each in moments if start not in each.public):
        if _goes_with(moment, last := steps[-1]):
            as_seen = {seat: seen + moment.public for seat, seen in last.as_seen.items()}
            steps[-1] = replace(last, public=last.public + moment.public, as_seen=as_seen)
        else:
            steps.append(moment)
    return steps


def _seen_by(moment: Moment, seat: int, told: tuple[Event, ...]) -> Moment:
    def is_known(passer: int, receiver: int, has_arrived: bool) -> bool:
        return passer == seat or (receiver == seat and has_arrived)

    return Moment(
        told,
        moment.heading,
        moment.notes,
        moment.moves,
        moment.name,
        hands={each: dice for each, dice in moment.hands.items() if each == seat},
        marked={each: dice for each, dice in moment.marked.items() if each == seat},
        cups=tuple(
            cup if is_known(cup.passer, cup.receiver, cup.has_arrived) else cup._replace(dice=None)
            for cup in moment.cups
        ),
    )


def _snapshot(view: TableView) -> TableView:
    """A view changes its own lists and tables, but never what is in them."""
    apart = copy(view)
    vars(apart).update({name: copy(value) for name, value in vars(view).items()})
    return apart


def _described(event: Event, view: TableView, moment: Moment) -> list[str]:
    if isinstance(event, events.Round) and view.playing and view.seat not in moment.hands:
        onlooker = copy(view)  # or it would be told that it has no dice
        onlooker.seat = None
        return [*wording.describe(event, onlooker), "Your dice of this round are not shown."]
    return wording.describe(event, view)


class Replay:
    """A step is an index into `moments`. A `viewer` is a seat, or None for all the cups."""

    def __init__(self, game: OpenGame) -> None:
        self.game, audit = game, game.audit
        story = (event for _, event in working_of(audit).story)
        start = next((event for event in story if isinstance(event, events.Start)), None)
        if start is None:
            raise CannotLookBack("It stopped before the seating, so there is nothing to replay.")
        self._start, self._replaying = start, report_of(audit.game).replaying
        # Whatever secrets the record holds, a game that may still be in play keeps its dice.
        told = self._replaying.moments(audit) if game.has_ended else public_moments(audit)
        self.moments = _steps(start, told)
        self.moments += _closing(game, self.moments[-1])
        self.rounds = self._steps_with(events.Round)
        self.calls = self._steps_with(events.Settled)
        cheats = (step for step, moment in enumerate(self.moments) if moment.cheats)
        self.highlights = sorted(
            {*self.calls, *cheats, *self._steps_with(events.Lapsed, events.Fault)}
        )
        # By viewer, and then by the step that opens a round: the view just before it.
        self._openings: dict[int | None, dict[int, TableView]] = {}
        self._view_before(0, None)
        self._judged: dict[int, dict[int, list[coach.Judged]]] = {}  # by seat, and then by round

    def _steps_with(self, *kinds: type[Event]) -> list[int]:
        return [
            step
            for step, moment in enumerate(self.moments)
            if any(isinstance(event, kinds) for event in moment.public)
        ]

    @property
    def last(self) -> int:
        return len(self.moments) - 1

    def beyond(self, marks: Sequence[int], step: int, forward: bool) -> int | None:
        """The nearest of `marks` after `step`, or before it."""
        place = bisect_right(marks, step) if forward else bisect_left(marks, step) - 1
        return marks[place] if 0 <= place < len(marks) else None

    def call_number(self, step: int) -> int | None:
        place = bisect_left(self.calls, step)
        return place + 1 if self.calls[place : place + 1] == [step] else None

    def _events(self, step: int, viewer: int | None) -> tuple[Event, ...]:
        moment = self.moments[step]
        if step == 0:
            return msgspec.structs.replace(self._start, seat=viewer), *moment.public[1:]
        return moment.public if viewer is None else moment.as_seen.get(viewer, moment.public)

    def seen(self, step: int, viewer: int | None) -> Moment:
        moment = self.moments[step]
        return moment if viewer is None else _seen_by(moment, viewer, self._events(step, viewer))

    def _view_before(self, step: int, viewer: int | None) -> TableView:
        if viewer not in self._openings:
            view, starts = blank_view(), {0, *self.rounds}
            self._openings[viewer] = openings = {}
            for each in range(len(self.moments)):
                if each in starts:
                    openings[each] = _snapshot(view)
                for event in self._events(each, viewer):
                    view = view.after(event)
        return _snapshot(self._openings[viewer][step])

    def scenes(self, first: int, viewer: int | None) -> Iterator[Scene]:
        """From the start of a round or of the game. Each holds until the next is taken."""
        view = self._view_before(first, viewer)
        earlier: list[tuple[Event | None, str]] = []
        for step in range(first, len(self.moments)):
            moment = self.seen(step, viewer)
            told: list[tuple[Event | None, str]] = [(None, moment.heading)] * bool(moment.heading)
            for event in moment.public:
                view = view.after(event)
                told += ((event, line) for line in _described(event, view, moment))
            hidden = [moment.summary] * bool(moment.summary) + [c.words for c in moment.cheats]
            # What is said in the same step comes last, since it may be about all this.
            told += ((None, line) for line in hidden)
            told.sort(key=lambda each: isinstance(each[0], events.Chat))
            yield Scene(moment, view, told, earlier)
            earlier += told

    def scene(self, step: int, viewer: int | None) -> Scene:
        first = self.beyond(self.rounds, step + 1, forward=False) or 0
        return next(islice(self.scenes(first, viewer), step - first, None))

    def words(self, scene: Scene, viewer: int | None) -> list[str]:
        """All of a step, for wherever the table is not drawn."""
        first, *rest = scene.words or [""]
        return [*filter(None, (first, *scene.moment.lines, *rest)), *self.advice(scene, viewer)]

    def is_reviewed(self, seat: int) -> bool:
        return seat in self._judged or not self.game.can_be_reviewed

    def review(self, seat: int, on_progress: Callable[[int, int], None]) -> None:
        """Slow, and needed once before `advice` has the coach's view."""
        if not self.is_reviewed(seat):
            by_round = defaultdict(list)
            for judged in coach.review(self.game.audit, seat, on_progress).moves:
                by_round[judged.round].append(judged)
            self._judged[seat] = by_round

    def advice(self, scene: Scene, viewer: int | None) -> list[str]:
        """The odds as `viewer` had them, and what the coach thinks of their move."""
        if viewer is None or not self.game.has_ended:
            return []
        if viewer not in scene.moment.moves:
            is_call = any(isinstance(event, events.Settled) for event in scene.moment.public)
            odds = self._replaying.odds(scene.view) if scene.moment.moves and not is_call else ""
            return [odds] * bool(odds)
        if not self.is_reviewed(viewer):
            return ["Asking the coach…"]
        judged = self._judged.get(viewer, {}).get(scene.view.round, [])
        return [
            line
            for each in judged[scene.moment.moves[viewer] :][:1]
            for line in (each.odds, f"Coach: {advised(each)}")
        ]
