"""Which seats, over many evenings, are one person."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count

from protocol.books.summary import EveningSummary, Tie
from protocol.crypto.hashes import digest
from protocol.errors import BadSetting
from protocol.text import name_key

SHORTEST_ID = 6  # hex digits


@dataclass(eq=False)
class Person:
    id: bytes  # their first lasting key; without one, the hash of their name or their seat's key
    given_name: str = ""  # the latest
    name: str = ""  # as shown, which no other person's is
    lasting_keys: set[bytes] = field(default_factory=set)
    evenings: set[bytes] = field(default_factory=set)
    goes_by_name: bool = False  # in evenings from before lasting keys

    @property
    def short_id(self) -> str:
        return self.id.hex()[:8]


def name_ids(evenings: Iterable[EveningSummary]) -> dict[bytes, bytes]:
    """For each seat that is known by its name alone, the id that stands for that name.

    A seat that has a card or another name anywhere is left out: it would make one person of two.
    """
    seen = defaultdict[bytes, set[str | None]](set)
    old = set[bytes]()
    for each in (each for evening in evenings for each in evening.attendees):
        seen[each.seat].add(None if each.lasting_keys else name_key(each.name))
        old.update([each.seat] * each.goes_by_name)
    alone = (seat for seat in old if len(seen[seat]) == 1)
    return {seat: digest("name-only", name) for seat in alone for name in seen[seat] if name}


def own_keys(evenings: Sequence[EveningSummary], seats: Iterable[bytes]) -> set[bytes]:
    """Those seats, and every key that they lead to by their cards and by their own word."""
    leads = defaultdict[bytes, set[bytes]](set)
    for seat, name_id in name_ids(evenings).items():
        leads[seat].add(name_id)
    for evening in evenings:
        for tie in evening.ties:
            leads[tie.seat].add(tie.was)
        for each in evening.attendees:
            for key in each.lasting_keys:
                leads[each.seat].add(key)
                leads[key].add(each.seat)
    found, new = set[bytes](), set(seats)
    while new:
        found |= new
        new = {key for each in new for key in leads[each]} - found
    return found


class People:
    def __init__(
        self, evenings: Iterable[EveningSummary], trusts: Callable[[Tie], bool] = lambda tie: True
    ) -> None:
        evenings = sorted(evenings, key=lambda each: (not each.games, each.time, each.id))
        self._earlier: dict[bytes, bytes] = {}  # for a key, one that the same person had first
        by_name = name_ids(evenings)
        for each in (each for evening in evenings for each in evening.attendees):
            anchor = min(each.lasting_keys, default=by_name.get(each.seat, each.seat))
            for key in (each.seat, *each.lasting_keys):
                self._join(key, anchor)
        if ties := [tie for evening in evenings for tie in evening.ties if trusts(tie)]:
            self._follow(ties, evenings)

        self._by_id: dict[bytes, Person] = {}
        for evening in evenings:
            for each in evening.attendees:
                first = self._first(each.seat)
                person = self._by_id.setdefault(first, Person(first))
                person.given_name = each.name
                person.lasting_keys.update(each.lasting_keys)
                person.evenings.add(evening.id)
                person.goes_by_name |= each.seat in by_name
        self.everyone = list(self._by_id.values())
        _tell_apart(self.everyone)

    def _first(self, key: bytes) -> bytes:
        while key in self._earlier:
            key = self._earlier[key]
        return key

    def _join(self, new: bytes, old: bytes) -> None:
        if (new := self._first(new)) != (old := self._first(old)):
            self._earlier[new] = old

    def _follow(self, ties: Iterable[Tie], evenings: Sequence[EveningSummary]) -> None:
        """No vote makes one person of two who have other names, or who played each other."""
        names, games = defaultdict[bytes, set[str]](set), defaultdict[bytes, set[bytes]](set)
        for evening in evenings:
            for each in evening.attendees:
                names[self._first(each.seat)].add(name_key(each.name))
            for game in evening.games:
                for line in game.lines:
                    games[self._first(line.voice)].add(game.table)
        for tie in ties:
            new, old = self._first(tie.seat), self._first(tie.was)
            if (names[new] & names[old] or not names[old]) and games[new].isdisjoint(games[old]):
                self._join(new, old)
                names[old] |= names[new]
                games[old] |= games[new]

    def of(self, key: bytes) -> Person | None:
        """By a seat's key, a lasting one, or an id."""
        return self._by_id.get(self._first(key))

    def __getitem__(self, seat: bytes) -> Person:
        return self._by_id[self._first(seat)]

    def called(self, name: str) -> list[Person]:
        return [each for each in self.everyone if name_key(each.given_name) == name_key(name)]

    def named(self, typed: str) -> Person:
        """By a name, or the start of an id. Raises `BadSetting` unless it means one person."""
        wanted = name_key(typed)
        found = [each for each in self.called(typed) if each.lasting_keys]
        found = found or [each for each in self.everyone if name_key(each.name) == wanted]
        if not found and len(wanted) >= SHORTEST_ID:
            found = [each for each in self.everyone if each.id.hex().startswith(wanted)]
        if not found:
            known = ", ".join(each.name for each in self.everyone[:20]) or "nobody yet"
            raise BadSetting(f"nobody in your books is called {typed!r:.40}; they have {known}")
        if len(found) > 1:
            ids = " or ".join(f"{each.short_id} for {each.name}" for each in found)
            raise BadSetting(f"{typed!r} is ambiguous: {len(found)} people use it. Type {ids}")
        return found[0]


def _tell_apart(people: Sequence[Person]) -> None:
    """Whoever came first with a lasting key keeps the bare name."""
    given, shown = {name_key(each.given_name) for each in people}, set[str]()
    for person in sorted(people, key=lambda each: (not each.lasting_keys, not each.goes_by_name)):
        name = person.given_name
        if name_key(name) in shown:
            marks = (
                f"{n}" if person.lasting_keys else "(no key)" if n == 2 else f"(no key {n})"
                for n in count(2)
            )
            marked = (f"{person.given_name} {mark}" for mark in marks)
            name = next(each for each in marked if name_key(each) not in given | shown)
        person.name = name
        shown.add(name_key(name))
