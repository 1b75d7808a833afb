"""The evening as its final blocks make it."""

import enum
from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from protocol.crypto import private, signatures
from protocol.crypto.hashes import digest
from protocol.engine.game import Game
from protocol.errors import Deviation, Malformed
from protocol.evening.facts import Outset
from protocol.evening.format1 import messages as acts
from protocol.evening.format1.going_on import check_going_on, is_going_on
from protocol.evening.format1.messages import Act, Knock, Proof, Ready, read_acts
from protocol.evening.format1.people import People, Person, Place
from protocol.evening.format1.results import Results
from protocol.games import rules_of
from protocol.log.chain import Position, block_hash
from protocol.log.messages import Block
from protocol.log.signing import Keyring
from protocol.options import HouseRules
from protocol.table import Entrant, SignedTable, Table, new_table, signed_by
from protocol.validity import checked_rules

A = TypeVar("A")

_PROTOCOL_VERSION = 2  # of every table that such a log dealt


class Phase(enum.Enum):
    PLAYING = enum.auto()
    SCORING = enum.auto()  # no block can follow until `score` is given the game that ended
    CHOOSING = enum.auto()
    SIGNING = enum.auto()  # one step, in which those who are ready sign the next table


class Change(enum.Enum):
    MOST_SAW_THE_END = enum.auto()
    MOST_GAVE_UP = enum.auto()
    SCORED = enum.auto()
    ALL_ANSWERED = enum.auto()
    ALL_SIGNED = enum.auto()
    ONE_DID_NOT_SIGN = enum.auto()
    MOST_ARE_RESTING = enum.auto()


TRANSITIONS = {
    (Phase.PLAYING, Change.MOST_SAW_THE_END): Phase.SCORING,
    (Phase.PLAYING, Change.MOST_GAVE_UP): Phase.CHOOSING,
    (Phase.SCORING, Change.SCORED): Phase.CHOOSING,
    (Phase.CHOOSING, Change.ALL_ANSWERED): Phase.SIGNING,
    (Phase.SIGNING, Change.ALL_SIGNED): Phase.PLAYING,
    (Phase.SIGNING, Change.ONE_DID_NOT_SIGN): Phase.CHOOSING,
    (Phase.SIGNING, Change.MOST_ARE_RESTING): Phase.CHOOSING,
}


def terms_of(rules: HouseRules, previous: Table) -> bytes:
    return digest("terms", previous.id, rules.game, sorted(rules.changed))


class _Said:
    """The acts of one block."""

    def __init__(self) -> None:
        self.acts: list[tuple[Person, Act]] = []

    def of(self, kind: type[A]) -> Iterator[tuple[Person, A]]:
        return ((person, act) for person, act in self.acts if isinstance(act, kind))


