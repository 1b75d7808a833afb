"""What our next Entry says: what our player has asked for, and what the evening needs of us."""

import enum
from collections.abc import Iterator

from protocol.evening import messages as acts
from protocol.evening.identity import Identity
from protocol.evening.messages import Act, Knock, Proof
from protocol.evening.people import Person
from protocol.evening.state import Evening, Phase, terms_of
from protocol.options import HouseRules

_MOST_KNOCKS = 4  # in one Entry
_MOST_ASKED = acts.MAX_ACTS // 2


class Stays(enum.Enum):
    FOR_THE_MATCH = enum.auto()
    AND_IS_ASKED = enum.auto()
    ALWAYS_READY = enum.auto()


class Wishes:
    def __init__(self, evening: Evening, identity: Identity, stays: Stays) -> None:
        self.stays = stays
        self.leave: acts.Leave | None = None
        self.gives_up = False
        self.is_resting = False  # whether we know of a break
        self.once: list[Act] = []  # until a block has taken them
        self.knocks: dict[bytes, Knock] = {}  # by link key
        self.proofs: dict[int, list[Proof]] = {}  # by game that we have seen end
        self._evening = evening
        self._identity = identity
        self._answer: tuple[int, HouseRules | bool] | None = None  # to which offer, and what
        self._asked_at: dict[str, tuple[int, int, float]] = {}

    def answer(self, answer: HouseRules | bool) -> None:
        """A proposal, or whether to play. During a game it is for the next one."""
        is_between = self._evening.phase in (Phase.CHOOSING, Phase.SIGNING)
        self._answer = (self._evening.offer + (not is_between), answer)

    def ask_once(self, *wanted: Act) -> None:
        self.once = list(dict.fromkeys((*self.once, *wanted)))[:_MOST_ASKED]

    def take_lost_proposal(self, me: Person) -> bool:
        """Forgets an answer to an offer that is gone. Returns whether it was a proposal."""
        evening = self._evening
        is_dealt = evening.phase is Phase.PLAYING
        if self._answer is None or self._answer[0] >= evening.offer + is_dealt:
            return False
        (_, answer), self._answer = self._answer, None
        return isinstance(answer, HouseRules) and evening.proposer != me.name

    def run_clocks(self, stopped_for: float, now: float) -> None:
        """Notes when each member was asked, by our clock."""
        evening, old, self._asked_at = self._evening, self._asked_at, {}
        for person in evening.people.members if evening.phase is Phase.CHOOSING else ():
            question = (evening.offer, person.since)
            *asked, when = old.get(person.name, (-1, -1, now))
            if evening.is_choosing(person):
                is_new = tuple(asked) != question
                self._asked_at[person.name] = (*question, now if is_new else when + stopped_for)

    def seconds_left(self, name: str, now: float) -> float | None:
        if name not in self._asked_at or not self._evening.played.turn:
            return None
        return self._asked_at[name][-1] + self._evening.played.turn - now

    def unsupplied(self) -> acts.Supply | None:
        results = self._evening.results
        for game in [game for game in self.proofs if game < len(results.games)]:
            if wanted := tuple(each for each in self.proofs[game] if results.is_wanted(game, each)):
                return acts.Supply(game, wanted)
            del self.proofs[game]
        return None

    def to_say(self, me: Person, now: float) -> list[Act]:
        evening = self._evening
        self.knocks = {key: knock for key, knock in self.knocks.items() if evening.admits(knock)}
        said: list[Act] = [*self.once, *list(self.knocks.values())[:_MOST_KNOCKS]]
        if evening.phase is Phase.PLAYING:
            said += self._about_the_game(me)
        # One list of proofs at a time keeps an Entry within its size.
        if not any(isinstance(act, acts.Ended) for act in said):
            said += filter(None, [self.unsupplied()])
        if self.leave:
            return [*said, self.leave]
        if not evening.in_match and self.is_resting != me.is_resting:
            said.append(acts.Resting(self.is_resting))
        if evening.phase is Phase.CHOOSING:
            said += [*self._choice(me, now), *self._overdue(me, now)]
        elif (table := evening.next_table) and (keys := self._identity.keys_at(table, False)):
            said.append(acts.SignTable(keys.sign_table(table)))
        return said

    def _about_the_game(self, me: Person) -> Iterator[Act]:
        evening = self._evening
        proofs = self.proofs.get(len(evening.tables) - 1)
        if proofs is not None and me.name not in evening.saw_the_end:
            yield acts.Ended(tuple(proofs))
        if (wanted := self.gives_up and proofs is None) != (me.name in evening.gave_up):
            yield acts.Abandon(wanted)

    def _choice(self, me: Person, now: float) -> Iterator[Act]:
        evening = self._evening
        answer = self._answer[1] if self._answer and self._answer[0] == evening.offer else None
        if answer is None and evening.is_choosing(me):
            left = self.seconds_left(me.name, now)
            if evening.in_match or self.stays is Stays.ALWAYS_READY:
                answer = True
            elif left is not None and left <= 0:
                answer = False
        if isinstance(answer, HouseRules):
            yield acts.Propose(answer.game, tuple(sorted(answer.changed)))
            yield self._ready(answer)
        elif answer and not (isinstance(me.answer, acts.Ready) or evening.owes(me)):
            yield self._ready(evening.on_offer)
        elif answer is False and me.answer != "sitting-out":
            yield acts.SitOut()

    def _ready(self, rules: HouseRules) -> acts.Ready:
        table = self._evening.table
        entrant = self._identity.keys_after(table.id).entrant(self._identity.name)
        return acts.Ready(terms_of(rules, table), entrant.will_key, entrant.secret_hash)

    def _overdue(self, me: Person, now: float) -> Iterator[Act]:
        for person in self._evening.people.members:
            left = self.seconds_left(person.name, now)
            is_late = left is not None and left <= -self._evening.played.grace
            if is_late and me.name not in person.overdue_by and self._evening.is_choosing(person):
                yield acts.Overdue(person.name)
