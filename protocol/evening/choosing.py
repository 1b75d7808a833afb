"""Our own part in the next deal: our answer, our signature, and whom we will not wait for."""

import enum
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import inf

from msgspec.structs import replace

from protocol.evening.archive import Archive
from protocol.evening.dealing import Question, answer_to, offer_id, offers_after
from protocol.evening.facts import Dealt, Fact, StoodDown, signed
from protocol.evening.identity import Identity
from protocol.evening.notes import Answer, NoteBoard, Offer, Reply, TableSignature
from protocol.evening.pool import FIRST_DEALT_VERSION, DealtGame, Pool
from protocol.limits import MAX_SEATS
from protocol.options import HouseRules
from protocol.provenance import Deal
from protocol.table import SignedTable, Table, secret_hash, signed_by

_LEAST_TO_ANSWER = 5.0  # seconds, for a newcomer whom a match is waiting for
_SLOW_SECONDS = 1.0  # after which the table says whose signature it is waiting for
_MOST_CHANGES = 12  # of one seat's answer to one question, before the rest deal without it

_signed_by = lru_cache(maxsize=2 * MAX_SEATS)(signed_by)


class Stays(enum.Enum):
    FOR_THE_MATCH = enum.auto()
    AND_IS_ASKED = enum.auto()
    ALWAYS_READY = enum.auto()


