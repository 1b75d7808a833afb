"""The next game, as a function of the facts and the notes.

There is no dealer. Seats that hold the same notes draft the same table and each sign it, and
whoever sees every signature makes the deal a fact.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from protocol.crypto import private
from protocol.crypto.hashes import digest
from protocol.encoding import encode
from protocol.errors import Malformed
from protocol.evening.attendance import Attendance
from protocol.evening.notes import Answer, NoteBoard, Offer, Reply
from protocol.evening.pool import DealtGame, Pool
from protocol.evening.standings import ScoredGame, Standings, is_most
from protocol.limits import MAX_SEATS, PROTOCOL_VERSION
from protocol.options import HouseRules
from protocol.provenance import MAX_PRESENT, Deal, Present
from protocol.table import Entrant, Table
from protocol.validity import checked_rules


@dataclass(frozen=True)
class Question:
    """What everyone is asked between games."""

    after: DealtGame
    match: ScoredGame | None  # the last game of the match that goes on, if one does
    rules: HouseRules
    proposer: bytes | None
    terms: bytes

    @property
    def scored_after(self) -> bytes:
        return self.match.game.id if self.match else self.after.id


def offer_id(proposer: bytes, offer: Offer) -> bytes:
    return digest("offer", proposer, encode(offer))


@lru_cache(maxsize=MAX_PRESENT)
def rules_offered(offer: Offer) -> HouseRules | None:
    """None if it needs a later release."""
    with suppress(Malformed):
        return checked_rules(offer.game, offer.settings)
    return None


def offers_after(game: DealtGame, notes: NoteBoard) -> dict[bytes, tuple[bytes, Offer]]:
    """Each with its maker, by id."""
    made = ((note.signer, note.offer) for note in notes if note.offer)
    return {offer_id(*each): each for each in made if each[1].after == game.id}


def question_now(pool: Pool, standings: Standings, notes: NoteBoard, who: Attendance) -> Question:
    after, proposer, chosen = standings.latest, None, None
    live = (each for each in standings.open_matches if _can_go_on(each, pool, standings, who))
    match = max(live, key=lambda each: (len(each.people), each.game.rank), default=None)
    rules = match.game.rules if match else after.rules
    if match is None:  # so no proposal can end one
        offers = {
            made: (maker, offer, offered)
            for made, (maker, offer) in offers_after(after, notes).items()
            if who.where.get(maker) != "barred" and (offered := rules_offered(offer))
        }
        beaten = {made for _, offer, _ in offers.values() for made in offer.beats}
        if chosen := min(offers.keys() - beaten, default=None):
            proposer, _, rules = offers[chosen]
    extends = match.game.id if match else None
    terms = digest("terms", after.id, extends, chosen, rules.game, sorted(rules.changed))
    return Question(after, match, rules, proposer, terms)


def _can_go_on(last: ScoredGame, pool: Pool, standings: Standings, who: Attendance) -> bool:
    willing = set(who.counted) - pool.stood_down[last.game.id] - standings.owing
    has_enough = len(willing) >= last.game.rules.fewest_seats
    return has_enough and is_most(willing, standings.carriers(last))


def answer_to(question: Question, notes: NoteBoard, key: bytes) -> Answer | None:
    answer = notes.latest(key).answer
    return answer if answer and answer.terms == question.terms else None


_is_weak = lru_cache(maxsize=2 * MAX_PRESENT)(private.is_weak)


def replies_to(
    question: Question, pool: Pool, standings: Standings, notes: NoteBoard, who: Attendance
) -> dict[bytes, Reply]:
    """Of everyone who is counted, as the deal takes them."""
    answers = {key: answer_to(question, notes, key) for key in who.counted}
    replies: dict[bytes, Reply] = {}
    kept_out = standings.owing | pool.awaiting_a_vouch
    for key, answer in answers.items():
        others = [person for person in who.people if person != key]
        skipping = [each for each in others if (said := answers[each]) and key in said.skips]
        replies[key] = answer.reply if answer else "choosing"
        is_unfit = replies[key] == "ready" and _is_weak(notes.latest(key).will_key)
        if is_unfit or key in kept_out or is_most(skipping, others):
            replies[key] = "sitting-out"
    for key in replies:
        # Its owner pays for a bot, so it is staked only by its owner's yes.
        if question.rules.stake and replies[key] == "ready" and pool.members[key].owner:
            replies[key] = replies.get(pool.members[key].owner, "sitting-out")
    return replies


def players_among(replies: Mapping[bytes, Reply], pool: Pool) -> list[bytes]:
    """At a full table people come before bots, and then those who have been there longest."""
    players, taken = list[bytes](), set[bytes]()
    for key in sorted(replies, key=lambda key: bool(pool.members[key].owner)):
        # A cheat can give a guest of its own somebody else's link key, and no table holds both.
        # Nor does any hold two seats of one person, which share a name.
        keys = {pool.heirs.get(key, key), pool.members[key].link_key}
        if replies[key] == "ready" and len(players) < MAX_SEATS and taken.isdisjoint(keys):
            players.append(key)
            taken |= keys
    return [key for key in replies if key in players]


def draft(
    question: Question, replies: Mapping[bytes, Reply], pool: Pool, notes: NoteBoard
) -> tuple[Deal, Table] | None:
    """None unless everyone has answered, and enough are ready."""
    players, members, names = players_among(replies, pool), pool.members, pool.names
    # Bots are always ready, and would otherwise play on by themselves for ever.
    is_wanted = any(not members[key].owner for key in players)
    if (
        "choosing" in replies.values()
        or not is_wanted
        or len(players) < question.rules.fewest_seats
    ):
        return None
    sitters = sorted(replies.keys() - players, key=lambda key: (bool(members[key].owner), key))
    present, entrants = [], []
    for key in [*players, *sitters][:MAX_PRESENT]:
        member, note = members[key], notes.latest(key)
        answer = note.answer if key in players else None
        carries, time = (answer.carries, answer.time) if answer else (False, 0)
        present.append(Present(key, member.owner or None, carries, time))
        if answer:
            keys = (key, member.link_key, note.will_key, note.secret_hash)
            entrants.append(Entrant(names[key], names.get(member.owner, ""), *keys))
    present.sort(key=lambda each: each.key)
    extends, rules = question.match.game.id if question.match else None, question.rules
    deal = Deal(pool.id, question.after.id, extends, question.terms, tuple(present))
    settings, number = tuple(sorted(rules.changed)), question.after.table.number + 1
    return deal, Table(PROTOCOL_VERSION, rules.game, settings, tuple(entrants), number, deal.id)
