"""Liar's Dice: bids, calls and who loses a die."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial

from protocol.dice import FACES, Dice
from protocol.engine.referee import Move
from protocol.errors import IllegalMove
from protocol.games.liars_dice.moves import Bid, Bluff, SpotOn
from protocol.games.liars_dice.options import LiarsDiceRules
from protocol.ring import left_of

PALIFICO_PLAYERS = 3  # the fewest who must still be in


def rank(rules: LiarsDiceRules, bid: Bid) -> tuple[int, int]:
    """Orders bids. With `half-wilds`, 3 ones stand between 6 sixes and 7 twos."""
    if bid.face == rules.halved_face:
        return 2 * bid.amount, FACES.stop
    return bid.amount, bid.face


def _face_objection(rules: LiarsDiceRules, standing: Bid | None, face: int) -> str | None:
    """Why this face may not be named now, at any amount."""
    if standing is None:
        is_barred = face == rules.wild and not rules.wild_opening
        return "a round may not open on the wild face" if is_barred else None
    if rules.one_face and face != standing.face:
        return f"in a palifico round the face stays {standing.face}"
    # The halved face has an order of its own, so moving to it or from it is not falling.
    is_exempt = rules.lower_face or rules.halved_face in (face, standing.face)
    if face < standing.face and not is_exempt:
        return f"at this table the face may not fall below {standing.face}"
    return None


def _least_amount(rules: LiarsDiceRules, standing: Bid | None, face: int) -> int:
    if standing is None:
        return 1
    height, place = rank(rules, standing)
    if face == rules.halved_face:
        return standing.amount + 1 if face == standing.face else (height + 1) // 2
    return height + (face <= place)


def lowest_raises(rules: LiarsDiceRules, standing: Bid | None, total: int) -> list[Bid]:
    """The lowest legal bid on each face that has one."""
    faces = (face for face in FACES if not _face_objection(rules, standing, face))
    bids = (Bid(_least_amount(rules, standing, face), face) for face in faces)
    return [bid for bid in bids if bid.amount <= total]


def legal_bids(rules: LiarsDiceRules, standing: Bid | None, total: int) -> list[Bid]:
    """Every bid that may follow `standing`, lowest first."""
    bids = (
        Bid(amount, lowest.face)
        for lowest in lowest_raises(rules, standing, total)
        for amount in range(lowest.amount, total + 1)
    )
    return sorted(bids, key=partial(rank, rules))


def lowest_bid(rules: LiarsDiceRules, standing: Bid | None, total: int) -> Bid | None:
    return min(lowest_raises(rules, standing, total), key=partial(rank, rules), default=None)


def _objection(rules: LiarsDiceRules, standing: Bid | None, total: int, bid: Bid) -> str | None:
    if bid.face not in FACES:
        return "a face is 1 to 6"
    if bid.amount < 1:
        return "an amount is at least 1"
    if bid.amount > total:
        return f"there are only {total} dice on the table"
    if standing is None or bid.amount >= _least_amount(rules, standing, bid.face):
        return _face_objection(rules, standing, bid.face)
    if bid.face == rules.halved_face != standing.face:
        return f"a bid on the wild face needs at least half of {standing.amount}, rounded up"
    if standing.face == rules.halved_face != bid.face:
        return f"after {standing}, another face needs twice the amount plus one"
    return f"{bid} does not raise {standing}"


def check_bid(rules: LiarsDiceRules, standing: Bid | None, total: int, bid: Bid) -> None:
    if reason := _objection(rules, standing, total, bid):
        raises = sorted(lowest_raises(rules, standing, total), key=partial(rank, rules))
        plain = [each for each in raises if each.face != rules.halved_face]
        lowest = plain[:1] + [each for each in raises if each.face == rules.halved_face]
        advice = "only a call remains"
        if lowest:
            verb = "bids are" if lowest[1:] else "bid is"
            advice = f"the lowest legal {verb} {' and '.join(map(str, lowest))}"
        raise IllegalMove(f"{reason}; {advice}")


def counts_for(rules: LiarsDiceRules, die: int, face: int) -> bool:
    return die in (face, rules.wild)


def count_face(rules: LiarsDiceRules, hands: Iterable[Dice], face: int) -> int:
    return sum(counts_for(rules, die, face) for hand in hands for die in hand)


def call_is_right(call: Bluff | SpotOn, amount: int, seen: int, unseen: int = 0) -> bool | None:
    """Whether the caller is right, or None if `unseen` missing dice could change that."""
    possible = {
        found < amount if isinstance(call, Bluff) else found == amount
        for found in range(seen, seen + unseen + 1)
    }
    return possible.pop() if len(possible) == 1 else None


@dataclass(frozen=True)
class Bidding:
    """The public state of one round."""

    rules: LiarsDiceRules
    counts: tuple[int, ...]  # dice by seat; 0 for a seat that is out
    opener: int
    turn: int
    standing: Bid | None = None
    bidder: int | None = None
    palifico_for: int | None = None  # the seat whose drop to one die came just before this round
    had_palifico: frozenset[int] = frozenset()

    @cached_property
    def players(self) -> list[int]:
        return [seat for seat, count in enumerate(self.counts) if count]

    @property
    def total(self) -> int:
        return sum(self.counts)

    @property
    def is_palifico(self) -> bool:
        return self.palifico_for in self.players and len(self.players) >= PALIFICO_PLAYERS

    @cached_property
    def round_rules(self) -> LiarsDiceRules:
        return self.rules.in_round(self.is_palifico)

    @property
    def next_turn(self) -> int:
        return left_of(self.turn, self.players)

    @cached_property
    def interrupters(self) -> list[int]:
        """The seats that may call out of turn."""
        return [seat for seat in self.players if seat != self.turn and self.moves(seat)]

    @cached_property
    def raises(self) -> list[Bid]:
        return lowest_raises(self.round_rules, self.standing, self.total)

    def moves(self, seat: int) -> tuple[str, ...]:
        """The kinds of move that `seat` may make now."""
        if not self.counts[seat] or seat == self.bidder:
            return ()
        if seat != self.turn:
            return ("bluff",) if self.standing and self.rules.out_of_turn else ()
        kinds = ["bid"] if self.raises else []
        if self.standing:
            kinds += ["bluff", "spot-on"] if self.rules.spot_on else ["bluff"]
        return tuple(kinds)

    def check(self, seat: int, move: Move) -> None:
        if not isinstance(move, Bid | Bluff | SpotOn):
            raise IllegalMove(f"the moves of {self.rules.title} are a bid, bluff and spot on")
        if not self.counts[seat]:
            raise IllegalMove("you are out of this game")
        if seat != self.turn and not (isinstance(move, Bluff) and self.rules.out_of_turn):
            raise IllegalMove("it is not your turn")
        if isinstance(move, Bid):
            check_bid(self.round_rules, self.standing, self.total, move)
        elif self.standing is None:
            raise IllegalMove("there is no bid to call yet")
        elif seat == self.bidder:
            raise IllegalMove("you cannot call your own bid")
        elif isinstance(move, SpotOn) and not self.rules.spot_on:
            raise IllegalMove("spot on is switched off at this table")

    def safe_move(self) -> Bid | Bluff:
        return lowest_bid(self.round_rules, self.standing, self.total) or Bluff()

    def first_caller(self, out_of_turn: Collection[int]) -> int:
        """Whose bluff counts, among seats that called out of turn at the same time."""
        return left_of(self.turn, out_of_turn)

    def after_bid(self, bid: Bid) -> "Bidding":
        return replace(self, standing=bid, bidder=self.turn, turn=self.next_turn)

    def after_loss(self, loser: int, winner: int) -> "Bidding":
        counts = [count - (seat == loser and count > 0) for seat, count in enumerate(self.counts)]
        opener = loser if self.rules.opener == "loser" else winner
        is_first_drop = (
            self.rules.palifico and counts[loser] == 1 and loser not in self.had_palifico
        )
        return self._next_round(counts, opener, loser if is_first_drop else None)

    def after_calza(self, caller: int) -> "Bidding":
        counts = list(self.counts)
        counts[caller] = min(counts[caller] + 1, self.rules.dice)
        return self._next_round(counts, caller, None)

    def after_leaving(self, seats: Collection[int]) -> "Bidding":
        """A palifico round that is rolled again is still one."""
        counts = [0 if seat in seats else count for seat, count in enumerate(self.counts)]
        return self._next_round(counts, self.opener, self.palifico_for)

    def _next_round(self, counts: list[int], opener: int, palifico_for: int | None) -> "Bidding":
        had = self.had_palifico.union(() if palifico_for is None else (palifico_for,))
        fresh = new_round(self.rules, counts, opener)
        return replace(fresh, palifico_for=palifico_for, had_palifico=had)


def new_round(rules: LiarsDiceRules, counts: Iterable[int], opener: int) -> Bidding:
    """A round that `opener` opens, or the next seat to the left if that one is out."""
    state = Bidding(rules, tuple(counts), opener, opener)
    if state.players and not state.counts[opener]:
        opener = left_of(opener, state.players)
    return replace(state, opener=opener, turn=opener)