class Evening:
    """An act that does not fit the phase is ignored: only an unreadable Entry is a fault."""

    def __init__(self, outset: Outset) -> None:
        self.id = outset.id
        self.phase = Phase.PLAYING
        self.tables = [outset.signed]
        self.people = People(outset.signed.table.entrants)
        self.results = Results(outset.carried, self.people.voice)
        self.on_offer = rules_of(outset.signed.table)
        self.match = 0
        self.in_match = True  # whether the next game follows without anyone being asked
        self.saw_the_end: dict[str, tuple[Proof, ...]] = {}
        self.gave_up: set[str] = set()
        self.next_table: Table | None = None  # while it is being signed
        self._move_to(0, self.id)

    @property
    def table(self) -> Table:
        return self.tables[-1].table

    @property
    def terms(self) -> bytes:
        return terms_of(self.on_offer, self.table)

    @property
    def all_answered(self) -> bool:
        return self.phase is Phase.CHOOSING and not any(map(self.is_choosing, self.people.members))

    @property
    def _is_resting(self) -> bool:
        """Never within a match, where a table left open would let a loser propose a new one."""
        resting = [person.name for person in self.people.members if person.is_resting]
        return not self.in_match and self.people.is_majority(resting)

    def owes(self, person: Person) -> bool:
        return self.results.ledger.owing[person.name] > 0

    def is_playing(self, person: Person) -> bool:
        table = self.table if self.phase is Phase.PLAYING else self.next_table
        return table is not None and any(each.name == person.name for each in table.entrants)

    def is_choosing(self, person: Person) -> bool:
        return person.answer == "choosing" and not self.owes(person)

    def admits(self, knock: Knock) -> bool:
        known = self.people.with_key(knock.entrant.signing_key)
        return (
            not (known and (known.place is Place.MEMBER or knock.step < known.since))
            and knock.step <= self.position.step
            and self.people.objection(knock.entrant) is None
            and not self.people.lacks_owner(knock.entrant)
            and signatures.verify(
                knock.entrant.signing_key, knock.signature, knock.signed_bytes(self.id)
            )
        )

    def check_final(self, block: Block) -> None:
        """Raises `Malformed` unless `block` may come next."""
        if is_going_on(block):
            check_going_on(self.position, block)
            if not all(self.people.may_go_on(entry.signer) for entry in block.entries):
                raise Malformed("the block is signed by someone who is barred")
        else:
            self.position.check_final(block)

    def apply(self, block: Block) -> None:
        """Plays a block that is known to be final here."""
        assert self.phase is not Phase.SCORING, "the game must be scored first"
        said, before = self._read(block), self.phase
        for _, supply in said.of(acts.Supply):
            self.results.supply(supply.game, supply.proofs)
        for person, excuse in said.of(acts.Excuse):
            self.results.excuse(excuse.game, person.name)
        self._heed_results()
        self._come_and_go(said, block)
        for person, resting in said.of(acts.Resting):
            person.is_resting = resting.is_on
        if before is Phase.PLAYING:
            self._follow_game(said)
        elif before is Phase.CHOOSING:
            self._choose(said)
        else:
            self._sign(said)
        self._start_if_all_answered()
        self._move_to(block.step + 1, block_hash(self.id, block))

    def score(self, game: Game | None) -> None:
        """`game` is our own copy of the latest one, played to its end. An audit may lack it."""
        proofs = (proof for proofs in self.saw_the_end.values() for proof in proofs)
        if game:
            self.results.add(game, proofs, self.match)
        else:
            self.results.add_abandoned(self.table, self.match)
        self._go(Change.SCORED)
        self._ask_after_game()
        self._move_to(self.position.step, self.position.parent)

    def _go(self, change: Change) -> None:
        self.phase = TRANSITIONS[self.phase, change]

    def _move_to(self, step: int, parent: bytes) -> None:
        keys = tuple(person.entrant.signing_key for person in self.people.signers)
        self.position = Position(Keyring(self.id, keys), step, parent, self.people.as_quorum())

    def _remove(self, person: Person, place: Place) -> None:
        self.people.remove(person, place, self.position.step + 1)

    def _bar_for_a_fault(self, person: Person) -> None:
        person.is_at_fault = True
        self._remove(person, Place.BARRED)

    def _read(self, block: Block) -> _Said:
        said, signers, guilty = _Said(), self.people.signers, set[int]()
        # The first proposal in a block stands, so the first place goes round.
        for entry in sorted(block.entries, key=lambda e: (e.signer - block.step) % len(signers)):
            try:
                body = self.position.open(entry)
                said.acts += [(signers[entry.signer], act) for act in read_acts(body.move or b"")]
                guilty.update(notice.signer for notice in body.notices)
            except (Deviation, Malformed):
                guilty.add(entry.signer)
        for signer in sorted(guilty):
            self._bar_for_a_fault(signers[signer])
        said.acts = [(person, act) for person, act in said.acts if person.place is Place.MEMBER]
        return said

    def _come_and_go(self, said: _Said, block: Block) -> None:
        people, step = self.people, block.step + 1
        present = [people.signers[entry.signer] for entry in block.entries]
        for person in present if is_going_on(block) else ():
            if person.place in (Place.AWAY, Place.GONE):
                people.admit(person.entrant, step)
        # Counted before anyone is found absent, so that it takes most of the whole table.
        for person, exclude in said.of(acts.Exclude):
            target = people.by_name.get(exclude.name)
            if target and not self.is_playing(target):
                target.excluded_by.add(person.name)
                if people.is_majority(target.excluded_by):
                    self._remove(target, Place.BARRED)
        for person in people.members:
            if all(person is not each for each in present):
                self._remove(person, Place.AWAY)
        for person, leave in said.of(acts.Leave):
            self._remove(person, Place.GONE if leave.for_good else Place.AWAY)
        for _, knock in said.of(Knock):
            if self.admits(knock):
                people.admit(knock.entrant, step)

    def _follow_game(self, said: _Said) -> None:
        for person, ended in said.of(acts.Ended):
            self.saw_the_end.setdefault(person.name, ended.proofs)
        for person, abandon in said.of(acts.Abandon):
            (self.gave_up.add if abandon.wanted else self.gave_up.discard)(person.name)
        # Whoever saw the end and then went home still counts.
        asked = self.saw_the_end.keys() | {person.name for person in self.people.members}
        if 2 * len(self.saw_the_end) > len(asked):
            self._go(Change.MOST_SAW_THE_END)
        elif self.people.is_majority(self.gave_up):
            self.results.add_abandoned(self.table, self.match)
            self._go(Change.MOST_GAVE_UP)
            self._ask_after_game()

    def _ask_after_game(self) -> None:
        self.saw_the_end, self.gave_up = {}, set()
        self.in_match = not self.results.ledger.match_over
        self._ask(but_sitters=self.in_match)
        self._heed_results()

    def _ask(self, but_sitters: bool = False) -> None:
        for person in self.people.signers:
            if not (but_sitters and person.answer == "sitting-out"):
                person.ask()

    def _heed_results(self) -> None:
        for index in self.results.changed:
            for name in self.results.games[index].at_fault:
                self._bar_for_a_fault(self.people.by_name[name])
        if self.phase is Phase.CHOOSING and self.in_match and self.results.ledger.match_over:
            self.in_match = False  # a pending win has come good, and taken the match
            self._ask()

    def _choose(self, said: _Said) -> None:
        for person, _ in said.of(acts.SitOut):
            person.decline()
        for person, overdue in said.of(acts.Overdue):
            if (slow := self.people.by_name.get(overdue.name)) and slow.answer == "choosing":
                slow.overdue_by.add(person.name)
                if self.people.is_majority(slow.overdue_by):
                    slow.decline()
        for person, proposal in said.of(acts.Propose):
            try:
                self.on_offer = checked_rules(proposal.game, proposal.settings)
            except Malformed:
                continue
            self.in_match = False
            self._ask()
            said.acts = [each for each in said.acts if each[0] is person]
            break
        terms = self.terms
        for person, ready in said.of(Ready):
            if ready.terms == terms and not (self.owes(person) or private.is_weak(ready.will_key)):
                person.answer, person.has_declined = ready, False

    def _entrants(self) -> list[Entrant]:
        """Those who are ready, if they make a table."""
        entrants = [
            replace(p.entrant, will_key=p.answer.will_key, secret_hash=p.answer.secret_hash)
            for p in self.people.members
            if isinstance(p.answer, Ready) and not self.owes(p)
        ]
        # Bots are always ready, and would otherwise play on by themselves for ever.
        is_wanted = any(self.people.owner(entrant) is None for entrant in entrants)
        return entrants if is_wanted and len(entrants) >= self.on_offer.fewest_seats else []

    def _start_if_all_answered(self) -> None:
        if self.all_answered and not self._is_resting and (entrants := self._entrants()):
            table = new_table(self.on_offer, entrants, self.table)
            self.next_table = replace(table, version=_PROTOCOL_VERSION)
            self._go(Change.ALL_ANSWERED)

    def _sign(self, said: _Said) -> None:
        table, self.next_table = self.next_table, None
        assert table
        if self._is_resting:
            return self._go(Change.MOST_ARE_RESTING)
        given = {person.name: act.signature for person, act in said.of(acts.SignTable)}
        missing = [
            person
            for signer, person in enumerate(self.people.by_name[e.name] for e in table.entrants)
            if person.place is not Place.MEMBER
            or not (person.name in given and signed_by(table, signer, given[person.name]))
        ]
        for person in missing:
            person.answer = "sitting-out"
        if missing:
            return self._go(Change.ONE_DID_NOT_SIGN)
        self.tables.append(SignedTable(table, tuple(given[each.name] for each in table.entrants)))
        self.match += not self.in_match
        self.in_match = True
        for person in self.people.signers:
            person.excluded_by, person.is_resting = set(), False
        self._go(Change.ALL_SIGNED)
