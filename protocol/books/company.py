"""Tonight's table as the books know it: who may be sent what, and whose key is not the usual."""

from collections.abc import Iterator, Sequence

from protocol.books.people import People, Person
from protocol.books.reunion import Share
from protocol.books.summary import EveningSummary, Tie
from protocol.evening.pool import Pool


class Company:
    def __init__(self, past: Sequence[EveningSummary], tonight: EveningSummary, me: bytes) -> None:
        """`me` is our seat's key."""
        self._evenings = evenings = [*past, tonight]
        self._tonight = tonight
        self.people = People(evenings)
        self._me = self.people[me]
        ours = {a.seat for e in evenings for a in e.attendees if self.people[a.seat] is self._me}

        def is_on_our_word(tie: Tie) -> bool:
            return tie.seat in ours or not ours.isdisjoint(tie.vouchers)

        # Others may outvote us about who is who, but not about whom we show an evening to.
        self._trusted = People(evenings, is_on_our_word)
        ties = (tie for evening in evenings for tie in evening.ties if tie.seat in ours)
        self._vouched_for_us = {self._trusted.of(key) for tie in ties for key in tie.vouchers}
        self.has_no_past = all(len(e.attendees) < 2 for e in past if e.id in self._me.evenings)
        self._keys: dict[Person, set[bytes]] = {}
        for evening in evenings:
            for each in evening.attendees:
                keys = self._keys.setdefault(self._trusted[each.seat], set())
                # One who had no lasting key signed receipts with their seat's.
                keys.update((self._trusted[each.seat].id, each.seat, *each.lasting_keys))

    @property
    def own_keys(self) -> set[bytes]:
        return self._me.lasting_keys

    @property
    def known(self) -> dict[bytes, bytes]:
        """Every key in the books, with its person's id."""
        return {key: person.id for person, keys in self._keys.items() for key in keys}

    def shares(self, pool: Pool) -> dict[bytes, Share]:
        """By link, for each other seat that has shown a lasting key."""
        shares = {}
        for each in self._tonight.attendees:
            if each.lasting_keys and self.people[each.seat] is not self._me:
                person = self._trusted[each.seat]
                met = (
                    keys for other, keys in self._keys.items() if other.evenings & person.evenings
                )
                keys, has_vouched = set[bytes]().union(*met), person in self._vouched_for_us
                share = Share(person.evenings, keys, self._keys[person], has_vouched)
                shares[pool.members[each.seat].link_key] = share
        return shares

    def namesakes(self) -> Iterator[tuple[bytes, list[bytes], bool]]:
        """Each seat whose name we know for somebody who is not here: with that person's keys, and
        whether the table should be told. Whoever has the bare name in our books is no news."""
        latest = {each.id: each.time for each in self._evenings}
        for each in self._tonight.attendees:
            person = self.people[each.seat]
            others = [
                p
                for p in self.people.called(each.name)
                if self._tonight.id not in p.evenings and (p.lasting_keys or p.goes_by_name)
            ]
            if others and each.lasting_keys and person is not self._me:
                other = max(
                    others,
                    key=lambda p: (bool(p.lasting_keys), max(map(latest.__getitem__, p.evenings))),
                )
                is_second = len(person.evenings) == 1 or person.name != person.given_name
                is_news = bool(other.lasting_keys) and is_second
                yield each.seat, [other.id, *sorted(other.lasting_keys - {other.id})], is_news