class Chooser:
    """Times are by the table's clock."""

    def __init__(
        self,
        identity: Identity,
        stays: Stays,
        pool: Pool,
        notes: NoteBoard,
        archive: Archive,
        publish: Callable[[Fact], None],
        calendar: Callable[[], float],
    ) -> None:
        self._unsigned: list[bytes] = []  # who have yet to sign the table that we have drafted
        self._identity = identity
        self._stays = stays
        self._pool = pool
        self._notes = notes
        self._archive = archive
        self._publish = publish
        self._calendar = calendar
        self._early: tuple[Reply, HouseRules | None] | None = None
        self._terms = b""
        self._asked_at: dict[bytes, float] = {}
        self._drafted: tuple[bytes, float] = (b"", 0.0)  # a table, and since when it has stood
        self._skipped_at: dict[bytes, float] = {}
        self._changes: dict[bytes, tuple[object, int]] = {}  # to each seat's part in the table
        self._offered: bytes | None = None
        self._deals_seen = 0
        self._draw(notes.own.draw)

    def _draw(self, draw: int) -> None:
        entrant = self._identity.keys(self._identity.secret(draw)).entrant("")
        keys = {"will_key": entrant.will_key, "secret_hash": entrant.secret_hash}
        self._notes.change(draw=draw, signs=None, **keys)
        self._unsigned = []

    def answer_early(self, reply: Reply, rules: HouseRules | None) -> None:
        """For the next question. A yes stakes nothing but at the `rules` that were on show."""
        self._early = reply, rules

    def answer(self, question: Question, reply: Reply) -> None:
        match, old = question.match, answer_to(question, self._notes, self._identity.key)
        carries = match is not None and self._may_carry(match.game.id)
        if match and not (carries and reply != "sitting-out"):
            self.stand_down(match.game)
            carries = False
        if not (old and (old.reply, old.carries) == (reply, carries)):
            time = int(self._calendar()) if reply == "ready" else 0
            self._notes.change(answer=Answer(question.terms, reply, carries, time), signs=None)

    def stand_down(self, game: DealtGame) -> None:
        me = self._identity.key
        if game.rules.wins > 1 and me not in self._pool.stood_down[game.id]:
            stood_down = StoodDown(me, b"", game.id, is_waived=self._may_carry(game.id))
            self._publish(signed(self._pool.id, stood_down, self._identity.pen))

    def _may_carry(self, table: bytes) -> bool:
        """We carry a match on from each game once, so that no two games can both go on with it."""
        me, games = self._identity.key, self._pool.games
        entered = (games[each] for each, kept in self._archive.kept.items() if kept.secret)
        is_spent = any(game.extends == table and game.carries(me) for game in entered)
        return not is_spent and me not in self._pool.stood_down[table]

    def propose(self, question: Question, rules: HouseRules) -> None:
        beats = tuple(sorted(offers_after(question.after, self._notes)))
        offer = Offer(question.after.id, rules.game, tuple(sorted(rules.changed)), beats)
        self._notes.change(offer=offer)
        self._offered, self._early = offer_id(self._identity.key, offer), ("ready", rules)

    def take_lost_proposal(self, question: Question) -> bool:
        """Whether ours has been passed over for one that was made at the same moment."""
        if self._offered is None or question.proposer == self._identity.key:
            return False
        offers = offers_after(question.after, self._notes)
        is_answered = any(self._offered in offer.beats for _, offer in offers.values())
        is_lost, self._offered = self._offered in offers and not is_answered, None
        return is_lost

    def seconds_left(self, question: Question, key: bytes, clock: float) -> float:
        turn = self._archive.own_rules.turn or inf
        if question.match:
            turn = min(turn, max(question.rules.grace, _LEAST_TO_ANSWER))
        return self._asked_at.get(key, clock) + turn - clock

    def consider(self, question: Question, clock: float) -> None:
        """Answers as our player has asked, or as they need not be asked."""
        me = self._identity.key
        if question.terms != self._terms:
            self._terms, self._asked_at, self._skipped_at = question.terms, {}, {}
            self._changes.clear()
        if self._early:
            (reply, rules), self._early = self._early, None
            is_harmless = not (question.rules.stake or self._offered)
            if reply != "ready" or rules == question.rules or is_harmless:
                self.answer(question, reply)
        answer = answer_to(question, self._notes, me)
        if answer is None:
            self.answer(question, self._unasked(question))
        elif answer.reply == "choosing" and self.seconds_left(question, me, clock) <= 0:
            self.answer(question, "sitting-out")
        elif answer.carries:  # we may have spent that on a deal that came to nothing
            self.answer(question, answer.reply)

    def _unasked(self, question: Question) -> Reply:
        me = self._identity.key
        if self._stays is Stays.ALWAYS_READY:
            return "ready"
        if question.match is None:
            return "choosing"
        for scored in question.match.back_through_the_match():
            if me in scored.game.voices:  # we play on, or sit on, as we last chose to
                return "ready" if me in scored.game.keys.values() else "sitting-out"
        return "choosing" if question.rules.stake else "ready"

    def sign(
        self,
        question: Question,
        replies: dict[bytes, Reply],
        drafted: tuple[Deal, Table] | None,
        clock: float,
    ) -> None:
        """Signs the table if we play at it, and deals it once everyone else has."""
        self._asked_at = {
            key: self._asked_at.get(key, clock)
            for key in replies
            if (answer := answer_to(question, self._notes, key)) is None
            or answer.reply == "choosing"
        }
        self._unsigned = self._gather_signatures(*drafted, clock) if drafted else []
        if not drafted:
            self._drafted = b"", clock
        grace = self._archive.own_rules.grace
        self._skipped_at |= dict.fromkeys(self._fickle(), clock)
        if clock >= self._drafted[1] + grace:
            self._skipped_at |= dict.fromkeys(self._unsigned, clock)
        # They get another chance if the rest have made no game without them.
        skips = {key for key, when in self._skipped_at.items() if clock < when + 2 * grace}
        skips |= {
            key for key in self._asked_at if self.seconds_left(question, key, clock) <= -grace
        }
        if answer := answer_to(question, self._notes, self._identity.key):
            self._notes.change(answer=replace(answer, skips=tuple(sorted(skips))))

    def _fickle(self) -> Iterator[bytes]:
        """Each change makes a new table to sign, so that one who keeps changing is never late."""
        for note in (each for each in self._notes if each.signer != self._identity.key):
            answer = note.answer and replace(note.answer, skips=())
            part = (note.place, note.will_key, note.secret_hash, answer)
            old, changes = self._changes.get(note.signer, (part, 0))
            changes += part != old
            self._changes[note.signer] = part, changes % _MOST_CHANGES
            if changes == _MOST_CHANGES:
                yield note.signer

    def slow_signers(self, clock: float) -> list[bytes]:
        return self._unsigned if clock >= self._drafted[1] + _SLOW_SECONDS else []

    def _gather_signatures(self, deal: Deal, table: Table, clock: float) -> list[bytes]:
        table_id, keys = table.id, [entrant.signing_key for entrant in table.entrants]
        if table_id != self._drafted[0]:
            self._drafted = table_id, clock
        own = self._notes.own
        if own.signer in keys and not (own.signs and own.signs.table == table_id):
            signature = self._identity.first.sign_table(table)
            self._notes.change(signs=TableSignature(table_id, signature))
        signatures = {
            key: signs.signature
            for signer, key in enumerate(keys)
            if (signs := self._notes.latest(key).signs)
            and signs.table == table_id
            and _signed_by(table, signer, signs.signature)
        }
        if len(signatures) == len(keys):
            self._publish(Dealt(SignedTable(table, tuple(signatures.values())), deal))
        return [key for key in keys if key not in signatures]

    def game_to_enter(self, is_free: bool) -> tuple[DealtGame, bytes] | None:
        """A new deal that holds our next secret, with that secret. Either way it is then used up,
        which also tells the others at that table not to wait for us."""
        if self._deals_seen == len(self._pool.games):
            return None
        new = list(self._pool.games.values())[self._deals_seen :]
        self._deals_seen, chosen = len(self._pool.games), None
        for game in new:
            secret, kept = self._secret_for(game), self._archive.kept.get(game.id)
            if secret and not (kept and kept.secret):
                if is_free and not chosen and self._still_want(game):
                    chosen = game, secret
                self._draw(self._notes.own.draw + 1)
        return chosen

    def _secret_for(self, game: DealtGame) -> bytes | None:
        identity, table = self._identity, game.table
        if game is self._pool.first:
            secret = identity.first.game_secret
        elif table.version < FIRST_DEALT_VERSION:
            secret = identity.old_secret(table)
        else:
            secret = identity.secret(self._notes.own.draw)
        ours = identity.key, secret_hash(identity.key, secret)
        is_there = any((each.signing_key, each.secret_hash) == ours for each in table.entrants)
        return secret if is_there else None

    def _still_want(self, game: DealtGame) -> bool:
        """A table can be completed long after we signed it, by somebody who held it back."""
        deal, me = game.deal, self._identity.key
        if deal is None:
            return True
        if deal.extends and game.carries(me) and not self._may_carry(deal.extends):
            return False
        payer = game.voices[me] if game.rules.stake else me
        return all(
            note.playing == game.id
            or (note.answer and (note.answer.terms, note.answer.reply) == (deal.terms, "ready"))
            for note in map(self._notes.latest, {me, payer})
        )
