"""What a home's own games say about the keys in a record."""

from collections.abc import Iterator

from p2p.store.books import shelved
from p2p.store.home import Home
from p2p.ui.books.book import day_in_words
from protocol.audit import Audit
from protocol.text import name_key


def known_keys(audit: Audit, home: Home) -> Iterator[str]:
    """Only games that this home played count, since anyone can make up one to import."""
    first_met: dict[bytes, tuple[int, str]] = {}
    for each in shelved(home):
        ours = {copy.seat for copy in each.copies if copy.name}
        people = {person.seat: person for person in each.summary.attendees}
        for game in each.summary.games:
            voices = {line.voice for line in game.lines}
            if game.table.hex() != audit.table and ours & voices:
                for person in (people[voice] for voice in voices & people.keys()):
                    met = game.time, person.name
                    first_met |= {k: min(first_met.get(k, met), met) for k in person.lasting_keys}
    by_name = {name_key(name): time for time, name in sorted(first_met.values())}
    for name, key in zip(audit.seats, audit.people, strict=True):
        if key and (met_as := first_met.get(bytes.fromhex(key))):
            then = f", as {met_as[1]}" * (name_key(met_as[1]) != name_key(name))
            yield f"{name}: the same key as in your game of {day_in_words(met_as[0])}{then}."
        elif key and name_key(name) in by_name:
            day = day_in_words(by_name[name_key(name)])
            yield f"{name}: another key than the {name} of your game of {day} had."
