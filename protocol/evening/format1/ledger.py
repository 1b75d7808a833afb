"""Wins and chips, summed from each game's result. A result can be corrected later."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Self

from protocol.engine.game import Game
from protocol.engine.secrets import Conclusion
from protocol.evening import results
from protocol.evening.events import Payment, Scores
from protocol.evening.facts import Carried


@dataclass(frozen=True)
class GameResult(results.GameResult):
    wins_needed: int = 1
    match: int = 0

    @classmethod
    def in_match(cls, game: Game, end: Conclusion, proven: Iterable[int], match: int) -> Self:
        return replace(cls.of(game, end, proven), wins_needed=game.rules.wins, match=match)


def payments(chips: Mapping[str, int]) -> Iterator[Payment]:
    """Settles everything in fewer payments than there are people: most owing to most owed."""
    left = dict(chips)
    while any(left.values()):
        payer, payee = min(left, key=left.__getitem__), max(left, key=left.__getitem__)
        amount = min(-left[payer], left[payee])
        left[payer] += amount
        left[payee] -= amount
        yield Payment(payer, payee, amount)


class Ledger:
    """Keeps running totals, so that the hundredth game costs no more than the first."""

    def __init__(self, carried: Sequence[Carried] = ()) -> None:
        self.names = dict.fromkeys(each.name for each in carried)
        self.wins = Counter({each.name: each.evening for each in carried})
        self.chips = Counter[str]()
        self.owing = Counter[str]()
        self._pending = Counter[str]()
        self._match_wins = Counter({each.name: each.match for each in carried})
        self._latest = GameResult(())

    def add(self, result: GameResult) -> None:
        if result.match != self._latest.match:
            self._match_wins = Counter()
        self._latest = result
        self.names |= dict.fromkeys(result.players)
        self._count(result, 1)

    def correct(self, old: GameResult, new: GameResult) -> None:
        self._count(old, -1)
        self._count(new, 1)

    def _count(self, result: GameResult, sign: int) -> None:
        won = dict.fromkeys(result.winners, sign)
        self.chips.update({name: sign * chips for name, chips in result.chips().items()})
        self.owing.update(dict.fromkeys(result.debtors, sign))
        if result.is_pending:
            self._pending.update(won)
        elif result.counts:
            self.wins.update(won)
            self._match_wins.update(won if result.match == self._latest.match else {})

    def with_also(self, result: GameResult) -> "Ledger":
        """How things would stand, for a game whose end the evening's log has yet to take in."""
        ledger = Ledger()
        vars(ledger).update({name: copy(value) for name, value in vars(self).items()})
        ledger.add(result)
        return ledger

    @property
    def champions(self) -> tuple[str, ...]:
        return tuple(n for n in self.names if self._match_wins[n] >= self._latest.wins_needed)

    @property
    def match_over(self) -> bool:
        """A single game is a whole match, even if it was drawn, tainted or is pending."""
        return self._latest.wins_needed == 1 or bool(self.champions)

    def scores(self) -> Scores:
        def by_name(counts: Counter[str]) -> tuple[int, ...]:
            return tuple(counts[name] for name in self.names)

        return Scores(
            names=tuple(self.names),
            wins=by_name(self._match_wins),
            evening=by_name(self.wins),
            unverified=by_name(self._pending),
            needed=self._latest.wins_needed,
            champions=self.champions,
            match_over=self.match_over,
            chips=by_name(self.chips),
            payments=tuple(payments({name: self.chips[name] for name in self.names})),
            owing=tuple(name for name in self.names if self.owing[name]),
        )
