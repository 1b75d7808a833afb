"""The scores: one function of an evening's facts and games. Seats, spectators and the audit call
it, and the order in which anything came makes no difference."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from protocol.evening.claims import is_most as is_most
from protocol.evening.events import Payment, Scores
from protocol.evening.give_ups import GiveUps
from protocol.evening.limits import MAX_FACTS_EACH
from protocol.evening.payments import Debts, renamed, settle
from protocol.evening.pool import FIRST_DEALT_VERSION, DealtGame, Pool
from protocol.evening.results import GameResult, Played

# The standings are made afresh at every change, and nearly all of their games are as they were.
_chips_of = lru_cache(maxsize=MAX_FACTS_EACH)(GameResult.chips)


@dataclass(frozen=True)
class ScoredGame:
    game: DealtGame
    result: GameResult
    before: "ScoredGame | None"  # in its match
    match_wins: Counter[bytes]  # up to and with this game
    has_last_block: bool

    @cached_property
    def players(self) -> set[bytes]:
        return {self.game.keys[name] for name in self.result.players}

    @cached_property
    def people(self) -> set[bytes]:
        """Who played it in person, and may play on."""
        cheats = {self.game.keys[name] for name in self.result.at_fault}
        return (self.players & self.game.people) - cheats

    @property
    def champions(self) -> list[bytes]:
        return [key for key, wins in self.match_wins.items() if wins >= self.game.rules.wins]

    @property
    def ends_its_match(self) -> bool:
        """A single game is a whole match, even if it was drawn, tainted or is pending."""
        return self.game.rules.wins == 1 or bool(self.champions) or not self.result.has_ended

    @property
    def is_closed(self) -> bool:
        """Whether nobody need play it any more."""
        return self.has_last_block or self.result.reason == "forked" or bool(self.result.forfeits)

    def back_through_the_match(self) -> Iterator["ScoredGame"]:
        scored: ScoredGame | None = self
        while scored:
            yield scored
            scored = scored.before


class Standings:
    def __init__(self, pool: Pool, played: Mapping[bytes, Played]) -> None:
        self.games: dict[bytes, ScoredGame] = {}  # that started, in order
        self.wins = Counter[bytes]()
        self.pending = Counter[bytes]()
        self.chips = Counter[bytes]()
        self.owing: set[bytes] = set()
        self.at_fault: set[bytes] = set()
        self._pool = pool
        self._names = pool.names
        self._heirs = pool.heirs
        self._players: dict[bytes, None] = {}
        self._companies: defaultdict[frozenset[bytes], Counter[bytes]] = defaultdict(Counter)
        self._latest_entered: dict[bytes, int] = {}
        self._claims: defaultdict[bytes | None, list[DealtGame]] = defaultdict(list)
        self._carried = Counter[bytes]()
        for each in pool.outset.carried:
            # One who had left before release 0.2.0 took the match up has no key, only a name.
            key = pool.first.keys.get(each.name, each.name.encode())
            key = self._latest_key(key)
            self._names = {key: each.name} | self._names
            self._players[key], self.wins[key], self._carried[key] = None, each.evening, each.match
        started = [pool.games[table] for table in played if played[table].steps]
        started.sort(key=lambda game: game.rank)
        self._results = {game.id: self._judge(game, played[game.id]) for game in started}
        for game in started:
            self._claims[game.extends].append(game)
        for game in started:
            self._add(game, self._results[game.id], played[game.id].result.has_ended)

    @property
    def latest(self) -> DealtGame:
        return next(reversed(self.games.values())).game if self.games else self._pool.first

    def _latest_key(self, key: bytes) -> bytes:
        """Wins, chips and debts go by this, so they follow a person to a new machine."""
        return self._heirs.get(key, key)

    def is_closed(self, table: bytes) -> bool:
        return table in self.games and self.games[table].is_closed

    def carriers(self, scored: ScoredGame) -> set[bytes]:
        """Most of these must enter a game for it to go on with the match."""
        return scored.people - self._pool.waived[scored.game.id]

    @cached_property
    def open_matches(self) -> list[ScoredGame]:
        """The last game of each match that is undecided, and whose people have not moved on."""
        found = []
        for scored in self.games.values():
            if not (scored.ends_its_match or self._successors(scored)):
                people, number = self.carriers(scored), scored.game.table.number
                if is_most([key for key in people if self._latest_entered[key] <= number], people):
                    found.append(scored)
        return found

    @cached_property
    def debts(self) -> Debts:
        """Between people: whoever runs a bot answers for it."""
        return renamed(settle(self._companies), self._latest_key)

    def scores(self, table: bytes) -> Scores:
        """With the match as it stood after this game."""
        scored, names = self.games.get(table), self._names
        match_wins = scored.match_wins if scored else self._carried
        champions = scored.champions if scored else []
        owing = set(map(self._latest_key, self.owing))

        def by_player(counts: Counter[bytes]) -> tuple[int, ...]:
            return tuple(counts[key] for key in self._players)

        return Scores(
            names=tuple(names[key] for key in self._players),
            wins=by_player(match_wins),
            evening=by_player(self.wins),
            unverified=by_player(self.pending),
            needed=self._pool.games[table].rules.wins,
            champions=tuple(names[key] for key in self._players if key in champions),
            match_over=scored is not None and scored.ends_its_match,
            chips=by_player(self.chips),
            payments=tuple(Payment(names[a], names[b], n) for (a, b), n in self.debts.items()),
            owing=tuple(names[key] for key in self._players if key in owing),
        )

    def _judge(self, game: DealtGame, played: Played) -> GameResult:
        result = played.result
        if game.id in self._pool.forked:
            # Only what is true on both sides may count, since a seat holds one or the other.
            return GameResult(
                (*game.keys,), (), "forked", at_fault=played.proven, stake=result.stake
            )
        has_votes = self._pool.give_ups.get(game.id)
        give_ups = GiveUps(self._pool, game, played.signed_until) if has_votes else None
        if give_ups and ((missing := give_ups.named) or give_ups.overrule_its_end):
            players = result.players
            forfeits = tuple(name for name in players if game.keys[name] in missing)
            return GameResult(
                players, at_fault=result.at_fault, stake=result.stake, forfeits=forfeits
            )
        if game.table.version >= FIRST_DEALT_VERSION:
            return result
        if not result.has_ended:
            return replace(result, at_fault=())  # release 0.2.0 moved no chips for such a game
        others = set(result.players) - {*result.owing, *result.at_fault}
        asked = {game.voices[game.keys[name]] for name in others}
        is_agreed = bool(asked) and asked <= self._pool.excuses[game.table.number]
        return replace(result, is_excused=result.is_pending and is_agreed)

    def _successors(self, scored: ScoredGame) -> list[DealtGame]:
        """An honest player carries a match into one game, so only cheats can make two of these."""

        def is_carried(game: DealtGame) -> bool:
            entered = (game.keys[name] for name in self._results[game.id].players)
            carrying = [key for key in entered if game.carries(key)]
            # One who carried it here has not waived it, whatever they sign afterwards.
            asked = self.carriers(scored) | scored.people.intersection(carrying)
            return game.deal is None or is_most(carrying, asked)

        same = (game for game in self._claims[scored.game.id] if game.rules == scored.game.rules)
        return [] if scored.ends_its_match else list(filter(is_carried, same))

    def _add(self, game: DealtGame, result: GameResult, has_last_block: bool) -> None:
        before = self.games.get(game.extends or b"")
        if before and self._successors(before) != [game]:
            before = None
        so_far = before.match_wins if before else self._carried if game is self._pool.first else {}
        keys, match_wins = game.keys, Counter(so_far)
        winners = [self._latest_key(keys[name]) for name in result.winners]
        if result.counts:
            self.wins.update(winners)
            match_wins.update(winners)
        elif result.is_pending:
            self.pending.update(winners)
        self.games[game.id] = ScoredGame(game, result, before, match_wins, has_last_block)
        self.owing.update(keys[name] for name in result.debtors)
        self.at_fault.update(keys[name] for name in result.at_fault)
        for name in result.players:
            self._players[self._latest_key(keys[name])] = None
            self._latest_entered[keys[name]] = game.table.number
        chips = _chips_of(result) if result.stake else {}
        if any(chips.values()):
            company = self._companies[frozenset(game.voices[keys[name]] for name in result.players)]
            for name, amount in chips.items():
                self.chips[self._latest_key(keys[name])] += amount
                company[game.voices[keys[name]]] += amount
