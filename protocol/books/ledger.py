"""The sums: each person's record, each evening's chips, and what is still due."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from protocol.books.people import People, Person
from protocol.books.receipts import Receipt
from protocol.books.summary import EveningSummary
from protocol.evening.payments import Debts, netted, settle


class Due(NamedTuple):
    payer: Person
    payee: Person
    chips: int


@dataclass
class Record:
    person: Person
    games: int = 0
    wins: int = 0
    expected: float = 0.0  # wins, if everyone at those tables were as good as each other
    chips: int = 0  # their bots' included
    balance: int = 0  # over every evening, after receipts


class Ledger:
    def __init__(
        self, evenings: Iterable[EveningSummary], receipts: Iterable[Receipt], since: float = 0
    ) -> None:
        """`since` narrows the games. A debt does not lapse, so balances and dues ignore it."""
        self._all = sorted(_each_game_once(evenings), key=lambda each: (each.time, each.id))
        self.people = People(self._all)
        self.evenings = [each for each in self._all if each.games and each.time >= since]
        self.paid = [
            Due(payer, payee, each.chips)
            for each in receipts
            if (payer := self.people.of(each.payer)) and (payee := self.people.of(each.payee))
        ]

    def chips_in(self, evening: EveningSummary) -> dict[Person, int]:
        """The most first."""
        chips = Counter[Person]()
        for game in evening.games:
            for line in game.lines:
                chips[self.people[line.voice]] += line.chips
        return dict(chips.most_common())

    @cached_property
    def records(self) -> list[Record]:
        """The best first."""
        records = {person: Record(person) for person in self.people.everyone}
        seen = set[Person]()
        for game in (game for evening in self.evenings for game in evening.games):
            winners = sum(line.outcome == "won" for line in game.lines)
            share = (winners if game.status == "counts" else 1) / len(game.lines)
            for line in game.lines:
                record = records[self.people[line.voice]]
                seen.add(record.person)
                record.chips += line.chips
                if line.is_own_game:
                    record.games += 1
                    record.wins += line.outcome == "won"
                    record.expected += share
        for evening in self._all:
            for person, chips in self.chips_in(evening).items():
                records[person].balance += chips
        for payer, payee, chips in self.paid:
            records[payer].balance += chips
            records[payee].balance -= chips
        return sorted(
            (records[person] for person in seen), key=lambda r: (-r.chips, -r.wins, r.person.name)
        )

    @cached_property
    def due(self) -> list[Due]:
        """Each evening is settled alone, so two people agree whatever else each has seen."""
        people, total = self.people, Counter[tuple[bytes, bytes]]()
        for evening in self._all:
            for (payer, payee), chips in _debts_of(evening).items():
                total[people[payer].id, people[payee].id] += chips
        for each in self.paid:
            total[each.payer.id, each.payee.id] -= each.chips
        return [Due(people[a], people[b], chips) for (a, b), chips in netted(total).items()]

    def standing(self, you: Person, other: Person) -> str:
        """What stands between the two, in a sentence."""
        for payer, payee, chips in self.due:
            if (payer, payee) == (you, other):
                return f"You now owe {other.name} {chips}."
            if (payer, payee) == (other, you):
                return f"{other.name} now owes you {chips}."
        return "You two are square."


def _debts_of(evening: EveningSummary) -> Debts:
    """As its table settled them, but only of the games that the books count for this evening."""
    companies = defaultdict[frozenset[bytes], Counter[bytes]](Counter)
    for game in evening.games:
        if any(line.chips != line.unsettled for line in game.lines):
            company = companies[frozenset(line.voice for line in game.lines)]
            for line in game.lines:
                company[line.voice] += line.chips - line.unsettled
    return settle(companies)


def _each_game_once(evenings: Iterable[EveningSummary]) -> Iterable[EveningSummary]:
    """Without practice. A game belongs to the evening that goes back furthest.

    A game that was imported by itself starts an evening, and a cheat can start one from any real
    game. Neither can have a table before the real evening's first, however many it adds.
    """
    seen = set[bytes]()

    def precedence(evening: EveningSummary) -> tuple[int, int, list[tuple[int, int]]]:
        return -evening.first_number, len(evening.games), [game.extent for game in evening.games]

    for evening in sorted(evenings, key=precedence, reverse=True):
        games = tuple(game for game in evening.games if game.table not in seen)
        seen.update(game.table for game in games)
        if len(evening.attendees) > 1 and (games or not evening.games):
            yield replace(evening, games=tuple(game for game in games if not game.is_practice))
