"""Makes up an evening with everyone's keys, so that a story decides every fact and every game.

The cast's keys rise in the order of `CAST`, so a story can tell how each tie is broken. Its games
are as short as can be: the losers resign while the seating is drawn.
"""

import random

from msgspec.structs import replace

from protocol.crypto.signatures import SigningKey
from protocol.encoding import encode
from protocol.evening.facts import (
    ANY_EVENING,
    Admission,
    Badge,
    Dealt,
    GaveUp,
    Outset,
    StoodDown,
    Vouch,
    signed,
)
from protocol.evening.record import export_evening
from protocol.provenance import Card, Deal, Origin, Present
from protocol.record import RECORD_VERSION
from protocol.table import Keys
from tests.audit.samples import twin_of
from tests.audit.script import ABSENT, Script, framed, payloads_of
from tests.harness.room import make_keys

CAST = ("Ann", "Bob", "Cy", "Dee", "Eve", "Bot", "Cog")
OWNERS = {"Bot": "Ann", "Cog": "Ann"}
TIME = 1_800_000_000
STORIES = []


def story(tell):
    """`tell` is given a `Night`, and returns what its `gives` or `is_damaged` does."""
    STORIES.append(tell)
    return tell


def cases(but=()):
    """Each one's entry in the manifest, and its files by name."""
    for tell in STORIES:
        if (name := tell.__name__.replace("_", "-")) not in but:
            night = Night(name)
            case = {"name": name, "about": " ".join(tell.__doc__.split()), **tell(night)}
            yield case, night.files()


class Night:
    """Everyone is given by their name in `CAST`, and several in one string."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        drawn = [make_keys(self.rng) for _ in CAST]
        drawn.sort(key=lambda keys: SigningKey(keys.signing_seed).public)
        self.keys = dict(zip(CAST, drawn, strict=True))
        self.pens = {who: SigningKey(keys.signing_seed) for who, keys in self.keys.items()}
        self.names = {who: who for who in CAST}
        self.outset, self.playing, self.facts, self.games = None, None, [], []
        self.deals, self.records, self.unlisted = {}, {}, []

    def key(self, who):
        return self.pens[who].public

    def said(self, kind, who, *fields):
        return signed(self.outset.id, kind(self.key(who), b"", *fields), self.pens[who])

    def admit(self, who, by="Ann", name=None):
        self.names[who] = name or who
        link_key, owner = self.keys[who].entrant(who).link_key, self.owner(who)
        badge = Badge(self.key(who), b"", self.names[who], link_key, owner)
        self.facts.append(self.said(Admission, by, signed(ANY_EVENING, badge, self.pens[who])))

    def owner(self, who):
        return self.key(OWNERS[who]) if who in OWNERS else None

    def give_up(self, game, who, missing, step=1):
        named = tuple(map(self.key, missing.split()))
        self.facts += (self.said(GaveUp, each, id_of(game), step, named) for each in who.split())

    def stand_down(self, game, who, is_waived):
        self.facts += (self.said(StoodDown, each, id_of(game), is_waived) for each in who.split())

    def vouch(self, who, seat, was, stance="yes", present=""):
        claim = self.key(seat), self.key(was), stance, tuple(map(self.key, present.split()))
        self.facts += (self.said(Vouch, each, *claim) for each in who.split())

    def show_cards(self, who):
        """For one lasting key."""
        person = SigningKey(self.rng.randbytes(32))
        self.facts += (Card.made(self.pens[each], person, TIME) for each in who.split())

    def deal(self, who, *, after=None, extends=None, watching="", order=None, **rules):
        """With step 0 still to play. `order` is the play order that the seating is to give."""
        deal, place = None, {}
        if self.outset:
            after = after or self.games[-1]
            present = [
                Present(self.key(each), self.owner(each), plays and bool(extends), TIME * plays)
                for each in CAST
                if (plays := each in who.split()) or each in watching.split()
            ]
            extended = extends and id_of(extends)
            deal = Deal(self.outset.id, id_of(after), extended, bytes(32), tuple(present))
            place = {"number": after.signed.table.number + 1, "previous": deal.id}
        game = self._table(who.split(), place, rules)
        while order and list(twin_of(game).step().step().game.names) != order.split():
            game = self._table(who.split(), place, rules)
        if deal:
            self.facts.append(Dealt(game.signed, deal))
        self.outset = self.outset or Outset(game.signed)
        self.deals[id_of(game)] = deal
        self.games.append(game)
        return game

    def _table(self, cast, place, rules):
        keys = [
            Keys(self.keys[who].signing_seed, self.keys[who].link_secret, self.rng.randbytes(32))
            for who in cast
        ]
        entrants = tuple(
            own.entrant(self.names[who], OWNERS.get(who, ""))
            for who, own in zip(cast, keys, strict=True)
        )

        def altered(table):
            return replace(table, entrants=entrants, **place)

        rules = {"game": "liars-dice", "stake": 10} | rules
        return Script(seats=len(cast), keys=keys, altered=altered, **rules)

    def seat(self, game, who):
        return game.game.names.index(self.names[who])

    def end(self, game, winner, cheats="", absent=""):
        """In one block, in which everyone who is not named resigns."""
        moves = {seat: game.resigning(seat) for seat in game.members}
        moves[self.seat(game, winner)] = None
        moves |= {self.seat(game, who): b"junk" for who in cheats.split()}
        moves |= {self.seat(game, who): ABSENT for who in absent.split()}
        return game.step(moves, voters=absent and [s for s in moves if moves[s] is not ABSENT])

    def play(self, who, winner, cheats="", **terms):
        return self.end(self.deal(who, **terms).step(), winner, cheats)

    def record(self, game, **held):
        _, table, *rest = payloads = payloads_of(game.record(**held))
        if deal := self.deals.get(id_of(game)):
            payloads = [encode(RECORD_VERSION), table, encode(Origin(deal)), *rest]
        return framed(payloads)

    def log(self):
        games = [(id_of(g), g.game.position.step) for g in self.games if g not in self.unlisted]
        facts, playing = list(map(encode, self.facts)), self.playing and id_of(self.playing)
        return b"".join(export_evening(self.outset, facts, games, playing, self.pens["Ann"]))

    def files(self):
        """`records` adds to them, replaces them, or with None takes them away."""
        files = {f"game-{n}.rec": self.record(game) for n, game in enumerate(self.games, 1)}
        files = {"evening.log": self.log()} | files | self.records
        return {name: data for name, data in files.items() if data}

    def gives(self, wins, chips, payments="", verdict="clean", verdicts=None, **others):
        """`chips` has every row of the scores, and a payment is written `Bob>Ann:10`."""
        paid = (each.replace(">", ":").split(":") for each in payments.split(", ") if each)
        games = sorted((game.signed.table.number, id_of(game).hex()) for game in self.games)
        expect = {
            "verdict": verdict,
            "games": [table for _, table in games],
            "verdicts": verdicts or ["clean"] * len(games),
            "wins": dict.fromkeys(chips, 0) | wins,
            "pending": dict.fromkeys(chips, 0) | others.pop("pending", {}),
            "chips": chips,
            "payments": [{"from": payer, "to": payee, "chips": int(n)} for payer, payee, n in paid],
            "owing": others.pop("owing", []),
            "at_fault": others.pop("at_fault", []),
        }
        return {"expect": expect, **others}

    @staticmethod
    def is_damaged(message, **expect):
        return {"expect": {"verdict": "damaged", **expect}, "message": message}


def id_of(game):
    return game.signed.table.id
