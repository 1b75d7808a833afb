"""Turns an evening that release 0.2.0 saved into facts, so that it can go on.

Each seat does this alone. The facts are old signed words in a new wrapping, so seats whose logs
had got differently far come to the same pool all the same.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from protocol.encoding import encode
from protocol.errors import Malformed
from protocol.evening.copies import GameCopy
from protocol.evening.facts import Dealt, Fact, OldEntry, Outset, id_of
from protocol.evening.format1.entries import read_old_entry
from protocol.evening.format1.going_on import is_going_on
from protocol.evening.format1.people import Place
from protocol.evening.format1.state import Evening, Phase
from protocol.evening.notes import SeatNote
from protocol.evening.pool import Pool
from protocol.journal import Saved, read_row
from protocol.log.messages import Block


class _Found(NamedTuple):
    facts: list[Fact]
    evening: Evening


def migrated(
    outset: Outset, log: Saved, journal: Callable[[bytes], Saved], me: bytes | None
) -> Saved:
    """The evening's new journal. `journal` gives a game's, by its table's id."""
    facts, evening = _follow(outset, log.keep, journal)
    pool = Pool(outset, lambda fork: False)
    for fact in facts:
        with suppress(Malformed):  # such as a knock that the log itself refused
            if id_of(fact) not in pool.facts:
                pool.check(fact)
                pool.add(fact)

    def keys(*places: Place) -> tuple[bytes, ...]:
        people = evening.people.by_name.values()
        return tuple(sorted(each.entrant.signing_key for each in people if each.place in places))

    without, shuns = keys(Place.AWAY, Place.GONE, Place.BARRED), keys(Place.BARRED)
    note = SeatNote(me, bytes(64), 1, 0, without=without, shuns=shuns) if me else None
    return Saved(list(pool.facts.values()), [encode(note)] if note else [])


def _follow(outset: Outset, rows: Iterable[bytes], journal: Callable[[bytes], Saved]) -> _Found:
    evening, facts = Evening(outset), list[Fact]()
    for block in (row for row in map(read_row, rows) if isinstance(row, Block)):
        keys, dealt = evening.position.keyring.keys, len(evening.tables)
        known = len(evening.people.by_name)
        evening.apply(block)
        for entry in () if is_going_on(block) else block.entries:
            old = OldEntry(keys[entry.signer], block.step, block.parent, entry)
            with suppress(Malformed):
                acts = read_old_entry(outset.id, old)
                is_guest_new = bool(acts.guests) and len(evening.people.by_name) > known
                facts += [old] * (is_guest_new or bool(acts.excused))
        facts += (Dealt(signed, None) for signed in evening.tables[dealt:])
        if evening.phase is Phase.SCORING:
            game = GameCopy(evening.table, journal(evening.table.id).keep).game
            evening.score(game if game.is_over else None)
    return _Found(facts, evening)
