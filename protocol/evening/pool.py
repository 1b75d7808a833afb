"""An evening's facts, each checked as it comes. What they say does not depend on their order.

A fact may rest on others, as a deal does on its players' admissions. One that comes too early is
refused, and is sent again later.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from statistics import median_low

from protocol.crypto import private, signatures
from protocol.encoding import encode
from protocol.errors import BadText, Malformed
from protocol.evening import limits
from protocol.evening.claims import Claim, Claims
from protocol.evening.facts import (
    ANY_EVENING,
    Admission,
    Dealt,
    Fact,
    Fork,
    GaveUp,
    OldEntry,
    Outset,
    StoodDown,
    Vouch,
    id_of,
    is_authentic,
)
from protocol.evening.format1.entries import read_old_entry
from protocol.games import house_rules, rules_of
from protocol.limits import MAX_NAME_LENGTH
from protocol.options import HouseRules
from protocol.provenance import Card, Deal
from protocol.table import Entrant, SignedTable, Table
from protocol.text import check_name, name_key
from protocol.validity import check_signed_table

FIRST_DEALT_VERSION = 3  # of the protocol; earlier tables came from the log of format 1
_GAP = 100  # games that may be unknown to us before one that we take


class PastALimit(Malformed):
    """A fact may be sound, but the evening has no room for it."""


@dataclass(frozen=True, order=True)
class Member:
    """Somebody who was let in, whether or not they are still here."""

    key: bytes
    name: str  # as they gave it; `Pool.names` has what is shown
    link_key: bytes
    owner: bytes = b""  # of a bot

    @property
    def voice(self) -> bytes:
        """The person who answers for this seat."""
        return self.owner or self.key


@dataclass(frozen=True)
class DealtGame:
    id: bytes
    signed: SignedTable
    deal: Deal | None
    rules: HouseRules
    keys: dict[str, bytes]  # of its players, by their names at this table
    voices: dict[bytes, bytes]  # of everyone who was present, by key

    @property
    def table(self) -> Table:
        return self.signed.table

    @property
    def rank(self) -> tuple[int, bytes]:
        """Later games rank higher. The id orders those that two sides played at once."""
        return self.table.number, self.id

    @property
    def after(self) -> bytes:
        return self.deal.after if self.deal else self.table.previous

    @property
    def extends(self) -> bytes | None:
        return self.deal.extends if self.deal else self.table.previous

    @property
    def people(self) -> set[bytes]:
        return set(self.voices.values())

    @property
    def time(self) -> int | None:
        times = [each.time for each in self.deal.present if each.time] if self.deal else ()
        return median_low(times) if times else None

    def carries(self, key: bytes) -> bool:
        return not self.deal or any(each.carries for each in self.deal.present if each.key == key)


class Pool:
    def __init__(self, outset: Outset, is_fork: Callable[[Fork], bool]) -> None:
        """`is_fork` judges by the game's earlier blocks, which are not kept here."""
        self.outset = outset
        self.id = outset.id
        self.facts: dict[bytes, bytes] = {}  # encoded, by id, each after those that it rests on
        self.members: dict[bytes, Member] = {}
        self.cards: dict[bytes, Card] = {}
        self.claims = Claims()
        self.games: dict[bytes, DealtGame] = {}
        self.give_ups: defaultdict[bytes, list[GaveUp]] = defaultdict(list)  # these four by table
        self.stood_down: defaultdict[bytes, set[bytes]] = defaultdict(set)
        self.waived: defaultdict[bytes, set[bytes]] = defaultdict(set)
        self.forked: dict[bytes, Fork] = {}
        self.flooders: set[bytes] = set()  # who have gone past a limit, as no honest seat does
        self.excuses: defaultdict[int, set[bytes]] = defaultdict(set)  # by game, in format 1
        self._is_fork = is_fork
        self._owners: set[tuple[bytes, bytes]] = set()
        self._signed = Counter[bytes]()
        self._deals = Counter[bytes]()
        self._guests = Counter[bytes]()
        self._first_dealt: dict[bytes, int] = {}
        self._names: dict[bytes, str] | None = None
        self._heirs: dict[bytes, bytes] | None = None
        entrants = outset.signed.table.entrants
        for entrant in entrants:
            owners = (each for each in entrants if each.name == entrant.run_by and not each.run_by)
            owner = next((each.signing_key for each in owners), b"")
            self._admit(Member(entrant.signing_key, entrant.name, entrant.link_key, owner))
        self._founders = {entrant.signing_key for entrant in entrants}
        self.first = self._add_game(Dealt(outset.signed, None))

    @property
    def names(self) -> dict[bytes, str]:
        """By key, the longest at the table first. Of two people of a name, one gets a number."""
        if self._names is None:
            late = max(self._first_dealt.values(), default=0) + 1
            order = sorted(self.members, key=lambda key: (self._first_dealt.get(key, late), key))
            seated = [each.signing_key for each in self.first.table.entrants]
            latest = {key: self.heirs.get(key, key) for key in seated + order}
            names = _told_apart(self.members[key] for key in dict.fromkeys(latest.values()))
            self._names = {key: names[heir] for key, heir in latest.items()}
        return self._names

    def name_at(self, link: bytes) -> str | None:
        """None for a spectator's link, or one that a second badge has replaced."""
        return next((self.names[m.key] for m in self.members.values() if m.link_key == link), None)

    @property
    def heirs(self) -> dict[bytes, bytes]:
        """For each seat whose person has come back under a new key, the latest key."""
        if self._heirs is None:
            self._heirs = self.claims.heirs(filter(self.is_rivalry, self.claims))
        return self._heirs

    def is_rivalry(self, claim: Claim) -> bool:
        """Whether it is about two seats of this evening that asked for one name."""
        old, new = self.members.get(claim.was), self.members[claim.seat]
        return old is not None and not old.owner and name_key(old.name) == name_key(new.name)

    @property
    def awaiting_a_vouch(self) -> set[bytes]:
        """Guests who asked for the name of somebody who is away, and are not dealt in yet."""
        claims = self.claims
        return {
            claim.seat
            for claim in claims
            if self.is_rivalry(claim)
            and not (claims.stands(claim) or claims.is_refused(claim))
            and not self.has_been_dealt(claim.seat)
        }

    def has_been_dealt(self, seat: bytes) -> bool:
        return any(seat in game.keys.values() for game in self.games.values())

    def check(self, fact: Fact, is_ours: bool = False) -> None:
        """Raises `Malformed` unless it is sound, within the limits, and rests on what we hold.

        Another seat's first fact past a limit is taken, as the proof that it floods.
        """
        signers, spare = _signers_of(fact), not is_ours
        if len(self.facts) >= limits.MAX_FACTS:
            raise PastALimit(f"an evening holds at most {limits.MAX_FACTS} facts")
        # Others can complete tables that a seat has signed, so one player with room is enough.
        used, more = (self._deals, 0) if isinstance(fact, Dealt) else (self._signed, spare)
        if signers and all(used[signer] >= limits.MAX_FACTS_EACH + more for signer in signers):
            raise PastALimit(f"a seat signs at most {limits.MAX_FACTS_EACH} facts in an evening")
        _require(all(signer in self.members for signer in signers), "its signer was not let in")
        if isinstance(fact, GaveUp | StoodDown | Fork):
            _require(fact.table in self.games, "it is about a game that was not dealt")
        if isinstance(fact, Admission | GaveUp | StoodDown | Vouch):
            _require(is_authentic(self.id, fact), "its signature does not match")
        match fact:
            case Card():
                _require(fact.is_authentic, "its signature does not match")
            case Vouch():
                self._check_vouch(fact, spare)
            case Admission(badge=badge):
                _require(is_authentic(ANY_EVENING, badge), "its guest did not ask to come in")
                _require(badge.owner in (None, fact.signer), "only its owner can let a bot in")
                self._check_guest(_guest_of(fact), fact.signer, spare)
            case Dealt():
                self._check_deal(fact)
            case Fork():
                _require(self._is_fork(fact), "its blocks are no fork of the game")
            case OldEntry():
                _require(self._began_in_format_1, "this evening never had a log")
                for entrant in read_old_entry(self.id, fact).guests:
                    self._check_guest(self._old_guest(entrant, fact.signer), fact.signer, spare)

    def add(self, fact: Fact) -> None:
        """Of one that is new, and has been checked."""
        self.facts[id_of(fact)] = encode(fact)
        (self._deals if isinstance(fact, Dealt) else self._signed).update(_signers_of(fact))
        match fact:
            case Card():
                cards = (fact, self.cards.get(fact.signer, fact))
                self.cards[fact.signer] = min(cards, key=lambda card: card.person)
                self.claims.lasting_keys[fact.signer].add(fact.person)
                self._names = self._heirs = None
            case Vouch():
                self.claims.add(fact)
                self._names = self._heirs = None
            case Admission():
                self._guests[fact.signer] += 1
                self._admit(_guest_of(fact))
            case Dealt():
                self._add_game(fact)
            case GaveUp():
                self.give_ups[fact.table].append(fact)
            case StoodDown():
                self.stood_down[fact.table].add(fact.signer)
                self.waived[fact.table].update([fact.signer] * fact.is_waived)
            case Fork():
                self.forked[fact.table] = fact
            case OldEntry():
                old = read_old_entry(self.id, fact)
                for entrant in old.guests:
                    self._guests[fact.signer] += 1
                    self._admit(self._old_guest(entrant, fact.signer))
                for index in old.excused:
                    self.excuses[self.first.table.number + index].add(fact.signer)
        for signer in _signers_of(fact):
            says_too_much = self._signed[signer] > limits.MAX_FACTS_EACH
            if says_too_much or self._guests[signer] > limits.MAX_GUESTS_EACH:
                self.flooders.add(signer)

    @property
    def _began_in_format_1(self) -> bool:
        return self.first.table.version < FIRST_DEALT_VERSION

    def _old_guest(self, entrant: Entrant, host: bytes) -> Member:
        """Format 1 knew a bot's owner by name, and took the bot's word. Here the owner's counts."""
        is_own_bot = entrant.run_by == self.members[host].name
        return Member(entrant.signing_key, entrant.name, entrant.link_key, host * is_own_bot)

    def _check_guest(self, guest: Member, host: bytes, spare: int) -> None:
        try:
            check_name(guest.name)
        except BadText as error:
            raise Malformed(str(error)) from None
        is_weak = signatures.is_weak(guest.key) or private.is_weak(guest.link_key)
        _require(not is_weak and guest.key != guest.link_key, "its guest offers a weak key")
        _require(guest.key not in {*self._founders, host}, "its guest is at the table already")
        _require(not guest.owner or (guest.owner, b"") in self._owners, "a bot runs no bots")
        if self._guests[host] >= limits.MAX_GUESTS_EACH + spare:
            raise PastALimit(f"one seat lets in at most {limits.MAX_GUESTS_EACH} guests")
        if guest.key not in self.members and len(self.members) >= limits.MAX_PEOPLE:
            raise PastALimit(f"at most {limits.MAX_PEOPLE} come to one evening")

    def _check_vouch(self, vouch: Vouch, spare: int) -> None:
        named = (vouch.signer, vouch.seat, *vouch.present)
        _require(all((key, b"") in self._owners for key in named), "it names one who is no person")
        _require(vouch.seat != vouch.was, "it is about one key")
        earlier = self.claims.vouches.get(Claim(vouch.seat, vouch.was), [])
        if not earlier and len(self.claims.vouches) >= limits.MAX_CLAIMS + spare:
            raise PastALimit(f"an evening votes on at most {limits.MAX_CLAIMS} new keys")
        given = sum(each.signer == vouch.signer for each in earlier)
        _require(given < limits.MAX_VOUCHES + spare, "a seat spoke of one new key too often")

    def _admit(self, member: Member) -> None:
        # A cheat can have two badges, and an old log can have let a bot in by other hands too.
        known = self.members.get(member.key, member)
        self.members[member.key] = min(member, known, key=lambda each: (not each.owner, each))
        self._owners.add((member.key, member.owner))
        self._names = self._heirs = None

    def _check_deal(self, dealt: Dealt) -> None:
        table, deal = dealt.signed.table, dealt.deal
        before = self.games.get(deal.after if deal else table.previous)
        if before:
            follows = table.number == before.table.number + 1
        else:  # a game that we refused, as past a limit, must not keep every later one from us
            follows = (
                bool(deal) and 0 < table.number - self.first.table.number <= len(self.games) + _GAP
            )
        if not follows:
            raise Malformed("it does not follow a game that was dealt")
        if deal is None:
            versions = table.version, before.table.version if before else FIRST_DEALT_VERSION
            _require(max(versions) < FIRST_DEALT_VERSION, "its table comes without its deal")
        else:
            keys = [each.key for each in deal.present]
            _require(table.version >= FIRST_DEALT_VERSION, "its table is of an earlier version")
            _require((deal.evening, deal.id) == (self.id, table.previous), "it is another's deal")
            _require(keys == sorted({*keys, *_signers_of(dealt)}), "it leaves a player out")
            players = (each for each in deal.present if each.key in _signers_of(dealt))
            is_known = all((each.key, each.owner or b"") in self._owners for each in players)
            _require(is_known, "it gives a player an owner who did not let it in")
        check_signed_table(dealt.signed)

    def _add_game(self, dealt: Dealt) -> DealtGame:
        table, deal = dealt.signed.table, dealt.deal
        keys = {entrant.name: entrant.signing_key for entrant in table.entrants}
        if deal:
            voices = {each.key: each.owner or each.key for each in deal.present}
        else:
            owners = {each.signing_key: keys.get(each.run_by) for each in table.entrants}
            voices = {key: owners[key] or self.members[key].voice for key in keys.values()}
        # As today's version spells them, so that a match outlives an upgrade.
        rules = house_rules(table.game, dict(rules_of(table).changed))
        game = DealtGame(table.id, dealt.signed, deal, rules, keys, voices)
        for key in voices:
            if table.number < self._first_dealt.get(key, table.number + 1):
                self._first_dealt[key], self._names = table.number, None
        self.games[game.id] = game
        return game


def _require(holds: bool, or_else: str) -> None:
    if not holds:
        raise Malformed(or_else)


def _signers_of(fact: Fact) -> list[bytes]:
    if isinstance(fact, Dealt):
        return [entrant.signing_key for entrant in fact.signed.table.entrants]
    return [] if isinstance(fact, Fork) else [fact.signer]


def _guest_of(admission: Admission) -> Member:
    badge = admission.badge
    return Member(badge.signer, badge.name, badge.link_key, badge.owner or b"")


def _told_apart(members: Iterable[Member]) -> dict[bytes, str]:
    names = {member.key: member.name for member in members}
    taken, seen = set(map(name_key, names.values())), set[str]()
    for key, name in names.items():
        if name_key(name) in seen:
            numbered = (f"{name[: MAX_NAME_LENGTH - 4].rstrip()} {n}" for n in count(2))
            names[key] = next(each for each in numbered if name_key(each) not in taken)
            taken.add(name_key(names[key]))
        seen.add(name_key(name))
    return names
