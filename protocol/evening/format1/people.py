"""Who has come to the table, and who counts for its quorum now."""

import enum
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from protocol.errors import Malformed
from protocol.evening.format1.messages import Ready
from protocol.limits import MAX_SEATS
from protocol.log.members import Members
from protocol.table import Entrant, check_entrant
from protocol.text import name_key

Objection: TypeAlias = Literal["name-taken", "full", "bad-keys", "turned-away"]

MAX_PEOPLE = 200


class Place(enum.Enum):
    MEMBER = enum.auto()  # signs every step
    AWAY = enum.auto()  # fell silent, or quit meaning to come back
    GONE = enum.auto()  # left for good, but may still change their mind
    BARRED = enum.auto()  # at fault, or turned away


@dataclass
class Person:
    entrant: Entrant
    place: Place = Place.MEMBER
    since: int = 0  # the step from which they have been in that place
    is_at_fault: bool = False
    answer: Ready | Literal["choosing", "sitting-out"] = "choosing"
    has_declined: bool = False  # sits out by their answer, or for want of one, and not by mishap
    is_resting: bool = False  # by their last word since the last deal
    overdue_by: set[str] = field(default_factory=set)
    excluded_by: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.entrant.name

    def ask(self) -> None:
        self.answer, self.has_declined, self.overdue_by = "choosing", False, set()

    def decline(self) -> None:
        self.answer, self.has_declined = "sitting-out", True


class People:
    """A name keeps its keys all evening. A signer number passes on only when all 16 are taken."""

    def __init__(self, entrants: Collection[Entrant]) -> None:
        self.signers = [Person(entrant) for entrant in entrants]
        self.by_name = {person.name: person for person in self.signers}

    @property
    def members(self) -> list[Person]:
        return [person for person in self.signers if person.place is Place.MEMBER]

    def as_quorum(self) -> Members:
        places = (person.place for person in self.signers)
        return Members(tuple(n for n, place in enumerate(places) if place is Place.MEMBER))

    def with_key(self, signing_key: bytes) -> Person | None:
        everyone = self.by_name.values()
        return next((each for each in everyone if each.entrant.signing_key == signing_key), None)

    def signer_of(self, person: Person | None) -> int | None:
        return next((n for n, each in enumerate(self.signers) if each is person), None)

    def owner(self, entrant: Entrant) -> Person | None:
        """Whose machine runs this bot. A bot's own bots are nobody's."""
        owner = self.by_name.get(entrant.run_by)
        return owner if owner and not owner.entrant.run_by else None

    def voice(self, name: str) -> str:
        """Who answers for this person when the table is asked: a bot has its owner's opinion."""
        owner = self.owner(self.by_name[name].entrant)
        return owner.name if owner else name

    def is_majority(self, names: Collection[str]) -> bool:
        members = self.members
        return 2 * sum(p.name in names or self.voice(p.name) in names for p in members) > len(
            members
        )

    def may_go_on(self, signer: int) -> bool:
        person = self.signers[signer]
        return Place.BARRED not in (person.place, self.by_name[self.voice(person.name)].place)

    def objection(self, entrant: Entrant) -> Objection | None:
        known = self.with_key(entrant.signing_key)
        if known and known.place is Place.BARRED:
            return "turned-away"
        if not known:
            if any(name_key(name) == name_key(entrant.name) for name in self.by_name):
                return "name-taken"
            try:
                check_entrant(entrant, [each.entrant for each in self.by_name.values()], True)
            except Malformed:
                return "bad-keys"
        if len(self.members) == MAX_SEATS and not (known and known.place is Place.MEMBER):
            return "full"
        if not known and len(self.by_name) == MAX_PEOPLE:
            return "full"
        return None

    def lacks_owner(self, entrant: Entrant) -> bool:
        known = self.with_key(entrant.signing_key)
        owner = self.owner(known.entrant if known else entrant)
        return owner is not None and owner.place is not Place.MEMBER

    def admit(self, entrant: Entrant, step: int) -> None:
        """Of someone against whom there is no `objection`."""
        person = self.with_key(entrant.signing_key) or Person(entrant)
        if self.signer_of(person) is None:
            if len(self.signers) < MAX_SEATS:
                self.signers.append(person)
            else:
                absent = (each for each in self.signers if each.place is not Place.MEMBER)
                oldest = min(absent, key=lambda each: (each.place is Place.AWAY, each.since))
                self.signers = [person if each is oldest else each for each in self.signers]
        self.by_name[person.name] = person
        person.place, person.since = Place.MEMBER, step
        if not person.has_declined:  # or a lost connection would deal them into that match
            person.ask()

    def remove(self, person: Person, place: Place, step: int) -> None:
        """Their bots go with them, since a bot stops when its owner's program does."""
        if person.place is not Place.BARRED:
            person.place, person.since = place, step
        for bot in self.members:
            if self.owner(bot.entrant) is person:
                self.remove(bot, Place.GONE if place is Place.BARRED else place, step)
