"""All that the books need of one evening, small enough to keep for every evening at once."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Literal, TypeAlias

import msgspec

from protocol.crypto.hashes import digest
from protocol.evening.copies import PROOF_BITS
from protocol.evening.pool import FIRST_DEALT_VERSION, DealtGame, Pool
from protocol.evening.results import GameResult, Played
from protocol.evening.standings import Standings
from protocol.provenance import Origin
from protocol.text import name_key

Status: TypeAlias = Literal["counts", "pending", "tainted", "given-up", "forked", "unfinished"]
Outcome: TypeAlias = Literal["won", "lost", "pending", ""]
# How a game that has no end in this home's copy was left, by one of this home's seats.
Left: TypeAlias = Literal["resigned", "dropped-out", "gave-up"]


class _Row(msgspec.Struct, frozen=True, array_like=True):
    pass


class Attendee(_Row, frozen=True):
    seat: bytes
    name: str
    lasting_keys: tuple[bytes, ...]
    goes_by_name: bool  # as a seat from before lasting keys does, unless it has since shown one


class Tie(_Row, frozen=True):
    """A claim that stands: `seat` is the person who had the key `was`."""

    seat: bytes
    was: bytes
    vouchers: tuple[bytes, ...]


class Line(_Row, frozen=True):
    """One player's part in one game."""

    name: str
    voice: bytes  # the seat of the person who answers for it
    is_bot: bool
    outcome: Outcome  # empty if the game does not count for this player
    chips: int
    unsettled: int  # the part of `chips` that has no payee until the game's end is known

    @property
    def is_own_game(self) -> bool:
        """Whether it is one of the games on its person's record."""
        return self.outcome in ("won", "lost") and not self.is_bot


class GameSummary(_Row, frozen=True):
    table: bytes
    game: str
    time: int
    stake: int
    status: Status
    lines: tuple[Line, ...]
    extent: tuple[int, int]  # its steps and evidence, which any finding about it rests on

    @property
    def is_practice(self) -> bool:
        return len({line.voice for line in self.lines}) < 2


class EveningSummary(_Row, frozen=True):
    id: bytes
    attendees: tuple[Attendee, ...]
    ties: tuple[Tie, ...]
    games: tuple[GameSummary, ...]
    first_number: int  # of its first table: 0, unless it starts part of the way through another

    @property
    def time(self) -> int:
        return self.games[0].time if self.games else 0


def fingerprint(pool: Pool, played: Mapping[bytes, Played]) -> bytes:
    """The same for two homes that have nothing of this evening to give each other."""
    held = (
        # Of a forked game each keeps the side that it had, and they pool only the proofs.
        (table, b"", each.evidence & PROOF_BITS)
        if table in pool.forked
        else (table, each.head, each.evidence)
        for table, each in played.items()
        if each.steps
    )
    return digest("books-held", sorted(pool.facts), sorted(held))


def time_of(pool: Pool, game: DealtGame) -> int | None:
    cards = tuple(pool.cards[key] for key in game.keys.values() if key in pool.cards)
    return Origin(game.deal, cards).time


def summarise(
    pool: Pool,
    played: Mapping[bytes, Played],
    started: Mapping[bytes, float],
    left: Mapping[tuple[bytes, bytes], Left],
) -> EveningSummary:
    """`started` dates the games that do not date themselves. `left` is by table and seat."""
    standings, claims, games = Standings(pool, played), pool.claims, []
    for table, scored in standings.games.items():
        game, result = scored.game, scored.result
        ways = {  # bots leave with whoever runs them
            name: way
            for name, key in game.keys.items()
            if (way := left.get((table, game.voices[key])) or left.get((table, key)))
        }
        is_open = not scored.is_closed and "gave-up" not in ways.values()
        time = time_of(pool, game) or int(started.get(table, 0))
        lines = tuple(_lines(game, result, ways if is_open else {}))
        status = "unfinished" if is_open else _status(result)
        extent = played[table].steps, played[table].evidence
        games.append(GameSummary(table, game.table.game, time, result.stake, status, lines, extent))
    ties = tuple(
        Tie(*claim, tuple(sorted(claims.saying(claim, "yes"))))
        for claim in claims
        if claims.stands(claim)
    )
    named = {line.voice for game in games for line in game.lines}
    named.update(key for tie in ties for key in (tie.seat, tie.was, *tie.vouchers))
    attendees = tuple(_attendees(pool, named))
    return EveningSummary(pool.id, attendees, ties, tuple(games), pool.first.table.number)


def _attendees(pool: Pool, named: Collection[bytes]) -> Iterator[Attendee]:
    """With all who are `named`, since a cheat's second badge can make a bot of a person."""
    members = (pool.members[key] for key in pool.names)
    people = [each for each in members if not each.owner or each.key in named]
    is_old = pool.first.table.version < FIRST_DEALT_VERSION
    uses = Counter(name_key(each.name) for each in people)
    for each in people:
        # The old releases let no name in twice, so a second one was added afterwards.
        owns_the_name = uses[name_key(each.name)] == 1 or each.key in pool.first.keys.values()
        keys = tuple(sorted(pool.claims.lasting_keys.get(each.key, ())))
        yield Attendee(each.key, each.name, keys, is_old and owns_the_name)


def _status(result: GameResult) -> Status:
    if not result.has_ended:
        return "forked" if result.reason == "forked" else "given-up"
    return "counts" if result.counts else "pending" if result.is_pending else "tainted"


def _lines(game: DealtGame, result: GameResult, left: Mapping[str, Left]) -> Iterable[Line]:
    chips = result.chips()
    for name in result.players:
        key = game.keys[name]
        has_won = result.counts and name in result.winners
        has_lost = result.counts or name in result.forfeits or name in left
        # Who takes the stake of one who resigned is not known until the game's end is.
        resigned_stake = result.stake * (left.get(name) == "resigned")
        outcome: Outcome = "won" if has_won else "lost" if has_lost else ""
        if result.is_pending and name in result.winners:
            outcome = "pending"
        voice = game.voices[key]
        yield Line(
            name, voice, voice != key, outcome, chips[name] - resigned_stake, -resigned_stake
        )
