"""Turns changes in the evening into the events that tell a player of them."""

from protocol.evening import messages
from protocol.evening.breaks import BREAK_SECONDS, Rest
from protocol.evening.events import (
    Between,
    Break,
    Note,
    PlayerState,
    Scores,
    Standing,
    StoodIn,
    TableTalk,
)
from protocol.evening.ledger import GameResult
from protocol.evening.messages import Content, Ready
from protocol.evening.people import Person, Place
from protocol.evening.state import Evening, Phase
from protocol.events import Event, Waiting
from protocol.text import is_valid_chat

_MOVED = {
    Place.MEMBER: "is back.",
    Place.AWAY: "is away, and keeps their place.",
    Place.GONE: "has left the table.",
    Place.BARRED: "has been turned away from the table.",
}


def _listed(names: tuple[str, ...] | list[str]) -> str:
    return " and ".join(names)


class News:
    """Each method tells what has changed since it was last called."""

    def __init__(self, evening: Evening) -> None:
        self.events: list[Event] = []
        self.seats: tuple[str, ...] = ()  # of the latest game that was shown
        self.match_goes_on = False  # by the scores since that game ended
        self._evening = evening
        self._places = {person.name: person.place for person in evening.people.signers}
        self._votes: set[tuple[str, ...]] = set()
        self._has_parted = False
        self._scores: Scores | None = None
        self._between: Between | None = None
        self._waiting: tuple[object, ...] = ((), False, False)
        self._break: tuple[Rest, float] | None = None

    def note(self, message: str) -> None:
        self.events.append(Note(message))

    def _seat(self, name: str) -> int | None:
        return self.seats.index(name) if name in self.seats else None

    def people(self, me: Person | None, aloud: bool) -> None:
        evening, lines = self._evening, []
        for person in evening.people.signers:
            name, was = person.name, self._places.get(person.name)
            if was is None:
                owner = f", a bot of {person.entrant.run_by}'s," * bool(person.entrant.run_by)
                lines += [f"{name}{owner} has joined, and is in the next game."] * (
                    person is not me
                )
            elif was is not person.place and person is not me:
                cheated = person.is_at_fault
                told = "broke the protocol, and plays no more." if cheated else _MOVED[person.place]
                lines.append(f"{name} {told}")
            self._places[name] = person.place
        votes = self._open_votes()
        lines += [" ".join(vote) + "." for vote in sorted(votes - self._votes)]
        self._votes = votes
        while evening.unknown_offers:
            name = evening.unknown_offers.pop()
            lines.append(f"{name} proposed a game or rule that needs a later Undercup: upgrade.")
        self.events += map(Note, lines if aloud else ())

    def parted(self, signers: tuple[int, ...]) -> None:
        names = [self._evening.people.signers[signer].name for signer in signers]
        if names and not self._has_parted:
            self.note(
                f"{_listed(names)} went on without a quorum. If you go on too, you join them."
            )
        self._has_parted = bool(names)

    def _open_votes(self) -> set[tuple[str, ...]]:
        evening = self._evening
        votes: set[tuple[str, ...]] = {
            (name, "would give this game up") for name in evening.gave_up
        }
        for person in evening.people.members:
            votes.update((name, "would turn", person.name, "away") for name in person.excluded_by)
        for index, game in evening.results.open.items():
            if not evening.results.games[index].is_excused:
                votes.update((name, f"would count game {index + 1}") for name in game.excused_by)
        return votes

    def result(self, index: int, old: GameResult | None, new: GameResult) -> None:
        game, winners = f"Game {index + 1}", _listed(new.winners)
        outcome = f"the win by {winners} counts" if winners else "the draw stands"
        if old is None or not old.owing or old == new:
            return
        if old.is_excused and new.is_pending:
            self.note(f"{game} is pending again: not every player has agreed to count it.")
        elif new.result == "tainted" and old.result != "tainted":
            self.note(f"{game} is tainted: {_listed(new.at_fault)} used forged dice.")
        elif new.is_excused and not old.is_excused:
            self.note(f"{game}: the players have agreed that {outcome}.")
        elif new.result == "verified":
            self.note(
                f"{game} is verified, now that {_listed(old.owing)}'s secret is in: {outcome}."
            )

    @property
    def has_told_scores(self) -> bool:
        return self._scores is not None

    def scores(self, scores: Scores, again: bool = False) -> None:
        if again:
            self.match_goes_on = not scores.match_over
        if again or scores != self._scores:
            self._scores = scores
            self.events.append(scores)

    def between(self, me: Person | None, seconds: float | None) -> None:
        evening = self._evening
        if evening.phase is not Phase.CHOOSING or (evening.in_match and not evening.is_short):
            return
        if evening.all_answered and not (evening.is_short or self._break):
            return  # a break has just ended, and the deal is on its way
        players = tuple(
            Standing(person.name, self._state(person), person.entrant.run_by)
            for person in evening.people.signers
            if person.place in (Place.MEMBER, Place.AWAY)
        )
        rules, you = evening.on_offer, me.name if me else ""
        told = (rules.game, dict(rules.settings), players, you, evening.offer, evening.proposer)
        if Between(*told) != self._between:
            self._between = Between(*told)
            self.events.append(Between(*told, seconds and round(max(seconds, 0), 1)))

    def _state(self, person: Person) -> PlayerState:
        if person.place is Place.AWAY:
            return "away"
        if self._evening.owes(person):
            return "sitting-out"
        return "ready" if isinstance(person.answer, Ready) else person.answer

    def waiting(self, waiting: Waiting | None) -> None:
        """None while a game is on, which tells of its own waits."""
        state = (waiting.names, waiting.paused, waiting.seconds is not None) if waiting else None
        if waiting and state != self._waiting:
            self.events.append(waiting)
        self._waiting = state or ((), False, False)

    def rest(self, rest: Rest | None, now: float) -> None:
        shown, started = self._break or (None, 0.0)
        if rest and (rest is not shown or abs(rest.started - started) > 2):
            seconds = round(rest.started + BREAK_SECONDS - now, 1)
            self.events.append(Break(self._seat(rest.asker.name), seconds, rest.asker.name))
            self._break = rest, rest.started
        elif shown and not rest:
            self.events.append(Break(self._seat(shown.asker.name), 0, shown.asker.name))
            self._break = self._between = None  # and its countdown is told afresh

    def memo(self, person: Person, content: Content, is_ours: bool) -> None:
        name = person.name
        match content:
            case messages.Talk(text) if is_valid_chat(text):
                self.events.append(TableTalk(self._seat(name), text, name))
            case messages.StandIn(playing):
                self.events.append(StoodIn(self._seat(name), name, playing, is_ours))
            case messages.EndBreak() if self._break and content == self._break[0].end:
                if person is not self._break[0].asker:
                    self.note(f"{name} would end the break.")
            case messages.GoOn() if not person.entrant.run_by:
                self.note(f"{name} would go on without those who cannot be reached.")
