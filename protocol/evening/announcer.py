"""Turns changes in the evening into the events that tell a player of them."""

from collections.abc import Collection, Iterator, Mapping
from math import inf

from protocol.evening.attendance import Attendance, Whereabouts
from protocol.evening.breaks import BREAK_SECONDS, Breaks
from protocol.evening.dealing import Question, players_among, rules_offered
from protocol.evening.events import (
    Between,
    Break,
    Missed,
    Note,
    Scores,
    Standing,
    StoodIn,
    TableTalk,
)
from protocol.evening.facts import GaveUp
from protocol.evening.notes import NoteBoard, Reply
from protocol.evening.pool import Pool
from protocol.evening.results import GameResult
from protocol.evening.standings import Standings
from protocol.evening.storage import Outbox
from protocol.events import End, Event, Start, Waiting

_MOVED: dict[Whereabouts, str] = {
    "here": "is back.",
    "away": "is away, and keeps their place.",
    "gone": "has left the table.",
    "barred": "has been turned away from the table.",
}
_NOBODY = ((), False, False)
_BRIEF_SECONDS = 3.0


def _listed(names: Collection[str]) -> str:
    *most, last = names or [""]
    return f"{', '.join(most)} and {last}" if most else last


class Announcer:
    """Each method tells what has changed since it was last called."""

    def __init__(self, pool: Pool, notes: NoteBoard, who: Attendance, outbox: Outbox) -> None:
        self._offer = 0  # rises whenever everyone is asked anew
        self.unscored: bytes | None = None  # a game that has ended since the scores were told
        self.has_told_scores = False
        self._pool = pool
        self._notes = notes
        self._who = who
        self._show = outbox.show
        self._me = notes.own.signer
        self._table: bytes | None = None  # this and the next are of the latest game shown
        self._seats: dict[bytes, int] = {}
        self._places: dict[bytes, Whereabouts] = {}
        self._lines: set[str] = set()
        self._stand_ins: set[bytes] = set()
        self._pending: dict[bytes, GameResult] = {}
        self._terms = b""
        self._scores: Scores | None = None
        self._between: Between | None = None
        self._waiting: tuple[object, ...] = _NOBODY
        self._checking_since = inf
        self._missed: tuple[object, ...] = ((), ())
        self._break: tuple[tuple[bytes, int], float] | None = None

    def number_of(self, question: Question | None) -> int | None:
        """If it is the one that was last shown."""
        return self._offer if question and question.terms == self._terms else None

    def game(self, events: list[Event], shows_any_end: bool) -> None:
        """A deal that came to nothing is not worth telling, unless our program ends with it."""
        for event in events:
            if isinstance(event, Start):
                self._table = bytes.fromhex(event.table)
                keys = self._pool.games[self._table].keys
                self._seats = {keys[name]: seat for seat, name in enumerate(event.seats)}
                self._between = None
            elif isinstance(event, End):
                self.unscored = self.unscored if event.reason == "abandoned" else self._table
                has_no_block = bytes.fromhex(event.head) in self._pool.games
                if has_no_block and not shows_any_end:
                    continue
            self._show(event)

    def people(self, at_fault: Collection[bytes], awaited: Collection[bytes], aloud: bool) -> bool:
        """Returns whether anybody has come or gone. A game tells of those whom it waits for."""
        names, before = self._pool.names, self._places
        self._places = {
            key: "here" if where == "missing" else where for key, where in self._who.where.items()
        }
        for key, place in self._places.items():
            if not aloud or key == self._me or place == before.get(key):
                continue
            if place == "away" and key in awaited:
                continue
            is_claiming = key not in before and any(key == c.seat for c in self._pool.claims)
            if is_claiming or (place == "gone" and key in self._pool.heirs):
                continue  # the lines about vouching tell it better
            name, owner = names[key], names.get(self._pool.members[key].owner)
            if key in at_fault:
                self._show(Note(f"{name} broke the protocol, and plays no more."))
            elif key in before or place != "here":
                self._show(Note(f"{name} {_MOVED[place]}"))
            else:
                name += f", a bot of {owner}'s," if owner else ""
                self._show(Note(f"{name} has joined, and is in the next game."))
        return self._places != before

    def votes(self, breaks: Breaks, give_ups: list[GaveUp], more: list[str], aloud: bool) -> None:
        """Each line is told once, for as long as it holds."""
        lines = dict.fromkeys((*self._open_votes(breaks, give_ups), *more))
        self._show(*(Note(line) for line in lines if aloud and line not in self._lines))
        self._lines = set(lines)

    def _open_votes(self, breaks: Breaks, give_ups: list[GaveUp]) -> Iterator[str]:
        names, who, rest = self._pool.names, self._who, breaks.current
        gave_up = {each.signer for each in give_ups}
        yield from (
            f"{names[key]} would give this game up." for key in who.people if key in gave_up
        )
        for key in who.people:
            note = self._notes.latest(key)
            for target in (
                each for each in note.shuns if who.where.get(each, "barred") != "barred"
            ):
                yield f"{names[key]} would turn {names[target]} away."
            if note.goes_on and key not in gave_up:
                yield f"{names[key]} would go on without those who cannot be reached."
            if note.offer and not rules_offered(note.offer):
                yield f"{names[key]} proposed a game or rule that needs a later Undercup: upgrade."
        for key in breaks.voters(rest) if rest else ():
            if key in who.people:
                yield f"{names[key]} would end the break."

    def chat(self, is_news: bool) -> None:
        for talk in self._notes.take_chat():
            is_own = (talk.signer, talk.life) == (self._me, self._notes.own.life)
            if is_own or (is_news and self._who.where[talk.signer] != "barred"):
                name = self._pool.names[talk.signer]
                self._show(TableTalk(self._seats.get(talk.signer), talk.text, name))

    def stand_ins(self) -> None:
        now = {key for key in self._who.counted if self._notes.latest(key).has_stand_in}
        now |= self._stand_ins.difference(self._who.counted)  # to leave is not to take it back
        for key in sorted(now ^ self._stand_ins):
            name = self._pool.names[key]
            self._show(StoodIn(self._seats.get(key), name, key in now, key == self._me))
        self._stand_ins = now

    def rest(self, breaks: Breaks, now: float) -> None:
        rest, names = breaks.current, self._pool.names
        shown, started = self._break or (None, 0.0)
        if rest and now >= rest.sure_at and (rest.id != shown or abs(rest.started - started) > 2):
            seconds = round(rest.started + BREAK_SECONDS - now, 1)
            self._show(Break(self._seats.get(rest.asker), seconds, names[rest.asker]))
            self._break = rest.id, rest.started
        elif shown and not rest:
            self._show(Break(self._seats.get(shown[0]), 0, names[shown[0]]))
            self._break = self._between = None  # and its countdown is told afresh

    def missed(self, missed: Missed) -> None:
        if (missed.names, missed.agreed) != self._missed:
            self._missed = missed.names, missed.agreed
            self._show(missed)

    def corrections(self, standings: Standings) -> None:
        """Of the games that were pending."""
        for number, (table, scored) in enumerate(standings.games.items(), 1):
            old, new = self._pending.pop(table, None), scored.result
            outcome = (
                f"the win by {_listed(new.winners)} counts" if new.winners else "the draw stands"
            )
            if new.is_pending:
                self._pending[table] = new
            elif old and new.result == "tainted":
                self._show(
                    Note(f"Game {number} is tainted: {_listed(new.at_fault)} used forged dice.")
                )
            elif old and old.owing and new.result == "verified":
                secret = f"{_listed(old.owing)}'s secret"
                self._show(Note(f"Game {number} is verified, now that {secret} is in: {outcome}."))

    def scores(self, scores: Scores) -> None:
        if self.unscored or scores != self._scores:
            self._scores, self.unscored, self.has_told_scores = scores, None, True
            self._show(scores)

    def between(
        self, question: Question, replies: Mapping[bytes, Reply], left: float | None
    ) -> None:
        names, members, rules = self._pool.names, self._pool.members, question.rules
        if question.terms != self._terms:
            self._terms, self._offer = question.terms, self._offer + 1
        players = tuple(
            Standing(names[key], replies.get(key, "away"), names.get(members[key].owner, ""))
            for key, where in self._who.where.items()
            if where not in ("gone", "barred")
        )
        you, proposer = names.get(self._me, ""), names.get(question.proposer or b"", "")
        told = (rules.game, dict(rules.settings), players, you, self._offer, proposer)
        if Between(*told) != self._between:
            self._between = Between(*told)
            self._show(Between(*told, None if left is None else round(max(left, 0), 1)))

    def what_holds_the_deal(self, question: Question, replies: Mapping[bytes, Reply]) -> list[str]:
        """Once everyone has answered: why there is no game, or why we are not in it."""
        if "choosing" in replies.values() or self._who.is_paused:
            return []
        names, rules = self._pool.names, question.rules
        players = players_among(replies, self._pool)
        if len(players) >= rules.fewest_seats and not set(players).isdisjoint(self._who.people):
            is_left_out = replies.get(self._me) == "ready" and self._me not in players
            return ["The table is full, so you watch this game."] * is_left_out
        away = (key for key in self._who.those("away") if not self._pool.members[key].owner)
        idle = {*away, *self._who.people}.difference(players)
        waited_for = _listed([names[key] for key in names if key in idle]) or "a new guest"
        return [
            f"No game can start yet. The table waits for {waited_for}. "
            "You can add a bot, or propose another game."
        ]

    def what_is_being_checked(self, source: bytes | None, now: float) -> list[str]:
        """`source` is the link whose games keep us from the next deal. That is usually brief."""
        self._checking_since = min(self._checking_since, now) if source else inf
        if now < self._checking_since + _BRIEF_SECONDS:
            return []
        name = self._pool.name_at(source or b"") or "a guest"
        return [
            f"The next game waits while you check games from {name}. "
            "If that never ends, most of the table can turn them away."
        ]

    def waiting(
        self, slow: Collection[bytes] | None, is_stopped: bool, now: float, clock: float
    ) -> None:
        """`slow` are here but have not signed the next table. It is None while a game is on,
        which tells of its own waits."""
        if slow is None:
            self._waiting = _NOBODY
            return
        who, missing = self._who, self._who.those("missing")
        names = tuple(name for key, name in self._pool.names.items() if key in (*missing, *slow))
        is_counting = bool(missing) and not (who.is_paused or is_stopped)
        if (names, who.is_paused, is_counting) != self._waiting:
            self._waiting = names, who.is_paused, is_counting
            waited = max((who.silence(key, now) for key in missing), default=0)
            left = max(0, min((who.seconds_left(key, clock) for key in missing), default=0))
            seconds = round(left, 1) if is_counting else None
            self._show(Waiting((), names, who.is_paused, round(waited, 1), seconds))
