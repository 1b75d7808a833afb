"""The evening page's sections on the record and on facts. Damage fails an assertion."""

import unicodedata
from collections import Counter
from itertools import count

import msgpack

from tests.audit.verifier.values import H, L, frames, is_signed

ADMISSION, DEALT, GAVE_UP, STOOD_DOWN, FORK, VOUCH, CARD = 71, 72, 73, 74, 75, 78, 33


def is_most(some, everyone):
    return 2 * len(set(some) & set(everyone)) > len(set(everyone))


def folded(name):
    name = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(name.replace("\u200c", "").replace("\u200d", "").split())


class Table:
    """A dealt game. `listed` gives the owner of everyone who was present."""

    def __init__(self, signed):
        table, signatures = signed
        self.version, _, _, self.entrants, self.number, self.previous = table
        self.id, self.keys = H("table", msgpack.packb(table)), [each[2] for each in self.entrants]
        for key, signature in zip(self.keys, signatures, strict=True):
            assert is_signed(key, signature, L("join", self.id))
        self.listed, self.carrying, self.after, self.extends = {}, set(), None, None

    def voice(self, key):
        return self.listed[key] or key

    @property
    def people(self):
        return set(map(self.voice, self.listed))


class Facts:
    def __init__(self, data):
        form, (signed, wins), *facts, contents, close = frames(data, b"undercup evening")
        self.first = first = Table(signed)
        assert (form, wins, close, first.version) == (2, [], [31], 3)
        self.id, self.tables = H("evening", first.id, msgpack.packb(wins)), {first.id: first}
        people = {name: key for name, run_by, key, *_ in first.entrants if not run_by}
        self.badges = {e[2]: [(e[0], e[3], people.get(e[1]))] for e in first.entrants}
        keys = {name: key for name, _, key, *_ in first.entrants}
        first.listed = {key: keys.get(run_by) for _, run_by, key, *_ in first.entrants}
        self.said = {tag: [] for tag in (GAVE_UP, STOOD_DOWN, VOUCH, CARD)}
        self.forks, self.signed, self.guests, seen = {}, Counter(), Counter(), set()
        for fact in facts:
            essence = msgpack.packb([fact[0], self.take(fact)])
            assert essence not in seen
            seen.add(essence)
        tag, signer, _, digest, listed, self.playing = contents
        assert tag == 77 and signer in self.badges and self.is_said(contents, self.id)
        assert digest == H("contents", [msgpack.packb(fact) for fact in facts])
        self.blocks = dict(listed)
        assert self.blocks.keys() <= self.tables.keys()

    @staticmethod
    def is_said(value, evening):
        tag, signer, signature, *rest = value
        unsigned = msgpack.packb([tag, signer, b"", *rest])
        return is_signed(signer, signature, L("said", evening, unsigned))

    def take(self, fact):
        """Returns what a repeat of it would share."""
        if fact[0] == DEALT:
            return self.take_deal(*fact[1:])
        if fact[0] == FORK:
            assert fact[1] in self.tables
            self.forks[fact[1]] = fact[2:]
            return fact[1]
        tag, signer, *rest = fact
        assert signer in self.badges
        self.signed[signer] += 1
        if tag == CARD:
            person, time, by_seat, by_person = rest
            card = L("card", signer, person, time)
            assert is_signed(signer, by_seat, card) and is_signed(person, by_person, card)
            self.said[CARD].append((signer, person))
            return signer, person
        assert self.is_said(fact, self.id)
        _, *fields = rest
        if tag == ADMISSION:
            return self.take_guest(signer, *fields)
        if tag == VOUCH:
            seat, was, stance, present = fields
            assert stance in ("yes", "no", "present") and seat != was
            assert all(self.was_let_in(key, None) for key in (signer, seat, *present))
        else:
            assert tag in (GAVE_UP, STOOD_DOWN) and fields[0] in self.tables
        self.said[tag].append((signer, *fields))
        return signer, fields

    def was_let_in(self, key, owner):
        return any(badge[2] == owner for badge in self.badges.get(key, ()))

    def take_guest(self, host, badge):
        tag, guest, _, name, link_key, owner = badge
        assert tag == 70 and self.is_said(badge, b"") and guest not in (host, *self.first.keys)
        assert owner is None or (owner == host and self.was_let_in(host, None))
        self.badges.setdefault(guest, []).append((name, link_key, owner))
        self.guests[host] += 1
        return guest, name, link_key, owner

    def take_deal(self, signed, deal):
        table = Table(signed)
        tag, evening, table.after, table.extends, _, listed = deal
        assert (tag, evening, table.version) == (32, self.id, 3)
        assert table.previous == H("deal", msgpack.packb(deal))
        if table.after in self.tables:
            assert table.number == self.tables[table.after].number + 1
        else:
            assert 0 < table.number - self.first.number <= 100 + len(self.tables)
        table.listed = {key: owner for key, owner, *_ in listed}
        table.carrying = {key for key, _, carries, _ in listed if carries}
        assert [each[0] for each in listed] == sorted(table.listed)
        assert all(
            key in table.listed and self.was_let_in(key, table.listed[key]) for key in table.keys
        )
        self.tables[table.id] = table
        return table.id

    def in_order(self, ids):
        return sorted(ids, key=lambda each: (self.tables[each].number, each))

    def is_flooder(self, key):
        return self.signed[key] > 2000 or self.guests[key] > 64

    def badge(self, key):
        return min(self.badges[key], key=lambda badge: (badge[2] is None, badge))

    def stands(self, seat, was):
        vouches = [each for each in self.said[VOUCH] if each[1:3] == (seat, was)]
        yes, no = ({v[0] for v in vouches if v[3] == stance} for stance in ("yes", "no"))
        cards = self.said[CARD]
        holders = {was, *(signer for signer, person in cards if person == was)} - {seat}
        voters = {key for v in vouches for key in (v[0], *v[4])} - holders - {seat}
        is_proved = any((was, person) in cards for signer, person in cards if signer == seat)
        return seat in yes and (is_most(yes, voters) or is_proved) and not no & {seat, *holders}

    def heirs(self):
        heirs = {key: key for key in self.badges}
        for seat, was in sorted({vouch[1:3] for vouch in self.said[VOUCH]}):
            if not (was in self.badges and self.badge(was)[2] is None and self.stands(seat, was)):
                continue
            if folded(self.badge(seat)[0]) == folded(self.badge(was)[0]):
                old, new = heirs[was], heirs[seat]
                heirs = {key: new if heir == old else heir for key, heir in heirs.items()}
        return heirs

    def names(self):
        """By key, the name that its heir goes by."""

        def arrival(key):
            numbers = [table.number for table in self.tables.values() if key in table.listed]
            return not numbers, min(numbers, default=0), key

        heirs, names = self.heirs(), {}
        members = self.first.keys + sorted(self.badges.keys() - self.first.keys, key=arrival)
        taken = {folded(self.badge(heir)[0]) for heir in heirs.values()}
        for heir in dict.fromkeys(heirs[key] for key in members):
            name = self.badge(heir)[0]
            if folded(name) in map(folded, names.values()):
                numbered = (f"{name[:20].rstrip()} {number}" for number in count(2))
                name = next(each for each in numbered if folded(each) not in taken)
                taken.add(folded(name))
            names[heir] = name
        return {key: names[heir] for key, heir in heirs.items()}
